"""Labelled objects, read from COCO files."""

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from pycocotools import mask as run_lengths

from .arrays import Array
from .photos import Photo


@dataclass
class Instance:
    """One object of a picture. Boxes are left, top, right, bottom, on pixels' edges."""

    rgb: Array  # The whole picture, shared by its objects.
    halved: Array
    box: Array
    mask: Array  # 0 or 255, over the box and a pixel round it.
    hull: Array
    neighbours: Array  # The boxes of the picture's other objects.

    def photo(self) -> Photo:
        truth = np.zeros(self.rgb.shape[:2], np.uint8)
        left, top, right, bottom = self.box
        truth[top:bottom, left:right] = self.mask[1:-1, 1:-1] > 0
        return Photo(self.rgb, truth)


def halved(rgb: Array) -> Array:
    even = cv2.copyMakeBorder(rgb, 0, len(rgb) % 2, 0, rgb.shape[1] % 2, cv2.BORDER_REPLICATE)
    return cv2.resize(even, None, None, 0.5, 0.5, cv2.INTER_AREA)


def instances_in(rgb: Array, masks: list[Array]) -> list[Instance]:
    found = []
    for mask in masks:
        x, y, width, height = cv2.boundingRect(mask)
        if width == 0:
            continue
        crop = np.pad(mask[y : y + height, x : x + width] * np.uint8(255), 1)
        hull = cv2.convexHull(cv2.findNonZero(crop)).reshape(-1, 2) + np.array([x, y]) - 0.5
        found.append((np.array([x, y, x + width, y + height]), crop, hull))
    boxes = np.array([box for box, _, _ in found])
    half = halved(rgb)
    return [Instance(rgb, half, *one, np.delete(boxes, i, 0)) for i, one in enumerate(found)]


def mask_of(annotation: dict[str, Any], height: int, width: int) -> Array:
    shape = annotation["segmentation"]
    if isinstance(shape, list):
        shape = run_lengths.merge(run_lengths.frPyObjects(shape, height, width))
    elif isinstance(shape["counts"], list):
        shape = run_lengths.frPyObjects(shape, height, width)
    return np.ascontiguousarray(run_lengths.decode(shape))


def is_left_out(name: str) -> bool:
    """One picture in twenty, by its name alone, so that every run agrees on which."""
    return zlib.crc32(Path(name).stem.encode()) % 20 == 0


def read_coco(path: Path, images: Path) -> tuple[list[Instance], list[Instance]]:
    """The objects to fit on, and those that are left out. Crowds and bare boxes are skipped."""
    data = json.loads(path.read_bytes())
    annotations = defaultdict(list)
    for annotation in data["annotations"]:
        if annotation.get("segmentation") and not annotation.get("iscrowd"):
            annotations[annotation["image_id"]].append(annotation)
    parts: tuple[list[Instance], list[Instance]] = [], []
    for image in data["images"]:
        if image["id"] not in annotations:
            continue
        file, size = images / image["file_name"], (image["height"], image["width"])
        rgb = cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)
        if rgb is None or rgb.shape[:2] != size:
            raise ValueError(f"cannot read {file} as a picture of {size[1]}x{size[0]} pixels")
        masks = [mask_of(annotation, *size) for annotation in annotations[image["id"]]]
        parts[is_left_out(image["file_name"])].extend(instances_in(rgb, masks))
    if not parts[0]:
        raise ValueError(f"{path} has no object with a mask to fit on")
    return parts
