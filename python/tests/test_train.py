"""The trainer, on a few generated pictures. `.ci/matrix trainer` installs PyTorch for it."""

import json

import numpy as np
import pytest
from PIL import Image

import strokecut
from scenes import disc, iou, painted
from strokecut import _core

torch = pytest.importorskip("torch")

from strokecut.train import export, schedule
from strokecut.train.__main__ import main
from strokecut.train.diffusion import Batch
from strokecut.train.model import Model
from strokecut.train.picture import UNMARKED, Prompt, prepared

SHAPE = (160, 200)


@pytest.fixture
def coco(tmp_path):
    """Discs whose masks are only their left halves, which the built-in weights cannot know."""
    images, annotations = [], []
    for index in range(40):
        x, radius = 80 + index, 36 + index
        Image.fromarray(painted(disc(x, 80, radius, SHAPE))).save(tmp_path / f"{index}.png")
        mask = disc(x, 80, radius, SHAPE) & (np.arange(SHAPE[1]) < x)
        images.append(
            {"id": index, "file_name": f"{index}.png", "height": SHAPE[0], "width": SHAPE[1]}
        )
        annotations.append({"image_id": index, "segmentation": strokecut.run_lengths(mask)})
    path = tmp_path / "discs.json"
    path.write_text(json.dumps({"images": images, "annotations": annotations}))
    return path


def fit(coco, *words):
    main([str(coco), "--out", str(coco.parent / "out"), *map(str, words)])
    return strokecut.load_weights(coco.parent / "out/weights.txt")


def test_weights_survive_the_way_through_the_trainer_and_a_file(tmp_path):
    model, built_in = Model(), _core.built_in_weights()
    model.load(built_in)
    (tmp_path / "weights.txt").write_text(export.weights_text(model.weights()))
    again = _core.numbers_of(strokecut.load_weights(tmp_path / "weights.txt"))
    np.testing.assert_allclose(again, _core.numbers_of(built_in), rtol=1e-3, atol=1e-4)


def test_it_learns_what_the_labels_mean(coco):
    weights = fit(coco, "--steps", 80, "--graph-steps", 0, "--rate", 1)
    whole = disc(100, 80, 50, SHAPE)
    half, picture = whole & (np.arange(SHAPE[1]) < 100), painted(whole)
    before, after = (
        iou(strokecut.segment(picture, box=(50, 30, 50, 101), tight=True, **chosen), half)
        for chosen in ({}, {"weights": weights})
    )
    assert after > before + 0.05


def test_an_interrupted_run_resumes(coco, monkeypatch, capsys):
    monkeypatch.setattr(schedule, "SAVE_EVERY", 2)
    words, save = ("--steps", 4, "--graph-steps", 4, "--pixel-steps", 2), schedule.save

    def save_and_stop(checkpoint, state):
        save(checkpoint, state)
        if state["steps"] in (2, 6):
            raise KeyboardInterrupt

    monkeypatch.setattr(schedule, "save", save_and_stop)
    for _ in range(2):
        with pytest.raises(SystemExit, match="resume"):
            fit(coco, *words)
    with pytest.raises(SystemExit, match="other settings"):
        fit(coco, "--steps", 5)
    capsys.readouterr()
    weights = fit(coco, *words)
    said = capsys.readouterr().out
    assert "object network" not in said and "graph network, step 4 of 4" in said
    assert not np.array_equal(_core.numbers_of(weights), _core.numbers_of(_core.built_in_weights()))


def test_the_diffusions_gradient_is_their_slope():
    model, truth = Model(), disc(100, 80, 60, SHAPE)
    model.load(_core.built_in_weights())
    marks = np.where(disc(100, 80, 3, SHAPE), 1, UNMARKED).astype(np.uint8)

    def loss():
        picture = prepared(painted(truth), Prompt(marks), model.weights(), 20_000, 300, False)
        features = picture.native.prompt_features(np.zeros(picture.node_of_pixel.shape, np.uint8))
        batch = Batch(model.graph, [picture])
        return batch, batch.logits([picture], torch.from_numpy(features[0])).mean()

    batch, value = loss()
    value.backward()
    batch.backward()
    bias, step = model.graph.edge_out.bias, 0.02
    direction = bias.grad / bias.grad.norm()
    with torch.no_grad():
        bias += step * direction
        above = loss()[1]
        bias -= 2 * step * direction
        below = loss()[1]
    assert float(above - below) / (2 * step) == pytest.approx(float(bias.grad.norm()), rel=0.05)
