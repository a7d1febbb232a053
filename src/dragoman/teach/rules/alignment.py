"""Word alignment: two hidden Markov models, one each way, trained to agree (Liang, Taskar and Klein, 2006).

Three things suit it to little data. A word's translations are smoothed with those of its stem. A link gets no
credit for its own count (collapsed variational Bayes), so a rare word cannot claim whatever stands near it.
And words that look alike are expected to match.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist

from dragoman.teach.rules.corpus import Bitext, Text
from dragoman.translate.rules.tables import Array

MAX_WORDS = 120
STEM_LETTERS = (4, 6, 99)
SMOOTHING = (3.0, 3.0, 3.0)
"""For each size of stem, how many sightings the next shorter one is worth."""
DIAGONAL_ROUNDS, MARKOV_ROUNDS = 3, 5
UNALIGNED, TENSION, MAX_JUMP = 0.12, 2.0, 8
SLACK = 10
LIKENESS, THRESHOLD = 30.0, 0.32
JUMPS = 2 * np.exp(-0.15 * abs(np.arange(-MAX_JUMP, MAX_JUMP + 1) - 1.0))
"""Counts of each size of jump, before any is seen."""
AGREED, ANCHORED = 0.15, 0.25
"""A link that only one model wants is refused to words that seldom have one that both want, such as articles."""
BATCH_CELLS = 60_000


@dataclass(frozen=True)
class _Batch:
    """Sentences of similar lengths, padded."""

    cells: slice
    real: Array  # [sentences, source words, target words]


class _Cells:
    """Every source word beside every target word of its translation, in the order of the batches."""

    def __init__(self, source: Text, target: Text) -> None:
        self.batches: list[_Batch] = []
        places: list[Array] = [np.zeros((2, 0), np.int32)]
        done = 0
        for sentences in _similar_lengths(source.lengths, target.lengths):
            m, n = source.lengths[sentences, None, None], target.lengths[sentences, None, None]
            real = (np.arange(m.max())[:, None] < m) & (np.arange(n.max()) < n)
            which, i, j = np.nonzero(real)
            places.append(
                np.stack((source.starts[sentences][which] + i, target.starts[sentences][which] + j)).astype(
                    np.int32
                )
            )
            self.batches.append(_Batch(slice(done, done + len(i)), real))
            done += len(i)
        self.places = np.concatenate(places, axis=1)
        size = len(target.words)
        pairs, self.pair = np.unique(
            source.ids[self.places[0]] * size + target.ids[self.places[1]], return_inverse=True
        )
        self.words = np.divmod(pairs, size)


class _Lexicon:
    def __init__(self, texts: tuple[Text, Text], cells: _Cells) -> None:
        self._cells, self._levels = cells, []
        for letters in STEM_LETTERS:
            stems = [text.stems(letters) for text in texts]
            keys = stems[0][cells.words[0]] * len(stems[1]) + stems[1][cells.words[1]]
            tokens = [stem[text.ids] for stem, text in zip(stems, texts, strict=True)]
            rarity = [(len(each) / np.bincount(each)[each]).astype(np.float32) for each in tokens]
            self._levels.append((np.unique(keys, return_inverse=True)[1], tokens, rarity))

    def lifts(self, counts: Array) -> list[Array]:
        """For each cell and each way, how many times likelier one word makes the other, by all other cells."""
        cells = self._cells
        by_pair = np.bincount(cells.pair, counts)
        sizes = [len(tokens) for tokens in self._levels[0][1]]
        by_place = [np.bincount(cells.places[side], counts, sizes[side]) for side in (0, 1)]
        lifts = [np.ones(len(counts), np.float32) for _ in (0, 1)]
        for (pairs, tokens, rarity), smoothing in zip(self._levels, SMOOTHING, strict=True):
            together = np.bincount(pairs, by_pair).astype(np.float32)[pairs][cells.pair] - counts
            np.maximum(together, 0, out=together)
            for given, lift in enumerate(lifts):
                seen = (
                    np.bincount(tokens[given], by_place[given])[tokens[given]] - by_place[given] + smoothing
                )
                lift *= smoothing
                lift += together * rarity[1 - given][cells.places[1 - given]]
                lift /= seen.astype(np.float32)[cells.places[given]]
        return lifts


def align(given: Bitext, progress: Callable[[float], None] = lambda done: None) -> Bitext:
    """The same sentences with all their links. A word that has given links gets no others."""
    texts = given.source, given.target
    cells = _Cells(*texts)
    if not cells.batches:
        return given
    lexicon, (prior, free) = _Lexicon(texts, cells), _prior(given, cells)
    jumps = [JUMPS, JUMPS]
    counts = np.zeros(len(prior), np.float32)
    posteriors = [counts.copy(), counts.copy()]
    rounds = DIAGONAL_ROUNDS + MARKOV_ROUNDS
    for turn in range(rounds):
        for way, lift in enumerate(lexicon.lifts(counts)):
            lift *= prior
            jumped = np.zeros(len(jumps[way]))
            for batch in cells.batches:
                padded = np.zeros(batch.real.shape, np.float32)
                padded[batch.real] = lift[batch.cells]
                axes = (2, 0, 1) if way == 0 else (1, 0, 2)
                arguments = np.ascontiguousarray(padded.transpose(axes)), batch.real.transpose(axes)
                found = (
                    _diagonal(*arguments)
                    if turn < DIAGONAL_ROUNDS
                    else _markov(*arguments, jumps[way], jumped)
                )
                posteriors[way][batch.cells] = found.transpose(np.argsort(axes))[batch.real]
            jumps[way] = JUMPS + jumped
        counts = np.sqrt(posteriors[0] * posteriors[1]) if turn < 2 else posteriors[0] * posteriors[1]
        progress((turn + 1) / rounds)
    wanted = free & (posteriors[0] + posteriors[1] > 2 * THRESHOLD)
    for text, places in zip(texts, cells.places, strict=True):
        agreed = np.bincount(text.ids, np.bincount(places, counts, len(text.ids)), len(text.words))
        wanted &= (counts > AGREED) | (agreed + 0.5 > ANCHORED * text.counts)[text.ids][places]
    settled = [np.bincount(places, counts > 2 * AGREED)[places] > 0 for places in cells.places]
    wanted &= (counts > 2 * AGREED) | ~(settled[0] & settled[1])  # as where a word comes twice
    found = cells.places[:, wanted].T
    return Bitext(*texts, np.concatenate((given.links, found)))


def _prior(given: Bitext, cells: _Cells) -> tuple[Array, Array]:
    """What each cell is worth before any counting, and whether the volunteers left it open."""
    source, target = given.source, given.target
    left, right = cells.words
    names = [np.array(text.unaccented, object) for text in (source, target)]
    initials = [np.array([ord(name[:1] or " ") for name in each]) for each in names]
    near = np.flatnonzero(initials[0][left] == initials[1][right])
    likeness = cpdist(names[0][left[near]], names[1][right[near]], scorer=Indel.normalized_similarity)
    long = np.array([len(name) > 3 for name in names[0]]) | source.is_mark
    worth = np.where(source.is_mark[left] == target.is_mark[right], 1, 0.05).astype(np.float32)
    worth[near] *= 1 + LIKENESS * np.clip(2 * likeness - 1, 0, 1) ** 2 * np.where(long[left[near]], 1, 0.1)
    prior = worth[cells.pair]
    i, j = cells.places
    numbers = np.flatnonzero((source.values > 0)[i] | (target.values > 0)[j])
    prior[numbers] *= np.where(source.values[i[numbers]] == target.values[j[numbers]], LIKENESS, 0.03)
    spoken_for = [
        np.bincount(given.links[:, side], minlength=len(text.ids)) > 0
        for side, text in enumerate((source, target))
    ]
    free = ~(spoken_for[0][i] | spoken_for[1][j])
    ruled = np.flatnonzero(~free)
    linked = np.isin(
        i[ruled].astype(np.int64) * len(target.ids) + j[ruled], given.links @ [len(target.ids), 1]
    )
    prior[ruled] = np.where(linked, 1e4, 1e-4)
    return prior, free


def _diagonal(lifts: Array, real: Array) -> Array:
    """IBM model 2 with a preference for the diagonal. Arrays are [words made, sentences, words given]."""
    made, given = real[:, :, 0].sum(0)[:, None], real[0].sum(1)[:, None]
    here = ((np.arange(len(real))[:, None, None] + 0.5) / made).astype(np.float32)
    there = ((np.arange(real.shape[2]) + 0.5) / given).astype(np.float32)
    tension = np.minimum(TENSION, given / SLACK).astype(np.float32)  # a short sentence may be in any order
    near = np.exp(-tension * abs(here - there)) * real[0]
    joint = lifts * near
    posterior: Array = joint / (joint.sum(2, keepdims=True) + near.sum(2, keepdims=True) * UNALIGNED)
    return posterior


def _markov(lifts: Array, real: Array, jumps: Array, jumped: Array) -> Array:
    """Forward-backward. An unaligned word leaves the position where it was. Adds the jumps seen to `jumped`."""
    length, sentences, width = lifts.shape
    sizes = np.clip(np.arange(width) - np.arange(-1, width)[:, None], -MAX_JUMP, MAX_JUMP) + MAX_JUMP
    far = np.where((sizes == 0) | (sizes == 2 * MAX_JUMP), MAX_JUMP, 1)  # many jumps share these two counts
    moves = (jumps[sizes] / far).astype(np.float32)  # [from, to]; from 0 is before the first word
    leaving = (1 - UNALIGNED) / (real[0].astype(np.float32) @ moves.T)
    before = np.zeros((length + 1, sentences, width + 1), np.float32)
    before[0, :, 0] = 1
    arrived, scales = np.empty_like(lifts), np.empty((length, sentences, 1), np.float32)
    for word in range(length):
        arrived[word] = (before[word] * leaving) @ moves * lifts[word]
        scales[word] = 1 / (arrived[word].sum(1, keepdims=True) + UNALIGNED)
        before[word + 1] = before[word] * UNALIGNED
        before[word + 1, :, 1:] += arrived[word]
        before[word + 1] *= scales[word]
    after, onward = np.ones((sentences, width + 1), np.float32), np.empty_like(lifts)
    for word in reversed(range(length)):
        after *= scales[word]
        arrived[word] *= after[:, 1:]
        onward[word] = lifts[word] * after[:, 1:]
        after = onward[word] @ moves.T * leaving + after * UNALIGNED
    taken = (before[:-1] * leaving).reshape(-1, width + 1).T @ onward.reshape(-1, width) * moves
    jumped += np.bincount(sizes.ravel(), taken.ravel(), len(jumped))
    return arrived


def _similar_lengths(source: Array, target: Array) -> Iterator[Array]:
    usable = np.flatnonzero((np.minimum(source, target) > 0) & (np.maximum(source, target) <= MAX_WORDS))
    bands = (3 * np.log(source[usable] + 3)).astype(int)
    for band in np.unique(bands):
        sentences = usable[bands == band]
        sentences = sentences[np.argsort(target[sentences], kind="stable")]
        cuts = np.cumsum(source[sentences] * target[sentences]) // BATCH_CELLS
        yield from np.split(sentences, np.flatnonzero(np.diff(cuts)) + 1)
