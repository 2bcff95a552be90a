"""Fusion's model in PyTorch. It mirrors include/strokecut/fitted/weights.hpp and network.hpp."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn

from bridge import CHANNELS, EDGE_CUES, LANES, NODE_CUES, PIXEL_CUES, Picture

ROUNDS, STATE = 5, 32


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
        self.mix = nn.Linear(STATE + CHANNELS + LANES, 32)
        self.update = nn.Linear(32, STATE)

    def forward(self, state: Tensor, spread: Callable[[Tensor], Tensor]) -> Tensor:
        heard = spread(self.message(state).relu_())
        a, b, _ = heard.split(LANES, 1)
        mixed = self.mix(torch.cat([state, heard, (a - b) / (a + b + 0.02)], 1)).relu_()
        return state + self.update(mixed)


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.edge_hidden, self.edge_out = Standardised(EDGE_CUES, 32), nn.Linear(32, LANES)
        self.node_hidden, self.node_out = Standardised(NODE_CUES, 48), nn.Linear(48, STATE)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.head_hidden, self.head_out = nn.Linear(STATE, 16), nn.Linear(16, 1)
        self.pixel_first = Standardised(PIXEL_CUES, 24)
        self.pixel_second, self.pixel_out = nn.Linear(24, 8), nn.Linear(8, 1)
        with torch.no_grad():  # The lanes start with reaches from a neighbour to the whole picture.
            self.edge_out.bias.copy_(torch.linspace(-1, 5, LANES))

    def conductances(self, cues: Tensor) -> Tensor:
        return self.edge_out(self.edge_hidden(cues).relu_()).clamp(-10, 10).exp()

    def node_logits(self, cues: Tensor, spread: Callable[[Tensor], Tensor]) -> Tensor:
        state = self.node_out(self.node_hidden(cues).relu_())
        for one_round in self.rounds:
            state = one_round(state, spread)
        return self.head_out(self.head_hidden(state).relu_())[:, 0]

    def pixel_logits(self, cues: Tensor) -> Tensor:
        return self.pixel_out(self.pixel_second(self.pixel_first(cues).relu_()).relu_())[:, 0]

    def numbers(self) -> Iterator[float]:
        """All weights, in the library's order."""
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                weight, bias = (
                    layer.folded()
                    if isinstance(layer, Standardised)
                    else (layer.weight, layer.bias)
                )
                yield from torch.cat([weight.T.flatten(), bias]).tolist()


class Spread(torch.autograd.Function):
    """The library's spreading, for the nodes of several pictures one after another. The gradient
    of the conductances gathers in each picture."""

    @staticmethod
    def forward(context: Any, messages: Tensor, pictures: list[Picture]) -> Tensor:
        heard, counts = torch.empty_like(messages), [picture.nodes for picture in pictures]
        parts = zip(pictures, messages.detach().split(counts), heard.split(counts), strict=True)
        for picture, sent, received in parts:
            picture.spread(sent.numpy(), received.numpy())
        context.pictures, context.counts = pictures, counts
        context.save_for_backward(heard)
        return heard

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        heard = context.saved_tensors[0].detach()
        result = torch.empty_like(heard)
        parts = (
            tensor.split(context.counts) for tensor in (heard, gradients[0].contiguous(), result)
        )
        for picture, *arrays in zip(context.pictures, *parts, strict=True):
            picture.spread_back(*(array.numpy() for array in arrays))
        return result, None
