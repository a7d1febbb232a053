"""Muon for the layers' matrices (Jordan and others, 2024), and AdamW for all else."""

from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.9
UPDATE_RMS = 0.25  # as AdamW's, so that one rate serves both
# Each step takes a singular value s to as + bs³ + cs⁵; together they bring any from 0.01 to 1 near 1.
_NEWTON_SCHULZ = ((4.08, -6.89, 2.93), (3.74, -5.59, 2.30), (2.88, -3.14, 1.20), (2.84, -3.05, 1.20))


def orthogonalised(matrices: Sequence[Tensor]) -> list[Tensor]:
    """X (XᵀX)^-½, roughly, for tall matrices of one width.

    The iteration runs on the small XᵀX, for all of them at once, which halves its cost.
    """
    gram = torch.stack([matrix.T @ matrix for matrix in matrices])
    scale = gram.norm(dim=(1, 2), keepdim=True) + 1e-20
    gram, root = gram / scale, None
    for step, (a, b, c) in enumerate(_NEWTON_SCHULZ, 1):
        factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        factor.diagonal(dim1=1, dim2=2).add_(a)
        root = factor if root is None else root @ factor
        if step < len(_NEWTON_SCHULZ):
            gram = factor @ gram @ factor
    assert root is not None
    return [matrix @ each for matrix, each in zip(matrices, root / scale.sqrt(), strict=True)]


class Optimiser:
    """`rates` gives each parameter's peak rate. Its whole `state` is tensors, so a checkpoint needs no pickle."""

    def __init__(self, rates: dict[Tensor, float], matrices: Sequence[Tensor], decay: float) -> None:
        self._rates, self._decay = rates, decay
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in matrices}
        others = [parameter for parameter in rates if parameter not in self._momenta]
        groups = [
            {"params": [parameter for parameter in others if rates[parameter] == rate], "peak": rate}
            for rate in sorted({rates[parameter] for parameter in others})
        ]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-9, weight_decay=0, fused=True)
        for parameter in others:
            self._adam.state[parameter] = {
                "step": torch.zeros((), device=parameter.device),
                "exp_avg": torch.zeros_like(parameter),
                "exp_avg_sq": torch.zeros_like(parameter),
            }

    def state(self) -> list[Tensor]:
        return [*self._momenta.values(), *(t for each in self._adam.state.values() for t in each.values())]

    @torch.no_grad()
    def step(self, of_peak: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = group["peak"] * of_peak
        self._adam.step()
        ahead = []
        for matrix, momentum in self._momenta.items():
            assert matrix.grad is not None
            ahead.append(_tall(matrix.grad.lerp_(momentum.lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)))
        for matrix, update in zip(self._momenta, orthogonalised(ahead) if ahead else (), strict=True):
            rate = self._rates[matrix] * of_peak
            _tall(matrix).mul_(1 - rate * self._decay).sub_(
                update, alpha=rate * UPDATE_RMS * len(update) ** 0.5
            )
        for parameter in self._rates:
            parameter.grad = None


def _tall(matrix: Tensor) -> Tensor:
    return matrix if len(matrix) >= matrix.shape[1] else matrix.T
