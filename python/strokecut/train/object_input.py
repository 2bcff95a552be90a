"""What the object network sees of a window. It mirrors methods/fusion/window_prompt.hpp."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from .arrays import Array
from .unet import PLANES, SIDE

HALF = SIDE // 2

# From RGB in 0..255 to lightness and two opponent colours.
OPPONENT = np.array([[0.3, 0.59, 0.11], [1, -1, 0], [-0.5, -0.5, 1]], np.float32) / 255

CENTRES = (np.arange(HALF, dtype=np.float32) + 0.5) * (2 / HALF) - 1
VERTICAL = np.tile(CENTRES[:, None], (1, HALF))
CENTRALITY = 1 - 2 * np.maximum(np.abs(VERTICAL), np.abs(VERTICAL.T))

# The dome over a dot, or over a tiny box, is this share of the window wide.
LEAST_DOME = 0.1


def blank() -> Array:
    return np.zeros((HALF, HALF), np.float32)


@dataclass
class Window:
    """A window's colours, SIDE x SIDE, and its prompt, HALF x HALF."""

    rgb: Array
    inside: Array  # Whether each pixel of the prompt's planes lies in the picture.
    aspect: float  # Width over height.
    region: Array = field(default_factory=blank)  # The share that a box or polygon encloses.
    tight: bool = False
    foreground: Array = field(default_factory=blank)  # Above 0 where marked.
    background: Array = field(default_factory=blank)
    previous: Array = field(default_factory=blank)  # From -1 to 1.
    hint: Array = field(default_factory=blank)
    neighbours: Array = field(default_factory=blank)


def nearness(marks: Array) -> Array:
    if not marks.any():
        return 0
    distances = cv2.distanceTransform((marks == 0).view(np.uint8), cv2.DIST_L2, 0)
    return 12 / (3 + distances)


def domes(centres: Array, halves: Array) -> Array:
    """A dome over each box, in a window from -1 to 1. Where they overlap, the highest counts."""
    halves = np.maximum(halves, LEAST_DOME)
    near = (np.abs(centres) < halves + 1).all(1)
    offsets = (CENTRES - centres[near, :, None]) / halves[near, :, None]
    heights = np.maximum(1 - np.square(offsets), 0).astype(np.float32)
    return (heights[:, 0, None, :] * heights[:, 1, :, None]).max(0, initial=0)


def standardised(window: Window) -> Array:
    """Colours with mean 0 and about unit spread over the picture's part of the window."""
    colours = cv2.transform(window.rgb.astype(np.float32), OPPONENT)
    inside = cv2.resize(window.inside.view(np.uint8), (SIDE, SIDE), None, 0, 0, cv2.INTER_NEAREST)
    mean, deviation = cv2.meanStdDev(colours, mask=inside)
    scale = 1.3 / np.sqrt(np.square(deviation).sum() + 0.02**2)
    matrix = np.hstack([np.eye(3), -mean]) * scale
    return cv2.copyTo(cv2.transform(colours, matrix), inside)


def encode(window: Window) -> tuple[Array, Array]:
    """The network's planes, channels last, and the colours' detail, channels first."""
    colours = standardised(window)
    halved = cv2.resize(colours, (HALF, HALF), interpolation=cv2.INTER_AREA)
    smooth = cv2.resize(halved, (HALF // 2, HALF // 2), interpolation=cv2.INTER_AREA)
    detail = colours - cv2.resize(smooth, (SIDE, SIDE))
    likeness = 0
    if window.foreground.any():
        marked = halved[window.foreground > 0].mean(0)
        likeness = 2 / (1 + 2 * cv2.transform(np.square(halved - marked), np.ones((1, 3))))
    prompt = [
        2 * window.region,
        window.region * window.tight,
        ~window.inside,
        nearness(window.foreground),
        nearness(window.background),
        window.previous,
        window.hint,
        likeness,
        2 * window.neighbours,
        VERTICAL,
        CENTRALITY,
        np.clip(np.log(window.aspect), -2, 2),
    ]
    planes = np.empty((HALF, HALF, PLANES), np.float32)
    planes[..., :6] = colours[0::2].reshape(HALF, HALF, 6)
    planes[..., 6:12] = colours[1::2].reshape(HALF, HALF, 6)
    for channel, plane in enumerate(prompt, 12):
        planes[..., channel] = plane
    return planes, detail.transpose(2, 0, 1)
