"""A stand-in for skimage.segmentation.random_walker."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import integer
from ._arrays import MAX_INT, numbers, plane, whole_numbers
from ._seeds import Seeds
from ._segmenter import Segmenter


def random_walker(
    data: ArrayLike,
    labels: ArrayLike,
    beta: float = 130,
    mode: str = "cg_j",
    tol: float = 1e-3,
    copy: bool = True,
    return_full_prob: bool = False,
    spacing: ArrayLike | None = None,
    *,
    prob_tol: float = 1e-3,
    channel_axis: int | None = None,
    method: str | None = None,
    threads: int = 0,
) -> NDArray[Any]:
    """scikit-image's random_walker, for two dimensions, with strokecut's masks.

    In `labels`, positive ids are seeds and 0 is unmarked. Negative pixels stay as they are. As in
    scikit-image, the ids come back numbered from 1 without gaps; with `return_full_prob` the answer
    is a plane of probabilities for each. `beta`, `mode`, `tol`, `spacing` and `prob_tol` have no
    effect, since the contrast is measured from the image.

    The default `method` is Fusion. With negative pixels it is Diffusion: they mostly serve to split
    touching objects of one colour, which takes distance and not appearance.
    """
    image = _as_picture(numbers(data, "the data"), channel_axis)
    marks = whole_numbers(plane(labels, "the labels"), "the labels", -MAX_INT, MAX_INT)
    if marks.shape != image.shape[:2]:
        raise ValueError(f"the labels have the shape {marks.shape}, not {image.shape[:2]}")
    is_seed, is_inactive = marks > 0, marks < 0
    ids, ranks = np.unique(marks[is_seed], return_inverse=True)
    if len(ids) == 0:
        raise ValueError("there are no seeds: the labels hold no positive value")

    if len(ids) == 1:  # The library would set one label against a background.
        found = np.ones(marks.shape, np.uint16)
        planes = [np.ones(marks.shape, np.float32)]
    else:
        numbered = np.zeros(marks.shape, np.intp)
        numbered[is_seed] = ranks + 1
        seeds = Seeds(marks.shape)
        seeds.add_raster(numbered)
        method = method or ("diffusion" if is_inactive.any() else "fusion")
        result = Segmenter(image, method, threads=threads).run(seeds)
        found = result.labels
        planes = [result.probability(i + 1) for i in range(len(ids) if return_full_prob else 0)]

    if return_full_prob:
        return np.where(is_inactive, 0, np.array(planes, np.float64))
    answer = marks.copy() if copy else marks
    np.copyto(answer, found, casting="unsafe", where=~is_inactive)
    return answer


def _as_picture(data: NDArray[Any], channel_axis: int | None) -> NDArray[Any]:
    """With one channel or three. Here a second or fourth channel is data, not alpha."""
    if data.ndim != (2 if channel_axis is None else 3):
        raise ValueError(
            f"the data has the shape {data.shape}, but only two-dimensional images are supported, "
            "not volumes. A colour image needs channel_axis=-1"
        )
    if channel_axis is None:
        return data
    data = np.moveaxis(data, integer(channel_axis, "channel_axis", -3, 2), -1)
    if data.shape[2] in (1, 3) or data.size == 0:
        return data
    if not np.isfinite(data).all():
        raise ValueError("the data holds NaN or infinity")
    varies = (data != data[0, 0]).any(axis=(0, 1))
    data = data[..., varies] if varies.any() else data[..., :1]
    if data.shape[2] == 2:
        return data[..., [0, 1, 1]]
    return data if data.shape[2] <= 3 else _principal_components(data)


def _principal_components(data: NDArray[Any]) -> NDArray[Any]:
    centred = (data - data.mean(axis=(0, 1))).reshape(-1, data.shape[2]).astype(np.float64)
    _, axes = np.linalg.eigh(centred.T @ centred)
    return np.asarray(centred @ axes[:, -3:]).reshape(*data.shape[:2], 3)
