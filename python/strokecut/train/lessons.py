"""Cases for the graph network: a varied photo, prepared by the library, and prompts on it."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from .. import _core
from . import prompts
from .arrays import Array, Rng
from .blemishes import blemish
from .drawings import any_drawing, cells, like_shapes, tissue
from .photos import UNKNOWN, Photo, cluttered, moved, one_region, recoloured, repeated, stained
from .picture import UNMARKED, Picture, Prompt, prepared

KINDS = {
    "box": 0.33,
    "pair": 0.02,
    "tight": 0.13,
    "strokes": 0.22,
    "click": 0.15,
    "band": 0.05,
    "many": 0.05,
    "lasso": 0.015,
    "hint": 0.025,
    "mask": 0.01,
}
CHANCE_OF_CORRECTION = {"many": 0, "band": 0, "click": 0.85}
CHANCE_OF_ANOTHER = 0.65

WORKING_PIXELS = 65_536
SIZES = {-0.05: 0.6, -0.6: 0.33, -1.5: 0.07}  # Logarithms of shares of those pixels.


@dataclass
class Lesson:
    picture: Picture
    truth: Array  # On the photo's pixels.
    target: Array  # On the grid: 1 for the wanted label, 0 for the rest, and UNKNOWN.
    kind: str
    prompt: Prompt

    def features(self) -> tuple[Array, Array]:
        """The prompt's features, and each node's shares of unmarked and seeded 0 and 1."""
        features, tallies = self.picture.native.prompt_features(self.target)
        return features, tallies

    def mask(self, logits: Array) -> Array:
        """What the user would see: after a correction, only the patches that it touches change."""
        prompt, picture, mask = self.prompt, self.picture, np.zeros_like(self.truth)
        working = (logits > 0).view(np.uint8).take(picture.node_of_pixel)
        mask[picture.part] = cv2.resize(
            working, picture.window[2:], interpolation=cv2.INTER_NEAREST_EXACT
        )
        if prompt.polygon is not None:
            mask &= cv2.fillPoly(np.zeros_like(mask), [prompt.polygon], [1])
        marked = prompt.marks != UNMARKED
        np.copyto(mask, prompt.marks, where=marked)
        if prompt.previous is None:
            return mask
        count, patches = cv2.connectedComponents(mask ^ prompt.previous, connectivity=4)
        touched = np.zeros(count, np.uint8)
        touched[patches[marked]] = 1
        touched[0] = 0
        return prompt.previous ^ touched.take(patches)


class Teacher:
    """Makes lessons at random. `any_object` draws a photo of one; `regions` have many labels."""

    def __init__(
        self,
        weights: _core.Weights,
        any_object: Callable[[Rng], Photo],
        regions: list[Photo],
        seed: int,
    ) -> None:
        self.weights, self.any_object, self.regions = weights, any_object, regions
        self.rng = np.random.default_rng(seed)

    def lesson(self) -> Lesson:
        while True:
            kind = str(self.rng.choice(list(KINDS), p=list(KINDS.values())))
            if (kind != "many" or self.regions) and (lesson := self.attempt(kind)):
                return lesson

    def correct(self, lesson: Lesson, logits: Array) -> bool:
        """May add a click on the answer's worst error to the lesson."""
        first = CHANCE_OF_CORRECTION.get(lesson.kind, 0.3)
        if self.rng.random() >= (first if lesson.prompt.previous is None else CHANCE_OF_ANOTHER):
            return False
        return self.correct_mask(lesson, lesson.mask(logits))

    def correct_mask(self, lesson: Lesson, mask: Array) -> bool:
        if prompt := prompts.correction(lesson.prompt, lesson.truth, mask, self.rng):
            lesson.prompt = prompt
            lesson.picture.correct(prompt)
        return prompt is not None

    def photo(self, kind: str) -> Photo:
        rng = self.rng

        def any_object() -> Photo:
            return moved(self.any_object(rng), rng)

        def any_regions() -> Photo:
            return moved(self.regions[rng.integers(len(self.regions))], rng)

        choice = rng.random()
        if kind == "many":
            photo = any_regions()
        elif kind == "pair":
            return like_shapes(rng, apart=True)
        elif choice < 0.09:
            return any_drawing(any_object(), rng)
        elif choice < 0.105:
            return blemish(any_object(), rng)
        elif choice < 0.13 and kind in ("click", "strokes"):
            scene = cells(rng) if rng.random() < 0.5 else tissue(rng)
            return Photo(stained(scene.rgb, rng), scene.truth) if rng.random() < 0.5 else scene
        elif choice < 0.13:
            return like_shapes(rng)
        elif choice < 0.16 and kind == "box":
            photo = repeated(any_object(), any_object, rng)
        elif 0.16 <= choice < 0.2 and self.regions:
            photo = one_region(any_regions(), rng)
        elif choice < (0.28 if kind in ("box", "tight") else 0.4):
            photo = cluttered(any_object(), any_object, rng)
        else:
            photo = any_object()
        return Photo(recoloured(photo.rgb, rng), photo.truth, photo.many)

    def attempt(self, kind: str) -> Lesson | None:
        rng, photo = self.rng, self.photo(kind)
        truth = photo.truth
        if kind != "many" and not 0.002 < np.count_nonzero(truth == 1) / truth.size < 0.85:
            return None
        if not (prompt := self.prompt(kind, truth)):
            return None
        shrinking = rng.choice(list(SIZES), p=list(SIZES.values())) * rng.uniform(0.5, 1.2)
        pixels, superpixels = round(WORKING_PIXELS * np.exp(shrinking)), rng.integers(900, 1300)
        # With many labels the object network is not asked, so strokes must also do without it.
        locates = kind != "strokes" or rng.random() < 0.85
        picture = prepared(photo.rgb, prompt, self.weights, pixels, int(superpixels), locates)
        if not picture:
            return None
        table = np.zeros(256, np.uint8)
        table[[prompt.label, UNKNOWN]] = 1, UNKNOWN
        target = cv2.LUT(on_grid(truth[picture.part], picture.node_of_pixel.shape), table)
        if np.count_nonzero(target == 1) < 20:
            return None
        lesson = Lesson(picture, truth, target, kind, prompt)
        if kind == "mask":
            lesson.prompt = Prompt(prompt.marks)
            return lesson if self.correct_mask(lesson, prompt.hint) else None
        if kind == "pair":  # The mask so far has all the shapes, and a click takes one away.
            lesson.truth = (truth == 1).view(np.uint8)
            return lesson if self.correct_mask(lesson, (truth > 0).view(np.uint8)) else None
        return lesson

    def prompt(self, kind: str, truth: Array) -> Prompt | None:
        rng, nothing = self.rng, prompts.no_marks(truth)
        if kind == "many":
            return prompts.strokes_for_many(truth, rng)
        if kind == "box":
            marking = prompts.strokes if rng.random() < 0.3 else prompts.idle_click
            marks = marking(truth, rng) if rng.random() < 0.22 else nothing
            return Prompt(marks, prompts.box_polygon(prompts.box_round(truth == 1, rng)))
        if kind == "pair":
            marks = prompts.first_click(truth, rng) if rng.random() < 0.5 else nothing
            return Prompt(marks, prompts.box_polygon(prompts.box_round(truth > 0, rng)))
        if kind == "tight":
            return Prompt(
                nothing, prompts.box_polygon(prompts.tight_box(truth == 1, rng)), tight=True
            )
        if kind == "lasso":
            return Prompt(nothing, prompts.lasso(truth == 1, rng))
        if kind in ("hint", "mask"):
            rough = (prompts.rough_mask if kind == "hint" else prompts.foreign_mask)(truth, rng)
            return Prompt(nothing, hint=rough) if rough.any() else None
        if kind == "strokes":
            return Prompt(prompts.strokes(truth, rng))
        return Prompt((prompts.first_click if kind == "click" else prompts.band)(truth, rng))


def on_grid(truth: Array, shape: tuple[int, int]) -> Array:
    """The label of each working pixel; UNKNOWN where its opposite corners differ."""
    rows, columns = (
        -(-np.arange(count + 1) * pixels // count)
        for count, pixels in zip(shape, truth.shape, strict=True)
    )
    first = truth.take(rows[:-1], 0).take(columns[:-1], 1)
    first[first != truth.take(rows[1:] - 1, 0).take(columns[1:] - 1, 1)] = UNKNOWN
    return first
