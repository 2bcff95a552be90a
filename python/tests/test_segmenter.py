"""Prompts, corrections, results and options."""

import copy
import io

import numpy as np
import pytest
from PIL import Image

import strokecut
from scenes import BOX, CUP, SHAPE, disc, iou, painted
from strokecut import BACKGROUND, FOREGROUND

LEFT, RIGHT = disc(x=25), disc()
PICTURE = painted(LEFT | RIGHT)


def boxed(box=BOX):
    seeds = strokecut.Seeds(SHAPE)
    seeds.set_region(box)
    return seeds


def test_points_are_x_then_y():
    mask = strokecut.segment(PICTURE, fg=(70, 28), bg=[(25, 28), (5, 50)])
    assert mask.dtype == bool and mask.flags.writeable
    assert iou(mask, RIGHT) > 0.95
    for swapped in ({"fg": (28, 70)}, {"box": (6, 65, 20, 20)}):
        with pytest.raises(ValueError, match=r"\(x, y\), not \(row, column\)"):
            strokecut.segment(PICTURE, **swapped)
    with pytest.raises(ValueError, match=r"are \(100, 60\) but the image's are \(60, 100\)"):
        strokecut.Segmenter(PICTURE).run(strokecut.Seeds((100, 60)))


@pytest.mark.parametrize("dtype", [bool, np.uint8])
def test_marks_as_masks(dtype):
    fg, bg = disc(radius=3).astype(dtype), (LEFT | disc(5, 55, 4)).astype(dtype)
    assert iou(strokecut.segment(PICTURE, fg=fg, bg=bg), RIGHT) > 0.95


def test_labels_come_back_in_their_type():
    marks = np.zeros(SHAPE, np.int8)
    marks[disc(25, 28, 4)], marks[disc(70, 28, 4)], marks[55:] = 5, 9, 2
    found = strokecut.segment(PICTURE, labels=marks)
    assert found.dtype == np.int8
    assert (found == 2 + 3 * LEFT + 7 * RIGHT).mean() > 0.98
    assert strokecut.segment(PICTURE, labels=marks, fg=(2, 2))[2, 2] == FOREGROUND


def test_a_correction_and_its_undo():
    segmenter = strokecut.Segmenter(PICTURE)
    seeds = boxed((4, 6, 90, 46))
    seeds.add_stroke(FOREGROUND, [(25, 20), (25, 24)], 1)
    seeds.add_click(FOREGROUND, (70, 28))
    first, earlier = segmenter.run(seeds), copy.deepcopy(seeds)
    seeds.erase([(25, 20), (25, 24)], 2)
    seeds.add_stroke(BACKGROUND, [(18, 28), (32, 28)], 3)
    assert iou(segmenter.refine(seeds, first).mask, RIGHT) > 0.95
    assert iou(first.mask, LEFT | RIGHT) > 0.95
    assert np.array_equal(segmenter.run(earlier).mask, first.mask)


def test_changed_holds_all_that_differs():
    seeds = strokecut.Seeds(SHAPE)
    seeds.add_stroke(BACKGROUND, [(18, 28), (32, 28)], 3)
    result = strokecut.Segmenter(PICTURE).refine(seeds, strokecut.Result.from_mask(LEFT | RIGHT))
    x, y, width, height = result.changed
    differs = result.mask != (LEFT | RIGHT)
    assert 0 < differs.sum() == differs[y : y + height, x : x + width].sum()
    assert x + width < 55


def test_a_result_outlives_all_else_and_cannot_be_changed():
    result = strokecut.Segmenter(PICTURE).run(boxed())
    assert result.ids == [BACKGROUND, FOREGROUND] and result.shape == SHAPE
    assert np.array_equal(result.labels, result.mask * 255)
    assert np.array_equal(result.probability() > 0.5, result.mask)
    assert np.allclose(result.probability() + result.probability(BACKGROUND), 1, atol=1e-4)
    mask = np.asarray(result)
    del result
    strokecut.segment(PICTURE, box=(2, 2, 45, 50))  # It would reuse freed memory.
    assert iou(mask, RIGHT) > 0.97
    with pytest.raises(ValueError, match="read-only"):
        mask[0, 0] = True


@pytest.mark.parametrize("ids", [(7, 0, 0), (0, 7, 300), (300, 7, 0), (4, 5, 6)])
def test_the_mask_is_all_but_the_background(ids):
    labels = np.choose(LEFT + 2 * RIGHT, ids)
    result = strokecut.Result.from_labels(labels)
    assert np.array_equal(result, labels)
    assert np.array_equal(result.mask, labels != 0)


def test_a_notebook_shows_the_overlay():
    result = strokecut.Segmenter(PICTURE).run(boxed())
    shown = Image.open(io.BytesIO(result._repr_png_()))
    assert np.array_equal(shown, strokecut.overlay(PICTURE, result))
    large = strokecut.Result.from_mask(np.eye(30, 3000))
    assert Image.open(io.BytesIO(large._repr_png_())).size == (1000, 10)


@pytest.mark.parametrize("method", strokecut.METHODS[1:])
def test_every_option_can_be_set(method):
    def probability(**options):
        return strokecut.Segmenter(PICTURE, method, **options).run(boxed()).probability()

    from_the_paper = probability(paper=True)
    assert not np.array_equal(from_the_paper, probability())
    options = strokecut.default_options(method, paper=True)
    assert np.array_equal(probability(**options), from_the_paper)


def test_a_nested_option_leaves_the_others(photo):
    plain = strokecut.segment(photo, box=CUP)
    assert np.array_equal(strokecut.segment(photo, box=CUP, scale={"polish": True}), plain)
    assert not np.array_equal(strokecut.segment(photo, box=CUP, scale={"polish": False}), plain)


def changes_to(options, value):
    """Each way to give one number among the options that value."""
    for name, old in options.items():
        if isinstance(old, dict):
            yield from ({name: change} for change in changes_to(old, value))
        elif type(old) in (int, float):
            yield {name: value}


@pytest.mark.parametrize("method", strokecut.METHODS)
@pytest.mark.parametrize("value", [-1, 0, np.nan, np.inf])
def test_odd_options_give_an_error_or_a_mask(method, value):
    for change in changes_to(strokecut.default_options(method), value):
        try:
            mask = strokecut.segment(PICTURE, box=BOX, method=method, threads=1, **change)
        except (ValueError, TypeError):
            continue
        assert not mask[:, : BOX[0]].any(), change


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({}, ValueError, "no prompt"),
        ({"box": (200, 0, 5, 5)}, ValueError, "no pixel in the 100x60 image"),
        ({"box": (1, 2, 3)}, ValueError, "four numbers"),
        ({"box": [(1, 2), (30, 40)]}, ValueError, "four numbers"),
        ({"box": (0.1, 0.1, 0.5, 0.5)}, ValueError, "shares of the picture"),
        ({"box": (0, 0, np.nan, 5)}, ValueError, "coordinate nan"),
        ({"box": (0, 0, 1e30, 5)}, ValueError, "coordinate 1e"),
        ({"box": "1,2,3,4"}, TypeError, "the box must be"),
        ({"polygon": [(1, 2), (30, 40)]}, ValueError, "at least 3 corners"),
        ({"fg": 5}, ValueError, "pairs"),
        ({"fg": (1, 2, 3)}, ValueError, "pairs"),
        ({"fg": [[]]}, ValueError, "at least one point"),
        ({"fg": (5, 5), "radius": -1}, ValueError, "radius"),
        ({"fg": np.ones((5, 5), bool)}, ValueError, "5x5 but the image is 100x60"),
        ({"labels": np.full(SHAPE, -1)}, ValueError, "from 0 to 65535"),
        ({"labels": np.full(SHAPE, 0.5)}, ValueError, "whole numbers"),
        ({"labels": np.arange(6000).reshape(SHAPE)}, ValueError, "more than 255"),
        ({"box": BOX, "threads": -1}, ValueError, "threads"),
        ({"box": BOX, "method": "sam"}, ValueError, "choose from fusion"),
        ({"box": BOX, "paper": True}, ValueError, "does not apply to fusion"),
        ({"box": BOX, "superpixel": 9}, TypeError, "no option superpixel: choose from scale"),
        ({"box": BOX, "scale": {"margin": "wide"}}, TypeError, "scale.margin cannot be 'wide'"),
        ({"box": BOX, "scale": 2}, TypeError, "scale cannot be 2"),
        ({"box": BOX, "weights": None}, TypeError, "weights cannot be None"),
        ({"box": BOX, "weights": __file__}, ValueError, "test_segmenter.py: "),
        ({"box": BOX, "weights": __file__ + ".none"}, FileNotFoundError, "none"),
    ],
)
def test_bad_prompts_and_options(keywords, error, words):
    with pytest.raises(error, match=words):
        strokecut.segment(PICTURE, **keywords)
