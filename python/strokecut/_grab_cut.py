"""A stand-in for cv2.grabCut."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import integer, thread_count, to_box
from ._arrays import ImageLike, packed, to_image

GC_BGD, GC_FGD, GC_PR_BGD, GC_PR_FGD = range(4)
GC_INIT_WITH_RECT, GC_INIT_WITH_MASK, GC_EVAL, GC_EVAL_FREEZE_MODEL = range(4)

_MODEL_SHAPE = (1, 65)


def grabCut(
    img: ImageLike,
    mask: NDArray[Any] | None,
    rect: ArrayLike | None,
    bgdModel: NDArray[Any] | None,
    fgdModel: NDArray[Any] | None,
    iterCount: int,
    mode: int = GC_EVAL,
    *,
    threads: int = 0,
) -> tuple[NDArray[np.uint8], NDArray[np.float64], NDArray[np.float64]]:
    """cv2.grabCut's arguments, mask values and modes, with Fusion's masks. The image is BGR.

    The mask and the two models are changed in place, and returned. Any positive `iterCount` gives
    the finished mask. The models remember that mask, so that the next call changes only what new
    strokes contradict.
    """
    image = to_image(img, bgr=True)
    with_rect = integer(mode, "the mode") == GC_INIT_WITH_RECT
    if with_rect and rect is None:
        raise ValueError("GC_INIT_WITH_RECT needs a rect: (x, y, width, height)")
    if mask is None or not _fits(mask, np.uint8, image.shape):
        if not with_rect:
            raise ValueError(f"the mask must be a writable uint8 array of shape {image.shape}")
        mask = np.zeros(image.shape, np.uint8)  # As in OpenCV, the returned mask is then new.
    outputs = mask, _model(bgdModel), _model(fgdModel)

    buffers = [packed(output, output.dtype.type) for output in outputs]
    _core.grab_cut(
        image,
        buffers[0].reshape(image.shape),
        to_box(rect) if with_rect and rect is not None else (0, 0, 0, 0),
        buffers[1].reshape(_MODEL_SHAPE),
        buffers[2].reshape(_MODEL_SHAPE),
        integer(iterCount, "iterCount"),
        mode,
        thread_count(threads),
    )
    for output, written in zip(outputs, buffers, strict=True):
        if written is not output:
            output[...] = written
    return outputs


def _fits(array: object, dtype: type[np.generic], shape: tuple[int, int]) -> bool:
    return (
        isinstance(array, np.ndarray)
        and array.dtype == dtype
        and array.shape in (shape, (*shape, 1))
        and array.flags.writeable
    )


def _model(model: NDArray[Any] | None) -> NDArray[np.float64]:
    if model is None or np.size(model) == 0:
        return np.zeros(_MODEL_SHAPE)
    if not _fits(model, np.float64, _MODEL_SHAPE):
        raise ValueError(f"a model must be None, or a writable float64 array of {_MODEL_SHAPE}")
    return model
