"""Muon (Jordan et al. 2024): momentum, with each matrix's update made orthogonal.

PyTorch's own always works in bf16, which many CPUs only emulate, and takes one matrix at a time.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 4
_ADAM_RMS = 0.2
"""Updates are scaled to the size of Adam's, so that one learning rate serves both."""


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: Iterable[dict[str, Any]], decay: float, dtype: torch.dtype) -> None:
        super().__init__(groups, {"weight_decay": decay})
        self._dtype = dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape = defaultdict(list)
            for matrix in group["params"]:
                by_shape[matrix.shape].append(matrix)
            for shape, matrices in by_shape.items():
                updates = _orthogonalised(torch.stack([*map(self._with_momentum, matrices)]))
                for matrix, update in zip(matrices, updates, strict=True):
                    matrix.mul_(1 - group["lr"] * group["weight_decay"])
                    matrix.add_(update, alpha=-group["lr"] * _ADAM_RMS * max(shape) ** 0.5)

    def _with_momentum(self, matrix: Tensor) -> Tensor:
        assert matrix.grad is not None
        if not (state := self.state[matrix]):
            state["momentum"] = torch.zeros_like(matrix)
        state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
        return matrix.grad.lerp_(state["momentum"], _MOMENTUM).to(self._dtype)


def _orthogonalised(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT.contiguous()).mT
    a, b, c = _NEWTON_SCHULZ
    for iteration in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        if not iteration:  # this bound on the singular values is tighter than the usual one
            bound = gram.float().norm(dim=(1, 2), keepdim=True).clamp(min=1e-30)
            matrices, gram = matrices * bound.rsqrt().to(gram.dtype), gram / bound.to(gram.dtype)
        polynomial = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=a)
    return matrices
