"""Fusion's two networks, to and from the numbers of a weights file."""

import numpy as np
import torch
from torch import Tensor, nn

from .. import _core
from .graph_network import GraphNetwork
from .unet import ObjectNetwork


def quantised(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Whole numbers from -127 to 127, and a scale for each output."""
    scale = weight.abs().amax(1).clamp(min=1e-8) / 127
    return (weight / scale[:, None]).round(), scale


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.graph, self.object = GraphNetwork(), ObjectNetwork()

    @torch.no_grad()
    def weights(self) -> _core.Weights:
        reals, levels = [], []
        for name, _ in _core.graph_layers:
            layer = self.graph.get_submodule(name)
            weight, bias = (
                layer.folded() if hasattr(layer, "folded") else (layer.weight, layer.bias)
            )
            reals += [weight.T.flatten(), bias]
        for name, _ in _core.object_layers:
            layer = self.get_submodule(name)
            whole, scale = quantised(layer.weight.cpu())
            reals += [scale, layer.bias.cpu()]
            levels.append(whole.T.flatten())
        return _core.weights_of(torch.cat(reals + levels).numpy())

    @torch.no_grad()
    def load(self, weights: _core.Weights) -> None:
        """Weights of version 1 leave the object network as it is."""
        numbers = torch.from_numpy(_core.numbers_of(weights))

        def take(shape: list[int]) -> Tensor:
            """A row for each output."""
            nonlocal numbers
            taken, numbers = numbers.tensor_split([int(np.prod(shape))])
            return taken.view(-1, shape[-1]).T

        for name, shape in _core.graph_layers:
            layer, weight, bias = self.graph.get_submodule(name), take(shape), take(shape[-1:])
            if hasattr(layer, "unfold"):
                layer.unfold(weight, bias[:, 0])
            else:
                layer.weight.copy_(weight)
                layer.bias.copy_(bias[:, 0])
        if len(numbers) == 0:
            return
        reals = [(take(shape[-1:]), take(shape[-1:])) for _, shape in _core.object_layers]
        for (name, shape), (scale, bias) in zip(_core.object_layers, reals, strict=True):
            self.get_submodule(name).weight.copy_(take(shape) * scale)
            self.get_submodule(name).bias.copy_(bias[:, 0])
