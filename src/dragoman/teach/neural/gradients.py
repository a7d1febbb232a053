"""A batch's gradients, on all cores."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Protocol

import torch
from torch import Tensor, nn

from dragoman.teach.neural.examples import NOTHING, Group
from dragoman.teach.neural.hardware import Hardware

GROUPS = 4
MOST_SHARED = 30_000_000  # parameters; each worker holds a gradient for every one


class Backward(Protocol):
    def __call__(self, batch: Sequence[Group]) -> float:
        """Set each parameter's `grad`, and give the loss."""


@contextmanager
def gradients(network: nn.Module, parameters: Sequence[Tensor], hardware: Hardware) -> Iterator[Backward]:
    """A small network's operations are too brief to divide well among cores, so threads divide the batch instead."""
    cores = torch.get_num_threads()
    is_shared = hardware.device == "cpu" and sum(map(torch.numel, parameters)) <= MOST_SHARED
    workers = max(count for count in (1, 2, GROUPS) if cores % count == 0) if is_shared else 1

    def of_part(part: Sequence[Group], share: float) -> tuple[Tensor, Sequence[Tensor]]:
        with torch.autocast(hardware.device, torch.bfloat16, hardware.bfloat16):
            loss = network(part) * share
        return loss.detach(), torch.autograd.grad(loss, parameters, materialize_grads=True)

    def backward(batch: Sequence[Group]) -> float:
        parts = [batch[worker::workers] for worker in range(workers)]
        shares = [_targets(part) / _targets(batch) for part in parts]
        losses, found = zip(*(pool.map if workers > 1 else map)(of_part, parts, shares), strict=True)
        for parameter, (total, *others) in zip(parameters, zip(*found, strict=True), strict=True):
            parameter.grad = total.contiguous()
            for other in others:
                parameter.grad.add_(other)
        return float(sum(losses))

    try:
        with ThreadPoolExecutor(workers, "training", torch.set_num_threads, (cores // workers,)) as pool:
            yield backward
    finally:
        torch.set_num_threads(cores)


def _targets(groups: Sequence[Group]) -> int:
    return sum(int((targets != NOTHING).sum()) for _, targets in groups)
