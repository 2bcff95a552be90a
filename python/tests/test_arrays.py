"""Any array that people have."""

import tracemalloc

import numpy as np
import pytest
from PIL import Image

import strokecut
from scenes import BOX, CUP, disc, iou, painted

PICTURE = painted(disc())
GREY = PICTURE[..., 0]


def cut(image, **keywords):
    return strokecut.segment(image, box=BOX, threads=1, **keywords)


def with_alpha(image, alpha):
    return np.dstack([image, np.broadcast_to(alpha, image.shape[:2]).astype(image.dtype)])


@pytest.mark.parametrize(
    "dtype",
    ["u1", "u2", "u4", "u8", "i2", "i4", "i8", "f2", "f4", "f8", "g", ">u2", ">i4", ">f4", ">f8"],
)
@pytest.mark.parametrize("image", [GREY, GREY[..., None], PICTURE], ids=["2d", "grey", "rgb"])
def test_any_type(image, dtype):
    assert iou(cut(image.astype(dtype)), disc()) > 0.97


@pytest.mark.parametrize(
    "image",
    [
        disc(),
        (GREY - 128).astype(np.int8),
        GREY.astype(np.int16) * 10 - 1000,
        GREY / 255,
        GREY * 1e-9,
        GREY + 1e12,
        GREY.astype(np.int64) + 2**40,
        np.where(np.indices(GREY.shape)[0] < 4, np.finfo(float).min, GREY),
        with_alpha(PICTURE.astype(np.float32), 255),
        with_alpha(PICTURE / 255, 1),
        with_alpha(PICTURE.astype(np.int32) * 16, 65535),
        with_alpha(GREY, 255),
        PICTURE.tolist(),
    ],
)
def test_any_units(image):
    assert iou(cut(image), disc()) > 0.97


def unaligned(array):
    memory = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    memory[...] = array
    return memory


@pytest.mark.parametrize(
    "same",
    [
        np.asfortranarray,
        unaligned,
        lambda a: a[::-1].copy()[::-1],
        lambda a: a[:, ::-1].copy()[:, ::-1],
        lambda a: a[..., ::-1].copy()[..., ::-1],
        lambda a: np.pad(a, ((3, 3), (5, 5), (0, 0)))[3:-3, 5:-5],
        lambda a: np.pad(a, ((0, 0), (0, 0), (0, 1)))[..., :3],
        lambda a: a.repeat(2, 0).repeat(2, 1)[::2, ::2],
        lambda a: a.transpose(2, 0, 1).copy().transpose(1, 2, 0),
    ],
)
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_any_strides(same, dtype):
    image = PICTURE.astype(dtype)
    assert np.array_equal(cut(same(image)), cut(image))
    assert np.array_equal(strokecut.cut_out(same(image), disc()), strokecut.cut_out(image, disc()))


def test_repeated_rows_and_slivers():
    stripes = np.broadcast_to(GREY[28], GREY.shape)
    assert np.array_equal(cut(stripes), cut(stripes.copy()))
    for sliver in (PICTURE[:1], PICTURE[:, :1], GREY[:1, :1], GREY.T[:1], GREY[:, :1]):
        assert strokecut.segment(sliver, fg=(0, 0)).shape == sliver.shape[:2]


def test_bgr(photo):
    reversed_channels = photo[..., ::-1].copy()
    mask = strokecut.segment(photo, box=CUP)
    assert np.array_equal(strokecut.segment(reversed_channels, box=CUP, bgr=True), mask)
    bgra = strokecut.cut_out(reversed_channels, mask, bgr=True)
    assert np.array_equal(bgra[..., [2, 1, 0, 3]], strokecut.cut_out(photo, mask))


@pytest.mark.parametrize(
    "mode", ["L", "LA", "P", "RGB", "RGBA", "RGBX", "CMYK", "YCbCr", "HSV", "I", "F"]
)
def test_pillow(mode):
    image = Image.fromarray(PICTURE).convert(mode, dither=Image.Dither.NONE)
    assert iou(cut(image), disc()) > 0.97
    if mode not in ["I", "F"]:
        colours = strokecut.cut_out(image, np.ones(GREY.shape, bool))[..., :3]
        assert np.array_equal(colours, image.convert("RGB"))


def test_pillow_bits():
    bits = Image.fromarray(disc())
    assert iou(cut(bits), disc()) > 0.97
    assert np.array_equal(strokecut.Result.from_mask(bits).labels, disc() * 255)


def test_transparent_pixels_are_background():
    alpha = np.where(np.indices(GREY.shape)[1] < 70, 255, 0)
    assert iou(cut(with_alpha(PICTURE, alpha)), disc() & (alpha > 0)) > 0.95


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_numpy_copies_none_of_the_usual_types(photo, dtype):
    image = photo.astype(dtype)
    tracemalloc.start()
    for view in (image, image[..., ::-1], image[::-1, 10:]):
        strokecut.segment(view, box=CUP)
        strokecut.Segmenter(view)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < photo.size / 10


def test_a_segmenter_keeps_its_own_pixels():
    image = PICTURE.copy()
    segmenter = strokecut.Segmenter(image)
    image[...] = 0
    seeds = strokecut.Seeds(image.shape)
    seeds.set_region(BOX)
    assert np.array_equal(segmenter.run(seeds).mask, cut(PICTURE))


@pytest.mark.parametrize(
    ("image", "error", "words"),
    [
        (None, TypeError, "not NoneType"),
        ("photo.jpg", TypeError, "not str"),
        (GREY.astype(complex), TypeError, "complex128"),
        ([[1, 2], [3]], ValueError, "array of numbers"),
        (np.zeros(5), ValueError, r"not \(5,\)"),
        (PICTURE.transpose(2, 0, 1), ValueError, "1 to 4 channels"),
        (np.zeros((0, 5)), ValueError, "empty"),
        (np.broadcast_to(0.0, (10**5, 10**5)), ValueError, "past the limit"),
        (np.broadcast_to(0.0, (1, 2**40)), ValueError, "past the limit"),
        (np.where(disc(7, 3, 0), np.nan, GREY), ValueError, "NaN or infinity at pixel 7,3"),
        (np.where(disc(7, 3, 0), np.inf, GREY), ValueError, "NaN or infinity at pixel 7,3"),
    ],
)
def test_bad_images(image, error, words):
    with pytest.raises(error, match=words):
        cut(image)
