"""The CTC head: ConvNeXt blocks (Liu and others, 2022) over the frozen encoder's rows, two rows to a step.

A batch is its utterances end to end, so no work goes into padding. The head sees under a second of them at once,
which also keeps it from learning the sentences by heart.
"""

import unicodedata
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from dragoman.models.whisper_graph import Graph

WIDTH, BLOCKS, KERNEL, EXPANSION = 192, 4, 5, 2
INPUT_DROPOUT, DROPOUT = 0.4, 0.2
OWN_OUTPUT = 0.3  # the weight of a letter's own output, beside those of its parts


class Dropout:
    """Masks are slices of one long one: on a CPU, drawing them costs as much as the layers do."""

    def __init__(self, share: float) -> None:
        self._share, self._mask = share, torch.empty(0)

    def __call__(self, x: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return x
        if len(self._mask) < 2 * x.numel():
            self._mask = (torch.rand(3 * x.numel()) > self._share) / (1 - self._share)
        start = int(torch.randint(len(self._mask) - x.numel(), ()))
        return x * self._mask[start : start + x.numel()].view(x.shape)


class Block(nn.Module):
    def __init__(self, dropout: Dropout) -> None:
        super().__init__()
        self.near = nn.Conv2d(WIDTH, WIDTH, (1, KERNEL), padding=(0, KERNEL // 2), groups=WIDTH)
        self.norm, self.dropout = nn.LayerNorm(WIDTH), dropout
        self.up, self.down = nn.Linear(WIDTH, EXPANSION * WIDTH), nn.Linear(EXPANSION * WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        near = self.near(x[None, None].permute(0, 3, 1, 2))[0, :, 0].T  # channels last, which is fastest
        return torch.add(x, self.down(self.dropout(functional.silu(self.up(self.norm(near))))))


class Head(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, alphabet: str, sample: Tensor) -> None:
        """`sample` is some of the encoder's rows."""
        super().__init__()
        self.register_buffer("mean", sample.mean(dim=0))
        self.register_buffer("scale", sample.std(dim=0) + 1e-3)
        self.parts = _parts(alphabet)
        self.input_dropout, self.dropout = Dropout(INPUT_DROPOUT), Dropout(DROPOUT)
        self.first = nn.Linear(sample.shape[1], WIDTH)
        self.blocks = nn.Sequential(*(Block(self.dropout) for _ in range(BLOCKS)))
        self.norm, self.last = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * len(self.parts))

    def standardised(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.scale

    def forward(self, steps: Tensor) -> Tensor:
        """[steps, encoder's width], standardised -> log-probabilities [2 * steps, alphabet]."""
        x = self.blocks(self.first(self.input_dropout(steps)))
        parts = self.last(self.dropout(self.norm(x))).view(2 * len(steps), -1)
        return functional.log_softmax(parts @ self.parts, dim=1)

    def save(self, path: Path) -> None:
        """As ONNX: the encoder's states [rows, width] -> probabilities [rows, alphabet]."""
        weights = {name: tensor.numpy() for name, tensor in self.state_dict().items()}
        g = Graph(weights.get, 1)

        def linear(x: str, name: str) -> str:
            return g.op("Gemm", x, weights[f"{name}.weight"], weights[f"{name}.bias"], transB=1)

        pairs = g.op("Reshape", g.input("states", "rows", len(self.mean)), [-1, 2, len(self.mean)])
        x = g.op("Sub", g.op("ReduceMean", pairs, [1], keepdims=0), weights["mean"])
        x = linear(g.op("Div", x, weights["scale"]), "first")
        for at in (f"blocks.{number}" for number in range(BLOCKS)):
            kernel = weights[f"{at}.near.weight"][:, :, 0].copy(), weights[f"{at}.near.bias"]
            near = g.op("Unsqueeze", g.op("Transpose", x), [0])
            near = g.op("Conv", near, *kernel, group=WIDTH, pads=[KERNEL // 2] * 2)
            up = linear(g.norm(g.op("Transpose", g.op("Squeeze", near, [0])), f"{at}.norm"), f"{at}.up")
            x = g.op("Add", x, linear(g.op("Mul", up, g.op("Sigmoid", up)), f"{at}.down"))
        parts = g.op("Reshape", linear(g.norm(x, "norm"), "last"), [-1, len(self.parts)])
        g.output("odds", g.op("Softmax", g.op("MatMul", parts, self.parts.numpy())))
        g.save(path)


def _parts(alphabet: str) -> Tensor:
    """[parts, alphabet]. The output for "á" adds up those for "a" and for the accent, so a tone is learned once."""
    decomposed = [unicodedata.normalize("NFD", letter) for letter in alphabet]
    shared = [[float(part in letter) for letter in decomposed] for part in sorted(set("".join(decomposed)))]
    return torch.cat([torch.tensor(shared), OWN_OUTPUT * torch.eye(len(alphabet))])
