"""Steps of fitting the graph network, and then the pixel decoder."""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from .arrays import Array
from .diffusion import Batch
from .graph_network import GraphNetwork, joined
from .lessons import Lesson, Teacher
from .optimiser import Optimiser
from .photos import UNKNOWN

PICTURES_PER_STEP, PROMPTS_PER_PICTURE = 5, 4


def answer(batch: Batch, lessons: list[Lesson]) -> tuple[Tensor, list[Array]]:
    """The logits of all the lessons' nodes, and each lesson's tallies."""
    described = [lesson.features() for lesson in lessons]
    features = joined([features for features, _ in described])
    return batch.logits([one.picture for one in lessons], features), [t for _, t in described]


def loss_and_overlaps(logits: Tensor, tallies: list[Array]) -> tuple[Tensor, Tensor]:
    """Cross-entropy over the unmarked area, scaled up for small objects and thin bands, plus one
    less the soft IoU. Also each lesson's IoU, by whole superpixels."""
    lesson_of_node = torch.repeat_interleave(torch.tensor([len(part) for part in tallies]))
    rest, own, _, seeded = joined([part / len(part) for part in tallies]).T

    def total(values: Tensor) -> Tensor:
        return torch.zeros(len(tallies)).index_add(0, lesson_of_node, values)

    def overlap(share: Tensor) -> Tensor:
        return total(share * own + seeded) / (total(own + seeded + share * rest) + 1e-6)

    entropy = total((rest + own) * softplus(logits) - own * logits)
    scale = (total(own + seeded) + 0.02) ** 0.7 * (total(own + rest) + 0.02) ** 0.4
    loss = (0.7 * entropy / scale + 1 - overlap(logits.sigmoid())).sum()
    return loss, overlap((logits.detach() > 0).float())


def parameters(network: GraphNetwork, of_pixels: bool) -> list[Tensor]:
    return [p for name, p in network.named_parameters() if name.startswith("pixel") == of_pixels]


class GraphFit:
    def __init__(self, network: GraphNetwork, teacher: Teacher, is_resumed: bool) -> None:
        self.network, self.teacher = network, teacher
        self.optimiser = Optimiser(parameters(network, False), decay=0.02, adam_share=0.5)
        self.scores: dict[str, list[float]] = defaultdict(list)
        if not is_resumed:
            lessons = [teacher.lesson() for _ in range(60)]
            node_features = joined([one.picture.node_features for one in lessons])
            network.encode_features.calibrate(node_features)
            network.embed_colour.calibrate(node_features[:, :3])
            network.edge_features.calibrate(joined([one.picture.edge_features for one in lessons]))
            network.node_prompt.calibrate(joined([one.features()[0] for one in lessons]))

    def step(self, rate: float) -> None:
        lessons = [self.teacher.lesson() for _ in range(PICTURES_PER_STEP)]
        batch = Batch(self.network, [one.picture for one in lessons])
        for prompts_left in reversed(range(PROMPTS_PER_PICTURE)):
            logits, tallies = answer(batch, lessons)
            loss, overlaps = loss_and_overlaps(logits, tallies)
            (loss / (2 * PICTURES_PER_STEP)).backward()
            for one, overlap in zip(lessons, overlaps.tolist(), strict=True):
                kind = one.kind if one.prompt.previous is None else "correction"
                self.scores[kind].append(overlap)
            parts = logits.detach().split([one.picture.nodes for one in lessons])
            lessons = [
                one
                for one, part in zip(lessons, parts, strict=True)
                if prompts_left and self.teacher.correct(one, part.numpy())
            ]
            if not lessons:
                break
        batch.backward()
        self.optimiser.step(rate)


class PixelFit:
    """Each step adds pixels that the nodes of one new picture leave open, and fits on a sample of
    all so far."""

    PER_PICTURE, BATCH, BATCHES_PER_STEP, MOST_PICTURES = 500, 2048, 3, 2000

    def __init__(self, network: GraphNetwork, teacher: Teacher, is_resumed: bool) -> None:
        self.network, self.teacher = network, teacher
        self.optimiser = Optimiser(parameters(network, True), decay=0.02, adam_share=0.5)
        self.scores: dict[str, list[float]] = defaultdict(list)
        self.rows = torch.empty(
            self.MOST_PICTURES * self.PER_PICTURE, network.pixel_first.in_features + 1
        )
        self.written = 0
        for _ in range(60):
            self.add_picture()
        if not is_resumed:
            network.pixel_first.calibrate(self.rows[: self.written, 1:])

    def add_picture(self) -> None:
        lesson = self.teacher.lesson()
        while lesson.kind == "many":
            lesson = self.teacher.lesson()
        with torch.no_grad():
            logits = answer(Batch(self.network, [lesson.picture]), [lesson])[0].numpy()
        features, pixels = lesson.picture.native.pixel_features(logits)
        truth = lesson.target.ravel()[pixels]
        wanted = self.PER_PICTURE * (3 if lesson.kind == "band" else 1)
        chosen = self.teacher.rng.permutation(np.flatnonzero(truth != UNKNOWN))[:wanted]
        places = (self.written + torch.arange(len(chosen))) % len(self.rows)
        self.rows[places] = torch.from_numpy(np.hstack([truth[chosen], features[chosen]]))
        self.written += len(chosen)

    def step(self, rate: float) -> None:
        self.add_picture()
        for _ in range(self.BATCHES_PER_STEP):
            rows = self.rows[torch.randint(min(self.written, len(self.rows)), (self.BATCH,))]
            logits = self.network.pixel_logits(rows[:, 1:])
            binary_cross_entropy_with_logits(logits, rows[:, 0]).backward()
            self.optimiser.step(rate)
        self.scores["open pixels"].append(float(((logits > 0) == rows[:, 0]).float().mean()))
