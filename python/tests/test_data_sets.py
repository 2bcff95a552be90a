"""pycocotools reads the command's files, and finds our masks in them."""

import json

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO

from annotated import coco_mask, hard_masks, save_prompt
from scenes import PHOTO


def test_polygons_have_the_masks_pixels(run, tmp_path):
    speckles = np.random.default_rng(1).random((40, 50)) < 0.6
    for name, mask in (hard_masks() | {"speckles": speckles}).items():
        run("segment", *save_prompt(tmp_path, "a", mask), "--coco", "a.json")
        (annotation,) = json.loads((tmp_path / "a.json").read_text())["annotations"]
        assert np.array_equal(coco_mask(annotation, mask.shape), mask), name
        assert annotation["area"] == mask.sum()


@pytest.mark.parametrize("form", [[], ["--rle"]])
def test_the_file_of_a_job_list(run, tmp_path, form):
    rows = ["id,image,box,class", f"1,{PHOTO},65 8 425 388,cup", f"2,{PHOTO},320 60 110 270,spoon"]
    (tmp_path / "jobs.csv").write_text("\n".join(rows))
    run("batch", "jobs.csv", "--out", "out", "--coco", *form)
    found = COCO(tmp_path / "out/jobs.json")
    assert [category["name"] for category in found.cats.values()] == ["cup", "spoon"]
    assert list(found.anns) == [1, 2]
    for number, annotation in found.anns.items():
        mask = np.array(Image.open(tmp_path / f"out/{number}.png")) > 0
        assert np.array_equal(found.annToMask(annotation), mask)
