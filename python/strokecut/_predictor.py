"""A stand-in for Segment Anything's SamPredictor."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import to_box, to_points
from ._arrays import ImageLike, numbers, packed, whole_numbers
from ._result import Result
from ._seeds import BACKGROUND, FOREGROUND, Seeds
from ._segmenter import Segmenter

# Low-resolution logits are a square of this side. The image fills its top left corner, and the
# longer side reaches across.
_SIDE = 256
_SUREST = 1e-4  # No probability comes nearer to 0 or 1, so that every logit is finite.


class Predictor:
    """`set_image` and `predict` as in Segment Anything, without a model file."""

    def __init__(self, **options: Any) -> None:
        """Takes Segmenter's keywords, such as `method` and `threads`."""
        self._options = options
        self.reset_image()

    @property
    def is_image_set(self) -> bool:
        return self._segmenter is not None

    @property
    def original_size(self) -> tuple[int, int] | None:
        """The image's (rows, columns)."""
        return self._segmenter.shape if self._segmenter else None

    def reset_image(self) -> None:
        """Forgets the image."""
        self._segmenter: Segmenter | None = None
        self._latest: tuple[Result, NDArray[np.float32]] | None = None

    def set_image(self, image: ImageLike, image_format: str = "RGB") -> None:
        """Copies the image, whose format is "RGB" or "BGR"."""
        if image_format not in ("RGB", "BGR"):
            raise ValueError(f'image_format must be "RGB" or "BGR", not {image_format!r}')
        self.reset_image()
        self._segmenter = Segmenter(image, bgr=image_format == "BGR", **self._options)

    def predict(
        self,
        point_coords: ArrayLike | None = None,
        point_labels: ArrayLike | None = None,
        box: ArrayLike | None = None,
        mask_input: ArrayLike | None = None,
        multimask_output: bool = True,
        return_logits: bool = False,
    ) -> tuple[NDArray[Any], NDArray[np.float32], NDArray[np.float32]]:
        """The masks (C, rows, columns), their scores (C,) and low-resolution logits (C, 256, 256).

        Args:
            point_coords: (N, 2): clicks as (x, y).
            point_labels: (N,): 1 on the object, 0 on the background, and -1 for padding.
            box: (left, top, right, bottom). Outside is background.
            mask_input: (1, 256, 256): logits of a rough mask, as a hint. The last call's own
                are corrected by the clicks.
            multimask_output: Makes C 3 in place of 1. The three masks are the same.
            return_logits: Gives the masks as logits, positive on the object, in place of bools.
        """
        segmenter = self._segmenter
        if segmenter is None:
            raise RuntimeError("there is no image: call set_image before predict")
        seeds = _seeds_of(segmenter.shape, point_coords, point_labels, box)
        if mask_input is None:
            result = segmenter.run(seeds)
        else:
            result = self._run_from(mask_input, segmenter, seeds)

        probability = _low_resolution(result)
        padding = [(0, _SIDE - length) for length in probability.shape]
        logits = _logits(np.pad(probability, padding))
        self._latest = result, logits
        mask = _logits(result.probability()) if return_logits else result.mask
        count = 3 if multimask_output else 1
        scores = np.full(count, result.predicted_iou, np.float32)
        return np.stack([mask] * count), scores, np.stack([logits] * count)

    def _run_from(self, mask_input: ArrayLike, segmenter: Segmenter, seeds: Seeds) -> Result:
        logits = numbers(mask_input, "mask_input")
        if logits.shape not in ((1, _SIDE, _SIDE), (_SIDE, _SIDE)):
            raise ValueError(f"mask_input must be (1, {_SIDE}, {_SIDE}), not {logits.shape}")
        if not np.isfinite(logits).all():
            raise ValueError("mask_input holds NaN or infinity")
        logits = logits.reshape(_SIDE, _SIDE)
        if not (logits > 0).any():  # Tools pass zeros for "no mask yet".
            return segmenter.run(seeds)
        latest = self._latest
        if latest is not None and np.array_equal(logits, latest[1]):  # Known at full resolution.
            return segmenter.refine(seeds, latest[0])
        rows, columns = _low_resolution_shape(segmenter.shape)
        inside = packed(logits[:rows, :columns], np.float32)
        enlarged = _core.resized(inside, segmenter.shape[1], segmenter.shape[0])
        seeds.set_hint(enlarged > 0)
        return segmenter.run(seeds)


def _seeds_of(
    shape: tuple[int, int],
    point_coords: ArrayLike | None,
    point_labels: ArrayLike | None,
    box: ArrayLike | None,
) -> Seeds:
    seeds = Seeds(shape)
    if box is not None:
        seeds.set_region(to_box(box, corners=True))
    if point_coords is not None:
        if point_labels is None:
            raise ValueError("point_coords needs point_labels")
        points = to_points(point_coords, "point_coords")
        kinds = whole_numbers(point_labels, "point_labels", -1, 1).ravel()
        if len(kinds) != len(points):
            raise ValueError(f"there are {len(points)} point_coords but {len(kinds)} point_labels")
        for point, kind in zip(points, kinds, strict=True):
            if kind >= 0:
                seeds.add_click(FOREGROUND if kind else BACKGROUND, point)
    return seeds


def _low_resolution_shape(shape: tuple[int, int]) -> tuple[int, int]:
    rows, columns = (max(1, round(length * _SIDE / max(shape))) for length in shape)
    return rows, columns


def _low_resolution(result: Result) -> NDArray[np.float32]:
    """The object's probability at the centres of the low-resolution pixels."""
    rows, columns = (
        (2 * np.arange(count) + 1) * length // (2 * count)
        for count, length in zip(_low_resolution_shape(result.shape), result.shape, strict=True)
    )
    lines = (result._native.probability(FOREGROUND, row, 1)[0] for row in rows.tolist())
    return np.array([line[columns] for line in lines])


def _logits(probability: NDArray[np.float32]) -> NDArray[np.float32]:
    bounded = np.clip(probability, _SUREST, 1 - _SUREST)
    return np.asarray(np.log(bounded / (1 - bounded)), np.float32)
