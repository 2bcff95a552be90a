"""What is made from a mask.

A `mask` is a Result or an array, and its object is all that is not 0. For one label of many, pass
`result.labels == id`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import integer, real, thread_count
from ._arrays import ImageLike, plane, to_image, to_labels, to_mask
from ._seeds import Seeds, checked_seeds


class Outline(NamedTuple):
    """One piece of a mask. A ring has a row (x, y) for each of its corners."""

    outer: NDArray[np.int32]
    holes: list[NDArray[np.int32]]


def alpha_matte(
    image: ImageLike,
    mask: ImageLike,
    *,
    band: int | None = None,
    seeds: Seeds | None = None,
    bgr: bool = False,
    threads: int = 0,
) -> NDArray[Any]:
    """How much of each pixel the object covers: up to 255 for uint8, 65535 for uint16, 1 for float.

    The soft band is found from the picture, unless `band` fixes it at up to 31 pixels on each side
    of the boundary. What `seeds` mark stays hard; if they are a trimap, all the rest is solved.
    """
    pixels = to_image(image, bgr)
    return _core.alpha_matte(pixels, *_matte_arguments(mask, band, seeds, threads))[..., 0]


def cut_out(
    image: ImageLike,
    mask: ImageLike,
    *,
    band: int | None = None,
    seeds: Seeds | None = None,
    bgr: bool = False,
    threads: int = 0,
) -> NDArray[Any]:
    """The object alone as straight RGBA, or BGRA with `bgr`. Its alpha is `alpha_matte`'s.

    Soft pixels are freed of the old background's colour, so no halo shows on a new one.
    """
    rgba = _core.cut_out(to_image(image, bgr), *_matte_arguments(mask, band, seeds, threads))
    return rgba.take([2, 1, 0, 3], axis=2) if bgr else rgba


def crop_to_object(cut: ImageLike, margin: int = 0) -> NDArray[Any]:
    """A cut-out or a matte, cropped to what shows, with `margin` transparent pixels on each side."""
    cropped = _core.crop_to_object(to_image(cut), integer(margin, "the margin"))
    return cropped[..., 0] if cropped.shape[2] == 1 else cropped


def on_background(
    cut: ImageLike, colour: str | Sequence[int], *, bgr: bool = False
) -> NDArray[Any]:
    """A cut-out laid over a plain colour, as RGB. With `bgr` it is BGRA, and the result BGR.

    The colour is a text such as "white" or "#ff8800", or (red, green, blue) from 0 to 255.
    """
    if not isinstance(colour, str):
        colour = ",".join(str(integer(level, "a colour's level")) for level in colour)
    rgb = _core.on_background(to_image(cut, bgr), colour)
    return rgb[..., ::-1].copy() if bgr else rgb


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


def _matte_arguments(
    mask: ImageLike, band: int | None, seeds: Seeds | None, threads: int
) -> tuple[_core.LabelMap, int | None, _core.Seeds | None, int]:
    flags = plane(mask, "a mask")
    return (
        to_mask(flags),
        None if band is None else integer(band, "the band"),
        None if seeds is None else checked_seeds(seeds, (flags.shape[0], flags.shape[1])),
        thread_count(threads),
    )
