"""A photo as the library prepares it for a prompt: its grid, superpixels and features."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import _core
from .._arrays import to_image, to_labels
from .arrays import Array

UNMARKED = 255
NODE_FEATURES, EDGE_FEATURES, PROMPT_FEATURES, PIXEL_FEATURES = 20, 24, 37, 17
DIFFUSIONS, MESSAGES = 16, 48


@dataclass
class Prompt:
    """A prompt on a photo's pixels, and the label whose mask is wanted."""

    marks: Array  # Label ids, or UNMARKED.
    polygon: Array | None = None
    previous: Array | None = None
    label: int = 1
    tight: bool = False  # The polygon is a box that the object fills.
    hint: Array | None = None

    def seeds(self) -> _core.Seeds:
        seeds = _core.Seeds(self.marks.shape[1], self.marks.shape[0])
        seeds.add_raster(to_labels(self.marks), UNMARKED)
        if self.polygon is not None and self.tight:
            (left, top), (right, bottom) = self.polygon[0].tolist(), self.polygon[2].tolist()
            seeds.set_tight_box((left, top, right - left + 1, bottom - top + 1))
        elif self.polygon is not None:
            seeds.set_polygon(self.polygon, None)
        if self.hint is not None:
            seeds.set_hint(to_labels(self.hint))
        return seeds


@dataclass(eq=False)
class Picture:
    """Tables have a row for each node or edge."""

    native: Any
    window: tuple[int, int, int, int]
    lab: Array
    node_of_pixel: Array
    centres: Array
    masses: Array
    node_features: Array
    ends: Array
    edge_features: Array
    conductance_gradient: Array = field(init=False)

    def __post_init__(self) -> None:
        self.lab = self.lab.reshape(*self.node_of_pixel.shape, 3)
        self.conductance_gradient = np.zeros((len(self.ends), DIFFUSIONS), np.float32)

    @property
    def nodes(self) -> int:
        return len(self.centres)

    @property
    def part(self) -> tuple[slice, slice]:
        """The photo's pixels that the grid covers."""
        x, y, width, height = self.window
        return slice(y, y + height), slice(x, x + width)

    def correct(self, prompt: Prompt) -> None:
        assert prompt.previous is not None
        self.native.correct(prompt.seeds(), to_labels(prompt.previous))


def prepared(
    rgb: Array, prompt: Prompt, weights: _core.Weights, pixels: int, superpixels: int, locates: bool
) -> Picture | None:
    """None if the graph network would have nothing to do."""
    image = to_image(rgb, keep=True)
    native = _core.Picture.make(
        image, prompt.seeds(), prompt.label, weights, pixels, superpixels, locates
    )
    return Picture(native, **native.describe()) if native else None
