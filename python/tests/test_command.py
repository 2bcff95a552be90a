"""The package and the command give the same bits."""

import json

import numpy as np
import pytest
from PIL import Image

import strokecut
from scenes import CUP, PHOTO

CUP_TEXT = ",".join(map(str, CUP))


@pytest.mark.parametrize("method", strokecut.METHODS)
def test_each_method(command, photo, method):
    expected = command("--box", CUP_TEXT, "--method", method) > 0
    assert np.array_equal(strokecut.segment(photo, box=CUP, method=method, threads=2), expected)


@pytest.mark.parametrize(
    ("words", "keywords"),
    [
        ("--fg 290,150", {"fg": (290, 150)}),
        ("--box 65.7,8.2,424.5,380.1", {"box": (65.7, 8.2, 424.5, 380.1)}),
        (
            "--polygon 65,8,490,30,470,395,70,380",
            {"polygon": [(65, 8), (490, 30), (470, 395), (70, 380)]},
        ),
        (
            "--fg 290,150|200,300 --bg 20,20,20,380|560,30",
            {"fg": [(290, 150), (200, 300)], "bg": [[(20, 20), (20, 380)], [(560, 30)]]},
        ),
        (
            "--fg 290,150 --bg 20,20 --radius 9 --method diffusion --paper",
            {"fg": (290, 150), "bg": (20, 20), "radius": 9, "method": "diffusion", "paper": True},
        ),
    ],
)
def test_each_prompt(command, photo, words, keywords):
    expected = command(*words.split()) > 0
    assert np.array_equal(strokecut.segment(photo, **keywords), expected)


def test_many_labels(command, photo, tmp_path):
    marks = np.zeros(photo.shape[:2], np.uint16)
    marks[20:380, 20:24], marks[140:150, 250:330], marks[330:335, 200:300] = 1, 7, 1000
    Image.fromarray(marks).save(tmp_path / "marks.png")
    found = strokecut.segment(photo, labels=marks)
    assert set(np.unique(found)) == {1, 7, 1000}
    assert np.array_equal(found, command("--labels", "marks.png"))


def test_a_correction(command, photo, tmp_path):
    rough = np.zeros(photo.shape[:2], bool)
    rough[20:300, 170:560] = True
    Image.fromarray(rough).save(tmp_path / "rough.png")
    seeds = strokecut.Seeds(photo.shape)
    seeds.add_click(strokecut.BACKGROUND, (530, 60))
    start = strokecut.Result.from_mask(rough.astype(int))
    found = strokecut.Segmenter(photo).refine(seeds, start).mask
    assert not np.array_equal(found, rough)
    assert np.array_equal(found, command("--from-mask", "rough.png", "--bg", "530,60") > 0)


def test_outputs(command, photo, tmp_path):
    files = "--alpha alpha.png --cutout cut_out.png --overlay overlay.png --coco coco.json --rle"
    mask = command("--box", CUP_TEXT, *files.split()) > 0
    for name, made in [
        ("alpha", strokecut.alpha_matte(Image.open(PHOTO), mask)),
        ("cut_out", strokecut.cut_out(photo, mask)),
        ("overlay", strokecut.overlay(photo, mask)),
    ]:
        assert np.array_equal(made, Image.open(tmp_path / f"{name}.png")), name
    (annotation,) = json.loads((tmp_path / "coco.json").read_text())["annotations"]
    assert strokecut.run_lengths(mask) == annotation["segmentation"]


def test_a_weights_file(command, photo, tmp_path):
    numbers = np.random.default_rng(1).normal(0, 0.1, 39_178)
    path = tmp_path / "own.weights"
    path.write_text("strokecut-fusion 1\n" + " ".join(f"{number:.4f}" for number in numbers))
    expected = command("--box", CUP_TEXT, "--weights", path) > 0
    assert not np.array_equal(strokecut.segment(photo, box=CUP), expected)
    for weights in (path, str(path), strokecut.load_weights(path)):
        assert np.array_equal(strokecut.segment(photo, box=CUP, weights=weights), expected)
