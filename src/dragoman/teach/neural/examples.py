"""Sentence pairs as numbers, and their batches."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from dragoman.teach.job import TooLittle
from dragoman.teach.neural.vocabulary import Vocabulary
from dragoman.translate.neural import END, Way

Ids = NDArray[np.int64]
Group = tuple[Ids, Ids]
"""Sources [sentences, length] and their targets, of nearly one length each, filled out with `NOTHING`."""

NOTHING = -1
MAX_PIECES = 250
_CHUNK = 20_000  # sentences held as Python lists at once


class Sentences:
    """Each with its prefix and its end, one after another in one array."""

    def __init__(
        self, texts: Sequence[str], vocabulary: Vocabulary, prefix: Sequence[str], *, target: bool
    ) -> None:
        first, last = [vocabulary.ids[token] for token in prefix], [vocabulary.ids[END]]
        chunks, lengths = [np.zeros(0, np.int32)], list[int]()
        for start in range(0, len(texts), _CHUNK):
            rows = [
                first + row + last for row in vocabulary.encode(texts[start : start + _CHUNK], target=target)
            ]
            chunks.append(np.fromiter(chain.from_iterable(rows), np.int32))
            lengths += map(len, rows)
        self.ids, self.lengths = np.concatenate(chunks), np.array(lengths, np.int64)
        self.starts = self.lengths.cumsum() - self.lengths

    def padded(self, rows: Ids) -> Ids:
        places = np.arange(self.lengths[rows].max())
        ids = self.ids.take(self.starts[rows, None] + places, mode="clip").astype(np.int64)
        return np.where(places < self.lengths[rows, None], ids, NOTHING)


class Examples:
    def __init__(self, texts: Sequence[tuple[str, str]], vocabulary: Vocabulary, way: Way) -> None:
        self.sources = Sentences([text for text, _ in texts], vocabulary, way.source_prefix, target=False)
        self.targets = Sentences([text for _, text in texts], vocabulary, way.target_prefix, target=True)
        self.rows = np.flatnonzero(np.maximum(self.sources.lengths, self.targets.lengths) <= MAX_PIECES)
        self.tokens = int((self.sources.lengths + self.targets.lengths)[self.rows].sum())

    def require_some(self) -> None:
        if len(self.rows) < len(self.sources.lengths) / 2:
            raise TooLittle(
                f"most pairs are over {MAX_PIECES} pieces long, too long to learn from; give one sentence a row"
            )

    def groups(self, tokens: int, random: np.random.Generator) -> Iterator[Group]:
        """Of about so many tokens each, epoch after epoch."""
        while True:
            rows = random.permutation(self.rows)
            sources, targets = self.sources.lengths[rows], self.targets.lengths[rows]
            # Sources run up in one class of target length and down in the next, so neighbours are always alike.
            classes = np.round(np.log(targets) * 12).astype(int)
            order = np.lexsort(
                (np.where(np.unique(classes, return_inverse=True)[1] % 2, sources, -sources), classes)
            )
            ends = (sources + targets)[order].cumsum() // tokens
            groups = np.split(rows[order], np.flatnonzero(np.diff(ends)) + 1)
            for number in random.permutation(len(groups)):
                yield self.sources.padded(groups[number]), self.targets.padded(groups[number])


Mixture = Sequence[tuple[Examples, float]]
"""Each set of examples with its weight: its part of the training, whatever its size."""


def target_frequencies(mixture: Mixture, size: int) -> NDArray[np.float32]:
    """Of each token; none is 0."""
    found = np.full(size, 0.3 / len(mixture[0][0].targets.ids), np.float32)
    for examples, weight in mixture:
        found += (
            weight * np.bincount(examples.targets.ids, minlength=size) / max(len(examples.targets.ids), 1)
        )
    return found


def softmax_chances(frequencies: NDArray[np.float32], batch_tokens: int) -> NDArray[np.float32]:
    """That each token is drawn for a sampled softmax."""
    return (frequencies * batch_tokens / 4 + 0.03).clip(max=1).astype(np.float32)


def batches(mixture: Mixture, tokens: int, groups: int, seed: int) -> Iterator[list[Group]]:
    """A batch has several groups, so that it mixes lengths and directions and yet has hardly any padding."""
    random = np.random.default_rng(seed)
    used = [(examples, weight) for examples, weight in mixture if examples.tokens and weight]
    streams = [examples.groups(tokens // groups, random) for examples, _ in used]
    shares = np.array([weight for _, weight in used]) / sum(weight for _, weight in used)
    owed = np.zeros(len(used))
    while True:
        batch = []
        for _ in range(groups):
            owed += shares
            owed[turn := int(owed.argmax())] -= 1
            batch.append(next(streams[turn]))
        yield batch
