"""The recipe: three phases in turn, each with a rate that falls to nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch

from .data import Data
from .fit_graph import GraphFit, PixelFit
from .fit_objects import ObjectFit
from .lessons import Teacher
from .model import Model
from .optimiser import Optimiser
from .syllabus import Syllabus

SAVE_EVERY, WARM_UP = 250, 60


class Fit(Protocol):
    optimiser: Optimiser
    scores: dict[str, list[float]]

    def step(self, rate: float) -> None: ...


@dataclass
class Phase:
    name: str
    steps: int
    rate: float
    begin: Callable[[int, bool], Fit]  # Given a seed, and whether it goes on from a checkpoint.

    def rate_at(self, step: int) -> float:
        """Level for the first fifth."""
        falling = min(1, (1 - step / self.steps) / 0.8) ** 1.3
        return float(self.rate * min((step + 1) / WARM_UP, falling))


def recipe(model: Model, data: Data, steps: tuple[int, int, int], gain: float) -> list[Phase]:
    """Each network learns from the answers of those before it. `gain` scales the rates."""

    def objects(seed: int, _: bool) -> Fit:
        return ObjectFit(model.object, Syllabus(data.sources, seed))

    def graph(seed: int, is_resumed: bool) -> Fit:
        teacher = Teacher(model.weights(), data.any_object, data.regions, seed)
        return GraphFit(model.graph, teacher, is_resumed)

    def pixels(seed: int, is_resumed: bool) -> Fit:
        teacher = Teacher(model.weights(), data.any_outline, data.regions, seed)
        return PixelFit(model.graph, teacher, is_resumed)

    has_large = data.suits_graph_network()
    return [
        Phase("object network", steps[0] * bool(data.sources), 0.006 * gain, objects),
        Phase("graph network", steps[1] * has_large, 0.003 * gain, graph),
        Phase("pixel decoder", steps[2] * has_large, 0.003 * gain, pixels),
    ]


def replace_file(path: Path, write: Callable[[Path], object]) -> None:
    """An interruption leaves the older file whole."""
    draft = path.with_name(path.name + ".part")
    write(draft)
    draft.replace(path)


def load_checkpoint(path: Path, settings: dict[str, str]) -> dict[str, Any] | None:
    if not path.exists():
        return None
    saved: dict[str, Any] = torch.load(path, map_location="cpu")
    if changed := [name for name in settings if settings[name] != saved["settings"].get(name)]:
        raise ValueError(
            f"{path} is from a run with other settings ({', '.join(changed)}): "
            "repeat its command, or choose another --out"
        )
    return saved


def follow(
    phases: list[Phase],
    model: Model,
    checkpoint: Path,
    settings: dict[str, str],
    saved: dict[str, Any] | None,
) -> None:
    """Fits the model, from where a run with the same settings was `saved`."""
    if saved:
        model.load_state_dict(saved["model"])
    before = 0
    for phase in phases:
        first = max(saved["steps"] - before, 0) if saved else 0
        if first < phase.steps:
            fit = phase.begin(int(settings["seed"]) + before + first, first > 0)
            if saved and first > 0:
                fit.optimiser.restore(saved["optimiser"])
        for step in range(first + 1, phase.steps + 1):
            fit.step(phase.rate_at(step - 1))
            if step % SAVE_EVERY == 0 or step == phase.steps:
                progress = {"steps": before + step, "optimiser": fit.optimiser.state()}
                save(checkpoint, progress | {"settings": settings, "model": model.state_dict()})
                means = "  ".join(
                    f"{kind} {np.mean(fit.scores[kind]):.3f}" for kind in sorted(fit.scores)
                )
                print(f"{phase.name}, step {step} of {phase.steps}:  {means}", flush=True)
                fit.scores.clear()
        before += phase.steps


def save(checkpoint: Path, state: dict[str, Any]) -> None:
    replace_file(checkpoint, lambda draft: torch.save(state, draft))
