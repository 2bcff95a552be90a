"""Checks on numbers, points and boxes, so that an error names the argument."""

import math
import operator
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import MAX_ID, MAX_INT, numbers

Box: TypeAlias = tuple[int, int, int, int]

_FARTHEST = 2**29  # Sums of such coordinates fit an int. The library has its own, lower limit.
_ROUNDING = 1e-6  # 0.1 + 2.9 may come to a hair above 3.


def integer(given: Any, name: str, least: int = -MAX_INT, most: int = MAX_INT) -> int:
    try:
        value = operator.index(given)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {given!r}") from None
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return value


def real(given: Any, name: str) -> float:
    if not isinstance(given, Real):
        raise TypeError(f"{name} must be a number, not {given!r}")
    return float(given)


def label_id(given: Any) -> int:
    if isinstance(given, bool | np.bool_):
        raise TypeError(f"a label is an id, such as strokecut.FOREGROUND, not {given}")
    return integer(given, "a label", 0, MAX_ID)


def thread_count(given: Any) -> int:
    return integer(given, "threads", 0)


def coordinates(given: ArrayLike, name: str) -> NDArray[np.float64]:
    values = numbers(given, name).astype(np.float64)
    farthest = np.abs(values).max(initial=0)
    if not farthest < _FARTHEST:
        raise ValueError(f"{name} cannot hold the coordinate {farthest}")
    if farthest <= 1.1 and (values != np.floor(values)).any():
        raise ValueError(f"{name} is in shares of the picture: multiply by its width and height")
    return values


def to_points(given: ArrayLike, name: str) -> NDArray[np.int32]:
    """A row (x, y) for each point: the pixel that it lies in."""
    values = coordinates(given, name)
    if values.size > 0 and values.shape[-1:] != (2,):
        raise ValueError(f"{name} must be pairs (x, y), not of shape {values.shape}")
    if sum(length > 1 for length in values.shape[:-1]) > 1:  # OpenCV's (n, 1, 2) is one list.
        raise ValueError(f"{name} must be one list of pairs (x, y), not of shape {values.shape}")
    return np.floor(values + _ROUNDING).astype(np.int32, order="C").reshape(-1, 2)


def to_box(given: ArrayLike, *, corners: bool = False) -> Box:
    """The pixels that a box touches, as (x, y, width, height)."""
    values = coordinates(given, "the box")
    if values.size != 4 or not (corners or values.shape[-1] == 4):
        form = "(left, top, right, bottom)" if corners else "(x, y, width, height)"
        raise ValueError(f"the box must be four numbers {form}, not of shape {values.shape}")
    x, y, third, fourth = values.ravel().tolist()
    left, width = _pixels_between(x, third if corners else x + third)
    top, height = _pixels_between(y, fourth if corners else y + fourth)
    return left, top, width, height


def to_boxes(given: ArrayLike) -> list[Box]:
    values = numbers(given, "the boxes")
    if values.size > 0 and values.shape[-1:] != (4,):
        raise ValueError(
            f"the boxes must be rows (x, y, width, height), not of shape {values.shape}"
        )
    return [to_box(row) for row in values.reshape(-1, 4)]


def _pixels_between(start: float, end: float) -> tuple[int, int]:
    first = math.floor(min(start, end) + _ROUNDING)
    return first, 0 if start == end else math.ceil(max(start, end) - _ROUNDING) - first
