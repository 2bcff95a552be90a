"""Masks that are hard on polygons, and the command's files for them."""

import numpy as np
from PIL import Image, ImageDraw
from pycocotools import mask as run_lengths

WIDTH, HEIGHT = 160, 128


def hard_masks():
    """By name. Each is one piece."""
    ys, xs = np.ogrid[:HEIGHT, :WIDTH]
    distance = np.hypot(xs - 80.3, ys - 60.6)
    masks = {
        "disc": distance < 50,
        "small disc": distance < 5,
        "ring": (distance < 40) & (distance > 35),
        "corner": np.hypot(xs, ys - HEIGHT) < 30,
        "pixel": distance < 0.6,
    }
    for width in (1, 2, 4):
        line = Image.new("1", (WIDTH, HEIGHT))
        ImageDraw.Draw(line).line([(10, 20), (70, 45), (90, 110), (150, 104)], 1, width)
        masks[f"wire of {width}"] = np.array(line)
    return masks


def save_prompt(folder, name, mask):
    """Saves a picture, and a trimap that leaves no pixel open, so that its mask is `mask`."""
    Image.fromarray(np.uint8(mask) * 255).save(folder / f"{name}.png")
    return [folder / f"{name}.png", "--trimap", folder / f"{name}.png"]


def coco_mask(annotation, shape):
    shapes = annotation["segmentation"]
    if isinstance(shapes, list):
        shapes = run_lengths.merge(run_lengths.frPyObjects(shapes, *shape))
    return run_lengths.decode(shapes) > 0


def iou(a, b):
    return (a & b).sum() / (a | b).sum()
