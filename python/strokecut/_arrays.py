"""From any array that a user may have to the library's images and label maps."""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core


class PillowImage(Protocol):
    @property
    def __array_interface__(self) -> dict[str, Any]: ...


ImageLike: TypeAlias = ArrayLike | PillowImage

MAX_ID = 65535
MAX_INT = 2**31 - 1


def numbers(given: ImageLike, name: str) -> NDArray[Any]:
    """An array of bools, integers or floats. `name` says what it is, for errors."""
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        found = array.dtype if isinstance(given, np.ndarray) else type(given).__name__
        raise TypeError(f"{name} must be an array of numbers, not {found}")
    return array


def whole_numbers(given: ImageLike, name: str, least: int, most: int) -> NDArray[Any]:
    """An array of any type whose values are whole, and within the bounds."""
    array = numbers(given, name)
    if array.size == 0:
        return array
    if array.dtype.kind == "f" and not (array == np.floor(array)).all():
        raise ValueError(f"{name} must hold whole numbers")
    low, high = array.min().item(), array.max().item()
    if low < least or high > most:
        raise ValueError(f"{name} must be from {least} to {most}, not from {low} to {high}")
    return array


def plane(given: ImageLike, name: str) -> NDArray[Any]:
    """An array with a value for each pixel."""
    array = numbers(given, name)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim != 2:
        raise ValueError(f"{name} must have the shape (rows, columns), not {array.shape}")
    _check_size(array)
    return array


def packed(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """In reading order, without gaps and of that type: the array itself, if it is so already."""
    return np.require(array, dtype, ["C", "A"])


def to_mask(given: ImageLike) -> _core.LabelMap:
    """The object is all that is not 0. Fractions are refused: their threshold is unknown."""
    mask = plane(given, "a mask")
    if mask.dtype.kind == "f" and not (mask == np.floor(mask)).all():
        raise ValueError("a mask must hold whole numbers: compare it with a threshold first")
    if mask.dtype.itemsize != 1:
        mask = mask != 0
    return _core.LabelMap.from_mask(np.ascontiguousarray(mask).view(np.uint8))


def to_labels(given: ImageLike) -> _core.LabelMap:
    """Keeps the ids. In a bool array, true is the foreground."""
    labels = plane(given, "the labels")
    if labels.dtype == bool:
        return to_mask(labels)
    whole_numbers(labels, "the labels", 0, MAX_ID)
    return _core.LabelMap.from_ids(packed(labels, np.uint16))


def to_image(given: ImageLike, bgr: bool = False, *, keep: bool = False) -> _core.Image:
    """Shares the pixels where it can, and else copies them once. With `keep` it never shares."""
    original = array = numbers(_in_plain_mode(given), "the image")
    if array.ndim == 2:
        array = array[..., np.newaxis]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise ValueError(
            "the image must have the shape (rows, columns), or (rows, columns, channels) with "
            f"1 to 4 channels, not {array.shape}"
        )
    _check_size(array)
    if array.shape[2] == 3 and array.strides[2] < 0:  # As in `picture[..., ::-1]`.
        array, bgr = array[..., ::-1], not bgr
    array = _in_library_type(array)
    rows_overlap = abs(array.strides[0]) < array[0].nbytes
    if not (array[0].flags.c_contiguous and array.flags.aligned) or rows_overlap:
        array = array.copy()
    image = _core.Image(array, bool(bgr))
    return image.copy() if keep and np.may_share_memory(array, original) else image


def _check_size(array: NDArray[Any]) -> None:
    rows, columns = (min(length, MAX_INT) for length in array.shape[:2])
    _core.check_image_size(columns, rows)


def _in_plain_mode(image: Any) -> Any:
    """A Pillow image as grey or RGB, with its transparency as straight alpha."""
    if not hasattr(image, "getbands"):
        return image
    if image.mode == "La":
        return image.convert("LA")
    has_key = "transparency" in image.info and image.mode in ("1", "L", "RGB")
    if has_key or image.mode in ("P", "PA", "RGBa"):
        return image.convert("RGBA")
    return image.convert("RGB") if image.mode in ("RGBX", "CMYK", "YCbCr", "LAB", "HSV") else image


def _in_library_type(array: NDArray[Any]) -> NDArray[Any]:
    """As uint8, uint16 or float32, with the same values wherever that type can hold them."""
    kind, width = array.dtype.kind, array.dtype.itemsize
    has_alpha = array.shape[2] in (2, 4)
    if kind == "b":
        return np.where(array, np.uint8(255), np.uint8(0))
    if kind == "u" and width <= 2:
        return _cast(array, np.uint8 if width == 1 else np.uint16)
    if kind != "f" or width > 4:
        low, high = array.min(), array.max()
        if kind != "f" and low >= 0 and high <= 255:
            return _cast(array, np.uint8)
        array = _within_float32(array, float(low), float(high))
    # The library's floats are opaque at 1, but the user's may go to 255.
    if has_alpha and 1 < (opaque := float(array[..., -1].max())) < np.inf:
        array = array.astype(np.float32, order="C")
        array[..., -1] /= opaque
    return _cast(array, np.float32)


def _within_float32(array: NDArray[Any], low: float, high: float) -> NDArray[Any]:
    """Saves what float32 would lose: a huge no-data value, or detail on a large offset."""
    largest = float(np.finfo(np.float32).max)
    magnitude = max(abs(low), abs(high))
    if largest < magnitude < np.inf:
        return np.asarray(np.clip(array, -largest, largest))
    if 0 < high - low < magnitude / 4096:
        return np.asarray(array - array.min())
    return array


def _cast(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    return array if array.dtype == dtype else array.astype(dtype, order="C")
