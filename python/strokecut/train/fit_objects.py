"""One step of fitting the object network."""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .episodes import NO_SIZE, Sample
from .optimiser import Optimiser
from .syllabus import Syllabus
from .unet import SIDE, Answer, ObjectNetwork

BATCH = 32


def stacked(samples: list[Sample], name: str, device: torch.device) -> Tensor:
    values = np.array([getattr(sample, name) for sample in samples], np.float32)
    return torch.from_numpy(values).to(device)


def judge(answer: Answer, samples: list[Sample]) -> tuple[Tensor, Tensor, Tensor]:
    """The loss, the probabilities, and each mask's IoU with the whole object."""
    truth, allowed, area, size_class = (
        stacked(samples, name, answer.logits.device)
        for name in ("truth", "allowed", "area", "size_class")
    )
    probabilities, seen = answer.logits.sigmoid() * allowed, truth.sum((1, 2))

    def overlap(mask: Tensor, true_area: Tensor) -> Tensor:
        both = (mask * truth).sum((1, 2))
        return both / (mask.sum((1, 2)) + true_area - both + 1)

    entropy = functional.binary_cross_entropy_with_logits(
        answer.logits, truth, allowed, reduction="none"
    ).sum((1, 2))
    # A window that is far too wide for its object only has to say so.
    weight = (seen / 150).clamp(0.1, 1)
    masks = weight * (
        0.5 * entropy / (seen + 0.06 * SIDE * SIDE) + 1 - overlap(probabilities, seen)
    )
    iou = overlap((probabilities > 0.5).float(), torch.maximum(area, seen))
    verdict = functional.binary_cross_entropy_with_logits(answer.iou_logit, iou, reduction="sum")
    sizes = functional.cross_entropy(
        answer.size_logits, size_class.long(), ignore_index=NO_SIZE, reduction="sum"
    )
    loss = (masks.sum() + 0.5 * verdict + 0.08 * sizes) / len(samples)
    return loss, probabilities.detach(), iou


class ObjectFit:
    def __init__(self, network: ObjectNetwork, syllabus: Syllabus) -> None:
        self.network, self.syllabus = network, syllabus
        self.optimiser = Optimiser(network.parameters(), decay=0.03, adam_share=0.25)
        self.episodes = [syllabus.episode() for _ in range(BATCH)]
        self.scores: dict[str, list[float]] = defaultdict(list)

    def step(self, rate: float) -> None:
        device = self.network.stem.weight.device
        samples = [episode.sample() for episode in self.episodes]
        planes = stacked(samples, "planes", device).permute(0, 3, 1, 2)
        answer = self.network(planes, stacked(samples, "detail", device))
        loss, probabilities, ious = judge(answer, samples)
        loss.backward()
        self.optimiser.step(rate)
        answers = zip(self.episodes, probabilities.cpu().numpy(), ious.tolist(), strict=True)
        self.episodes = []
        for episode, mask, iou in answers:
            self.scores[episode.kind].append(iou)
            self.episodes.append(self.syllabus.after(episode, mask, iou))
