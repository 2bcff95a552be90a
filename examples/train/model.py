"""Fusion's model in PyTorch. It mirrors the headers in include/strokecut/methods/fusion."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from bridge import CHANNELS, EDGE_CUES, LANES, NODE_CUES, PIXEL_CUES, PROMPT_CUES, Picture
from texture import FEATURES, Texture

ROUNDS, STATE, KEYS, LANDMARKS = 4, 32, 8, 64

# What the nodes hear of each other's messages; over the palette or, if not, over the kinds.
Spreader = Callable[[Tensor, bool], Tensor]


class Standardised(nn.Linear):
    """A first layer, which sees each cue with mean 0 and deviation 1."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.mean, self.deviation = nn.Buffer(torch.zeros(inputs)), nn.Buffer(torch.ones(inputs))

    def calibrate(self, cues: Tensor) -> None:
        self.mean.copy_(cues.mean(0))
        self.deviation.copy_(cues.std(0).clamp(min=0.1))

    def folded(self) -> tuple[Tensor, Tensor]:
        """The weight and bias that do the same to the cues as they come."""
        weight = self.weight / self.deviation
        return weight, self.bias - weight @ self.mean

    def forward(self, cues: Tensor) -> Tensor:
        return nn.functional.linear(cues, *self.folded())


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.message = nn.Linear(STATE, CHANNELS)
        self.mix = nn.Linear(STATE + CHANNELS, 32)
        self.update = nn.Linear(32, STATE)

    def forward(self, state: Tensor, spread: Spreader, by_palette: bool) -> Tensor:
        a, b, alike = spread(self.message(state).relu_(), by_palette).split(LANES, 1)
        mixed = self.mix(torch.cat([state, a, (a - b) / (a + b + 0.02), alike], 1)).relu_()
        return state + self.update(mixed)


@dataclass
class Reading:
    """What the model makes of some pictures without a prompt; a row for each node or edge."""

    looks: Tensor
    keys: Tensor
    start: Tensor
    edge_looks: Tensor
    conductances: Tensor
    ends: Tensor


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.texture = Texture()
        self.look_cues, self.look_texture = Standardised(NODE_CUES, 32), nn.Linear(3 * FEATURES, 32)
        self.trait_colour, self.trait_look = Standardised(3, 2 * KEYS), nn.Linear(32, 2 * KEYS)
        self.edge_cues, self.edge_traits = Standardised(EDGE_CUES, 32), nn.Linear(2 * KEYS, 32)
        self.edge_out = nn.Linear(32, LANES)
        self.node_look, self.node_prompt = nn.Linear(32, 48), Standardised(PROMPT_CUES, 48)
        self.node_out = nn.Linear(48, STATE)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.head_hidden, self.head_out = nn.Linear(STATE, 16), nn.Linear(16, 1)
        self.pixel_first = Standardised(PIXEL_CUES, 24)
        self.pixel_second, self.pixel_out = nn.Linear(24, 8), nn.Linear(8, 1)
        with torch.no_grad():
            # The lanes start with reaches from a neighbour to the whole picture.
            self.edge_out.bias.copy_(torch.linspace(-1, 5, LANES))
            # The kinds start as colours.
            self.trait_colour.deviation.fill_(0.1)
            self.trait_colour.weight.copy_(torch.eye(2 * KEYS, 3))

    def read(self, pictures: list[Picture]) -> Reading:
        firsts = np.cumsum([0] + [picture.nodes for picture in pictures])
        ends = joined([p.ends + first for p, first in zip(pictures, firsts, strict=False)])
        cues = joined([picture.node_cues for picture in pictures])
        texture = torch.cat([self.texture(picture) for picture in pictures])
        looks = (self.look_cues(cues) + self.look_texture(texture)).relu_()
        traits = self.trait_colour(cues[:, :3]) + self.trait_look(looks)
        first, second = (traits.index_select(0, end) for end in ends.T)
        signs = torch.tensor([-1, 1]).repeat_interleave(KEYS)
        edge_looks = self.edge_cues(joined([picture.edge_cues for picture in pictures]))
        edge_looks = (edge_looks + self.edge_traits((first + signs * second).abs())).relu_()
        conductances = self.edge_out(edge_looks).clamp(-10, 10).exp()
        start = self.node_look(looks)
        return Reading(looks, traits[:, :KEYS], start, edge_looks, conductances, ends)

    def node_logits(self, start: Tensor, prompt_cues: Tensor, spread: Spreader) -> Tensor:
        state = self.node_out((start + self.node_prompt(prompt_cues)).relu_())
        for index, one_round in enumerate(self.rounds):
            state = one_round(state, spread, index % 2 == 0)
        return self.head_out(self.head_hidden(state).relu_())[:, 0]

    def pixel_logits(self, cues: Tensor) -> Tensor:
        return self.pixel_out(self.pixel_second(self.pixel_first(cues).relu_()).relu_())[:, 0]

    def numbers(self) -> Iterator[float]:
        """All weights, in the library's order."""
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                fold = getattr(layer, "folded", None)
                weight, bias = fold() if fold else (layer.weight, layer.bias)
                yield from torch.cat([weight.T.flatten(), bias]).tolist()


def joined(arrays: list[Any]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def kinds(keys: Tensor) -> Tensor:
    """Each node's shares in the kinds, each of which gathers round one node's keys."""
    landmarks = keys[torch.arange(LANDMARKS) * 633 % 1024 * len(keys) // 1024]
    return torch.addmm(-landmarks.square().sum(1), keys, 2 * landmarks.T).softmax(1)
