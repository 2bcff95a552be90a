"""Superpixels and the minimum cut."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import integer, real, thread_count
from ._arrays import MAX_INT, ImageLike, numbers, packed, plane, to_image, whole_numbers

_FREE = 255


def slic(
    image: ImageLike,
    count: int = 500,
    *,
    compactness: float | None = None,
    iterations: int = 5,
    bgr: bool = False,
    threads: int = 0,
) -> NDArray[np.int32]:
    """About `count` 4-connected superpixels, numbered from 0 in reading order.

    Without a `compactness` this is SLICO. With one it is SLIC, and 0.12 is the usual 12.
    """
    return _core.slic(
        to_image(image, bgr),
        integer(count, "the count"),
        None if compactness is None else real(compactness, "the compactness"),
        integer(iterations, "iterations"),
        thread_count(threads),
    )


def graph_cut(
    edges: ArrayLike, weights: ArrayLike, unary: ArrayLike, fixed: ArrayLike | None = None
) -> NDArray[np.bool_]:
    """The labels L that minimise Σ weight(p, q) [L(p) ≠ L(q)] − Σ unary(p) L(p), exactly.

    Args:
        edges: (edges, 2): the two nodes of each.
        weights: (edges,). For a directed graph (edges, 2): the cost of label 1 at the first node
            with 0 at the second, and of the opposite.
        unary: (nodes,): the cost of label 0 minus that of label 1.
        fixed: (nodes,): 0 or 1 fixes a node's label, and any other value leaves it free.
    """
    ends = whole_numbers(edges, "the edges' nodes", 0, MAX_INT)
    ends = ends.reshape(0, 2) if ends.size == 0 else ends
    costs, unary = _floats(weights, "the weights"), _floats(unary, "the unary terms")
    if costs.ndim == 1:
        costs = np.stack([costs, costs], axis=1)
    if (ends.ndim, costs.ndim, unary.ndim) != (2, 2, 1):
        raise ValueError(
            "the edges, weights and unary terms must have the shapes (edges, 2), (edges,) and "
            f"(nodes,), not {ends.shape}, {np.shape(weights)} and {unary.shape}"
        )
    ends = packed(ends, np.int32)
    return _core.graph_cut(ends, costs, unary, _fixed(fixed, unary.shape)).view(bool)


def grid_cut(
    weights: ArrayLike, unary: ArrayLike, fixed: ArrayLike | None = None
) -> NDArray[np.bool_]:
    """As `graph_cut`, and faster, where the nodes are pixels.

    `weights` is (2, rows, columns), for the edges that lead right and down from each pixel, or
    (4, rows, columns) with those down-right and down-left. An edge that leaves the image weighs 0.
    """
    unary = _floats(plane(unary, "the unary terms"), "the unary terms")
    costs = _floats(weights, "the weights")
    if costs.ndim != 3:
        raise ValueError(f"the weights must be (2 or 4, rows, columns), not of shape {costs.shape}")
    return _core.grid_cut(costs, unary, _fixed(fixed, unary.shape)).view(bool)


def _floats(given: ArrayLike, name: str) -> NDArray[np.float32]:
    return packed(numbers(given, name), np.float32)


def _fixed(given: ArrayLike | None, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    if given is None:
        return np.full(shape, _FREE, np.uint8)
    fixed = numbers(given, "the fixed labels")
    if fixed.shape != shape:
        raise ValueError(f"the fixed labels have the shape {fixed.shape}, not {shape}")
    return np.where((fixed == 0) | (fixed == 1), fixed, np.uint8(_FREE)).astype(np.uint8, order="C")
