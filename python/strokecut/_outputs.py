"""What is made from a mask.

A `mask` is a Result or an array, and its object is all that is not 0. For one label of many, pass
`result.labels == id`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import integer, real, thread_count
from ._arrays import ImageLike, plane, to_image, to_labels, to_mask


class Outline(NamedTuple):
    """One piece of a mask. A ring has a row (x, y) for each of its corners."""

    outer: NDArray[np.int32]
    holes: list[NDArray[np.int32]]


def alpha_matte(
    image: ImageLike,
    mask: ImageLike,
    *,
    band: int | None = None,
    bgr: bool = False,
    threads: int = 0,
) -> NDArray[Any]:
    """How much of each pixel the object covers: up to 255 for uint8, 65535 for uint16, 1 for float.

    `band` is how many pixels on each side of the boundary may be soft, up to 31.
    """
    pixels = to_image(image, bgr)
    return _core.alpha_matte(pixels, to_mask(mask), _band(band), thread_count(threads))[..., 0]


def cut_out(
    image: ImageLike,
    mask: ImageLike,
    *,
    band: int | None = None,
    bgr: bool = False,
    threads: int = 0,
) -> NDArray[Any]:
    """The object alone as straight RGBA, or BGRA with `bgr`. Its alpha is `alpha_matte`'s.

    Soft pixels are freed of the old background's colour, so no halo shows on a new one.
    """
    rgba = _core.cut_out(to_image(image, bgr), to_mask(mask), _band(band), thread_count(threads))
    return rgba.take([2, 1, 0, 3], axis=2) if bgr else rgba


def overlay(image: ImageLike, labels: ImageLike, *, bgr: bool = False) -> NDArray[np.uint8]:
    """The image as 8-bit RGB, or BGR with `bgr`, with id 0 veiled and the other labels outlined."""
    rgb = _core.overlay(to_image(image, bgr), to_labels(labels))
    return rgb[..., ::-1].copy() if bgr else rgb


def outlines(mask: ImageLike, tolerance: float = 0) -> list[Outline]:
    """The mask's pieces. Pixel (x, y) is the square from the corner (x, y) to (x + 1, y + 1).

    With a `tolerance` of 0 they enclose exactly the mask; with more, to within that many pixels.
    """
    pieces = _core.outlines(to_mask(mask), real(tolerance, "the tolerance"))
    return [Outline(*piece) for piece in pieces]


def run_lengths(mask: ImageLike) -> dict[str, Any]:
    """The mask as a COCO `segmentation`: its "size", (rows, columns), and compressed "counts"."""
    mask = plane(mask, "a mask")
    return {"size": list(mask.shape), "counts": _core.run_lengths(to_mask(mask))}


def _band(band: int | None) -> int | None:
    return None if band is None else integer(band, "the band")
