"""A segmenter's answer."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Box, label_id
from ._arrays import ImageLike, to_image, to_labels, to_mask
from ._notebook import thumbnail
from ._seeds import BACKGROUND, FOREGROUND

_Scalar = TypeVar("_Scalar", bound=np.generic)


class Result:
    """A mask, and what is needed to correct it. It never changes, so keep it to undo.

    In a notebook it shows itself over its image.
    """

    def __init__(self, native: _core.Result, image: _core.Image | None = None) -> None:
        """Results come from a Segmenter, `from_mask` or `from_labels`."""
        if not isinstance(native, _core.Result):
            raise TypeError("to make a Result of an array, call Result.from_mask")
        self._native = native
        self._image = image

    @staticmethod
    def from_mask(mask: ImageLike) -> "Result":
        """Any mask as the start for `Segmenter.refine`. What is not 0 becomes FOREGROUND."""
        return Result(_core.Result.from_mask(to_mask(mask)))

    @staticmethod
    def from_labels(labels: ImageLike) -> "Result":
        """As `from_mask`, for an array whose ids are to stay."""
        return Result(_core.Result.from_mask(to_labels(labels)))

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """True where the label is not BACKGROUND. It is read-only."""
        return _read_only(self._writable_mask())

    @cached_property
    def labels(self) -> NDArray[np.uint16]:
        """Each pixel's id. It is read-only."""
        return _read_only(self._native.labels())

    @property
    def ids(self) -> list[int]:
        """The labels that there were to choose among, in rising order."""
        return sorted(self._native.ids)

    @property
    def shape(self) -> tuple[int, int]:
        """The image's (rows, columns)."""
        rows, columns = self._native.indices.shape
        return rows, columns

    @property
    def predicted_iou(self) -> float:
        """The IoU with the object that was meant, as the method expects it."""
        return self._native.predicted_iou

    @property
    def changed(self) -> Box:
        """The box (x, y, width, height) round all that differs from the previous result."""
        return self._native.changed

    @property
    def iterations(self) -> int:
        """How many iterations the method took."""
        return self._native.iterations

    @property
    def converged(self) -> bool:
        """Whether the method stopped before its limit of iterations."""
        return self._native.converged

    @property
    def stages(self) -> dict[str, float]:
        """The seconds that each stage of the call took."""
        return self._native.stages

    def probability(self, label: int = FOREGROUND) -> NDArray[np.float32]:
        """A label's probability at each pixel. They sum to 1, and agree with the mask."""
        return self._native.probability(label_id(label), 0, self.shape[0])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """The mask, or the labels if there are other ids than BACKGROUND and FOREGROUND."""
        array: NDArray[Any] = self.mask if self._is_binary() else self.labels
        return np.array(array, dtype) if copy else np.asarray(array, dtype)

    def __copy__(self) -> "Result":
        return self

    def __deepcopy__(self, memo: object) -> "Result":
        return self

    def __repr__(self) -> str:
        return f"<strokecut.Result of shape {self.shape} with the ids {self.ids}>"

    def _repr_png_(self) -> bytes:
        image = self._image or to_image(np.full(self.shape, 255, np.uint8))
        return thumbnail(_core.overlay(image, self._native.label_map))

    def _is_binary(self) -> bool:
        return set(self._native.ids) <= {BACKGROUND, FOREGROUND}

    def _writable_mask(self) -> NDArray[np.bool_]:
        """Usually the library's own bytes, which are then 0 for the background and 1 otherwise."""
        ids, indices = self._native.ids, self._native.indices
        if BACKGROUND not in ids:
            return np.ones(indices.shape, bool)
        if ids[0] == BACKGROUND and len(ids) <= 2:
            return indices.view(bool)
        return np.asarray(indices != ids.index(BACKGROUND))


def _read_only(array: NDArray[_Scalar]) -> NDArray[_Scalar]:
    array.flags.writeable = False
    return array
