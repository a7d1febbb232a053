"""Cutting aligned recordings into the units of a voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dragoman.speak.taught.phonetics import is_vowel
from dragoman.speak.taught.rules import Floats, Ids
from dragoman.speak.taught.units import Units, contexts, features
from dragoman.teach.voice.acoustics import CEPSTRA, HOP
from dragoman.teach.voice.forced_alignment import Alignment, Utterance

PAUSE_FRAMES = 8
RIDGE = 3.0
MISFIT = 5  # median deviations of doubt, past which a recording does not say what its text does
# How much a standard deviation counts, of loudness, each coefficient of the spectrum, pitch and length.
QUALITIES = np.array([0.5, *[0.25] * (CEPSTRA - 1), 0.8, 0.6], np.float32)
EDGES = np.array([0.6, *[0.25] * (CEPSTRA - 1), 0.8], np.float32)


@dataclass(frozen=True)
class Source:
    utterance: Utterance
    log_pitch: Floats
    asking: bool
    offset: int
    """Where its samples begin in the voice's sound."""


def misfits(alignments: Sequence[Alignment]) -> set[int]:
    doubts = np.array([np.average(each.doubts, weights=np.diff(each.spans)[:, 0]) for each in alignments])
    usual = np.median(doubts)
    return set(np.flatnonzero(doubts > usual + MISFIT * np.median(np.abs(doubts - usual))).tolist())


def cut_units(aligned: Sequence[tuple[Source, Alignment]]) -> tuple[list[str], Units]:
    """The voice's sounds, and its units."""
    names = ["", *sorted({s for source, _ in aligned for word in source.utterance.words for s in word})]
    vowels, ids = list(map(is_vowel, names)), {name: id for id, name in enumerate(names)}
    rows: list[Ids] = []
    spans, qualities, edges = [], [], []
    for source, alignment in aligned:
        words = [[ids[sound] for sound in word] for word in source.utterance.words]
        phrases = list(_phrases(words, alignment.spans))
        rows += (contexts(each, vowels, source.asking and each is phrases[-1]) for each in phrases)
        starts, ends = alignment.spans.T
        ends = np.append(np.where(starts[1:] - ends[:-1] < PAUSE_FRAMES, starts[1:], ends[:-1]), ends[-1])
        halves = np.stack([starts, (starts + ends) // 2, (starts + ends) // 2, ends], 1).reshape(-1, 2)
        frames = np.column_stack([source.utterance.cepstra, source.log_pitch])
        sums = np.pad(np.cumsum(frames, 0, np.float64), ((1, 0), (0, 0)))
        means = (sums[halves[:, 1]] - sums[halves[:, 0]]) / np.diff(halves)
        spans.append(source.offset + HOP * halves)
        qualities.append(np.column_stack([means, np.log(ends - starts).repeat(2)]))
        edges.append(np.pad(frames, ((0, 1), (0, 0)), "edge")[halves])
    all_rows, scaled = np.concatenate(rows), _scaled(np.concatenate(qualities), QUALITIES)
    doubts = np.concatenate([alignment.doubts for _, alignment in aligned]).repeat(2)
    model = _regression(*features(all_rows, vowels), scaled)
    joins = _scaled(np.concatenate(edges), EDGES)
    return names, Units(
        all_rows, np.concatenate(spans), scaled, joins, doubts / (doubts.mean() + 1e-3), model
    )


def _phrases(words: list[list[int]], spans: Ids) -> Iterator[list[list[int]]]:
    first, passed = 0, 0
    for at, word in enumerate(words, 1):
        passed += len(word)
        if at == len(words) or spans[passed, 0] - spans[passed - 1, 1] >= PAUSE_FRAMES:
            yield words[first:at]
            first = at


def _scaled(values: Floats, weights: Floats) -> Floats:
    flat = values.reshape(-1, len(weights))
    return np.asarray((values - flat.mean(0)) / (flat.std(0) + 1e-6) * weights, np.float32)


def _regression(active: Ids, count: int, values: Floats) -> Floats:
    """Ridge regression on features that are each 0 or 1, given as the numbers of those that are 1."""
    gram, sums = RIDGE * np.eye(count), np.zeros((count, values.shape[1]))
    for column in active.T:
        np.add.at(gram, (column[:, None], active), 1)
        np.add.at(sums, column, values)
    return np.linalg.solve(gram, sums).astype(np.float32)
