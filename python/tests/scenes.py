"""Pictures whose right answer is known."""

from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
PHOTO = ROOT / "examples/data/coffee.png"
CUP = (65, 8, 425, 388)

SHAPE = (60, 100)
BOX = (48, 6, 44, 44)


def disc(x=70, y=28, radius=15, shape=SHAPE):
    rows, columns = np.indices(shape)
    return (columns - x) ** 2 + (rows - y) ** 2 <= radius**2


def painted(mask):
    """Red on blue, with noise."""
    colours = np.where(mask[..., None], (200, 60, 40), (40, 70, 120))
    return (colours + np.random.default_rng(1).integers(-12, 13, colours.shape)).astype(np.uint8)


def iou(a, b):
    return (a & b).sum() / (a | b).sum()
