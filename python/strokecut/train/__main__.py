"""Fits Fusion on your own objects, from its built-in weights. Repeat a command to resume it."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .. import _core, load_weights, segment

try:
    import cv2
    import torch

    from . import export
    from .data import Data
    from .instances import Instance
    from .model import Model
    from .schedule import follow, load_checkpoint, recipe, replace_file
    from .unet import ObjectNetwork
except ModuleNotFoundError as missing:
    raise SystemExit(f"the trainer needs {missing.name}: pip install 'strokecut[train]'") from None

MOST_SCORED = 300


def parse(words: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m strokecut.train", description=__doc__)
    add = parser.add_argument
    add("coco", type=Path, nargs="*", help="COCO files with masks")
    add("--images", type=Path, help="their pictures' folder; by default each file's own")
    add("--shares", type=float, nargs="+", help="how often each file is drawn on; by default alike")
    add("--out", type=Path, required=True, help="a folder for weights.txt and the checkpoint")
    add("--steps", type=int, default=2000, help="of the object network, with 32 prompts each")
    add("--graph-steps", type=int, default=500, help="of the graph network, with 5 photos each")
    add("--pixel-steps", type=int, default=0, help="of the pixel decoder; it needs exact outlines")
    add("--rate", type=float, default=0.25, help="scales the learning rates; 1 suits a long run")
    add("--start", type=Path, help="weights to start from, in place of the built-in ones")
    add("--anew", action="store_true", help="start the object network from random weights")
    add("--device", help="for the object network; by default a GPU if PyTorch finds one")
    add("--suites", type=Path, nargs="+", default=[], help="CSV files of image and truth")
    add("--half", type=Path, nargs="+", default=[], help="suites of which half is left out")
    add("--regions", type=Path, help="a folder with images/NAME.jpg and regions/NAME_K.png")
    add("--headers", type=Path, help="the project's folder, to remake its generated headers")
    add("--seed", type=int, default=1)
    given = parser.parse_args(words)
    if not (given.coco or given.suites or given.half):
        parser.error("there is nothing to fit on: name a COCO file")
    if given.shares and (len(given.shares) != len(given.coco) or min(given.shares) <= 0):
        parser.error("--shares takes a positive number for each COCO file")
    if min(given.steps, given.graph_steps, given.pixel_steps, given.rate, given.seed) < 0:
        parser.error("steps, the rate and the seed cannot be negative")
    return given


def read_data(given: argparse.Namespace) -> Data:
    data = Data()
    for path, share in zip(given.coco, given.shares or [1] * len(given.coco), strict=True):
        data.add_coco(path, given.images or path.parent, share)
    data.add_suites(given.suites, given.half, given.out)
    if given.regions:
        data.add_regions(given.regions)
    if not (data.sources or data.objects):
        raise ValueError("the suites have no photo with one object's mask")
    return data


def starting_model(start: _core.Weights, anew: bool) -> Model:
    model = Model()
    model.load(_core.built_in_weights())
    model.load(start)
    if anew:
        model.object = ObjectNetwork()
    return model


def mean_iou(instances: list[Instance], weights: _core.Weights) -> float:
    """Of the library's masks for the objects' own boxes."""
    ious = []
    for one in instances[:: 1 + len(instances) // MOST_SCORED]:
        box = [*one.box[:2], *(one.box[2:] - one.box[:2])]
        mask, truth = segment(one.rgb, box=box, tight=True, weights=weights), one.photo().truth > 0
        ious.append((mask & truth).sum() / (mask | truth).sum())
    return float(np.mean(ious))


def run(given: argparse.Namespace) -> None:
    checkpoint, result = given.out / "checkpoint.pt", given.out / "weights.txt"
    free = ("out", "device", "headers")
    settings = {name: str(value) for name, value in vars(given).items() if name not in free}
    saved = load_checkpoint(checkpoint, settings)
    if result.exists() and not saved:
        raise ValueError(f"{result} is not from this run: choose another --out")
    start = load_weights(given.start) if given.start else _core.built_in_weights()
    given.out.mkdir(parents=True, exist_ok=True)
    data = read_data(given)

    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(given.seed)
    model = starting_model(start, given.anew)
    model.object.to(given.device or torch.accelerator.current_accelerator(True) or "cpu")
    steps = given.steps, given.graph_steps, given.pixel_steps
    follow(recipe(model, data, steps, given.rate), model, checkpoint, settings, saved)

    weights = model.weights()
    replace_file(result, lambda draft: draft.write_text(export.weights_text(weights)))
    if given.headers:
        export.write_headers(weights, given.headers)
    for name, instances in data.left_out.items():
        if instances:
            before, after = mean_iou(instances, start), mean_iou(instances, weights)
            print(f"{name}, IoU from the boxes of left-out objects: {before:.3f}, now {after:.3f}")
    print(f"wrote {result}")


def main(words: Sequence[str] | None = None) -> None:
    try:
        run(parse(words))
    except (OSError, ValueError) as error:
        raise SystemExit(str(error)) from None
    except KeyboardInterrupt:
        raise SystemExit("interrupted: repeat the command to resume") from None


if __name__ == "__main__":
    main()
