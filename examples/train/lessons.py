"""Training cases: a varied picture, prepared by the library, and a series of prompts on it."""

import ctypes
from dataclasses import dataclass

import cv2
import numpy as np

import prompts
from bridge import UNMARKED, Array, Picture, Prompt
from drawings import any_drawing, cells, like_shapes, tissue
from photos import UNKNOWN, Photo, cluttered, moved, one_region, recoloured, repeated, stained

KINDS = {
    "box": 0.48,
    "strokes": 0.27,
    "click": 0.1,
    "band": 0.06,
    "many": 0.06,
    "lasso": 0.02,
    "mask": 0.01,
}
WORKING_CELLS = 65_536
SIZES = {-0.05: 0.45, -0.6: 0.38, -1.5: 0.13, -4: 0.04}  # Logarithms of shares of those cells.


@dataclass
class Lesson:
    picture: Picture
    truth: Array  # On the picture's cells.
    kind: str
    prompt: Prompt

    def target(self) -> Array:
        """1 for the wanted label, 0 for the rest, and UNKNOWN."""
        table = np.zeros(256, np.uint8)
        table[[self.prompt.label, UNKNOWN]] = 1, UNKNOWN
        return cv2.LUT(self.truth, table)

    def mask(self, logits: Array) -> Array:
        """What the user would see: after a correction, only the patches that it touches change."""
        prompt = self.prompt
        mask = (logits > 0).view(np.uint8).take(self.picture.node_of_cell)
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
    """Makes lessons at random. `objects` have one object each, and `regions` many labels. From
    `stage` 1 more pictures look like a microscope's, and from 2 some boxes hold several things."""

    def __init__(
        self,
        bridge: ctypes.CDLL,
        objects: list[Photo],
        regions: list[Photo],
        stage: int,
        seed: int,
    ) -> None:
        self.bridge, self.objects, self.regions = bridge, objects, regions
        self.stage = stage
        self.rng = np.random.default_rng(seed)

    def lesson(self) -> Lesson:
        while True:
            kind = str(self.rng.choice(list(KINDS), p=list(KINDS.values())))
            if (kind != "many" or self.regions) and (lesson := self.attempt(kind)):
                return lesson

    def follow_up(self, lesson: Lesson, logits: Array, may_restart: bool) -> Lesson | None:
        """A correction of the model's answer, or another prompt of the kind on the same picture."""
        truth, kind, prompt = lesson.truth, lesson.kind, None
        odds = {"many": 0, "band": 0, "click": 1}.get(kind, 0.4 if may_restart else 0.35)
        if self.rng.random() < odds:
            prompt = prompts.correction(lesson.prompt, truth, lesson.mask(logits), self.rng)
        elif may_restart and kind != "box":
            prompt = self.prompt(kind, truth)
        return Lesson(lesson.picture, truth, kind, prompt) if prompt else None

    def photo(self, kind: str) -> Photo:
        rng = self.rng

        def any_of(photos: list[Photo]) -> Photo:
            return moved(photos[rng.integers(len(photos))], rng)

        if kind in ("click", "strokes") and rng.random() < 0.04:
            return tissue(rng)
        if self.stage > 1 and kind == "box" and rng.random() < 0.1:
            if rng.random() < 0.35:
                return like_shapes(rng)
            photo = repeated(any_of(self.objects), self.objects, rng)
            return Photo(recoloured(photo.rgb, rng), photo.truth)
        source = rng.random()
        if kind == "many":
            photo = any_of(self.regions)
        elif source < 0.07:
            return any_drawing(any_of(self.objects), rng)
        elif source < 0.13 and self.regions:
            photo = one_region(any_of(self.regions), rng)
        elif source < (0.3 if kind == "box" else 0.47):
            photo = cluttered(any_of(self.objects), self.objects, rng)
        else:
            photo = any_of(self.objects)
        return Photo(recoloured(photo.rgb, rng), photo.truth, photo.many)

    def instrument_picture(self, kind: str) -> Photo:
        rng = self.rng
        if kind == "many" or rng.random() < 0.25:
            scene = self.photo(kind)
        else:
            scene = cells(rng) if rng.random() < 0.5 else tissue(rng)
        return (
            Photo(stained(scene.rgb, rng), scene.truth, scene.many) if rng.random() < 0.7 else scene
        )

    def attempt(self, kind: str) -> Lesson | None:
        rng = self.rng
        odds = (self.stage > 0) * {"click": 0.14, "strokes": 0.04}.get(kind, 0.02)
        photo = self.instrument_picture(kind) if odds and rng.random() < odds else self.photo(kind)
        size = np.array(photo.truth.shape[::-1])
        box = window = np.array([0, 0, *size])
        if kind != "many":
            if not 0.004 < np.count_nonzero(photo.truth == 1) / photo.truth.size < 0.85:
                return None
            box = prompts.box_round(photo.truth == 1, rng)
            if kind in ("box", "band", "lasso") or rng.random() < 0.15:
                margin = max(
                    8, round(np.sqrt(np.prod(box[2:] - box[:2])) * rng.uniform(0.07, 0.25))
                )
                window = (box + margin * np.array([-1, -1, 1, 1])).clip(0, np.tile(size, 2))
        part = np.s_[window[1] : window[3], window[0] : window[2]]
        count = round(
            WORKING_CELLS
            * np.exp(rng.choice(list(SIZES), p=list(SIZES.values())) * rng.uniform(0.5, 1.2))
        )
        picture = Picture(self.bridge, photo.rgb[part], count, int(rng.integers(800, 1250)))
        truth = on_cells(photo.truth[part], picture.node_of_cell.shape)
        if kind != "many" and np.count_nonzero(truth == 1) < 20:
            return None
        if kind != "box":
            prompt = self.prompt(kind, truth)
            return Lesson(picture, truth, kind, prompt) if prompt else None
        scale = np.tile(truth.shape[::-1] / (window[2:] - window[:2]), 2)
        polygon = prompts.box_polygon(((box - np.tile(window[:2], 2)) * scale).round())
        marks = prompts.strokes(truth, rng) if rng.random() < 0.07 else prompts.no_marks(truth)
        return Lesson(picture, truth, kind, Prompt(marks, polygon))

    def prompt(self, kind: str, truth: Array) -> Prompt | None:
        rng = self.rng
        if kind == "many":
            return prompts.strokes_for_many(truth, rng)
        if kind == "lasso":
            return Prompt(prompts.no_marks(truth), prompts.lasso(truth == 1, rng))
        if kind == "mask":
            mask = prompts.foreign_mask(truth, rng)
            return prompts.correction(Prompt(prompts.no_marks(truth)), truth, mask, rng)
        if kind == "strokes":
            return Prompt(prompts.strokes(truth, rng))
        return Prompt((prompts.first_click if kind == "click" else prompts.band)(truth, rng))


def on_cells(truth: Array, shape: tuple[int, int]) -> Array:
    """The label of each of the library's cells; UNKNOWN where its opposite corners differ."""
    rows, columns = (
        -(-np.arange(count + 1) * pixels // count)
        for count, pixels in zip(shape, truth.shape, strict=True)
    )
    first = truth.take(rows[:-1], 0).take(columns[:-1], 1)
    first[first != truth.take(rows[1:] - 1, 0).take(columns[1:] - 1, 1)] = UNKNOWN
    return first
