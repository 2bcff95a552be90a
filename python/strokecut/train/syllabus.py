"""Which objects and prompts the object network is shown, and how often."""

from dataclasses import dataclass

import cv2
import numpy as np

from . import drawings
from .arrays import Array, Rng
from .blemishes import blemish
from .episodes import Episode
from .instances import Instance, instances_in
from .photos import Photo
from .stage import Stage

FIRST_PROMPTS = {
    "tight": 0.34,
    "pair": 0.04,
    "box": 0.26,
    "click": 0.26,
    "strokes": 0.05,
    "hint": 0.04,
    "band": 0.01,
}

# After each kind of prompt: the chances of a closer look, and of a correction.
SEQUELS = {
    "tight": (0, 0.06),
    "box": (0.12, 0.1),
    "click": (0.3, 0.12),
    "strokes": (0.3, 0.1),
    "hint": (0.15, 0.1),
    "band": (0, 0),
    "pair": (0, 0.3),
    "closer": (0.05, 0.45),
    "correction": (0, 0.5),
    "focus": (0, 0),
}

# The chance that a good answer, which would have no sequel, gets a click on a small error.
CHANCE_OF_FOCUS, GOOD_IOU = 0.3, 0.75

GENERATED_SHARE = 0.13

# Drawing a scene takes as long as fitting on it, so each is shown a few times.
SHOWINGS, SCENES_IN_STOCK = 8, 500


@dataclass
class Source:
    instances: list[Instance]
    share: float


def generated(source: Photo, rng: Rng) -> Photo:
    kind = rng.random()
    if kind < 0.3:
        return blemish(source, rng)
    if kind > 0.8:
        return drawings.cells(rng)
    if kind < 0.37:
        return drawings.tissue(rng)
    if kind < 0.5:
        return drawings.like_shapes(rng, apart=kind > 0.43)
    return drawings.any_drawing(source, rng)


class Syllabus:
    def __init__(self, sources: list[Source], seed: int) -> None:
        self.sources, self.rng = sources, np.random.default_rng(seed)
        shares = np.array([source.share for source in sources])
        self.shares = shares / shares.sum()
        self.stock: list[Instance] = []

    def labelled(self) -> Instance:
        instances = self.sources[self.rng.choice(len(self.sources), p=self.shares)].instances
        return instances[self.rng.integers(len(instances))]

    def drawn(self) -> Instance:
        while not self.stock or self.rng.random() < 1 / SHOWINGS:
            scene = generated(self.labelled().photo(), self.rng)
            ids = range(1, int(scene.truth.max()) + 1)
            self.stock += instances_in(scene.rgb, [(scene.truth == i).view(np.uint8) for i in ids])
        del self.stock[:-SCENES_IN_STOCK]
        return self.stock[self.rng.integers(len(self.stock))]

    def episode(self) -> Episode:
        is_drawn = self.rng.random() < GENERATED_SHARE
        stage = Stage(self.drawn() if is_drawn else self.labelled(), not is_drawn, self.rng)
        kind = str(self.rng.choice(list(FIRST_PROMPTS), p=list(FIRST_PROMPTS.values())))
        if is_drawn and len(stage.instance.neighbours) and self.rng.random() < 0.6:
            kind = "pair"
        elif is_drawn and kind == "click" and cv2.connectedComponents(stage.instance.mask)[0] > 2:
            kind = "box"  # A click cannot mean several shapes.
        return Episode(stage, kind, self.rng)

    def after(self, episode: Episode, probabilities: Array, iou: float) -> Episode:
        """The episode's next step, or a new one."""
        closer, correction = SEQUELS[episode.kind]
        choice = self.rng.random()
        # The library goes on from its best window only, so poor answers are mostly dropped.
        if probabilities.max() < 0.5 or self.rng.random() > 0.3 + 1.5 * iou:
            return self.episode()
        if choice < closer:
            episode.look_closer(probabilities)
            return episode
        if choice < closer + correction and episode.correct(probabilities):
            return episode
        if iou > GOOD_IOU and self.rng.random() < CHANCE_OF_FOCUS and episode.focus(probabilities):
            return episode
        return self.episode()
