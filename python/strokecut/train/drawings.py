"""Generated scenes unlike photos: clip-art, pages, products on white, and cells."""

import cv2
import numpy as np

from .arrays import Array, Rng
from .photos import Photo, noisy, paste
from .prompts import wobble


def blank(colour: Array, rng: Rng) -> Photo:
    height, width = rng.integers(180, 400, 2)
    return Photo(
        np.tile(np.full((1, width, 3), colour, np.uint8), (height, 1, 1)),
        np.zeros((height, width), np.uint8),
    )


def any_colour(rng: Rng) -> list[int]:
    return [int(level) for level in rng.integers(0, 256, 3)]


def blob(centre: Array, radius: float, roughness: float, rng: Rng) -> Array:
    """The corners of a round, angular or wavy shape."""
    corners = 48 if roughness < 0.1 or rng.random() < 0.6 else rng.integers(3, 8)
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False) + rng.uniform(0, 7)
    waves = sum(
        rng.normal(0, roughness / k) * np.cos(k * angles + rng.uniform(0, 7)) for k in (2, 3, 5)
    )
    reach: Array = radius * np.exp(waves)
    return (centre + reach[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])).astype(
        np.int32
    )


def fill(scene: Photo, corners: Array, colour: list[int], label: int, outline: int = 0) -> None:
    cv2.fillPoly(scene.rgb, [corners], colour)
    cv2.fillPoly(scene.truth, [corners], [label])
    if outline:
        cv2.polylines(scene.rgb, [corners], True, [20, 20, 20], outline)
        cv2.polylines(scene.truth, [corners], True, [label], outline)


def softened(scene: Photo, noise: float, rng: Rng) -> Photo:
    rgb = (
        cv2.GaussianBlur(scene.rgb, (0, 0), rng.uniform(0.3, 1.0))
        if rng.random() < 0.7
        else scene.rgb
    )
    return Photo(noisy(rgb, noise, rng) if noise else rgb, scene.truth)


def emblem(
    scene: Photo, centre: Array, radius: float, colour: list[int], outline: int, rng: Rng
) -> None:
    """A sign in one ink: rings, bars and blots, with gaps and holes between them."""
    ink = np.zeros_like(scene.truth)
    for _ in range(rng.integers(2, 7)):
        place = centre + rng.uniform(-0.5, 0.5, 2) * radius
        corners = blob(place, radius * rng.uniform(0.2, 0.7), rng.uniform(0, 0.4), rng)
        if rng.random() < 0.35:
            cv2.fillPoly(ink, [corners], [int(rng.random() < 0.75 or not ink.any())])
        else:
            width = max(2, round(radius * np.exp(rng.uniform(-3.5, -1.3))))
            cv2.polylines(ink, [corners[: rng.integers(2, 70)]], False, [1], width)
    edged = cv2.dilate(ink, np.ones((2 * outline + 1,) * 2, np.uint8)) > 0
    scene.rgb[edged], scene.truth[edged] = 20, 1
    scene.rgb[ink > 0] = colour


def clip_art(rng: Rng) -> Photo:
    """A figure of flat parts, maybe with outlines and a hole, in front of other shapes."""
    scene = blank(any_colour(rng) if rng.random() < 0.7 else 255, rng)
    size = np.array(scene.truth.shape[::-1])
    centre, radius = size * rng.uniform(0.35, 0.65, 2), size.min() * rng.uniform(0.1, 0.33)
    outline, colour = int(rng.choice([0, 0, 0, 2, 3])), any_colour(rng)
    for _ in range(rng.integers(0, 5)):
        place, reach = size * rng.uniform(-0.1, 1.1, 2), size.min() * rng.uniform(0.05, 0.5)
        if reach > 1.5 * radius or np.hypot(*(place - centre)) > 1.2 * radius + reach:
            fill(
                scene,
                blob(place, reach, 0.3, rng),
                colour if reach < radius else any_colour(rng),
                0,
            )
    behind = scene.rgb.copy()
    if rng.random() < 0.35:
        emblem(scene, centre, 1.2 * radius, colour, outline, rng)
        return softened(scene, float(rng.choice([0, 0, 2, 5])), rng)
    fill(scene, blob(centre, radius, rng.uniform(0, 0.4), rng), colour, 1, outline)
    for _ in range(rng.choice([0, 0, 1, 2, 4])):
        part = blob(
            centre + rng.uniform(-0.7, 0.7, 2) * radius, radius * rng.uniform(0.15, 0.6), 0.4, rng
        )
        fill(scene, part, any_colour(rng), 1, outline)
    if rng.random() < 0.3:
        fill(scene, blob(centre, radius * rng.uniform(0.25, 0.7), 0.05, rng), colour, 0)
        scene.rgb[scene.truth == 0] = behind[scene.truth == 0]
    return softened(scene, float(rng.choice([0, 0, 2, 5, 10])), rng)


def like_shapes(rng: Rng, apart: bool = False) -> Photo:
    """A few shapes of one colour. Together they are the object, or `apart` each has an id."""
    scene, colour = blank(any_colour(rng), rng), any_colour(rng)
    size, roughness = np.array(scene.truth.shape[::-1]), float(rng.choice([0, 0.1, 0.3]))
    for index in range(2 if apart else rng.integers(2, 5)):
        place, radius = size * rng.uniform(0.18, 0.82, 2), size.min() * rng.uniform(0.07, 0.22)
        fill(scene, blob(place, radius, roughness, rng), colour, 1 + apart * index)
    return softened(scene, float(rng.choice([0, 2, 5, 10])), rng)


def assembly(rng: Rng) -> Photo:
    """A made thing on a plain backdrop: blocks of unlike colours, each fixed to an earlier one."""
    backdrop = [int(rng.integers(235, 256))] * 3 if rng.random() < 0.7 else any_colour(rng)
    scene = blank(np.array(backdrop), rng)
    size = np.array(scene.truth.shape[::-1])
    blocks = [(size * rng.uniform(0.42, 0.58, 2), size.min() * rng.uniform(0.08, 0.25, 2))]
    for _ in range(rng.integers(1, 5)):
        centre, half = blocks[-1 if rng.random() < 0.5 else 0]
        own, axis = half.mean() * rng.uniform(0.15, 0.7, 2), np.eye(2)[rng.integers(2)]
        offset = axis * (half + 0.8 * own) * rng.choice([-1, 1])
        slide = (1 - axis) * half * rng.uniform(-0.7, 0.7) * rng.integers(2)
        if rng.random() < 0.3:  # A label across it.
            own, offset, slide = half * (1 - axis * rng.uniform(0.4, 0.8)), 0 * half, 0 * half
        blocks.append((centre + offset + slide, own))
    colour = backdrop
    for centre, half in blocks:
        while colour is backdrop or np.abs(np.subtract(colour, backdrop)).max() < 40:
            colour = [int(rng.integers(0, 50))] * 3 if rng.random() < 0.3 else any_colour(rng)
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        if rng.random() < 0.3:
            corners = 1.15 * blob(np.zeros(2), 100, 0, rng) / 100
        fill(scene, (centre + corners * half).astype(np.int32), colour, 1)
        colour = backdrop if rng.random() < 0.8 else colour
    return softened(scene, float(rng.choice([0, 0, 2, 5])), rng)


def page(source: Photo, rng: Rng) -> Photo:
    """A picture or a stamp among lines of print."""
    scene = blank(rng.integers(215, 256) - np.array([0, 2, 8]) * rng.integers(0, 3), rng)
    height = len(scene.truth)
    step, ink = int(rng.integers(8, 20)), [int(rng.integers(0, 90))] * 3
    for y in range(step, height, step):
        text = "".join(rng.choice(list("etaoinshrdlu   "), 90))
        cv2.putText(
            scene.rgb, text, (8, y), cv2.FONT_HERSHEY_SIMPLEX, step / 38, ink, 1, cv2.LINE_AA
        )
    figure = Photo(scene.rgb.copy(), scene.truth)
    framed = Photo(source.rgb, np.ones_like(source.truth)) if rng.random() < 0.5 else source
    paste(figure, framed, 1, rng)
    gap = (
        cv2.dilate(figure.truth, np.ones((int(rng.integers(1, 20)),) * 2, np.uint8)) > figure.truth
    )
    figure.rgb[gap] = scene.rgb[0, 0]
    return softened(figure, rng.uniform(0, 5), rng)


def product(source: Photo, rng: Rng) -> Photo:
    """An object with a soft shadow on a plain backdrop."""
    scene = blank(int(rng.integers(225, 256)) if rng.random() < 0.8 else any_colour(rng), rng)
    paste(scene, source, 1, rng)
    shadow = np.roll(scene.truth, rng.integers(0, 12, 2), (0, 1)).astype(np.float32)
    shadow = cv2.GaussianBlur(shadow, (0, 0), rng.uniform(2, 7)) * (scene.truth == 0)
    return Photo(
        (scene.rgb * (1 - rng.uniform(0, 0.4) * shadow[..., None])).astype(np.uint8), scene.truth
    )


def ground_and_stain(bright_share: float, rng: Rng) -> tuple[Array, Array]:
    """A microscope's colours: a bright stain on a dark ground, or that inverted."""
    ground, stain = np.array(any_colour(rng)) // 8, np.array(any_colour(rng)) // 2 + 100
    return (255 - ground, 255 - stain) if rng.random() < bright_share else (ground, stain)


def cells(rng: Rng) -> Photo:
    """Like cells, many of them touching, of which one is the object."""
    ground, stain = ground_and_stain(0.4, rng)
    if rng.random() < 0.4:
        ground = np.array(any_colour(rng))
        stain = (ground + rng.integers(70, 186, 3)) % 256
    scene = blank(ground, rng)
    size = np.array(scene.truth.shape[::-1])
    radius = size.min() * rng.uniform(0.06, 0.22)
    centres = [size * rng.uniform(0.3, 0.7, 2)]
    for _ in range(rng.integers(1, rng.choice([5, 30]))):
        angle, away = rng.uniform(0, 7), radius * rng.choice([1.8, 1.9, 2, 2, 2.5, 4])
        centre = centres[rng.integers(len(centres))] + away * np.array(
            [np.cos(angle), np.sin(angle)]
        )
        if min(np.hypot(*(centre - other)) for other in centres) > 1.75 * radius:
            centres.append(centre)
    rim, variety, roughness = (
        rng.choice([1, 0.7, 0.4, 0.2]),
        rng.choice([0, 0.1]),
        rng.uniform(0, 0.12),
    )
    width = max(2, round(radius * rng.uniform(0, 0.14)))
    nucleus = any_colour(rng) if rng.random() < 0.4 else None
    for index in rng.permutation(len(centres)):
        outline = blob(centres[index], radius, roughness, rng)
        tint = (stain - ground) * (1 + rng.normal(0, variety))
        fill(scene, outline, (ground + tint).clip(0, 255).tolist(), int(index == 0))
        cv2.polylines(
            scene.rgb, [outline], True, (ground + rim * tint).clip(0, 255).tolist(), width
        )
        if nucleus:
            cv2.fillPoly(scene.rgb, [blob(centres[index], 0.35 * radius, 0.09, rng)], nucleus)
    return softened(scene, rng.uniform(0, 14), rng)


def tissue(rng: Rng) -> Photo:
    """Small crowded cells that flatten each other, with faint seams between them."""
    ground, stain = ground_and_stain(0.5, rng)
    scene = blank(ground, rng)
    size = np.array(scene.truth.shape[::-1])
    radius = size.min() * np.exp(rng.uniform(-2.7, -1.4))
    centres = size * rng.uniform(0.3, 0.7, (1, 2))
    for centre in size * rng.random((rng.integers(10, 300), 2)):
        if np.hypot(*(centres - centre).T).min() > 1.6 * radius:
            centres = np.vstack([centres, centre])
    away = np.ones_like(scene.truth)
    away[centres[:, 1].astype(int), centres[:, 0].astype(int)] = 0
    distance, owner = cv2.distanceTransformWithLabels(away, cv2.DIST_L2, 5)
    seams = cv2.morphologyEx(owner.astype(np.float32), cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0
    seams = cv2.GaussianBlur(seams.astype(np.float32), (0, 0), rng.uniform(0.6, 2))
    reach = radius * (1 + 0.08 * wobble(scene.truth, rng))
    body = ((reach - distance) / rng.uniform(1, 4) + 0.5).clip(0, 1)
    grain = cv2.GaussianBlur(
        rng.standard_normal(body.shape, np.float32), (0, 0), rng.uniform(0.7, 2)
    )
    shade = (
        body
        * (1 - rng.uniform(0.2, 0.9) * seams / max(seams.max(), 1e-6))
        * (1 + rng.uniform(0, 0.5) * grain)
    )
    chosen = owner[int(centres[0, 1]), int(centres[0, 0])]
    rgb = (ground + shade[..., None] * (stain - ground)).clip(0, 255).astype(np.uint8)
    return softened(
        Photo(rgb, ((owner == chosen) & (body > 0.5)).view(np.uint8)), rng.uniform(0, 10), rng
    )


def any_drawing(source: Photo, rng: Rng) -> Photo:
    kind = rng.random()
    if kind < 0.25:
        return clip_art(rng)
    if kind < 0.5:
        return assembly(rng)
    if kind < 0.72:
        return cells(rng)
    return page(source, rng) if kind < 0.82 else product(source, rng)
