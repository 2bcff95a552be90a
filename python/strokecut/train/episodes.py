"""A simulated user's work on one object: a first prompt, closer looks and corrections."""

from dataclasses import dataclass

import cv2
import numpy as np

from . import prompts
from .arrays import Array, Rng
from .object_input import HALF, Window, blank, encode
from .stage import (
    WINDOW_PER_BOX,
    Stage,
    box_at,
    box_of,
    from_pixels,
    moved_plane,
    scaled,
    size_of,
    to_pixels,
    union,
)
from .unet import SIDE, SIZE_CLASSES

# The side of the planes on which the user is simulated.
SKETCH = 64

NO_SIZE = -1


@dataclass
class Stroke:
    points: Array
    label: int
    radius: float


@dataclass
class Sample:
    planes: Array
    detail: Array
    truth: Array
    allowed: Array  # Where the mask may be: in the picture, and in the region.
    area: float  # The whole object's, in the window's pixels.
    size_class: int


def fixed_point(points: Array) -> Array:
    """With the four fractional bits that OpenCV's drawing is told to expect."""
    return (16 * points.clip(-1000, 1000)).round().astype(np.int32)


class Episode:
    def __init__(self, stage: Stage, kind: str, rng: Rng) -> None:
        self.stage, self.kind, self.rng = stage, kind, rng
        self.strokes: list[Stroke] = []
        self.region: Array | None = None  # A polygon's corners.
        self.previous: tuple[Array, Array] | None = None  # Probabilities, and their window.
        self.hint: tuple[Array, Array] | None = None
        self.trimap: Array | None = None
        self.tight = kind == "tight"
        self.neighbours: Array | None = None
        if rng.random() < (0.65 if self.tight else 0.45):
            are_dots = rng.random() < (0.8 if kind == "click" else 0.05)
            self.neighbours = stage.dots(rng) if are_dots else stage.instance.neighbours
        self.radius = size_of(stage.box).max() * rng.uniform(0, 0.06) * (rng.random() < 0.4)
        self.sketch_window = scaled(stage.box, 1.8 if kind in ("strokes", "band", "hint") else 1.1)
        self.window: Array = getattr(self, f"start_with_{kind}")()
        if kind in ("tight", "box") and rng.random() < 0.1:
            self.add_idle_click()

    def sketch(self) -> Array:
        truth = self.stage.truth(self.sketch_window, SKETCH)
        return truth >= min(0.5, truth.max())

    def enclose(self, box: Array) -> Array:
        self.region = box[[[0, 1], [2, 1], [2, 3], [0, 3]]]
        return scaled(box, WINDOW_PER_BOX)

    def rough_box(self, deviation: float) -> Array:
        box = self.stage.box
        return box + self.rng.normal(0, deviation, 4).clip(-0.3, 0.3) * np.tile(size_of(box), 2)

    def start_with_tight(self) -> Array:
        exact = self.rng.random() < 0.6
        return self.enclose(self.rough_box(0.003 if exact else self.rng.uniform(0.01, 0.07)))

    def start_with_box(self) -> Array:
        choice, box, rng = self.rng.random(), self.stage.box, self.rng
        if choice < 0.42:
            return self.start_with_tight()
        room = np.tile(size_of(box), 2) * [-1, -1, 1, 1]
        frame = self.stage.frame() - box
        growth = room * rng.uniform(0, 0.2, 4)
        if choice > 0.68 and rng.random() < size_of(box).prod() / size_of(frame + box).prod() * 8:
            growth = frame * rng.uniform(0.2, 1, 4)
        window = self.enclose(box + room * np.minimum(growth / room, frame / room).clip(0, 1.5))
        if rng.random() < 0.1:
            corners = cv2.approxPolyDP(self.stage.hull.astype("f"), size_of(box).min() / 30, True)
            if len(corners) > 2:
                centre, corners = (box[:2] + box[2:]) / 2, corners.reshape(-1, 2)
                self.region = centre + (corners - centre) * rng.uniform(1.1, 1.5, (len(corners), 1))
                return scaled(box_of(self.region), WINDOW_PER_BOX)
        return window

    def reach(self, centre: Array) -> float:
        """The side of the smallest square about `centre` that holds the object."""
        return 2 * float(np.abs(self.stage.box - np.tile(centre, 2)).max())

    def square_round_marks(self) -> Array:
        marked = self.marked_box()
        centre = (marked[:2] + marked[2:]) / 2
        octaves = self.rng.uniform(-0.4, 1.6) if self.rng.random() < 0.45 else None
        side = self.reach(centre) * 2 ** (self.rng.uniform(-3.5, 4) if octaves is None else octaves)
        widest = 2 * size_of(self.stage.frame()).max()
        return box_at(centre, max(min(side, widest), 1.3 * size_of(marked).max(), 12))

    def marked_box(self) -> Array:
        return box_of(np.concatenate([one.points for one in self.strokes if one.label == 1]))

    def click_in(self, depths: Array, label: int, window: Array) -> None:
        point = np.array([cv2.minMaxLoc(depths)[3]])
        if self.rng.random() < 0.35:
            odds = np.cumsum(np.square(depths * depths), dtype=np.float64)
            place = np.searchsorted(odds, self.rng.random() * odds[-1])
            point = np.array([[place % len(depths), place // len(depths)]])
        self.strokes.append(Stroke(from_pixels(point, window, len(depths)), label, self.radius))

    def add_idle_click(self) -> None:
        """A true click that corrects nothing, so that a click is not always taken for a complaint."""
        truth, label = self.sketch(), int(self.rng.random() < 0.25)
        depths = prompts.depth(truth == label, False)
        places = np.argwhere((depths > 1) & (depths < (SKETCH if label else 6)))[:, ::-1]
        if len(places):
            point = from_pixels(self.rng.choice(places, 1), self.sketch_window, SKETCH)
            self.strokes.append(Stroke(point, label, 0))

    def start_with_pair(self) -> Array:
        """A box round the object and a neighbour, with a background click on the neighbour."""
        stage, rng, boxes = self.stage, self.rng, self.stage.instance.neighbours
        if len(boxes) == 0:
            return self.start_with_box()
        self.neighbours = None  # They would give the answer away.
        nearest = boxes[np.abs(boxes - stage.instance.box).sum(1).argmin()]
        other = box_of(nearest[[[0, 1], [2, 1], [2, 3], [0, 3]]] @ stage.turn.T)
        centre = (other[:2] + other[2:]) / 2
        window = self.enclose(scaled(union(stage.box, other), rng.uniform(1, 1.3)))
        truth, middle = stage.truth(window, SIDE), to_pixels(centre, window, SIDE)
        if truth[round(middle[1]), round(middle[0])] > 0 or truth.mean() < 0.02:
            return self.start_with_box()
        self.strokes.append(Stroke(centre[None], 0, self.radius))
        if rng.random() < 0.5:
            self.click_in(prompts.depth(self.sketch()), 1, self.sketch_window)
        if rng.random() < 0.7:
            axes = size_of(other) / size_of(window) * SIDE * rng.uniform(0.75, 1)
            cv2.ellipse(truth, (middle.tolist(), axes.tolist(), 0), [1], -1)
            self.previous = truth, window
        return window

    def start_with_click(self) -> Array:
        self.sketch_window = self.squared(self.sketch_window)
        self.click_in(prompts.depth(self.sketch()), 1, self.sketch_window)
        return self.square_round_marks()

    @staticmethod
    def squared(box: Array) -> Array:
        """Nearer a square, so that depths on a sketch are about those in the picture."""
        size = size_of(box)
        return box_at((box[:2] + box[2:]) / 2, np.maximum(size, min(size.max(), 4 * size.min())))

    def start_with_strokes(self) -> Array:
        truth, rng = self.sketch(), self.rng
        for label, count in (1, rng.integers(1, 3)), (0, rng.integers(0, 4)):
            depths = prompts.depth(truth == label, label > 0)
            inside = depths > min(0.4 * depths.max(), 2.5)
            for _ in range(count):
                odds = inside * (depths if label else 1)
                path = prompts.line(inside, odds, rng.uniform(8, 35), rng.random() < 0.4, rng)
                points = from_pixels(path, self.sketch_window, SKETCH)
                self.strokes.append(Stroke(points, label, self.radius / 3))
        return self.square_round_marks()

    def start_with_band(self) -> Array:
        self.trimap = prompts.band(self.sketch().view(np.uint8), self.rng)
        return scaled(self.box_in(self.trimap > 0, self.sketch_window), WINDOW_PER_BOX)

    def start_with_hint(self) -> Array:
        rng, truth = self.rng, self.sketch().astype(np.float32)
        rough = cv2.GaussianBlur(truth, (0, 0), rng.uniform(0.5, 3))
        rough = rough / max(rough.max(), 1e-6) + prompts.wobble(truth, rng) * rng.uniform(0, 0.2)
        rough = ((rough - rng.uniform(0.3, 0.7)) * rng.choice([1.5, 4, 50]) + 0.5).clip(0, 1)
        shift = rng.normal(0, rng.uniform(0.01, 0.09), 2) * size_of(self.stage.box).mean()
        shift = shift.clip(-0.3 * size_of(self.stage.box), 0.3 * size_of(self.stage.box))
        self.hint = rough, self.sketch_window + np.tile(shift, 2)
        if rng.random() < 0.15:
            self.click_in(prompts.depth(truth > 0), 1, self.sketch_window)
        return self.window_round(*self.hint)

    @staticmethod
    def box_in(mask: Array, window: Array) -> Array:
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        corners = np.array([[x, y], [x + max(width, 1), y + max(height, 1)]]) - 0.5
        return from_pixels(corners, window, len(mask)).ravel()

    def window_round(self, probabilities: Array, window: Array) -> Array:
        """The library's window for a mask, which leaves it room to grow within the region."""
        box = self.box_in(probabilities >= min(0.5, probabilities.max()), window)
        if any(stroke.label for stroke in self.strokes):
            box = union(box, self.marked_box())
        size = size_of(box) + 1
        growth = 0.2 * np.sqrt(size * size.mean()) * np.exp(self.rng.normal(0, 0.4)) + 2
        box = box_at((box[:2] + box[2:]) / 2, size + growth)
        if self.region is not None:
            bound = box_of(self.region)
            box = np.concatenate([np.maximum(box, bound)[:2], np.minimum(box, bound)[2:]])
            box = box if size_of(box).min() > 0 else bound
        return scaled(box, WINDOW_PER_BOX)

    def region_in(self, window: Array, side: int) -> Array:
        if self.region is None:
            return np.ones((side, side), np.float32)
        corners = to_pixels(self.region, window, side)
        if len(corners) == 4 and corners[0, 1] == corners[1, 1]:
            steps = np.arange(side) + 0.5
            ends = (steps - corners[0, :, None]).clip(0, 1) - (steps - corners[2, :, None]).clip(
                0, 1
            )
            return np.outer(ends[1], ends[0]).astype(np.float32)
        drawn = cv2.fillPoly(np.zeros((side, side), "u1"), [fixed_point(corners)], [1], shift=4)
        return drawn.astype(np.float32)

    def marks(self, label: int) -> Array:
        if self.trimap is not None:
            others = (self.trimap == 1 if label else self.trimap != 0).astype(np.float32)
            seen = moved_plane(others, self.sketch_window, self.window, HALF) > 0.5
            return seen if label else ~seen
        ink = np.zeros((HALF, HALF), np.uint8)
        for stroke in (one for one in self.strokes if one.label == label):
            width = max(1, int(2 * stroke.radius * HALF / size_of(self.window).max()))
            points = to_pixels(stroke.points, self.window, HALF).clip(-1000, 1000).round()
            path = np.concatenate([points, points[-1:]]).astype(np.int32)
            cv2.polylines(ink, [path], False, [1], min(width, 8))
        return ink

    def signed(self, mask: tuple[Array, Array] | None) -> Array:
        return 2 * moved_plane(*mask, self.window, HALF) - 1 if mask else blank()

    def sample(self) -> Sample:
        stage, window = self.stage, self.window
        width, height = size_of(window)
        seen = Window(stage.rgb(window), stage.inside(window), width / height, tight=self.tight)
        allowed = cv2.resize(seen.inside.astype(np.float32), (SIDE, SIDE))
        if self.region is not None:
            region = self.region_in(window, SIDE)
            seen.region = cv2.resize(region, (HALF, HALF), interpolation=cv2.INTER_AREA)
            allowed *= region
        seen.background, seen.foreground = self.marks(0), self.marks(1)
        seen.previous, seen.hint = self.signed(self.previous), self.signed(self.hint)
        if self.neighbours is not None:
            seen.neighbours = stage.neighbours(self.neighbours, window)
        size_class = NO_SIZE
        if self.kind in ("click", "strokes"):
            octaves = np.log2(self.reach((window[:2] + window[2:]) / 2) / width)
            size_class = int(np.clip(np.ceil(octaves) + 3, 0, SIZE_CLASSES - 1))
        area = cv2.countNonZero(stage.instance.mask) * SIDE * SIDE / (width * height)
        return Sample(*encode(seen), stage.truth(window, SIDE), allowed, area, size_class)

    def look_closer(self, probabilities: Array) -> None:
        self.kind, self.previous = "closer", (probabilities, self.window)
        self.window = self.window_round(*self.previous)

    def focus(self, probabilities: Array) -> bool:
        """Clicks on one of the thin errors, and shows only its surroundings."""
        rng, view = self.rng, self.squared(scaled(self.stage.box, 1.2))
        truth = self.stage.truth(view, 2 * SKETCH) > 0.5
        mask = moved_plane(probabilities, self.window, view, 2 * SKETCH) > 0.5
        label = int(rng.integers(2))
        depths = prompts.depth((truth != mask) & (truth == label))
        if not 1.3 < depths.max() < 9 or size_of(self.stage.box).max() < 50:
            return False
        self.radius = size_of(self.stage.box).max() * rng.uniform(0, 0.04) * (rng.random() < 0.6)
        self.click_in(depths, label, view)
        self.kind, self.previous = "focus", (mask.astype(np.float32), view)
        side = np.sqrt(size_of(self.stage.box).prod()) * rng.uniform(0.3, 0.65)
        self.window = box_at(self.strokes[-1].points[0], side)
        return True

    def correct(self, probabilities: Array) -> bool:
        """Clicks on the thickest error, if there is one to speak of."""
        answer = probabilities, self.window
        view = self.squared(union(self.stage.box, self.box_in(probabilities > 0.5, self.window)))
        truth = self.stage.truth(view, SKETCH) > 0.5
        mask = moved_plane(*answer, view, SKETCH) > 0.5
        missed = truth & ~mask & (self.region_in(view, SKETCH) > 0.5)
        depths = [prompts.depth(mask & ~truth), prompts.depth(missed)]
        label = int(depths[1].max() > depths[0].max())
        if depths[label].max() < 1.3:
            return False
        self.click_in(depths[label], label, view)
        self.kind, self.window = "correction", self.window_round(*answer)
        # Without the previous mask, the same marks teach a first run.
        shown = (probabilities > 0.5).astype(np.float32), answer[1]
        self.previous = shown if self.rng.random() < 0.7 else None
        return True
