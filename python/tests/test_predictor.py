"""The Predictor, against the shapes and conventions that SamPredictor documents."""

import numpy as np
import pytest

import strokecut
from scenes import CUP, SHAPE, disc, iou, painted

LEFT, RIGHT = disc(x=25), disc()


@pytest.fixture
def predictor():
    predictor = strokecut.Predictor(threads=1)
    predictor.set_image(painted(LEFT | RIGHT))
    return predictor


@pytest.mark.parametrize(("multimask_output", "count"), [(True, 3), (False, 1)])
def test_shapes(predictor, multimask_output, count):
    prompt = np.array([[70.4, 28.9], [25, 28], [0, 0]]), np.array([1, 0, -1])
    masks, scores, logits = predictor.predict(*prompt, multimask_output=multimask_output)
    assert (masks.shape, scores.shape, logits.shape) == (
        (count, *SHAPE),
        (count,),
        (count, 256, 256),
    )
    assert (masks.dtype, scores.dtype, logits.dtype) == (bool, np.float32, np.float32)
    assert iou(masks[scores.argmax()], RIGHT) > 0.95
    assert ((scores > 0.5) & (scores <= 1)).all()
    full, _, _ = predictor.predict(*prompt, None, None, multimask_output, return_logits=True)
    assert np.array_equal(full > 0, masks)


def test_the_longer_side_spans_the_low_resolution_logits(predictor):
    _, _, logits = predictor.predict(box=np.array([[48, 6, 92, 50]]))
    assert iou(logits[0] > 0, disc(180, 72.5, 15 * 2.56, (256, 256))) > 0.93


def test_a_box_is_corners_and_bgr_is_read(photo):
    predictor = strokecut.Predictor()
    predictor.set_image(photo[..., ::-1].copy(), image_format="BGR")
    masks, _, _ = predictor.predict(box=np.array([65, 8, 490, 396]))
    assert np.array_equal(masks[0], strokecut.segment(photo, box=CUP))


def test_a_click_corrects_the_last_mask(predictor):
    box = np.array([4, 6, 94, 52])
    masks, _, logits = predictor.predict([[70, 28]], [1], box)
    assert iou(masks[0], LEFT | RIGHT) > 0.95
    masks, _, _ = predictor.predict([[70, 28], [25, 28]], [1, 0], box, logits[:1])
    assert iou(masks[0], RIGHT) > 0.9


def test_logits_from_elsewhere(predictor):
    logits = np.where(disc(180, 72.5, 15 * 2.56, (256, 256)), 8.0, -8.0)
    masks, _, _ = predictor.predict(mask_input=logits[None])
    assert iou(masks[0], RIGHT) > 0.9


def test_zeros_are_no_mask(predictor):
    masks, _, _ = predictor.predict(box=[48, 6, 92, 50], mask_input=np.zeros((1, 256, 256)))
    assert iou(masks[0], RIGHT) > 0.95


def test_it_needs_an_image(predictor):
    assert predictor.is_image_set and predictor.original_size == SHAPE
    predictor.reset_image()
    with pytest.raises(RuntimeError, match="set_image"):
        predictor.predict([[70, 28]], [1])


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({}, "no prompt"),
        ({"point_coords": [[70, 28]]}, "needs point_labels"),
        ({"point_coords": [[70, 28]], "point_labels": [1, 1]}, "1 point_coords but 2"),
        ({"point_coords": [[70, 28]], "point_labels": [2]}, "from -1 to 1"),
        ({"box": np.ones((2, 4))}, "left, top, right, bottom"),
        ({"mask_input": np.ones(SHAPE)}, "256"),
    ],
)
def test_bad_input(predictor, keywords, words):
    with pytest.raises(ValueError, match=words):
        predictor.predict(**keywords)
