"""The same calls go to scikit-image's random_walker and to its stand-in."""

import inspect

import numpy as np
import pytest
from skimage.segmentation import random_walker

import strokecut
from scenes import SHAPE, disc, painted

pytestmark = pytest.mark.filterwarnings("ignore:The probability range")

PICTURE = painted(disc()) / 255
GREY = PICTURE[..., 0]


def marks(background=1, inside=2, dtype=np.int32):
    labels = np.zeros(SHAPE, dtype)
    labels[5:55, 10:13], labels[disc(radius=4)] = background, inside
    return labels


def assert_agree(data, labels, **keywords):
    before = labels.copy()
    ours = strokecut.random_walker(data, labels, **keywords)
    assert np.array_equal(labels, before)
    theirs = random_walker(data, labels, **keywords)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    assert (abs(ours.astype(float) - theirs) < 0.5).mean() > 0.98


def test_the_signature_begins_as_scikit_images():
    theirs = list(inspect.signature(random_walker).parameters.values())
    ours = inspect.signature(strokecut.random_walker).parameters.values()
    described = [(each.name, each.kind, each.default) for each in ours][: len(theirs)]
    assert described == [(each.name, each.kind, each.default) for each in theirs]


@pytest.mark.parametrize("labels", [marks(), marks(70_000, 3), marks(dtype=np.uint8)])
@pytest.mark.parametrize("return_full_prob", [False, True])
def test_ids_and_probabilities(labels, return_full_prob):
    assert_agree(GREY, labels, mode="bf", return_full_prob=return_full_prob)


@pytest.mark.parametrize("channels", [[0], [0, 2], [0, 1, 2], [1, 1, 1, 0], [1, 1, 1, 1, 2, 0]])
@pytest.mark.parametrize("axis", [-1, 0])
def test_channels(channels, axis):
    data = np.moveaxis(PICTURE[..., channels], -1, axis)
    assert_agree(data, marks(), mode="bf", channel_axis=axis)


def test_noisy_blobs_from_thresholds():
    data = (disc() | disc(20, 40, 9)) + np.random.default_rng(1).normal(0, 0.3, SHAPE)
    assert_agree(data, np.select([data < -0.3, data > 1.3], [1, 2]), beta=10, mode="bf")


def test_negative_labels_split_touching_discs():
    discs = disc(35, 30, 18) | disc(65, 30, 18)
    labels = np.where(discs, 0, -1)
    labels[30, 35], labels[30, 65] = 1, 2
    assert_agree(discs, labels, mode="bf")


def test_one_label_takes_everything():
    assert (strokecut.random_walker(GREY, marks(4, 4)) == 1).all()
    assert_agree(GREY, marks(4, 4), mode="bf", return_full_prob=True)


def test_without_a_copy_the_labels_are_overwritten():
    labels = marks()
    strokecut.random_walker(GREY, labels, copy=False)
    assert np.array_equal(labels, strokecut.random_walker(GREY, marks()))


@pytest.mark.parametrize(
    ("data", "labels", "words"),
    [
        (np.zeros((5, 6, 7)), np.ones((5, 6, 7), int), "not volumes"),
        (PICTURE, marks(), "channel_axis=-1"),
        (GREY, marks().T, "shape"),
        (GREY, marks(0, 0), "no seeds"),
    ],
)
def test_bad_input(data, labels, words):
    with pytest.raises(ValueError, match=words):
        strokecut.random_walker(data, labels)
