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


@pytest.mark.parametrize(
    "prompt", [{"points": [(25, 28), (70, 28)]}, {"boxes": [(8, 11, 35, 35), (53, 11, 35, 35)]}]
)
def test_each_of_many_prompts_gets_its_object(prompt):
    objects = strokecut.segment_objects(PICTURE, **prompt)
    ids = strokecut.object_ids(objects, PICTURE.shape)
    for number, (found, truth) in enumerate(zip(objects, (LEFT, RIGHT), strict=True), 1):
        assert iou(found.full_mask(), truth) > 0.9
        assert np.array_equal(ids == number, found.full_mask())
        assert found.mask.shape == found.box[:1:-1]
        assert 0.5 < found.predicted_iou <= 1


def test_a_segmenter_with_neighbours_gives_the_mask_of_segment_objects():
    boxes, seeds = [(8, 11, 60, 35), (55, 13, 31, 31)], strokecut.Seeds(SHAPE)
    seeds.set_region(boxes[0])
    seeds.set_neighbours(boxes)
    mask = strokecut.segment_objects(PICTURE, boxes=boxes)[0].full_mask()
    assert np.array_equal(strokecut.Segmenter(PICTURE).run(seeds).mask, mask)


def test_a_bad_prompt_among_many_is_named():
    assert strokecut.segment_objects(PICTURE, boxes=[]) == []
    with pytest.raises(ValueError, match="object 2: the box"):
        strokecut.segment_objects(PICTURE, boxes=[BOX, (500, 500, 5, 5)])
    with pytest.raises(ValueError, match="object 1: there is no prompt"):
        strokecut.segment_objects(PICTURE, [strokecut.Seeds(SHAPE)])
    with pytest.raises(ValueError, match="one of prompts, boxes and points"):
        strokecut.segment_objects(PICTURE, boxes=[BOX], points=[(70, 28)])
