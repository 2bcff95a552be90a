"""Simulated users: boxes, polygons, strokes, bands, clicks and corrections."""

from dataclasses import replace

import cv2
import numpy as np

from .arrays import Array, Rng
from .photos import UNKNOWN
from .picture import UNMARKED, Prompt


def depth(mask: Array, border_is_edge: bool = True) -> Array:
    """Each pixel's distance to the nearest pixel outside the mask."""
    padded = cv2.copyMakeBorder(
        mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=[int(not border_is_edge)]
    )
    return cv2.distanceTransform(padded, cv2.DIST_L2, 3)[1:-1, 1:-1]


def extent(mask: Array) -> float:
    return float(np.sqrt(mask.size))


def no_marks(truth: Array) -> Array:
    return np.full(truth.shape, UNMARKED, np.uint8)


def pick(odds: Array, count: int, rng: Rng) -> Array:
    """Points (x, y), drawn in proportion to `odds` from every fourth pixel."""
    sparse = odds[2::4, 2::4]
    totals = np.cumsum(sparse.astype(np.float64))
    if totals.size == 0 or totals[-1] <= 0:
        return np.tile(np.unravel_index(odds.argmax(), odds.shape)[::-1], (count, 1))
    rows, columns = np.unravel_index(
        np.searchsorted(totals, rng.random(count) * totals[-1]), sparse.shape
    )
    return 4 * np.column_stack([columns, rows]) + 2


def box_round(mask: Array, rng: Rng) -> Array:
    """Left, top, right, bottom: from hugging the object to the whole picture."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    tight, whole = np.array([x, y, x + width, y + height]), np.array([0, 0, *mask.shape[::-1]])
    kinds = [(0, 0.02), (0, 0.15), (0.2, 0.95), (0, 1), (1, 1)]
    low, high = kinds[rng.choice(5, p=[0.13, 0.27, 0.44, 0.12, 0.04])]
    return (tight + (whole - tight) * rng.uniform(low, high, 4)).round().astype(int)


def tight_box(mask: Array, rng: Rng) -> Array:
    """Exact, or with a detector's errors."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    errors = rng.normal(0, 0.05 * (rng.random() < 0.35), 4) * [width, height, width, height]
    return (np.array([x, y, x + width, y + height]) + errors).round().astype(int)


def box_polygon(box: Array) -> Array:
    left, top, right, bottom = box - (0, 0, 1, 1)
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.int32)


def lasso(mask: Array, rng: Rng) -> Array:
    """A loose polygon round the object."""
    reach = extent(mask) * rng.uniform(0.02, 0.15)
    near = (depth(~mask, False) < reach).view(np.uint8)
    corners = cv2.convexHull(cv2.findNonZero(near))
    if rng.random() < 0.5:
        corners = max(
            cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len
        )
    simple = cv2.approxPolyDP(corners, 0.7 * reach, True)[:, 0]
    return np.ascontiguousarray(simple) if len(simple) > 2 else box_polygon(box_round(mask, rng))


def line(inside: Array, odds: Array, length: float, bends: bool, rng: Rng) -> Array:
    """A stroke of a few bends that stays inside: of some tries, the nearest to `length`."""
    points = pick(odds, 24, rng)
    path = [points[0]]
    for _ in range(rng.choice([1, 2, 3] if bends else [1, 1, 1, 1, 1, 2])):
        along = (path[-1] + np.linspace(0, 1, 12)[:, None, None] * (points - path[-1])).astype(int)
        clear = inside[along[..., 1], along[..., 0]].all(0)
        miss = np.abs(np.hypot(*(points - path[-1]).T) - length) + 1e6 * ~clear
        miss[np.argmin(np.hypot(*(points - path[max(-2, -len(path))]).T))] += length
        path.append(points[miss.argmin()])
    return np.array(path, np.int32)


def arc(distances: Array, level: float, rng: Rng) -> Array | None:
    """A long stroke that follows the object's outline at some distance."""
    contours = cv2.findContours(
        (distances > level).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )[0]
    if not contours:
        return None
    lengths = np.array([len(contour) for contour in contours], float)
    contour = contours[rng.choice(len(contours), p=lengths / lengths.sum())]
    part = np.roll(contour, rng.integers(len(contour)), 0)[
        : 2 + int(len(contour) * rng.uniform(0.15, 0.9))
    ]
    return cv2.approxPolyDP(part, 0.6 * level, False)


def scribble(marks: Array, mask: Array, label: int, count: int, long: bool, rng: Rng) -> None:
    """Adds `count` strokes inside the mask; long ones may follow its outline."""
    if count == 0 or not mask.any():
        return
    distances, size = depth(mask, label > 0), extent(mask)
    deepest = min(float(distances.max()), size)
    inside = distances > min(0.3 * deepest, size * rng.uniform(0.005, 0.025))
    if label > 0:
        odds = distances * distances if count == 1 else distances * inside
    else:
        odds = inside * np.exp(distances * np.float32(-1 / (size * rng.uniform(0.08, 0.4))))
    ink, width = np.zeros(mask.shape, np.uint8), max(1, round(size * rng.uniform(0.002, 0.022)))
    for _ in range(count):
        level = min(0.6 * deepest, size * rng.uniform(0.025, 0.1))
        path = arc(distances, level, rng) if long and rng.random() < 0.6 else None
        if path is None:
            scale = np.sqrt(np.count_nonzero(mask)) * (0.45 if label > 0 else 0.28)
            path = line(inside, odds, scale * np.exp(rng.normal(0.6 * long, 0.4)), long, rng)
        cv2.polylines(ink, [path], False, [1], width)
        elsewhere = cv2.polylines(
            odds.copy(), [path], False, [0], round(0.5 * size * rng.random()) + 1
        )
        odds = elsewhere if elsewhere.any() else odds  # People spread their strokes out.
    marks[(ink > 0) & mask] = label


def strokes(truth: Array, rng: Rng) -> Array:
    marks, long = no_marks(truth), rng.random() < 0.4
    scribble(
        marks,
        truth == 1,
        1,
        int(rng.choice([1, 2, 3, 4] if long else [1, 1, 1, 1, 1, 2])),
        long,
        rng,
    )
    scribble(marks, truth == 0, 0, int(rng.choice([0, 1, 2, 2, 3, 3, 3, 3, 4, 4])), long, rng)
    return marks


def strokes_for_many(truth: Array, rng: Rng) -> Prompt | None:
    """Strokes in each large region; the wanted label is one of them."""
    areas = np.bincount(truth[::2, ::2].ravel(), minlength=256)[:UNKNOWN]
    labels = [int(label) for label in np.argsort(-areas)[:8] if areas[label] > 0.004 * areas.sum()]
    marks, long = no_marks(truth), rng.random() < 0.6
    for label in labels:
        scribble(marks, truth == label, label, int(rng.integers(1, 4)), long, rng)
    truth[~np.isin(truth, labels)] = UNKNOWN
    return Prompt(marks, label=int(rng.choice(labels))) if len(labels) > 1 else None


def wobble(truth: Array, rng: Rng) -> Array:
    """Smooth noise of about unit size."""
    knots = rng.standard_normal(rng.integers(4, 14, 2), np.float32)
    return cv2.resize(knots, truth.shape[::-1], interpolation=cv2.INTER_CUBIC)


def band(truth: Array, rng: Rng) -> Array:
    """A trimap: all is marked but an uneven band along the outline."""
    marks, width = no_marks(truth), extent(truth) * np.exp(rng.uniform(-4.2, -2.7))
    unevenness = np.float32(rng.uniform(0.1, 0.5))
    for label in (0, 1):
        distances = depth(truth == label, False)
        reach = min(width * np.exp(rng.normal(0, 0.25)), 0.5 * distances.max())
        marks[distances > np.float32(reach) * np.exp(unevenness * wobble(truth, rng))] = label
    return marks


def click(marks: Array, truth: Array, wrong: Array, label: int, rng: Rng) -> None:
    """Marks a dot, or now and then a short stroke, at or near the innermost wrong point."""
    distances = depth(wrong)
    point = np.array(cv2.minMaxLoc(distances)[3])
    end = point
    if rng.random() < 0.35:
        point, end = pick(distances * distances * distances, 2, rng)
    ink, radius = np.zeros_like(marks), round(extent(truth) * rng.uniform(0.004, 0.022))
    radius *= rng.random() < 0.6
    cv2.circle(ink, point.tolist(), radius, [1], -1)
    if rng.random() < 0.3:
        stroke = cv2.line(np.zeros_like(marks), point.tolist(), end.tolist(), [1], radius + 1)
        ink |= stroke & wrong
    marks[ink > 0] = label  # A dot on a thin error spills over, as people's do.


def idle_click(truth: Array, rng: Rng) -> Array:
    """A true background click beside the object, which may correct nothing."""
    marks, distances = no_marks(truth), depth(truth == 0, False)
    x, y = pick((distances > 2) & (distances < 0.05 * extent(truth)), 1, rng)[0]
    marks[y, x] = 0 if truth[y, x] == 0 else UNMARKED
    return marks


def first_click(truth: Array, rng: Rng) -> Array:
    marks = no_marks(truth)
    click(marks, truth, truth == 1, 1, rng)
    return marks


def foreign_mask(truth: Array, rng: Rng) -> Array:
    """A mask from elsewhere: right but for a few patches."""
    signed = depth(truth == 1, False) - depth(truth != 1, False)
    noise = wobble(truth, rng)
    return (signed + (np.abs(noise) > 1.2) * noise * 0.06 * extent(truth) > 0).view(np.uint8)


def rough_mask(truth: Array, rng: Rng) -> Array:
    """A hint: blurred and shifted."""
    blurred = cv2.blur((truth == 1).astype(np.float32), (int(rng.integers(3, 30)),) * 2)
    shift = rng.normal(0, 0.025 * extent(truth), 2).round().astype(int)
    return (np.roll(blurred, shift, (0, 1)) > rng.uniform(0.3, 0.7)).view(np.uint8)


def correction(prompt: Prompt, truth: Array, mask: Array, rng: Rng) -> Prompt | None:
    """The prompt with a click on the thickest error of `mask`; None if it has none to speak of."""
    free = prompt.marks == UNMARKED
    errors = [(truth == label) & (mask != label) & free for label in (0, 1)]
    depths = [depth(wrong).max() for wrong in errors]
    if max(depths) < 1.5:
        return None
    label, marks = int(depths[1] > depths[0]), prompt.marks.copy()
    click(marks, truth, errors[label], label, rng)
    return replace(prompt, marks=marks, previous=mask)
