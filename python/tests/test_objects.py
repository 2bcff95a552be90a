"""Hints, tight boxes and the predicted IoU."""

import numpy as np
import pytest

import strokecut
from scenes import BOX, SHAPE, disc, iou, painted

LEFT, RIGHT = disc(25), disc()
PICTURE = painted(LEFT | RIGHT)


def test_a_hint_snaps_to_its_object():
    assert iou(strokecut.segment(PICTURE, hint=disc(28, 31)), LEFT) > 0.95
    with pytest.raises(ValueError, match="the hint is"):
        strokecut.segment(PICTURE, hint=LEFT.T)


def test_a_tight_box_is_the_same_through_seeds():
    box, seeds = (55, 13, 31, 31), strokecut.Seeds(SHAPE)
    seeds.set_tight_box(box)
    mask = strokecut.segment(PICTURE, box=box, tight=True)
    assert iou(mask, RIGHT) > 0.95
    assert np.array_equal(strokecut.Segmenter(PICTURE).run(seeds).mask, mask)
    with pytest.raises(ValueError, match="tight needs a box"):
        strokecut.segment(PICTURE, fg=(70, 28), tight=True)


def test_an_object_has_a_higher_predicted_iou_than_noise():
    seeds = strokecut.Seeds(SHAPE)
    seeds.set_region(BOX)
    clear, noise = (strokecut.Segmenter(p).run(seeds) for p in (PICTURE, painted(LEFT)))
    assert 0 <= noise.predicted_iou < 0.85 < clear.predicted_iou <= 1
