"""The prompt."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import integer, label_id, real, to_box, to_boxes, to_points
from ._arrays import ImageLike, numbers, to_labels, to_mask

BACKGROUND: int = _core.background
FOREGROUND: int = _core.foreground


class Seeds:
    """What the user has said about an image: a region, a hint, and marks.

    Outside the region is background. A mark wins over the region, and a later mark over an earlier
    one. A label is BACKGROUND, FOREGROUND or an id of your own up to 65535. Points are (x, y).
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        """An empty prompt for an image of that `shape`: (rows, columns), and perhaps channels."""
        if not isinstance(shape, tuple | list) or len(shape) not in (2, 3):
            raise TypeError("Seeds takes the image's shape: (rows, columns)")
        self._native = _core.Seeds(integer(shape[1], "the width"), integer(shape[0], "the height"))

    @property
    def shape(self) -> tuple[int, int]:
        """The image's (rows, columns)."""
        return self._native.shape

    def set_region(self, region: ArrayLike, within: ArrayLike | None = None) -> None:
        """Replaces the region by a box (x, y, width, height), or a polygon [(x, y), ...].

        A polygon may be cut to the box `within`.
        """
        if within is None and numbers(region, "the region").size == 4:
            self._set_box(region)
        else:
            self._set_polygon(region, within)

    def set_tight_box(self, box: ArrayLike) -> None:
        """Replaces the region by a box whose every side the object reaches, as a detector's."""
        self._set_box(box, tight=True)

    def set_hint(self, mask: ImageLike) -> None:
        """A rough mask of the object: about right, and nowhere certain. What is not 0 counts."""
        self._native.set_hint(to_mask(mask))

    def set_neighbours(self, boxes: ArrayLike) -> None:
        """The picture's other objects, a row (x, y, width, height) each. A dot is one pixel."""
        self._native.set_neighbours(to_boxes(boxes))

    def clear_marks(self) -> None:
        """Forgets all clicks, strokes and rasters."""
        self._native.clear_marks()

    def clear_hint(self) -> None:
        """Forgets the hint."""
        self._native.clear_hint()

    def clear_region(self) -> None:
        """Lets the object be anywhere."""
        self._native.clear_region()

    def add_click(self, label: int, point: ArrayLike) -> None:
        """Marks the pixel (x, y). The method finds how large the thing there is."""
        points = to_points(point, "a click")
        if len(points) != 1:
            raise ValueError(f"a click is one pair (x, y), not {len(points)}")
        with self._noting_swaps(points):
            self._native.add_click(label_id(label), *points[0].tolist())

    def add_stroke(self, label: int, points: ArrayLike, radius: float | None = None) -> None:
        """Marks the pixels within `radius` of a polyline. By default it suits the image."""
        polyline = to_points(points, "a stroke")
        radius = self._native.default_radius() if radius is None else real(radius, "the radius")
        with self._noting_swaps(polyline):
            self._native.add_stroke(label_id(label), polyline, radius)

    def erase(self, points: ArrayLike, radius: float) -> None:
        """Takes earlier marks off the pixels within `radius` of a polyline."""
        polyline = to_points(points, "a stroke")
        with self._noting_swaps(polyline):
            self._native.erase(polyline, real(radius, "the radius"))

    def add_raster(self, labels: ImageLike, unmarked: int | None = 0) -> None:
        """Marks each pixel with its id in `labels`, but for those with the id `unmarked`.

        In a bool array, true is FOREGROUND and false is 0.
        """
        self._native.add_raster(to_labels(labels), None if unmarked is None else label_id(unmarked))

    def copy(self) -> "Seeds":
        """A cheap copy, to keep for undo."""
        other = Seeds(self.shape)
        other._native = self._native.copy()
        return other

    def __copy__(self) -> "Seeds":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Seeds":
        return self.copy()

    def __repr__(self) -> str:
        return f"<strokecut.Seeds of shape {self.shape}>"

    def _set_box(self, given: ArrayLike, tight: bool = False) -> None:
        box = to_box(given)
        with self._noting_swaps(box[:2]):
            (self._native.set_tight_box if tight else self._native.set_box)(box)

    def _set_polygon(self, polygon: ArrayLike, within: ArrayLike | None) -> None:
        corners = to_points(polygon, "a polygon")
        with self._noting_swaps(corners):
            self._native.set_polygon(corners, None if within is None else to_box(within))

    @contextmanager
    def _noting_swaps(self, given: ArrayLike) -> Iterator[None]:
        """Says so if points that were refused look like (row, column)."""
        try:
            yield
        except ValueError as error:
            points = np.asarray(given)
            fit_swapped = ((points >= 0) & (points < self.shape)).all()
            if fit_swapped and (points >= self.shape[::-1]).any():
                raise ValueError(f"{error}: a point is (x, y), not (row, column)") from None
            raise


def checked_seeds(seeds: Seeds, shape: tuple[int, int]) -> _core.Seeds:
    """The library's form of a prompt for an image of that shape."""
    if not isinstance(seeds, Seeds):
        raise TypeError(f"the prompt must be a Seeds, not {type(seeds).__name__}")
    if seeds.shape != shape:
        raise ValueError(
            f"the seeds' (rows, columns) are {seeds.shape} but the image's are {shape}"
        )
    return seeds._native
