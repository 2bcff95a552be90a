"""The same programs run on cv2.grabCut and on its stand-in."""

import cv2
import numpy as np
import pytest

import strokecut
from scenes import BOX, CUP, SHAPE, disc, iou, painted

PICTURE = painted(disc())[..., ::-1].copy()

both = pytest.mark.parametrize("grab_cut", [cv2.grabCut, strokecut.grabCut], ids=["cv2", "ours"])


def test_the_constants_are_opencvs():
    names = [name for name in strokecut.__all__ if name.startswith("GC_")]
    assert len(names) == 8
    assert all(getattr(strokecut, name) == getattr(cv2, name) for name in names)


@both
def test_a_rectangle_and_then_a_stroke_in_place(grab_cut):
    arrays = mask, bgd, fgd = np.zeros(SHAPE, np.uint8), np.zeros((1, 65)), np.zeros((1, 65))
    returned = grab_cut(PICTURE, mask, BOX, bgd, fgd, 5, cv2.GC_INIT_WITH_RECT)
    assert all(a is b for a, b in zip(returned, arrays, strict=True))
    assert set(np.unique(mask)) == {cv2.GC_BGD, cv2.GC_PR_BGD, cv2.GC_PR_FGD}
    assert iou(mask == cv2.GC_PR_FGD, disc()) > 0.97
    assert bgd.any() and fgd.any()

    mask[10:12, 50:54] = cv2.GC_FGD
    sure = np.where(mask < 2, mask, 9)
    grab_cut(PICTURE, mask, None, bgd, fgd, 5, cv2.GC_INIT_WITH_MASK)
    assert np.array_equal(np.where(mask < 2, mask, 9), sure)
    assert (mask[disc()] == cv2.GC_PR_FGD).mean() > 0.97


@both
def test_none_for_the_mask_and_models(grab_cut):
    mask, bgd, fgd = grab_cut(
        img=PICTURE, mask=None, rect=BOX, bgdModel=None, fgdModel=None, iterCount=1, mode=0
    )
    assert mask.dtype == np.uint8 and bgd.shape == fgd.shape == (1, 65)
    mask, _, _ = grab_cut(PICTURE, mask, None, bgd, fgd, 1)
    assert iou(mask == cv2.GC_PR_FGD, disc()) > 0.97


@both
def test_a_mask_that_is_part_of_a_larger_array(grab_cut):
    whole = np.zeros((80, 130), np.uint8)
    grab_cut(PICTURE, whole[10:70, 20:120], BOX, None, None, 1, cv2.GC_INIT_WITH_RECT)
    assert iou(whole == cv2.GC_PR_FGD, disc(90, 38, shape=whole.shape)) > 0.97


@both
@pytest.mark.parametrize(
    "changes",
    [
        {"mask": None},
        {"mask": disc() + 2},
        {"mask": np.full(SHAPE, 255, np.uint8)},
        {"mask": np.ones((5, 5), np.uint8)},
        {"bgdModel": np.zeros((1, 64))},
        {"bgdModel": np.zeros((1, 65), np.float32)},
        {"rect": None, "mode": cv2.GC_INIT_WITH_RECT},
    ],
)
def test_both_refuse(grab_cut, changes):
    arguments = {"mask": disc().astype(np.uint8) + 2, "rect": BOX, "iterCount": 1}
    arguments |= {"bgdModel": None, "fgdModel": None, "mode": cv2.GC_INIT_WITH_MASK}
    with pytest.raises(cv2.error if grab_cut is cv2.grabCut else ValueError):
        grab_cut(PICTURE, **arguments | changes)


def test_it_reads_bgr_and_gives_fusions_mask(photo):
    mask, _, _ = strokecut.grabCut(photo[..., ::-1].copy(), None, CUP, None, None, 1, 0)
    assert np.array_equal(mask & 1, strokecut.segment(photo, box=CUP))
