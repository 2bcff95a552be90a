"""Ultralytics and LabelMe read the command's files. `.ci/matrix consumers` installs them."""

import json
import os
import shutil

import numpy as np
import pytest

from annotated import HEIGHT, WIDTH, coco_mask, hard_masks, iou, save_prompt

# No telemetry, and no downloads.
os.environ |= {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "0"}


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("YOLO_CONFIG_DIR", str(tmp_path_factory.getbasetemp()))


def load_segments(data_yaml, split):
    """Each picture's classes and masks, by its name, as Ultralytics' trainer gets them."""
    from ultralytics.cfg import get_cfg
    from ultralytics.data.dataset import YOLODataset
    from ultralytics.data.utils import check_det_dataset

    data = check_det_dataset(str(data_yaml), autodownload=False)
    options = get_cfg(overrides={"mask_ratio": 1, "overlap_mask": False})
    samples = YOLODataset(
        data[split], data=data, task="segment", imgsz=WIDTH, augment=False, hyp=options
    )
    top = (WIDTH - HEIGHT) // 2  # The loader pads a picture to a square.
    return {
        os.path.basename(sample["im_file"]): (
            [data["names"][int(number)] for number in sample["cls"]],
            sample["masks"].numpy()[:, top : top + HEIGHT] > 0,
        )
        for sample in samples
    }


def solid_masks():
    return {name: mask for name, mask in hard_masks().items() if mask.sum() > 500}


def save_boxes(folder, run):
    """The same pictures and boxes in both formats. Gives our exact masks, by the pictures' names."""
    images, annotations = [], []
    for part in ("images/train", "images/val", "labels/train", "labels/val"):
        (folder / part).mkdir(parents=True)
    for number, (name, mask) in enumerate(solid_masks().items(), 1):
        split = "val" if name == "disc" else "train"
        save_prompt(folder / "images" / split, name, mask)
        ys, xs = np.nonzero(mask)
        x, y, w, h = (int(n) for n in (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1))
        shares = (x + w / 2) / WIDTH, (y + h / 2) / HEIGHT, w / WIDTH, h / HEIGHT
        (folder / f"labels/{split}/{name}.txt").write_text("1 " + " ".join(map(str, shares)))
        size = {"width": WIDTH, "height": HEIGHT}
        images.append({"id": number, "file_name": f"{split}/{name}.png"} | size)
        annotations.append({"image_id": number, "category_id": 2, "bbox": [x, y, w, h]})
    save_prompt(folder / "images/train", "empty", np.zeros((HEIGHT, WIDTH), bool))
    (folder / "data.yaml").write_text("train: images/train\nval: images/val\nnames: [no, shape]\n")
    (folder / "boxes.json").write_text(json.dumps({"images": images, "annotations": annotations}))
    run("batch", "boxes.json", "--images", "images", "--out", "exact", "--rle")
    found = json.loads((folder / "exact/boxes.json").read_text())["annotations"]
    return {
        f"{name}.png": coco_mask(each, ()) for name, each in zip(solid_masks(), found, strict=True)
    }


def test_ultralytics_loads_a_yolo_set(run, tmp_path):
    pytest.importorskip("ultralytics")
    exact = save_boxes(tmp_path, run)
    run("batch", "data.yaml", "--out", "out")
    validation = load_segments(tmp_path / "out/data.yaml", "val")
    assert list(validation) == ["disc.png"]
    loaded = validation | load_segments(tmp_path / "out/data.yaml", "train")
    assert loaded.pop("empty.png")[0] == []
    assert loaded.keys() == exact.keys()
    for name, (classes, masks) in loaded.items():
        assert classes == ["shape"]
        assert iou(masks[0], exact[name]) > 0.95, name


def test_ultralytics_converts_a_coco_file(run, tmp_path):
    pytest.importorskip("ultralytics")
    from ultralytics.data.converter import convert_coco

    exact = save_boxes(tmp_path, run)
    run("batch", "boxes.json", "--images", "images", "--out", "out")
    run("segment", *save_prompt(tmp_path, "one", exact["disc.png"]), "--coco", "out/one.json")
    convert_coco(str(tmp_path / "out"), str(tmp_path / "yolo"), use_segments=True)
    assert (tmp_path / "yolo/labels/one/one.txt").read_text().startswith("0 ")
    shutil.copytree(tmp_path / "images", tmp_path / "yolo/images/boxes")
    (tmp_path / "yolo/data.yaml").write_text("train: images\nval: images\nnames: [no, shape]\n")
    loaded = load_segments(tmp_path / "yolo/data.yaml", "train")
    for name, mask in exact.items():
        # The converter keeps COCO's coordinates, and its loader then adds the pixels on the sides.
        assert (loaded[name][1][0] & mask).sum() > 0.99 * mask.sum(), name
    assert iou(loaded["disc.png"][1][0], exact["disc.png"]) > 0.95


def test_labelme_recovers_the_masks(run, tmp_path):
    pytest.importorskip("labelme")
    from labelme._label_file import read_label_file
    from labelme._utils import shape_to_mask

    for name, mask in hard_masks().items():
        run("segment", *save_prompt(tmp_path, "a", mask), "--labelme", "a.json")
        (shape,) = read_label_file(filename=str(tmp_path / "a.json")).shapes
        found = shape_to_mask(mask.shape, shape["points"], shape_type=shape["shape_type"])
        assert iou(found, mask) > 0.97, name
