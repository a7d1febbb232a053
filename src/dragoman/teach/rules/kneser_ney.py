"""An interpolated Kneser-Ney trigram model, written out in back-off form."""

import numpy as np

from dragoman.translate.rules.tables import END, ID_BITS, ID_MASK, START, UNKNOWN, Array

DISCOUNTS = np.array([0, 0.8, 1.15, 1.4])
"""For counts of 0, 1, 2 and more. Fixed, because estimating them takes more text than a new language has."""


def kneser_ney(ids: Array, lengths: Array, size: int) -> tuple[Array, Array, Array]:
    """Keys of n-grams, starting with all `size` words in order; their log probabilities; their log back-offs."""
    ends = np.cumsum(lengths)
    edges = np.stack((ends - lengths, ends), axis=1).ravel()
    text = np.insert(ids, edges, np.tile([START, END], len(lengths)))
    pairs = text[:-1] << ID_BITS | text[1:]
    inside = text[1:] != START
    trigrams, trigram_counts = np.unique(
        (pairs[:-1] << ID_BITS | text[2:])[inside[:-1] & inside[1:]], return_counts=True
    )
    bigrams, raw_counts = np.unique(pairs[inside], return_counts=True)
    shorter = np.searchsorted(bigrams, trigrams & (1 << 2 * ID_BITS) - 1)
    continued = np.bincount(shorter, minlength=len(bigrams))
    bigram_counts = np.where(bigrams >> ID_BITS == START, raw_counts, continued)

    unigram = np.bincount(bigrams & ID_MASK, minlength=size) + 0.5
    unigram[UNKNOWN] = 1
    unigram /= unigram.sum()
    bigram, unigram_backoff = _interpolated(
        bigram_counts, bigrams >> ID_BITS, size, unigram[bigrams & ID_MASK]
    )
    contexts = np.searchsorted(bigrams, trigrams >> ID_BITS)
    trigram, bigram_backoff = _interpolated(trigram_counts, contexts, len(bigrams), bigram[shorter])
    return (
        np.concatenate((np.arange(size), bigrams, trigrams)),
        np.log(np.concatenate((unigram, bigram, trigram))).astype(np.float32),
        np.log(np.concatenate((unigram_backoff, bigram_backoff, np.ones(len(trigrams))))).astype(np.float32),
    )


def _interpolated(counts: Array, contexts: Array, size: int, lower: Array) -> tuple[Array, Array]:
    discounts = DISCOUNTS[np.minimum(counts, len(DISCOUNTS) - 1)]
    totals = np.bincount(contexts, counts, size)
    backoffs = np.where(totals > 0, np.bincount(contexts, discounts, size) / np.maximum(totals, 1), 1)
    return (counts - discounts) / totals[contexts] + backoffs[contexts] * lower, backoffs
