"""Preferring what many translations have in common, letter by letter.

A word's probability is spread thin over its inflected forms, but they share runs of letters. Counting those
runs pools the evidence again, both for single arcs and for whole translations (minimum Bayes risk).
"""

from collections.abc import Sequence

import numpy as np

from dragoman.translate.rules.arcs import FEATURE, Arc
from dragoman.translate.rules.tables import HASH_BASE, Array

RUNS, BUCKET_BITS = (2, 3, 4, 5), 13
RECALL_WEIGHT = 4
"""As in chrF: leaving something out is worse than a word too many."""


def borne_out(arcs: Sequence[Arc], evidence: Sequence[Arc], length: int) -> list[float]:
    """For each arc, how many of its letters the one-word `evidence` expects from its source words."""
    owners, buckets = _runs([arc.words for arc in evidence])
    used, columns = np.unique(buckets, return_inverse=True)
    places = np.array([arc.end for arc in evidence], int)
    shares = np.exp([arc.features[FEATURE["forward"]] for arc in evidence])
    width = len(used) + 1  # the last column is for runs that nothing expects
    expected = np.bincount(places[owners] * width + columns, shares[owners], (length + 1) * width)
    expected = expected.reshape(-1, width).cumsum(axis=0)
    column_of = np.full(1 << BUCKET_BITS, len(used))
    column_of[used] = np.arange(len(used))
    owners, buckets = _runs([arc.words for arc in arcs])
    starts, ends = np.array([(arc.start, arc.end) for arc in arcs], int).reshape(-1, 2)[owners].T
    found = np.minimum(1, expected[ends, column_of[buckets]] - expected[starts, column_of[buckets]])
    letters: list[float] = (np.bincount(owners, found, len(arcs)) / len(RUNS)).tolist()
    return letters


def agreement_with_all(translations: Sequence[Sequence[str]], probabilities: Array) -> Array:
    """Each translation's F-score against the runs of letters that they are expected to have."""
    owners, buckets = _runs(translations)
    used, columns = np.unique(buckets, return_inverse=True)
    counts = np.bincount(owners * len(used) + columns, minlength=len(translations) * len(used))
    counts = counts.reshape(len(translations), len(used))
    expected = probabilities @ counts
    scores: Array = np.minimum(counts, expected).sum(1) / (counts.sum(1) + RECALL_WEIGHT * expected.sum())
    return scores


def _runs(phrases: Sequence[Sequence[str]]) -> tuple[Array, Array]:
    """For every run of letters in the phrases: which phrase it is in, and its hash."""
    texts = [f" {' '.join(words)} " for words in phrases]
    letters = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    owner = np.repeat(np.arange(len(texts)), np.array([len(text) for text in texts], int))
    hashes, owners, buckets = letters * np.uint64(HASH_BASE), [], []
    for size in RUNS:
        hashes = (hashes[:-1] + letters[size - 1 :]) * np.uint64(HASH_BASE)
        inside = owner[: len(hashes)] == owner[size - 1 :]
        owners.append(owner[: len(hashes)][inside])
        buckets.append(hashes[inside] >> np.uint64(64 - BUCKET_BITS))
    return np.concatenate(owners), np.concatenate(buckets).astype(int)
