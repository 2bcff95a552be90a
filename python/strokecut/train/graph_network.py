"""The graph network and the pixel decoder in PyTorch. They mirror methods/fusion/model.hpp."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from .arrays import Array
from .picture import (
    DIFFUSIONS,
    EDGE_FEATURES,
    MESSAGES,
    NODE_FEATURES,
    PIXEL_FEATURES,
    PROMPT_FEATURES,
    Picture,
)
from .texture import CHANNELS, Filters, texture_features

ROUNDS, STATE, KEYS, LANDMARKS = 4, 32, 8, 64

# What the nodes hear of each other's messages: over the palette or, if not, over soft clusters.
Spreader = Callable[[Tensor, bool], Tensor]


class Standardised(nn.Linear):
    """A first layer, which sees each feature with mean 0 and deviation 1."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.mean, self.deviation = nn.Buffer(torch.zeros(inputs)), nn.Buffer(torch.ones(inputs))

    def folded(self) -> tuple[Tensor, Tensor]:
        """The weight and bias that do the same to the features as they come."""
        weight = self.weight / self.deviation
        return weight, self.bias - weight @ self.mean

    def unfold(self, weight: Tensor, bias: Tensor) -> None:
        self.weight.copy_(weight * self.deviation)
        self.bias.copy_(bias + weight @ self.mean)

    @torch.no_grad()
    def calibrate(self, features: Tensor) -> None:
        """Takes the features' means and deviations, and goes on giving the same answers."""
        same = self.folded()
        self.mean.copy_(features.mean(0))
        self.deviation.copy_(features.std(0).clamp(min=0.1))
        self.unfold(*same)

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.linear(features, *self.folded())


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.message = nn.Linear(STATE, MESSAGES)
        self.mix = nn.Linear(STATE + MESSAGES, 32)
        self.update = nn.Linear(32, STATE)

    def forward(self, state: Tensor, spread: Spreader, by_palette: bool) -> Tensor:
        a, b, pooled = spread(self.message(state).relu_(), by_palette).split(DIFFUSIONS, 1)
        mixed = self.mix(torch.cat([state, a, (a - b) / (a + b + 0.02), pooled], 1)).relu_()
        return state + self.update(mixed)


@dataclass
class Encoding:
    """What the network makes of some pictures without a prompt; a row for each node or edge."""

    keys: Tensor
    image_term: Tensor
    conductances: Tensor


class GraphNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.texture_half = Filters()
        self.texture_quarter, self.texture_eighth, self.texture_surround = (
            nn.Linear(3 * 3 * CHANNELS, CHANNELS) for _ in range(3)
        )
        self.encode_features = Standardised(NODE_FEATURES, 32)
        self.encode_texture = nn.Linear(3 * CHANNELS, 32)
        self.embed_colour, self.embed_hidden = Standardised(3, 2 * KEYS), nn.Linear(32, 2 * KEYS)
        self.edge_features = Standardised(EDGE_FEATURES, 32)
        self.edge_embedding, self.edge_out = nn.Linear(2 * KEYS, 32), nn.Linear(32, DIFFUSIONS)
        self.node_image, self.node_prompt = nn.Linear(32, 48), Standardised(PROMPT_FEATURES, 48)
        self.node_out = nn.Linear(48, STATE)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.head_hidden, self.head_out = nn.Linear(STATE, 16), nn.Linear(16, 1)
        self.pixel_first = Standardised(PIXEL_FEATURES, 24)
        self.pixel_second, self.pixel_out = nn.Linear(24, 8), nn.Linear(8, 1)

    def encode(self, pictures: list[Picture]) -> Encoding:
        firsts = np.cumsum([0] + [picture.nodes for picture in pictures])
        ends = joined([p.ends + first for p, first in zip(pictures, firsts, strict=False)])
        features = joined([picture.node_features for picture in pictures])
        layers = self.texture_quarter, self.texture_eighth, self.texture_surround
        texture = torch.cat([texture_features(p, self.texture_half, *layers) for p in pictures])
        hidden = (self.encode_features(features) + self.encode_texture(texture)).relu_()
        embedding = self.embed_colour(features[:, :3]) + self.embed_hidden(hidden)
        first, second = (embedding.index_select(0, end) for end in ends.T)
        signs = torch.tensor([-1, 1]).repeat_interleave(KEYS)
        edges = self.edge_features(joined([picture.edge_features for picture in pictures]))
        edges = (edges + self.edge_embedding((first + signs * second).abs())).relu_()
        conductances = self.edge_out(edges).clamp(-10, 10).exp()
        return Encoding(embedding[:, :KEYS], self.node_image(hidden), conductances)

    def node_logits(self, image_term: Tensor, prompt_features: Tensor, spread: Spreader) -> Tensor:
        state = self.node_out((image_term + self.node_prompt(prompt_features)).relu_())
        for index, one_round in enumerate(self.rounds):
            state = one_round(state, spread, index % 2 == 0)
        return self.head_out(self.head_hidden(state).relu_())[:, 0]

    def pixel_logits(self, features: Tensor) -> Tensor:
        return self.pixel_out(self.pixel_second(self.pixel_first(features).relu_()).relu_())[:, 0]


def joined(arrays: list[Array]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def soft_clusters(keys: Tensor) -> Tensor:
    """Each node's shares in the clusters, each of which gathers round one node's keys."""
    landmarks = keys[torch.arange(LANDMARKS) * 633 % 1024 * len(keys) // 1024]
    return torch.addmm(-landmarks.square().sum(1), keys, 2 * landmarks.T).softmax(1)
