"""The convolutions that describe texture and shape. They mirror methods/fusion/texture.hpp."""

import cv2
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, grid_sample

from bridge import Picture

FEATURES, BLOCK = 16, 16


def kernel(weight: Tensor, side: int) -> Tensor:
    """The library lists a patch by column, then row, then channel."""
    return weight.view(FEATURES, side, side, -1).permute(0, 3, 2, 1)


class Filters(nn.Linear):
    """4 by 4 on Lab. Differences between neighbours are small, so they are given more gain."""

    def __init__(self) -> None:
        super().__init__(4 * 4 * 3, FEATURES)

    def folded(self) -> tuple[Tensor, Tensor]:
        taps = self.weight.view(FEATURES, -1, 3)
        taps = (14 * taps - 12 * taps.mean(1, keepdim=True)) * torch.tensor([1, 2, 2])
        return taps.flatten(1), self.bias - taps[..., 0].sum(1) / 2


def at_centres(features: Tensor, picture: Picture, stride: int) -> Tensor:
    size = torch.tensor(features.shape[:1:-1])
    places = ((torch.from_numpy(picture.centres) - 0.5) / stride + 0.5) / size * 2 - 1
    values = grid_sample(features, places[None, None], padding_mode="border", align_corners=False)
    return values[0, :, 0].T


def over_cells(features: Tensor, picture: Picture) -> Tensor:
    """Each node's mean of features at half the size."""
    owners = torch.from_numpy(picture.node_of_cell[::2, ::2]).long()
    rows = features[0, :, : len(owners), : owners.shape[1]].permute(1, 2, 0).flatten(0, 1)
    sums = torch.zeros(picture.nodes, FEATURES).index_add(0, owners.flatten(), rows)
    return sums / owners.flatten().bincount(minlength=picture.nodes).clamp(min=1)[:, None]


class Texture(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.half_size = Filters()
        self.quarter, self.eighth, self.surround = (
            nn.Linear(3 * 3 * FEATURES, FEATURES) for _ in range(3)
        )
        with torch.no_grad():
            for layer in (self.quarter, self.eighth, self.surround):
                layer.weight.mul_(2)

    def forward(self, picture: Picture) -> Tensor:
        def convolved(features: Tensor, layer: nn.Linear, stride: int) -> Tensor:
            return conv2d(features, kernel(layer.weight, 3), layer.bias, stride, 1).relu_()

        below, right = (1 + -length % BLOCK for length in picture.node_of_cell.shape)
        lab = cv2.copyMakeBorder(picture.lab, 1, below, 1, right, cv2.BORDER_REPLICATE)
        weight, bias = self.half_size.folded()
        half = conv2d(torch.from_numpy(lab)[None].permute(0, 3, 1, 2), kernel(weight, 4), bias, 2)
        half = 2 - 2 / (1 + half.relu_())
        quarter = convolved(half, self.quarter, 2)
        eighth = convolved(quarter, self.eighth, 2)
        eighth = eighth + convolved(eighth, self.surround, 1)
        coarse = at_centres(quarter, picture, 4), at_centres(eighth, picture, 8)
        return torch.cat([over_cells(half, picture), *coarse], 1)
