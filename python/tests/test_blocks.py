"""Outputs, superpixels and cuts, against other libraries and brute force."""

import itertools

import numpy as np
import pycocotools.mask
import pytest
import skimage.measure
from PIL import Image

import strokecut
from scenes import disc, painted


@pytest.mark.parametrize("seed", range(5))
def test_shapes_hold_exactly_the_mask(seed):
    mask = np.random.default_rng(seed).random((17, 23)) < 0.6
    expected = pycocotools.mask.encode(np.asfortranarray(mask))
    assert strokecut.run_lengths(mask) == {"size": [17, 23], "counts": expected["counts"].decode()}

    centres = np.argwhere(np.ones_like(mask))[:, ::-1] + 0.5
    inside = np.zeros(mask.size, bool)
    for outer, holes in strokecut.outlines(mask):
        for ring in (outer, *holes):
            inside ^= skimage.measure.points_in_poly(centres, ring)
    assert np.array_equal(inside.reshape(mask.shape), mask)


@pytest.mark.parametrize(("dtype", "opaque"), [("u1", 255), ("u2", 65535), ("f4", 1)])
def test_a_matte_has_the_images_type(dtype, opaque):
    matte = strokecut.alpha_matte(painted(disc()).astype(dtype), disc(), band=7)
    assert matte.dtype == dtype
    assert np.array_equal(matte > opaque / 2, disc())


def test_a_trimaps_whole_band_is_solved():
    alpha = np.tile(np.clip(np.linspace(-1, 2, 120), 0, 1), (40, 1))
    photo = (alpha[..., None] * (200, 120, 0) + (1 - alpha[..., None]) * (0, 60, 200)).astype("u1")
    seeds = strokecut.Seeds(alpha.shape)
    seeds.add_raster(np.select([alpha == 0, alpha == 1], [0, 255], 128), unmarked=128)
    matte = strokecut.alpha_matte(photo, alpha > 0.5, seeds=seeds)
    assert np.abs(matte / 255 - alpha).max() < 0.1


def test_finishing_agrees_with_pillow():
    cut = strokecut.cut_out(painted(disc()), disc())
    left, top, right, bottom = Image.fromarray(cut).getbbox()
    expected = Image.fromarray(cut).crop((left - 70, top - 70, right + 70, bottom + 70))
    cropped = strokecut.crop_to_object(cut, 70)
    assert np.array_equal(cropped, expected)
    assert np.array_equal(strokecut.crop_to_object(cut[..., 3], 70), cropped[..., 3])

    shown = Image.alpha_composite(Image.new("RGBA", expected.size, "#ff8800"), expected)
    rgb = strokecut.on_background(cropped, "#ff8800")
    assert np.abs(rgb.astype(int) - shown.convert("RGB")).max() <= 1
    bgr = strokecut.on_background(cropped[..., [2, 1, 0, 3]], (255, 136, 0), bgr=True)
    assert np.array_equal(bgr[..., ::-1], rgb)


def test_superpixels_are_connected_and_follow_the_edge():
    regions = strokecut.slic(painted(disc()), 60)
    count = regions.max() + 1
    assert 40 < count < 90
    assert skimage.measure.label(regions + 1, connectivity=1).max() == count
    shares = np.bincount(regions.ravel(), disc().ravel()) / np.bincount(regions.ravel())
    assert ((shares > 0.5)[regions] == disc()).mean() > 0.99


def cheapest(edges, weights, unary, fixed):
    """Of the labellings with the least cost, the one with the fewest ones."""
    labels = np.array(list(itertools.product((0, 1), repeat=len(unary))))
    labels = labels[((fixed < 0) | (labels == fixed)).all(axis=1)]
    first, second = labels[:, edges[:, 0]], labels[:, edges[:, 1]]
    costs = (first > second) @ weights[:, 0] + (first < second) @ weights[:, 1]
    return labels[np.lexsort((labels.sum(axis=1), costs - labels @ unary))[0]]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("directions", [2, 4])
def test_cuts_against_brute_force(seed, directions):
    rng = np.random.default_rng(seed)
    unary, fixed = rng.integers(-9, 10, (3, 4)), rng.choice([-1] * 6 + [0, 1], (3, 4))
    grid, edges, weights = np.zeros((directions, 3, 4)), [], []
    for d, y, x in np.ndindex(grid.shape):
        dx, dy = [(1, 0), (0, 1), (1, 1), (-1, 1)][d]
        if 0 <= x + dx < 4 and y + dy < 3:
            grid[d, y, x] = rng.integers(0, 4)
            edges.append((4 * y + x, 4 * (y + dy) + x + dx))
            weights.append(grid[d, y, x])
    edges, nodes = np.array(edges), (unary.ravel(), fixed.ravel())

    expected = cheapest(edges, np.c_[weights, weights], *nodes)
    assert np.array_equal(strokecut.grid_cut(grid, unary, fixed).ravel(), expected)
    assert np.array_equal(strokecut.graph_cut(edges, weights, *nodes), expected)
    directed = rng.integers(0, 6, edges.shape)
    expected = cheapest(edges, directed, *nodes)
    assert np.array_equal(strokecut.graph_cut(edges, directed, *nodes), expected)


def test_a_graph_without_edges():
    assert strokecut.graph_cut([], [], [1, -1]).tolist() == [True, False]
    assert strokecut.graph_cut([], [], []).tolist() == []


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: strokecut.graph_cut([(0, 2)], [1], [1, 1]), "node"),
        (lambda: strokecut.graph_cut([(0, 1)], [1, 2], [1, 1]), "for each edge"),
        (lambda: strokecut.graph_cut([(0, 1)], [-1], [1, 1]), "weight"),
        (lambda: strokecut.grid_cut(np.ones((2, 3, 3)), np.ones((3, 3))), "leaves the image"),
        (lambda: strokecut.grid_cut(np.zeros((2, 3, 4)), np.ones((3, 3))), "4x3"),
        (lambda: strokecut.grid_cut(np.zeros((0, 3, 3)), np.ones((3, 3))), "two or four"),
        (lambda: strokecut.slic(np.full((9, 9), np.nan)), "NaN"),
        (lambda: strokecut.slic(np.eye(9), 0), "count"),
        (lambda: strokecut.cut_out(np.eye(9), np.eye(8)), "8x8 but the image is 9x9"),
        (lambda: strokecut.outlines(np.full((9, 9), 0.3)), "threshold"),
    ],
)
def test_bad_input(call, words):
    with pytest.raises(ValueError, match=words):
        call()
