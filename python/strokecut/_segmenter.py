"""From an image and a prompt to a mask."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import thread_count, to_points
from ._arrays import ImageLike, numbers, plane, to_image
from ._options import METHODS, to_options
from ._result import Result
from ._seeds import BACKGROUND, FOREGROUND, Seeds, checked_seeds

Marks: TypeAlias = ImageLike | Sequence[ArrayLike]
Progress: TypeAlias = Callable[[float], object]


class Segmenter:
    """Cuts objects out of one image, and keeps what it has prepared for the next call.

    Calls release the GIL. Threads that share a segmenter take turns, and a forked process may go on
    using it. After any exception, KeyboardInterrupt included, it is as usable as before.
    """

    def __init__(
        self,
        image: ImageLike,
        method: str = METHODS[0],
        *,
        bgr: bool = False,
        threads: int = 0,
        paper: bool = False,
        **options: Any,
    ) -> None:
        """Copies the image. The arguments are as for `segment`."""
        chosen = to_options(method, paper, options)
        self._image = to_image(image, bgr, keep=True)
        self._native = _core.Segmenter(self._image, chosen, thread_count(threads))

    @property
    def shape(self) -> tuple[int, int]:
        """The image's (rows, columns)."""
        return self._image.shape

    def run(self, seeds: Seeds, progress: Progress | None = None) -> Result:
        """The mask for a prompt. `progress` receives the share done, and cancels by raising."""
        return self._solve(seeds, None, progress)

    def refine(self, seeds: Seeds, previous: Result, progress: Progress | None = None) -> Result:
        """Corrects `previous`: new marks flip their patches, and what was sure stays.

        If `seeds` have lost a mark or have another region, this is `run`.
        """
        if not isinstance(previous, Result):
            raise TypeError("refine corrects a Result: make one of an array with Result.from_mask")
        return self._solve(seeds, previous._native, progress)

    def _solve(
        self, seeds: Seeds, previous: _core.Result | None, progress: Progress | None
    ) -> Result:
        native = checked_seeds(seeds, self.shape)
        return Result(self._native.solve(native, previous, progress), self._image)


def segment(
    image: ImageLike,
    *,
    box: ArrayLike | None = None,
    tight: bool = False,
    polygon: ArrayLike | None = None,
    hint: ImageLike | None = None,
    fg: Marks | None = None,
    bg: Marks | None = None,
    labels: ImageLike | None = None,
    radius: float | None = None,
    method: str = METHODS[0],
    bgr: bool = False,
    threads: int = 0,
    paper: bool = False,
    **options: Any,
) -> NDArray[Any]:
    """Cuts an object out of an image. The prompts may be combined.

    Args:
        image: (rows, columns), or with 1 to 4 channels last: grey or RGB, and perhaps alpha. Any
            integer, float or bool array, or a Pillow image.
        box: (x, y, width, height). Outside is background.
        tight: Whether the object reaches each side of the box, as in a detector's.
        polygon: [(x, y), ...]. Outside is background.
        hint: A rough mask of the object, which is about right and nowhere certain.
        fg: Marks on the object: a click (x, y), a list of clicks, a list of strokes that are each a
            list of points, or a mask of the image's shape.
        bg: Marks on the background, in the same forms.
        labels: An id for each marked pixel, and 0 elsewhere. Up to 255 different ids.
        radius: Of clicks and strokes. By default a click is a pixel, and a stroke suits the image.
        method: One of METHODS.
        bgr: Whether the channels are in OpenCV's order.
        threads: 0 is a thread for each core. Any number gives the same mask.
        paper: Starts from the options of the method's paper.
        **options: The method's options, as `default_options` lists them. A nested dict changes only
            the keys that it has. Fusion's `weights` may be a path.

    Returns:
        A bool array that is true on the object. With integer `labels`, each pixel's id instead.

    Raises:
        ValueError, TypeError: For bad input.
    """
    chosen = to_options(method, paper, options)
    pixels = to_image(image, bgr)
    seeds = Seeds(pixels.shape)
    if tight and (box is None or polygon is not None):
        raise ValueError("tight needs a box, and no polygon")
    if polygon is not None:
        seeds._set_polygon(polygon, box)
    elif box is not None:
        seeds._set_box(box, tight)
    if hint is not None:
        seeds.set_hint(hint)
    if labels is not None:
        labels = plane(labels, "the labels")
        seeds.add_raster(labels)
    for label, marks, name in ((FOREGROUND, fg, "fg"), (BACKGROUND, bg, "bg")):
        if marks is not None:
            _add_marks(seeds, label, marks, name, radius)

    segmenter = _core.Segmenter(pixels, chosen, thread_count(threads))
    result = Result(segmenter.solve(seeds._native, None, None))
    if labels is None or labels.dtype == bool:
        return result._writable_mask()
    dtype = np.promote_types(labels.dtype, np.uint8) if FOREGROUND in result.ids else labels.dtype
    return result._native.labels().astype(dtype, copy=False)


def _add_marks(seeds: Seeds, label: int, marks: Any, name: str, radius: float | None) -> None:
    if not isinstance(marks, list | tuple):  # A list's strokes may differ in length.
        marks = np.atleast_1d(numbers(marks, name))
        if marks.dtype == bool or (marks.shape == seeds.shape and marks.shape[1] != 2):
            other = FOREGROUND - label
            seeds.add_raster(np.where(marks, np.uint8(label), np.uint8(other)), unmarked=other)
            return
    is_one_point = len(marks) > 0 and np.isscalar(marks[0])
    for mark in [marks] if is_one_point else marks:
        points = to_points(mark, name)
        if len(points) == 1 and radius is None:
            seeds.add_click(label, points)
        else:
            seeds.add_stroke(label, points, radius)
