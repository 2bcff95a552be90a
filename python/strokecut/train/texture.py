"""The convolutions that describe texture and shape. They mirror methods/fusion/texture.hpp."""

import cv2
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, grid_sample

from .picture import Picture

CHANNELS, BLOCK = 16, 16


def kernel(weight: Tensor, side: int) -> Tensor:
    """The library lists a patch by column, then row, then channel."""
    return weight.view(CHANNELS, side, side, -1).permute(0, 3, 2, 1)


class Filters(nn.Linear):
    """4 by 4 on Lab. Differences between neighbours are small, so they are given more gain."""

    def __init__(self) -> None:
        super().__init__(4 * 4 * 3, CHANNELS)

    def folded(self) -> tuple[Tensor, Tensor]:
        taps = self.weight.view(CHANNELS, -1, 3)
        taps = (14 * taps - 12 * taps.mean(1, keepdim=True)) * torch.tensor([1, 2, 2])
        return taps.flatten(1), self.bias - taps[..., 0].sum(1) / 2

    def unfold(self, weight: Tensor, bias: Tensor) -> None:
        taps = weight.reshape(CHANNELS, -1, 3)
        self.bias.copy_(bias + taps[..., 0].sum(1) / 2)
        taps = taps / torch.tensor([1, 2, 2])
        self.weight.copy_(((taps + 6 * taps.mean(1, keepdim=True)) / 14).flatten(1))


def at_centres(features: Tensor, picture: Picture, stride: int) -> Tensor:
    size = torch.tensor(features.shape[:1:-1])
    places = ((torch.from_numpy(picture.centres) - 0.5) / stride + 0.5) / size * 2 - 1
    values = grid_sample(features, places[None, None], padding_mode="border", align_corners=False)
    return values[0, :, 0].T


def over_nodes(features: Tensor, picture: Picture) -> Tensor:
    """Each node's mean of features at half the size."""
    owners = torch.from_numpy(picture.node_of_pixel[::2, ::2]).long()
    rows = features[0, :, : len(owners), : owners.shape[1]].permute(1, 2, 0).flatten(0, 1)
    sums = torch.zeros(picture.nodes, CHANNELS).index_add(0, owners.flatten(), rows)
    return sums / owners.flatten().bincount(minlength=picture.nodes).clamp(min=1)[:, None]


def texture_features(
    picture: Picture,
    filters: Filters,
    to_quarter: nn.Linear,
    to_eighth: nn.Linear,
    surround: nn.Linear,
) -> Tensor:
    def convolved(features: Tensor, layer: nn.Linear, stride: int) -> Tensor:
        return conv2d(features, kernel(layer.weight, 3), layer.bias, stride, 1).relu_()

    below, right = (1 + -length % BLOCK for length in picture.node_of_pixel.shape)
    lab = cv2.copyMakeBorder(picture.lab, 1, below, 1, right, cv2.BORDER_REPLICATE)
    weight, bias = filters.folded()
    half = conv2d(torch.from_numpy(lab)[None].permute(0, 3, 1, 2), kernel(weight, 4), bias, 2)
    half = 2 - 2 / (1 + half.relu_())
    quarter = convolved(half, to_quarter, 2)
    eighth = convolved(quarter, to_eighth, 2)
    eighth = eighth + convolved(eighth, surround, 1)
    coarse = at_centres(quarter, picture, 4), at_centres(eighth, picture, 8)
    return torch.cat([over_nodes(half, picture), *coarse], 1)
