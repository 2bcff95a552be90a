"""Generated small, thin and faint things on a surface: specks, stains, lumps and cracks."""

import cv2
import numpy as np

from .arrays import Array, Rng
from .drawings import any_colour, blob
from .photos import Photo, noisy


def grain(shape: tuple[int, int], rng: Rng) -> Array:
    """Noise of about unit size, in streaks or clouds of any fineness."""
    knots = (np.array(shape) * np.exp(rng.uniform(-3, 0) + rng.uniform(-1.5, 0, 2))).astype(int) + 2
    noise = rng.standard_normal(knots, np.float32)
    return cv2.resize(noise, shape[::-1], interpolation=cv2.INTER_CUBIC)


def surface(source: Photo, rng: Rng) -> Array:
    """A plain or textured ground, or a washed-out piece of a photo."""
    shape = int(rng.integers(120, 260)), int(rng.integers(120, 260))
    colour = np.array(any_colour(rng) if rng.random() < 0.6 else [rng.integers(40, 220)] * 3, "f")
    if rng.random() < 0.3:
        piece = source.rgb[: len(source.rgb) // 2, : source.rgb.shape[1] // 2]
        share = np.float32(rng.uniform(0.15, 0.7))
        return share * cv2.resize(piece, shape[::-1]) + (1 - share) * colour
    texture = sum(grain(shape, rng) * np.float32(rng.uniform(0, 0.1)) for _ in range(2))
    return colour * (1 + (rng.random() < 0.8) * np.atleast_3d(texture))


def crack(ink: Array, rng: Rng) -> None:
    size, count = np.array(ink.shape[::-1]), rng.integers(3, 14)
    angles = rng.uniform(0, 7) + np.cumsum(rng.normal(0, rng.uniform(0.05, 0.5), count))
    steps = np.column_stack([np.cos(angles), np.sin(angles)]) * size.min() / count
    path = np.cumsum(steps * rng.uniform(0.3, 0.9), 0)
    path = (path - path.mean(0) + size / 2).astype(np.int32)
    cv2.polylines(ink, [path], False, [1], int(rng.integers(2, 9)))


def blemish(source: Photo, rng: Rng) -> Photo:
    ground = surface(source, rng)
    ink = np.zeros(ground.shape[:2], np.uint8)
    size = np.array(ink.shape[::-1])
    if rng.random() < 0.3:
        crack(ink, rng)
    else:
        radius = size.min() * np.exp(rng.uniform(-3.4, -1.3))
        corners = blob(np.zeros(2), radius, rng.uniform(0, 0.45), rng)
        corners = corners * np.exp(rng.normal(0, 0.3, 2)) + size * rng.uniform(0.3, 0.7, 2)
        cv2.fillPoly(ink, [corners.astype(np.int32)], [1])
    alpha = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), rng.uniform(0.3, 2))[..., None]
    change = np.float32(rng.choice([-1, -1, 1]) * rng.uniform(0.12, 0.75))
    tint = 1 + change + rng.normal(0, 0.1, 3).astype("f") * (ground.std(2).mean() > 1)
    own_grain = grain(ink.shape, rng)[..., None] * np.float32(rng.uniform(0, 0.15))
    rgb = ground * (1 + alpha * (tint + own_grain - 1))
    if rng.random() < 0.3:  # A lump casts a shadow on one side.
        shifted = np.roll(alpha, rng.integers(-4, 5, 2), (0, 1))
        rgb *= 1 - np.float32(rng.uniform(0.1, 0.6)) * (shifted - alpha).clip(0, 1)
    return Photo(noisy(rgb, rng.uniform(0, 7), rng), ink)
