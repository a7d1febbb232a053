"""Marian's Transformer, written for training quickly on a CPU.

All the tokens of a batch lie in one matrix [tokens, width], so each linear layer is one product. Only attention
sees the batch's groups of sentences.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from dragoman.models.checkpoint import Weights
from dragoman.models.convert import required, sinusoids, tied_embeddings
from dragoman.teach.neural.examples import MAX_PIECES, NOTHING, Group, Ids

_ACTIVATIONS = {
    "relu": torch.relu_,
    "gelu": functional.gelu,
    "swish": functional.silu,
    "silu": functional.silu,
}
_NAMES = {
    "own.inputs.0": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "own.output": ("self_attn.out_proj",),
    "own.norm": ("self_attn_layer_norm",),
    "cross.inputs.0": ("encoder_attn.q_proj",),
    "cross.inputs.1": ("encoder_attn.k_proj", "encoder_attn.v_proj"),
    "cross.output": ("encoder_attn.out_proj",),
    "cross.norm": ("encoder_attn_layer_norm",),
    "up": ("fc1",),
    "down": ("fc2",),
    "norm": ("final_layer_norm",),
}
SMOOTHING = 0.1
ROUND = 64  # oneDNN compiles a bfloat16 kernel for each size of product, so sizes must recur


@dataclass(frozen=True)
class Shape:
    width: int
    encoder_layers: int
    decoder_layers: int
    inner: int
    heads: int = 4
    activation: str = "relu"
    scale_embedding: bool = True

    @property
    def weights(self) -> int:
        """In the layers' matrices."""
        layer = 4 * self.width**2 + 2 * self.width * self.inner
        return self.encoder_layers * layer + self.decoder_layers * (layer + 4 * self.width**2)


class Side:
    """The sources or the targets of a batch."""

    def __init__(self, groups: Sequence[Ids], device: torch.device) -> None:
        self.shapes = [group.shape for group in groups]
        self.ids = np.concatenate([group.ravel() for group in groups])
        places = np.concatenate([np.tile(np.arange(length), count) for count, length in self.shapes])
        self.places = torch.from_numpy(places).to(device)
        self.masks = [torch.from_numpy(group != NOTHING).to(device)[:, None, None] for group in groups]

    def split(self, states: Tensor, parts: int, heads: int) -> Iterator[Sequence[Tensor]]:
        """From [tokens, parts × width] to, for each group, `parts` of [sentences, heads, length, width / heads]."""
        sizes = [count * length for count, length in self.shapes]
        for group, shape in zip(torch.split(states, sizes), self.shapes, strict=True):
            yield [part.transpose(1, 2) for part in group.view(*shape, parts, heads, -1).unbind(2)]


class Dropout:
    """Drawing random numbers would take a CPU longer than the layers do, so masks are cut from one long one."""

    def __init__(self, rate: float = 0) -> None:
        self.rate, self._mask = rate, torch.zeros(0)

    def add(self, states: Tensor, change: Tensor) -> Tensor:
        return torch.addcmul(states, change, self._cut(change)) if self.rate else states + change

    def __call__(self, states: Tensor) -> Tensor:
        return states * self._cut(states) if self.rate else states

    def _cut(self, like: Tensor) -> Tensor:
        size, mask = like.numel(), self._mask  # another thread may replace it
        if len(mask) < 2 * size:
            self._mask = mask = (torch.rand(4 * size, device=like.device) >= self.rate) / (1 - self.rate)
        start = int(torch.randint(len(mask) - size, ()))
        return mask[start : start + size].view_as(like)


class Attention(nn.Module):
    def __init__(self, shape: Shape, *, cross: bool) -> None:
        super().__init__()
        self.heads, width = shape.heads, shape.width
        self.inputs = nn.ModuleList(nn.Linear(width, parts * width) for parts in ((1, 2) if cross else (3,)))
        self.output, self.norm = nn.Linear(width, width), nn.LayerNorm(width)

    def forward(self, states: Tensor, side: Side, source: Side, memory: Tensor | None = None) -> Tensor:
        if memory is None:
            groups = list(side.split(self.inputs[0](states), 3, self.heads))
        else:
            queries = side.split(self.inputs[0](states), 1, self.heads)
            keys_values = source.split(self.inputs[1](memory), 2, self.heads)
            groups = [[*query, *rest] for query, rest in zip(queries, keys_values, strict=True)]
        causal = memory is None and side is not source
        mixed = [
            functional.scaled_dot_product_attention(
                query, key, value, None if causal else mask, is_causal=causal
            )
            for (query, key, value), mask in zip(groups, source.masks, strict=True)
        ]
        output: Tensor = self.output(
            torch.cat([g.transpose(1, 2).reshape(-1, states.shape[1]) for g in mixed])
        )
        return output


class Layer(nn.Module):
    def __init__(self, shape: Shape, *, decoder: bool) -> None:
        super().__init__()
        self.own = Attention(shape, cross=False)
        self.cross = Attention(shape, cross=True) if decoder else None
        self.up, self.down = nn.Linear(shape.width, shape.inner), nn.Linear(shape.inner, shape.width)
        self.norm, self.activation = nn.LayerNorm(shape.width), _ACTIVATIONS[shape.activation]

    def forward(
        self, states: Tensor, side: Side, source: Side, memory: Tensor | None, dropout: Dropout
    ) -> Tensor:
        states = self.own.norm(dropout.add(states, self.own(states, side, source)))
        if self.cross:
            states = self.cross.norm(dropout.add(states, self.cross(states, side, source, memory)))
        output: Tensor = self.norm(dropout.add(states, self.down(self.activation(self.up(states)))))
        return output


class Network(nn.Module):
    """A token's embedding is the sum of the rows of `table` that `features` [tokens, n] names for it.

    With `chances` [tokens], the softmax runs over the batch's own targets and a draw of the other tokens, each
    weighted by the inverse of its chance.
    """

    features: Tensor
    positions: Tensor

    def __init__(self, shape: Shape, features: Tensor) -> None:
        super().__init__()
        self.shape, self.dropout = shape, Dropout()
        self.chances: NDArray[np.float32] | None = None
        self.table = nn.Parameter(torch.zeros(int(features.max()) + 1, shape.width))
        self.bias = nn.Parameter(torch.zeros(len(features)))
        self.encoder = nn.ModuleList(Layer(shape, decoder=False) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(Layer(shape, decoder=True) for _ in range(shape.decoder_layers))
        positions = sinusoids(np.arange(MAX_PIECES), shape.width, shape.width // 2)
        self.register_buffer("features", features, persistent=False)
        self.register_buffer("positions", torch.from_numpy(positions), persistent=False)

    def embeddings(self, ids: Tensor | slice = slice(None)) -> Tensor:
        return functional.embedding_bag(self.features[ids], self.table, mode="sum")

    def forward(self, batch: Sequence[Group]) -> Tensor:
        """The mean loss of a target token."""
        device = self.table.device
        batch = _rounded(batch) if torch.is_autocast_enabled("cpu") else batch
        source, target = (Side(groups, device) for groups in zip(*batch, strict=True))
        candidates, corrections = self._candidates(target.ids)
        # The rows in use: the softmax's candidates, then the sources' other tokens.
        used = np.concatenate([candidates, np.setdiff1d(source.ids[source.ids != NOTHING], candidates)])
        row = np.zeros(len(self.bias) + 1, np.int64)
        row[used] = np.arange(len(used))
        ids, sources, targets = (
            torch.from_numpy(a).to(device) for a in (used, row[source.ids], row[target.ids])
        )
        embeddings = self.embeddings(ids)

        memory = self._embed(embeddings.index_select(0, sources), source)
        for layer in self.encoder:
            memory = layer(memory, source, source, None, self.dropout)
        # Decoding starts from a zero embedding.
        states = self._embed(
            embeddings.index_select(0, targets.roll(1)) * (target.places > 0)[:, None], target
        )
        for layer in self.decoder:
            states = layer(states, target, source, memory, self.dropout)

        bias = self.bias[ids[: len(candidates)]] + torch.from_numpy(corrections).to(device)
        logits = functional.linear(states, embeddings[: len(candidates)], bias)
        odds, real = functional.log_softmax(logits, 1, dtype=torch.float32), target.ids != NOTHING
        # Labels are smoothed towards the batch's other targets, which are candidates whatever was drawn.
        others = np.bincount(row[np.unique(target.ids[real])], minlength=len(candidates))
        with torch.autocast(device.type, enabled=False):
            smoothed = odds @ torch.from_numpy(others / others.sum()).to(device, torch.float32)
        gains = odds.gather(1, targets[:, None])[:, 0].lerp(smoothed, SMOOTHING * self.training)
        return -gains[torch.from_numpy(real).to(device)].mean()

    def _embed(self, embeddings: Tensor, side: Side) -> Tensor:
        scale = self.shape.width**0.5 if self.shape.scale_embedding else 1
        return self.dropout(torch.add(self.positions[side.places], embeddings, alpha=scale))

    def _candidates(self, targets: Ids) -> tuple[Ids, NDArray[np.float32]]:
        chances = np.ones(len(self.bias), np.float32) if self.chances is None else self.chances.copy()
        chances[targets[targets != NOTHING]] = 1
        odds = torch.rand(len(chances)).numpy() / chances
        count = int((odds < 1).sum())
        drawn = np.sort(odds.argsort()[: count + -count % ROUND])
        return drawn, -np.log(chances[drawn])

    def matrices(self) -> list[Tensor]:
        return [module.weight for module in self.modules() if isinstance(module, nn.Linear)]

    def tensors(self) -> dict[str, Tensor]:
        """Under the names that Transformers gives them."""
        return {
            "model.shared.weight": self.embeddings(),
            "final_logits_bias": self.bias[None],
        } | self._layers()

    @classmethod
    def from_weights(cls, shape: Shape, weights: Weights) -> Self:
        embeddings = torch.from_numpy(tied_embeddings(weights))
        network = cls(shape, torch.arange(len(embeddings))[:, None])
        with torch.no_grad():
            network.table.copy_(embeddings)
            if (bias := weights("final_logits_bias")) is not None:
                network.bias.copy_(torch.from_numpy(bias[0]))
            for name, tensor in network._layers().items():
                tensor.copy_(torch.from_numpy(required(weights, name)))
        return network

    def _layers(self) -> dict[str, Tensor]:
        """Views of the parameters."""
        found = {}
        for name, parameter in self.named_parameters():
            if match := re.fullmatch(r"(\w+)\.(\d+)\.(.+)\.(weight|bias)", name):
                stack, number, part, kind = match.groups()
                for theirs, view in zip(_NAMES[part], parameter.chunk(len(_NAMES[part])), strict=True):
                    found[f"model.{stack}.layers.{number}.{theirs}.{kind}"] = view
        return found

    def add_tokens(self, at: int, like: Sequence[Sequence[int]]) -> None:
        self.table = nn.Parameter(with_rows(self.table, at, like))
        self.bias = nn.Parameter(with_rows(self.bias, at, like))
        self.features = torch.arange(len(self.table))[:, None]


def with_rows(table: Tensor, at: int, like: Sequence[Sequence[int]]) -> Tensor:
    """With a new row at `at` for each of `like`: the mean of the rows that it names."""
    table = table.detach()
    return torch.cat([table[:at], *(table[list(rows)].mean(0, keepdim=True) for rows in like), table[at:]])


def _rounded(batch: Sequence[Group]) -> list[Group]:
    """With one more group, which has no loss, so that both sides have a round number of tokens."""
    sources, targets = (ROUND - sum(ids.size for ids in side) % ROUND for side in zip(*batch, strict=True))
    return [*batch, (np.zeros((1, sources), np.int64), np.full((1, targets), NOTHING))]
