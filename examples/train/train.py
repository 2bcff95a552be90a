"""Fits Fusion's weights. docs/training.md explains the data and the steps."""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

import export
from bridge import Array, load_bridge
from lessons import Lesson, Teacher
from model import Model, Reading, joined
from photos import UNKNOWN, read_regions, read_suite
from spreading import Batch

PICTURES_PER_STEP, PROMPTS_PER_PICTURE, REPORT_EVERY = 5, 3, 1000

Rates = tuple[float, float]


class Optimiser:
    """Muon for the matrices and Adam for the rest, with rates that fall linearly between two
    shares of the full ones."""

    def __init__(self, parameters: list[Tensor], steps: int, rates: Rates = (1, 0)) -> None:
        matrices = [p for p in parameters if p.ndim == 2 and len(p) > 1]
        others = [p for p in parameters if p.ndim < 2 or len(p) == 1]
        self.parameters = parameters
        self.parts = [
            torch.optim.Muon(matrices, lr=0.0065, weight_decay=0.02),
            torch.optim.Adam(others, lr=0.004, fused=True),
        ]
        self.steps, self.rates = steps, rates
        self.schedules = [
            torch.optim.lr_scheduler.LambdaLR(
                part, lambda step: min((step + 1) / 50, self.rate(step))
            )
            for part in self.parts
        ]

    def rate(self, step: int) -> float:
        return self.rates[0] + (self.rates[1] - self.rates[0]) * step / self.steps

    def step(self) -> None:
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0)
        for part, schedule in zip(self.parts, self.schedules, strict=True):
            part.step()
            part.zero_grad()
            schedule.step()


def answer(batch: Batch, lessons: list[Lesson]) -> tuple[Tensor, list[Array]]:
    """The logits of all the lessons' nodes, and each lesson's tallies."""
    described = [lesson.picture.prompt_cues(lesson.prompt, lesson.target()) for lesson in lessons]
    logits = batch.logits([one.picture for one in lessons], joined([cues for cues, _ in described]))
    return logits, [tallies for _, tallies in described]


class Probes(torch.nn.Module):
    """Asks of the reading alone where the object and its outline are. This teaches the first layers
    sooner than the masks do; the probes themselves are thrown away."""

    def __init__(self) -> None:
        super().__init__()
        self.node, self.edge = torch.nn.Linear(32, 1), torch.nn.Linear(32, 1)

    def forward(self, reading: Reading, lessons: list[Lesson], tallies: list[Array]) -> Tensor:
        parts = zip(lessons, tallies, strict=True)
        shares = joined([part * (one.kind != "many") for one, part in parts])
        known = shares.sum(1)
        own = shares[:, 1::2].sum(1) / (known + 1e-6)
        first, second = reading.ends.T
        on_nodes = binary_cross_entropy_with_logits(self.node(reading.looks)[:, 0], own, known)
        on_edges = binary_cross_entropy_with_logits(
            self.edge(reading.edge_looks)[:, 0],
            (own[first] - own[second]).abs(),
            known[first] * known[second],
        )
        return on_nodes + 4 * on_edges


def loss_and_overlaps(logits: Tensor, tallies: list[Array]) -> tuple[Tensor, Tensor]:
    """Cross-entropy over the unmarked area, scaled up for small objects and thin bands, plus one
    less the soft IoU. Also each lesson's IoU, by whole superpixels."""
    lesson_of_node = torch.repeat_interleave(torch.tensor([len(part) for part in tallies]))
    rest, own, _, seeded = torch.from_numpy(
        np.concatenate([part / len(part) for part in tallies])
    ).T

    def total(values: Tensor) -> Tensor:
        return torch.zeros(len(tallies)).index_add(0, lesson_of_node, values)

    def overlap(share: Tensor) -> Tensor:
        return total(share * own + seeded) / (total(own + seeded + share * rest) + 1e-6)

    entropy = total((rest + own) * torch.nn.functional.softplus(logits) - own * logits)
    scale = (total(own + seeded) + 0.02) ** 0.7 * (total(own + rest) + 0.02) ** 0.4
    loss = (0.7 * entropy / scale + 1 - overlap(logits.sigmoid())).sum()
    return loss, overlap((logits.detach() > 0).float())


def by_lesson(logits: Tensor, lessons: list[Lesson]) -> list[Array]:
    return [part.numpy() for part in logits.detach().split([one.picture.nodes for one in lessons])]


def calibrate(model: Model, teacher: Teacher) -> None:
    lessons = [teacher.lesson() for _ in range(100)]
    model.look_cues.calibrate(joined([one.picture.node_cues for one in lessons]))
    model.edge_cues.calibrate(joined([one.picture.edge_cues for one in lessons]))
    model.node_prompt.calibrate(
        joined([one.picture.prompt_cues(one.prompt, one.target())[0] for one in lessons])
    )


def fit_nodes(model: Model, teacher: Teacher, steps: int, rates: Rates, checkpoint: Path) -> None:
    torch.manual_seed(0)
    probes = Probes()
    parameters = [p for name, p in model.named_parameters() if not name.startswith("pixel")]
    optimiser = Optimiser([*parameters, *probes.parameters()], steps, rates)
    scores: dict[str, list[float]] = defaultdict(list)
    for step in range(1, steps + 1):
        lessons = [teacher.lesson() for _ in range(PICTURES_PER_STEP)]
        batch = Batch(model, [one.picture for one in lessons])
        for turn in range(PROMPTS_PER_PICTURE):
            logits, tallies = answer(batch, lessons)
            if turn == 0:
                probe_loss = probes(batch.reading, lessons, tallies)
            loss, overlaps = loss_and_overlaps(logits, tallies)
            (loss / (2 * PICTURES_PER_STEP)).backward()
            for one, overlap in zip(lessons, overlaps.tolist(), strict=True):
                scores[one.kind if one.prompt.previous is None else "corrected"].append(overlap)
            answered = zip(lessons, by_lesson(logits, lessons), strict=True)
            following = (teacher.follow_up(*pair, may_restart=turn == 0) for pair in answered)
            if turn + 1 == PROMPTS_PER_PICTURE or not (
                lessons := [one for one in following if one]
            ):
                break
        batch.backward(0.3 * optimiser.rate(step) * probe_loss)
        optimiser.step()
        if step % REPORT_EVERY == 0 or step == steps:
            torch.save(model.state_dict(), checkpoint)
            means = "  ".join(f"{kind} {np.mean(scores[kind]):.3f}" for kind in sorted(scores))
            print(f"step {step} of {steps}; IoU: {means}", flush=True)
            scores.clear()


def fit_pixels(model: Model, teacher: Teacher, pictures: int) -> None:
    """Fits the pixel stage to what the fitted nodes leave open."""
    per_picture, batch, steps = 500, 2048, 2 * pictures
    cue_parts: list[Array] = []
    target_parts: list[Array] = []
    while len(cue_parts) < pictures:
        lesson = teacher.lesson()
        if lesson.kind in ("many", "mask"):
            continue
        with torch.no_grad():
            logits = answer(Batch(model, [lesson.picture]), [lesson])[0].numpy()
        open_cues, cells = lesson.picture.pixel_cues(lesson.prompt, logits)
        truth = lesson.truth.ravel()[cells]
        wanted = per_picture * (3 if lesson.kind == "band" else 1)
        chosen = teacher.rng.permutation(np.flatnonzero(truth != UNKNOWN))[:wanted]
        cue_parts.append(open_cues[chosen])
        target_parts.append(truth[chosen])
    cues, targets = (
        torch.from_numpy(np.concatenate(parts)).float() for parts in (cue_parts, target_parts)
    )
    model.pixel_first.calibrate(cues)
    optimiser = Optimiser(
        [p for name, p in model.named_parameters() if name.startswith("pixel")], steps
    )
    for _ in range(steps):
        rows = torch.randint(len(cues), (batch,))
        binary_cross_entropy_with_logits(model.pixel_logits(cues[rows]), targets[rows]).backward()
        optimiser.step()
    with torch.no_grad():
        before, after = (
            ((z > 0) != targets).float().mean() for z in (cues[:, 0], model.pixel_logits(cues))
        )
    print(f"open pixels that are wrong: {before:.2%} by superpixel, {after:.2%} by pixel")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--fit", type=Path, nargs="+", default=[], help="suites with the columns image and truth")
    add("--half", type=Path, nargs="+", default=[], help="suites of which half is left out")
    add("--regions", type=Path, help="a folder with images/NAME.jpg and regions/NAME_K.png")
    add("--out", type=Path, required=True, help="folder for the weights and the left-out suites")
    add("--start", type=Path, help="an earlier run's model.pt, to go on from")
    add("--headers", type=Path, help="the project's folder, to remake its generated headers")
    add("--bridge", type=Path, default=Path("build/strokecut_bridge.so"))
    add("--steps", type=int, default=44_000, help="a sixteenth as many follow, at a low rate")
    add("--pixel-pictures", type=int, default=4000)
    add("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    given = parse_arguments()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    given.out.mkdir(parents=True, exist_ok=True)
    if any(suite.parent.resolve() == given.out.resolve() for suite in given.half):
        raise SystemExit("--out must be another folder than the suites', which it would overwrite")
    suites = [read_suite(s) for s in given.fit] + [read_suite(s, given.out) for s in given.half]
    photos = list({paths: photo for suite in suites for paths, photo in suite.items()}.values())
    objects, regions = [p for p in photos if not p.many], [p for p in photos if p.many]
    if not objects:
        raise SystemExit("no photo with an object's mask: name a suite with --fit or --half")
    print(f"{len(objects)} photos with an object, {len(regions)} with many labels", flush=True)

    if given.regions:  # A photo has about five region maps; the repeats keep the two sources level.
        regions = 5 * regions + read_regions(given.regions)

    def new_teacher(stage: int) -> Teacher:
        torch.manual_seed(given.seed + stage)
        return Teacher(load_bridge(given.bridge), objects, regions, stage, given.seed + stage)

    teacher, model, checkpoint = new_teacher(0), Model(), given.out / "model.pt"
    if given.start:
        model.load_state_dict(torch.load(given.start))
    else:
        calibrate(model, teacher)
    if half := given.steps // 2:
        fit_nodes(model, teacher, half, (1, 0.45), checkpoint)
        fit_nodes(model, new_teacher(1), half, (0.45, 0), checkpoint)
        fit_nodes(model, new_teacher(2), half // 8, (0.1, 0), checkpoint)
    fit_pixels(model, new_teacher(2), given.pixel_pictures)
    export.write_weights(model, given.out / "weights.txt")
    if given.headers:
        export.write_headers(model, given.headers)


if __name__ == "__main__":
    main()
