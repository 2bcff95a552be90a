"""The library's diffusions, with gradients, on pictures that the network has encoded."""

from typing import Any

import torch
from torch import Tensor

from .graph_network import GraphNetwork, joined, soft_clusters
from .picture import DIFFUSIONS, Picture


class Spread(torch.autograd.Function):
    """The library's spencoding, for the nodes of several pictures one after another. The gradient
    of the conductances gathers in each picture."""

    @staticmethod
    def forward(context: Any, messages: Tensor, pictures: list[Picture]) -> Tensor:
        heard, counts = torch.empty_like(messages), [picture.nodes for picture in pictures]
        parts = zip(pictures, messages.detach().split(counts), heard.split(counts), strict=True)
        for picture, sent, received in parts:
            picture.native.spread(sent.numpy(), received.numpy())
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
            picture.native.spread_back(
                *(array.numpy() for array in arrays), picture.conductance_gradient
            )
        return result, None


class Batch:
    """Pictures that are encoded once and prompted several times. Each prompt's gradient stops at the
    encoding, and `backward` takes their sum the rest of the way."""

    def __init__(self, network: GraphNetwork, pictures: list[Picture]) -> None:
        self.network, self.pictures, self.encoding = network, pictures, network.encode(pictures)
        parts = self.encoding.conductances.detach().split(
            [len(picture.ends) for picture in pictures]
        )
        for picture, part in zip(pictures, parts, strict=True):
            picture.native.factorise(part.numpy())
        self.joints: list[tuple[Tensor, Tensor]] = []
        self.starts, self.scatters, self.gathers = {}, {}, {}
        counts = [picture.nodes for picture in pictures]
        keys, starts = self.encoding.keys.split(counts), self.encoding.image_term.split(counts)
        for picture, own_keys, start in zip(pictures, keys, starts, strict=True):
            shares = soft_clusters(own_keys)
            masses = shares * torch.from_numpy(picture.masses)
            self.starts[picture], self.scatters[picture] = self.cut(start), self.cut(shares)
            self.gathers[picture] = self.cut(masses / masses.sum(0))

    def cut(self, tensor: Tensor) -> Tensor:
        self.joints.append((tensor, tensor.detach().requires_grad_()))
        return self.joints[-1][1]

    def logits(self, pictures: list[Picture], prompt_features: Tensor) -> Tensor:
        def spread(messages: Tensor, by_palette: bool) -> Tensor:
            if by_palette:
                return Spread.apply(messages, pictures)
            diffused, pooled = messages.split(2 * DIFFUSIONS, 1)
            parts = zip(pictures, pooled.split([p.nodes for p in pictures]), strict=True)
            means = torch.cat([self.scatters[p] @ (self.gathers[p].T @ part) for p, part in parts])
            return torch.cat([Spread.apply(diffused.contiguous(), pictures), means], 1)

        start = torch.cat([self.starts[picture] for picture in pictures])
        return self.network.node_logits(start, prompt_features, spread)

    def backward(self) -> None:
        gradient = joined([picture.conductance_gradient for picture in self.pictures])
        torch.autograd.backward(
            [self.encoding.conductances] + [tensor for tensor, _ in self.joints],
            [gradient] + [stand_in.grad for _, stand_in in self.joints],
        )
