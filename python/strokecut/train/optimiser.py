"""Muon (Jordan et al., 2024) for matrices, and Adam for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.93


def orthogonalised(matrix: Tensor) -> Tensor:
    """Four Newton-Schulz steps. They act on the Gram matrix, which is small for wide layers."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    gram = matrix @ matrix.T
    bound = gram.norm() + 1e-20  # On the largest eigenvalue.
    gram = gram / bound
    product = identity = torch.eye(len(gram), device=gram.device)
    for _ in range(4):
        step = torch.addmm(3.4445 * identity - 4.775 * gram, gram, gram, alpha=2.0315)
        product, gram = step @ product, step @ gram @ step
    return product / bound.sqrt() @ matrix


class Optimiser:
    """PyTorch's own Muon works in bfloat16, which most processors emulate slowly."""

    def __init__(self, parameters: Iterable[Tensor], decay: float, adam_share: float) -> None:
        self.parameters, self.decay, self.adam_share = list(parameters), decay, adam_share
        self.matrices = [p for p in self.parameters if p.ndim == 2 and len(p) > 8]
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]
        others = [p for p in self.parameters if p.ndim < 2 or len(p) <= 8]
        self.adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)

    def step(self, rate: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.parameters, 1.0, foreach=True)
        self.adam.param_groups[0]["lr"] = rate * self.adam_share
        self.adam.step()
        with torch.no_grad():
            for matrix, momentum in zip(self.matrices, self.momenta, strict=True):
                if matrix.grad is not None:
                    momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                    update = orthogonalised(matrix.grad.lerp(momentum, MOMENTUM))
                    matrix.mul_(1 - rate * self.decay).sub_(update, alpha=rate)
        for parameter in self.parameters:
            parameter.grad = None

    def state(self) -> dict[str, Any]:
        return {"momenta": self.momenta, "adam": self.adam.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        for momentum, saved in zip(self.momenta, state["momenta"], strict=True):
            momentum.copy_(saved)
        self.adam.load_state_dict(state["adam"])
