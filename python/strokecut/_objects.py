"""Many objects of one picture."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Box, thread_count, to_boxes, to_points
from ._arrays import ImageLike, to_image
from ._options import METHODS, to_options
from ._seeds import FOREGROUND, Seeds, checked_seeds
from ._segmenter import Progress


class Object:
    """One object's mask, cropped so that thousands of them fit in memory."""

    def __init__(self, native: _core.Object, shape: tuple[int, int]) -> None:
        """Objects come from `segment_objects`."""
        self._native, self._shape = native, shape

    @property
    def box(self) -> Box:
        """The box (x, y, width, height) round its pixels."""
        return self._native.box

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """True on the object, over `box`."""
        return self._native.mask().view(bool)

    @property
    def predicted_iou(self) -> float:
        """The IoU with the object that was meant, as the method expects it."""
        return self._native.predicted_iou

    def full_mask(self) -> NDArray[np.bool_]:
        """The mask over the whole image."""
        x, y, width, height = self.box
        full = np.zeros(self._shape, bool)
        full[y : y + height, x : x + width] = self.mask
        return full

    def __repr__(self) -> str:
        return f"<strokecut.Object in {self.box} with a predicted IoU of {self.predicted_iou:.2f}>"


def segment_objects(
    image: ImageLike,
    prompts: Iterable[Seeds] | None = None,
    *,
    boxes: ArrayLike | None = None,
    tight: bool = False,
    points: ArrayLike | None = None,
    method: str = METHODS[0],
    bgr: bool = False,
    threads: int = 0,
    paper: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> list[Object]:
    """An object for each prompt, in order. Each knows where the others are. Masks may overlap.

    Args:
        image: As for `segment`, like the arguments that are not listed here.
        prompts: A Seeds for each object; or else
        boxes: a row (x, y, width, height) for each; or else
        points: a dot (x, y) on each.
        tight: Whether each object reaches the sides of its box, as in a detector's.
        progress: Receives the share done, and cancels by raising.
    """
    chosen = to_options(method, paper, options)
    pixels = to_image(image, bgr)
    if sum(given is not None for given in (prompts, boxes, points)) != 1:
        raise ValueError("give one of prompts, boxes and points")
    if tight and boxes is None:
        raise ValueError("tight needs boxes")
    if boxes is not None:
        prompts = _each(pixels.shape, to_boxes(boxes), lambda s, box: s._set_box(box, tight))
    elif points is not None:
        dots = to_points(points, "the points")
        prompts = _each(pixels.shape, dots, lambda seeds, dot: seeds.add_click(FOREGROUND, dot))
    natives = [checked_seeds(seeds, pixels.shape) for seeds in prompts or ()]
    found = _core.segment_objects(pixels, natives, chosen, thread_count(threads), progress)
    return [Object(native, pixels.shape) for native in found]


def object_ids(objects: Sequence[Object], shape: tuple[int, ...]) -> NDArray[np.uint16]:
    """For each pixel of an image of that shape, 1 plus the index of its object, or 0.

    Where masks overlap, a mark wins; then an object of under half the other's area; then the surer.
    """
    rows, columns = Seeds(shape).shape
    return _core.object_ids([one._native for one in objects], columns, rows)


def _each(
    shape: tuple[int, int], rows: Iterable[Any], fill: Callable[[Seeds, Any], None]
) -> list[Seeds]:
    prompts = []
    for number, row in enumerate(rows, 1):
        prompts.append(Seeds(shape))
        try:
            fill(prompts[-1], row)
        except ValueError as error:
            raise ValueError(f"object {number}: {error}") from None
    return prompts
