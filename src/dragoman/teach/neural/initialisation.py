"""A new network that starts near a word-for-word translator, and so skips the slowest part of learning."""

import warnings
from collections.abc import Hashable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dragoman.teach.neural.examples import Examples
from dragoman.teach.neural.network import Layer, Network
from dragoman.teach.neural.vocabulary import SPACE

MOST_MEETINGS = 6_000_000  # of a source piece with a target piece


def spelling_features(tokens: Sequence[str]) -> Tensor:
    """[tokens, 4]: each token's own row, and rows that it shares by its letters, its beginning and its ending."""
    rows: dict[Hashable, int] = {number: number for number in range(len(tokens))}
    features = []
    for number, token in enumerate(tokens):
        letters = token.casefold().lstrip(SPACE)
        ending = (letters[-2:], token.startswith(SPACE), token != token.casefold())
        keys = (number, ("letters", letters), ("beginning", letters[:4]), ending)
        features.append([rows.setdefault(key, len(rows)) for key in keys])
    return torch.tensor(features)


@torch.no_grad()
def initialise(network: Network, examples: Examples, frequencies: Tensor) -> None:
    """Pieces that translate each other get like embeddings, and cross-attention passes on what it attends to."""
    width, size = network.shape.width, len(network.bias)
    network.table.normal_(std=0.25 * width**-0.5)
    network.table[:size] += 0.65 * _bilingual_embeddings(examples, size, width) @ _rotation(width)
    network.bias.copy_(0.7 * (frequencies.log() - frequencies.log().mean()))
    for module in network.modules():
        if isinstance(module, nn.Linear):
            module.weight.normal_(std=0.7 * module.in_features**-0.5)
            module.bias.zero_()
    for layer in network.modules():
        if isinstance(layer, Layer):
            # Post-norm layers train at a high rate only if each begins by changing little.
            layer.own.output.weight.mul_(0.3)
            layer.down.weight.mul_(0.3)
            if layer.cross:
                layer.cross.get_parameter("inputs.1.weight")[width:] = values = _rotation(width)
                layer.cross.output.weight.copy_(0.7 * values.T)


def _rotation(width: int) -> Tensor:
    return nn.init.orthogonal_(torch.empty(width, width))


def _bilingual_embeddings(examples: Examples, size: int, width: int) -> Tensor:
    """The singular vectors of the pointwise mutual information of source and target pieces."""
    rows = np.random.default_rng(0).permutation(examples.rows)
    rows = rows[(examples.sources.lengths * examples.targets.lengths)[rows].cumsum() < MOST_MEETINGS]
    meetings = []
    for some in np.array_split(rows, len(rows) // 1000 + 1):
        sources, targets = examples.sources.padded(some), examples.targets.padded(some)
        sentence, place = np.nonzero(sources > 0)  # neither padding nor the end
        meetings.append((sources[sentence, place, None] * size + targets[sentence])[targets[sentence] > 0])
    keys, counts = np.unique(np.concatenate(meetings), return_counts=True)
    source, target = np.divmod(keys, size)
    as_source, as_target = np.bincount(source, counts, size), np.bincount(target, counts, size)
    information = np.log((counts + 0.5) / (as_source[source] * as_target[target] / counts.sum() + 0.5))
    sure = (information > 0.3) & (counts > 1)
    with warnings.catch_warnings(action="ignore"):  # of checks that it leaves out
        matrix = torch.sparse_coo_tensor(
            torch.from_numpy(np.stack([source[sure], target[sure]])), information[sure], (size, size)
        )
        left, _, right = torch.svd_lowrank(matrix.float(), min(width, size))
    share = torch.from_numpy(as_source / (as_source + as_target + 1)).float()[:, None]
    return functional.pad(functional.normalize(right.lerp(left, share)), (0, width - left.shape[1]))
