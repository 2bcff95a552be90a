"""An object, turned and recoloured at random, and seen through any window."""

import cv2
import numpy as np

from .arrays import Array, Rng
from .instances import Instance
from .object_input import HALF, domes
from .unet import SIDE

# A box fills the middle 76 pixels of its window.
WINDOW_PER_BOX = SIDE / 76


def size_of(box: Array) -> Array:
    return box[2:] - box[:2]


def box_at(centre: Array, size: Array | float) -> Array:
    return np.concatenate([centre - size / 2, centre + size / 2])


def scaled(box: Array, factor: float) -> Array:
    return box_at((box[:2] + box[2:]) / 2, size_of(box) * factor)


def box_of(points: Array) -> Array:
    return np.concatenate([points.min(0), points.max(0)])


def union(first: Array, second: Array) -> Array:
    return box_of(np.concatenate([first, second]).reshape(4, 2))


def to_pixels(points: Array, window: Array, side: int) -> Array:
    return (points - window[:2]) * side / size_of(window) - 0.5


def from_pixels(points: Array, window: Array, side: int) -> Array:
    return (points + 0.5) * size_of(window) / side + window[:2]


def warp(plane: Array, matrix: Array, side: int, border: int = cv2.BORDER_CONSTANT) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, matrix, (side, side), None, flags, border)


def moved_plane(plane: Array, source: Array, window: Array, side: int) -> Array:
    """A square plane over the window `source`, as seen through `window`; 0 where it ends."""
    step = size_of(window) / side * len(plane) / size_of(source)
    origin = to_pixels(from_pixels(np.zeros(2), window, side), source, len(plane))
    return warp(plane, np.column_stack([np.diag(step), origin]), side)


def any_turn(upright: bool, rng: Rng) -> Array:
    angle = rng.normal(0, 0.14) * (rng.random() < 0.6)
    if not upright or rng.random() < 0.04:
        angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.4 else rng.integers(4) * np.pi / 2
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]]) * [1 - 2 * rng.integers(2), 1]


def any_colour_matrix(rng: Rng) -> Array:
    """Another saturation and white balance; now and then grey, or with channels swapped."""
    grey = np.tile([0.299, 0.587, 0.114], (3, 1))
    if rng.random() < 0.1:
        return grey
    matrix = grey + (np.eye(3) - grey) * np.exp(rng.normal(-0.05, 0.25))
    matrix = matrix * np.exp(rng.normal(-0.03, 0.05, (3, 1)))
    return matrix[rng.permutation(3)] if rng.random() < 0.08 else matrix


class Stage:
    """Coordinates are those of the turned picture, in its pixels."""

    def __init__(self, instance: Instance, upright: bool, rng: Rng) -> None:
        self.instance, self.turn = instance, any_turn(upright, rng)
        self.hull = instance.hull @ self.turn.T
        self.box = box_of(self.hull) + np.array([-0.5, -0.5, 0.5, 0.5])
        self.colour_matrix = any_colour_matrix(rng)
        curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.2))
        self.curve = curve.round().astype(np.uint8)
        # A large object, shown with few pixels, is a small one with a good outline.
        across = float(size_of(self.box).max())
        self.pixel = max(1, across / rng.uniform(12, 60)) if rng.random() < 0.12 else 1

    def to_source(self, window: Array, side: int) -> Array:
        """The affine map from a window's pixels to the picture's."""
        origin = self.turn.T @ from_pixels(np.zeros(2), window, side) - 0.5
        return np.column_stack([self.turn.T * size_of(window) / side, origin])

    def rgb(self, window: Array) -> Array:
        extent = size_of(window).max()
        side = SIDE if extent < 1.5 * SIDE or 2.2 * SIDE < extent < 3.2 * SIDE else 2 * SIDE
        source, matrix = self.instance.rgb, self.to_source(window, side)
        if extent > 2.2 * SIDE:
            source, matrix = self.instance.halved, (matrix - [0, 0, 0.5]) / 2
        rgb = warp(source, matrix, side, cv2.BORDER_REPLICATE)
        if self.pixel > 1 and extent / self.pixel < SIDE:
            few = np.maximum(size_of(window) / self.pixel, 3).astype(int).tolist()
            rgb = cv2.resize(cv2.resize(rgb, few, interpolation=cv2.INTER_AREA), (SIDE, SIDE))
        elif side > SIDE:
            rgb = cv2.resize(rgb, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        return cv2.LUT(cv2.transform(rgb, self.colour_matrix), self.curve)

    def truth(self, window: Array, side: int) -> Array:
        matrix = self.to_source(window, side)
        matrix[:, 2] -= self.instance.box[:2] - 1
        return warp(self.instance.mask, matrix, side) * np.float32(1 / 255)

    def inside(self, window: Array) -> Array:
        matrix, steps = self.to_source(window, HALF).astype(np.float32), np.arange(HALF, dtype="f")
        places = matrix[:, :1, None] * steps + (matrix[:, 1:2] * steps + matrix[:, 2:])[..., None]
        height, width = self.instance.rgb.shape[:2]
        return (np.abs(places[0] + 0.5 - width / 2) <= width / 2) & (
            np.abs(places[1] + 0.5 - height / 2) <= height / 2
        )

    def frame(self) -> Array:
        height, width = self.instance.rgb.shape[:2]
        corners = np.array([[0, 0], [width, 0], [0, height], [width, height]])
        return union(box_of(corners @ self.turn.T), self.box)

    def dots(self, rng: Rng) -> Array:
        """An empty box near the middle of each other object, unless that is on this one."""
        boxes, own = self.instance.neighbours, self.instance
        sizes = boxes[:, 2:] - boxes[:, :2]
        dots = boxes[:, :2] + sizes * rng.normal(0.5, 0.07, sizes.shape)
        x, y = (dots - own.box[:2] + 1).clip(0, size_of(own.box) + 1).astype(int).T
        return np.tile(dots[own.mask[y, x] == 0], 2)

    def neighbours(self, boxes: Array, window: Array) -> Array:
        """The domes over some boxes of the picture."""
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2 @ self.turn.T
        halves = np.sqrt(np.square(boxes[:, 2:] - boxes[:, :2]) @ np.square(self.turn.T)) / 2
        middle, reach = (window[:2] + window[2:]) / 2, size_of(window) / 2
        return domes((centres - middle) / reach, halves / reach)
