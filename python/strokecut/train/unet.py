"""The object network in PyTorch. It mirrors methods/fusion/object_network.hpp."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

SIDE, PLANES, SIZE_CLASSES = 96, 24, 6
FINE, MIDDLE, COARSE = 32, 64, 96


class Convolution(nn.Module):
    """Its weight has a row for each output, in the order of kernel row, kernel column, input."""

    def __init__(
        self, inputs: int, outputs: int, kernel: int = 3, stride: int = 1, gain: float = 1.4
    ) -> None:
        super().__init__()
        self.kernel, self.stride = kernel, stride
        terms = kernel * kernel * inputs
        self.weight = nn.Parameter(torch.randn(outputs, terms) * gain / terms**0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def convolve(self, planes: Tensor, weight: Tensor) -> Tensor:
        kernels = weight.view(len(weight), self.kernel, self.kernel, -1).permute(0, 3, 1, 2)
        return functional.conv2d(planes, kernels, self.bias, self.stride, self.kernel // 2)

    def forward(self, planes: Tensor) -> Tensor:
        return self.convolve(planes, self.weight)


class Residual(Convolution):
    """x + convolution(x). Adding the identity to the kernel saves two passes over the planes."""

    def __init__(self, channels: int) -> None:
        super().__init__(channels, channels, gain=0.4)
        identity = functional.pad(torch.eye(channels), (4 * channels, 4 * channels))
        self.identity = nn.Buffer(identity, persistent=False)

    def forward(self, planes: Tensor) -> Tensor:
        return self.convolve(planes, self.weight + self.identity)


def relu(planes: Tensor) -> Tensor:
    return planes.relu_()


def doubled(planes: Tensor) -> Tensor:
    return functional.interpolate(planes, scale_factor=2)


@dataclass
class Answer:
    logits: Tensor  # batch x SIDE x SIDE
    iou_logit: Tensor
    size_logits: Tensor  # Over the object's size, in octaves of the window's.


class ObjectNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = Convolution(PLANES, FINE, stride=2)
        self.fine = Residual(FINE)
        self.to_middle = Convolution(FINE, MIDDLE, stride=2)
        self.middle = nn.ModuleList(Residual(MIDDLE) for _ in range(2))
        self.to_coarse = Convolution(MIDDLE, COARSE, stride=2)
        self.coarse = nn.ModuleList(Residual(COARSE) for _ in range(3))
        self.context_hidden = nn.Linear(COARSE, COARSE)
        self.context_out = nn.Linear(COARSE, COARSE)
        self.from_coarse = Convolution(COARSE, MIDDLE, kernel=1, gain=0.7)
        self.middle_up = nn.ModuleList(Residual(MIDDLE) for _ in range(2))
        self.from_middle = Convolution(MIDDLE, FINE, kernel=1, gain=0.7)
        self.fine_up = nn.ModuleList(Residual(FINE) for _ in range(2))
        self.mask = Convolution(FINE, 8, kernel=1, gain=0.1)
        self.verdict_hidden = nn.Linear(COARSE + MIDDLE + FINE, 64)
        self.verdict_out = nn.Linear(64, 1 + SIZE_CLASSES)

    def forward(self, planes: Tensor, detail: Tensor) -> Answer:
        """`detail` is the colour at full resolution, less its local mean."""
        fine = relu(self.fine(relu(self.stem(planes))))
        middle = relu(self.to_middle(fine))
        for layer in self.middle:
            middle = relu(layer(middle))
        coarse = relu(self.coarse[0](relu(self.to_coarse(middle))))
        context = self.context_out(relu(self.context_hidden(coarse.mean((2, 3)))))
        coarse = relu(coarse + context[:, :, None, None])
        for layer in self.coarse[1:]:
            coarse = relu(layer(coarse))
        middle = relu(middle + doubled(self.from_coarse(coarse)))
        for layer in self.middle_up:
            middle = relu(layer(middle))
        fine = relu(fine + doubled(self.from_middle(middle)))
        for layer in self.fine_up:
            fine = relu(layer(fine))
        means = torch.cat([stage.mean((2, 3)) for stage in (coarse, middle, fine)], 1)
        verdict = self.verdict_out(relu(self.verdict_hidden(means)))
        return Answer(guided(self.mask(fine), detail), verdict[:, 0], verdict[:, 1:])


def enlarged(planes: Tensor) -> Tensor:
    """Bilinear, to SIDE x SIDE. Two matrix products are quicker than `interpolate`."""
    rows = torch.eye(planes.shape[-1], device=planes.device)[None]
    weights = functional.interpolate(rows, SIDE, mode="linear")[0]
    return weights.T @ (planes.contiguous() @ weights)


def guided(head: Tensor, detail: Tensor) -> Tensor:
    """logit = b + a . detail, as in the guided filter (He, Sun and Tang, 2010)."""
    offsets = enlarged(functional.pixel_shuffle(head[:, :4], 2))[:, 0]
    return 2 * offsets + (enlarged(head[:, 4:7]) * detail).sum(1)
