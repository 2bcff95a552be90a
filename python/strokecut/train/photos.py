"""Photos with their true masks, read from suites and varied at random."""

import csv
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from .arrays import Array, Rng

UNKNOWN = 254
LONGEST_SIDE = 480


@dataclass
class Photo:
    rgb: Array
    truth: Array  # 0 background and 1 object; or with `many`, ids from 1. UNKNOWN is not scored.
    many: bool = False


def read_photo(image: Path, truth: Path) -> Photo:
    """A truth that holds 255 is an object's mask, with 128 for mixed; any other holds ids."""
    bgr, ids = cv2.imread(str(image)), cv2.imread(str(truth), cv2.IMREAD_GRAYSCALE)
    if bgr is None or ids is None or bgr.shape[:2] != ids.shape:
        raise ValueError(f"cannot read {image} with a truth of its size from {truth}")
    many = bool(ids.max() < 255)
    if many:
        ids = np.unique(ids, return_inverse=True)[1].reshape(ids.shape).clip(0, 200) + 1
    else:
        ids = np.select([ids == 255, ids == 0], [1, 0], UNKNOWN)
    photo = Photo(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), ids.astype(np.uint8), many)
    return resized(photo, min(1, LONGEST_SIDE / max(ids.shape)))


def is_left_out(image: str) -> bool:
    """Half of all images, by their names alone, so that every suite agrees on which."""
    return zlib.crc32(Path(image).stem.encode()) % 2 == 1


def read_suite(suite: Path, left_out_to: Path | None = None) -> dict[tuple[Path, Path], Photo]:
    """With `left_out_to`, half of the images are not read, but listed there as a suite."""
    with suite.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        for column in row.keys() & {"image", "truth", "trimap", "labels"}:
            row[column] = str((suite.parent / row[column]).resolve())
    if left_out_to:
        with (left_out_to / suite.name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(row for row in rows if is_left_out(row["image"]))
        rows = [row for row in rows if not is_left_out(row["image"])]
    pairs = [(Path(row["image"]), Path(row["truth"])) for row in rows]
    return {pair: read_photo(*pair) for pair in pairs}


def read_regions(folder: Path) -> list[Photo]:
    """Photos images/NAME.jpg, each with region maps regions/NAME_K.png."""
    maps = sorted((folder / "regions").glob("*.png"))
    return [read_photo(folder / "images" / f"{m.stem.rpartition('_')[0]}.jpg", m) for m in maps]


def resized(photo: Photo, scale: float) -> Photo:
    height, width = photo.truth.shape
    size = max(1, round(width * scale)), max(1, round(height * scale))
    smooth = cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR
    truth = cv2.resize(photo.truth, size, interpolation=cv2.INTER_NEAREST_EXACT)
    return Photo(cv2.resize(photo.rgb, size, interpolation=smooth), truth, photo.many)


def moved(photo: Photo, rng: Rng) -> Photo:
    """Mirrored, turned, stretched and cropped."""
    if rng.random() < 0.5:
        photo = Photo(cv2.flip(photo.rgb, 1), cv2.flip(photo.truth, 1), photo.many)
    if rng.random() < 0.06:
        photo = Photo(cv2.transpose(photo.rgb), cv2.transpose(photo.truth), photo.many)
    if rng.random() < 0.25:
        return photo
    size = np.array(photo.truth.shape[::-1], float)
    seen = size * rng.uniform(0.72, 1.08, 2)
    centre = size / 2 + rng.uniform(-0.5, 0.5, 2) * np.abs(size - seen)
    out = (seen * np.exp(rng.uniform(-0.2, 0.25, 2))).astype(int)
    angle = rng.normal(0, 0.16) * (rng.random() < 0.6)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * seen / out
    matrix = np.column_stack([turn, centre - turn @ out / 2])

    def warp(plane: Array, smoothing: int) -> Array:
        flags = smoothing | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(plane, matrix, out.tolist(), None, flags, cv2.BORDER_REFLECT)

    return Photo(
        warp(photo.rgb, cv2.INTER_LINEAR), warp(photo.truth, cv2.INTER_NEAREST), photo.many
    )


def recoloured(rgb: Array, rng: Rng) -> Array:
    """Another hue, saturation, white balance and gamma; now and then grey, soft or noisy."""
    grey = np.tile([0.299, 0.587, 0.114], (3, 1))
    if rng.random() < 0.22:
        matrix = grey
    else:
        matrix = grey + (np.eye(3) - grey) * np.exp(rng.normal(-0.1, 0.3))
        matrix = matrix * np.exp(rng.normal(-0.03, 0.06, (3, 1)))
        if rng.random() < 0.25:
            matrix = matrix[rng.permutation(3)]
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22))
    rgb = cv2.LUT(cv2.transform(rgb, matrix), curve.round().astype(np.uint8))
    flaw = rng.random()
    if flaw < 0.06:
        return cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.5, 1.5))
    if flaw < 0.25:
        amount = rng.uniform(0.3, 1.2)
        return cv2.addWeighted(rgb, 1 + amount, cv2.GaussianBlur(rgb, (3, 3), 0), -amount, 0)
    return noisy(rgb, rng.uniform(2, 12), rng) if flaw < 0.3 else rgb


def stained(rgb: Array, rng: Rng) -> Array:
    """As an instrument shows it: one dye, glowing on black or darkening white, with shot noise."""
    level = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    if np.median(level) > 128:
        level = 255 - level
    level = (level - level.min()) / max(float(np.ptp(level)), 1)
    noise = rng.standard_normal(level.shape, np.float32) * np.float32(rng.uniform(0, 0.12))
    level = (level + np.sqrt(level + 0.03) * noise + rng.uniform(0, 0.1)).clip(0, 1)
    dye = rng.random(3, np.float32) ** 2
    glow = (level[..., None] * (dye * np.float32(rng.uniform(120, 255) / dye.max()))).astype(
        np.uint8
    )
    shown = glow if rng.random() < 0.65 else 255 - glow
    if rng.random() < 0.5:
        packed = cv2.imencode(".jpg", shown, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 96))])
        return cv2.imdecode(packed[1], cv2.IMREAD_COLOR)
    return shown


def noisy(rgb: Array, deviation: float, rng: Rng) -> Array:
    noise = rng.standard_normal((*rgb.shape[:2], 1), np.float32) * np.float32(deviation)
    return (rgb + noise).clip(0, 255).astype(np.uint8)


def paste(onto: Photo, source: Photo, label: int, rng: Rng) -> None:
    """Pastes the source's object as `label`. A distractor, label 0, mostly goes behind."""
    x, y, width, height = cv2.boundingRect((source.truth == 1).view(np.uint8))
    if width < 8 or height < 8:
        return
    window = np.s_[y : y + height, x : x + width]
    room = np.array(onto.truth.shape)
    scale = min(1.2, (room / (height, width)).min() * rng.uniform(0.3, 0.85))
    piece = resized(Photo(source.rgb[window], source.truth[window]), scale)
    top, left = rng.integers(0, room - piece.truth.shape + 1)
    window = np.s_[top : top + piece.truth.shape[0], left : left + piece.truth.shape[1]]
    covered = piece.truth == 1
    if label == 0 and rng.random() < 0.85:
        covered &= onto.truth[window] == 0
    alpha = cv2.GaussianBlur(covered.astype(np.float32), (3, 3), rng.uniform(0.4, 0.9))
    onto.rgb[window] = cv2.blendLinear(piece.rgb, onto.rgb[window], alpha, 1 - alpha)
    onto.truth[window][covered] = label


def one_region(photo: Photo, rng: Rng) -> Photo:
    """One of many labels as the object, preferring large ones that keep off the border."""
    truth = photo.truth
    areas = np.bincount(truth[::4, ::4].ravel(), minlength=256)
    border = np.concatenate([truth[0], truth[-1], truth[:, 0], truth[:, -1]])
    off_border = np.exp(-20 * np.bincount(border, minlength=256) / border.size)
    odds = areas * (areas > 0.01 * areas.sum()) * off_border + 1e-9 * areas
    return Photo(photo.rgb, (truth == rng.choice(256, p=odds / odds.sum())).view(np.uint8))


def repeated(photo: Photo, other: Callable[[], Photo], rng: Rng) -> Photo:
    """A few copies of the photo's object, which together are the object."""
    stage = other() if rng.random() < 0.4 else photo
    scene = Photo(stage.rgb.copy(), photo.truth.copy() if stage is photo else 0 * stage.truth)
    for _ in range(rng.integers(1, 3) + (stage is not photo)):
        paste(scene, moved(photo, rng), 1, rng)
    return scene


def cluttered(photo: Photo, other: Callable[[], Photo], rng: Rng) -> Photo:
    """The photo's object among other objects, in its own photo or in another."""

    if rng.random() < 0.35:
        stage = other()
        scene = Photo(stage.rgb.copy(), np.zeros_like(stage.truth))
        paste(scene, photo, 1, rng)
    else:
        scene = Photo(photo.rgb.copy(), photo.truth.copy())
    for _ in range(rng.integers(1, 4)):
        paste(scene, moved(photo, rng) if rng.random() < 0.25 else other(), 0, rng)
    return scene
