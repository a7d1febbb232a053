"""Phrase extraction and scoring (Koehn, Och and Marcu, 2003), over the whole corpus at once."""

from collections.abc import Callable, Iterator

import numpy as np

from dragoman.teach.rules.corpus import Bitext, Text
from dragoman.translate.rules.tables import HASH_BASE, MAX_PHRASE, Array, PhraseTable

MAX_TARGET, TRANSLATIONS, MAX_ROWS = 7, 12, 600_000
LOOSE = 0.4
"""What a pair counts for when the links allow it but do not demand it."""
DROPPABLE, DROPPABLE_COUNT = 0.25, 3
"""A word may go untranslated if it did in this share of its sentences, and this often."""
STEM_LETTERS, CHIEF = 5, 0.6


def phrase_table(aligned: Bitext, is_vital: Callable[[str], bool]) -> PhraseTable:
    """A vital source word is never left untranslated, however often it seemed to be."""
    source, target = aligned.source, aligned.target
    start, length, other, other_length, weight = map(
        np.concatenate, zip(*_occurrences(aligned, is_vital), strict=True)
    )
    hashes, other_hashes = _hashes(source, MAX_PHRASE), _hashes(target, MAX_TARGET)
    keys, other_keys = hashes[length, start], other_hashes[other_length, other]
    _, first, pair = np.unique(keys * np.uint64(HASH_BASE >> 1 | 1) ^ other_keys, True, True)
    count = np.bincount(pair, weight)
    lexical = [
        np.bincount(pair, weight * (sums[at + size] - sums[at])) / count
        for sums, at, size in (
            (_lexical_sums(aligned), other, other_length),
            (_lexical_sums(aligned.reversed()), start, length),
        )
    ]
    start, length, other, other_length, keys = (
        each[first] for each in (start, length, other, other_length, keys)
    )
    seen = np.maximum(_times_seen(hashes, length, start), _totals(keys, count))
    other_seen = np.maximum(_times_seen(other_hashes, other_length, other), count)
    backward = np.where(other_length > 0, np.log(count / (other_seen + 0.5)), -1.0)
    features = np.stack((np.log(count / (seen + 0.5)), backward, *lexical, np.minimum(1, 1 / count)), axis=1)

    # Marks are easily misaligned, so only a pair seen again may add one, or turn a word into one.
    marks, other_marks = _sums(source.is_mark[source.ids]), _sums(target.is_mark[target.ids])
    marks, other_marks = (
        marks[start + length] - marks[start],
        other_marks[other + other_length] - other_marks[other],
    )
    odd = (other_marks > marks) | ((marks == length) != (other_marks == other_length))
    usable = ~odd | ((count >= DROPPABLE_COUNT) & (count >= 0.1 * seen))
    usable &= ~((marks == length) & (other_marks < other_length)) | (count >= 0.5 * seen)
    usable &= (length == 1) | (count >= 0.02 * seen)
    for longest in range(MAX_PHRASE - 1, 1, -1):
        if usable.sum() > MAX_ROWS:
            usable &= (length <= longest) | (count > 1)
    rows = np.flatnonzero(usable)
    rows = rows[np.lexsort((-(features[rows] @ [1, 0.1, 0.1, 0.1, 0]), keys[rows]))]
    rows = rows[np.arange(len(rows)) - np.searchsorted(keys[rows], keys[rows]) < TRANSLATIONS]
    return PhraseTable(
        keys[rows],
        other[rows].astype(np.int32),
        other_length[rows].astype(np.uint8),
        features[rows].astype(np.float16),
        target.ids.astype(np.int32),
    )


def _occurrences(aligned: Bitext, is_vital: Callable[[str], bool]) -> Iterator[tuple[Array, ...]]:
    """Source start and length, target start and length, and weight."""
    source, target, (i, j) = aligned.source, aligned.target, aligned.links.T
    size, other_size = len(source.ids), len(target.ids)
    fertility, other_fertility = np.bincount(i, minlength=size), np.bincount(j, minlength=other_size)
    links, other_links = _sums(fertility), _sums(other_fertility)
    left_out = np.bincount(source.ids, fertility == 0, len(source.words))
    optional = left_out >= np.maximum(DROPPABLE_COUNT, DROPPABLE * source.counts)
    optional[optional] = [not is_vital(source.words[id]) for id in np.flatnonzero(optional)]
    droppable = optional[source.ids] & (source.values == 0)
    numbers, values, other_values = _sums(source.values > 0), _sums(source.values), _sums(target.values)
    lost = _sums((fertility == 0) & ~droppable)

    def kept(start: Array, length: int, low: Array, high: Array, weight: float) -> tuple[Array, ...]:
        """A pair holds at most one number, and the same on both sides."""
        end = start + length
        same = values[end] - values[start] == other_values[high] - other_values[low]
        ok = same & (numbers[end] - numbers[start] <= 1) & (high - low <= min(MAX_TARGET, 2 * length + 2))
        return start[ok], np.full(ok.sum(), length), low[ok], (high - low)[ok], np.full(ok.sum(), weight)

    first, last = np.full(size, other_size), np.zeros(size, int)
    np.minimum.at(first, i, j)
    np.maximum.at(last, i, j + 1)
    spare = np.append(other_fertility == 0, False)
    sentence_of = np.append(target.sentence, -1)
    lows, highs, whole = first, last, np.zeros(size, bool)
    for length in range(1, min(MAX_PHRASE, size) + 1):
        if length > 1:
            lows, highs = (
                np.minimum(lows[:-1], first[length - 1 :]),
                np.maximum(highs[:-1], last[length - 1 :]),
            )
        start = np.flatnonzero(
            (lows < highs) & (source.sentence[: len(lows)] == source.sentence[length - 1 :])
        )
        low, high, end = lows[start], highs[start], start + length
        ok = links[end] - links[start] == other_links[high] - other_links[low]
        ok &= (lost[start + 1] == lost[start]) & (lost[end] == lost[end - 1])
        start, low, high = start[ok], low[ok], high[ok]
        yield kept(start, length, low, high, 1)
        for edge, wider in ((low - 1, (low - 1, high)), (high, (low, high + 1))):
            ok = spare[edge] & (sentence_of[edge] == sentence_of[low])
            yield kept(start[ok], length, wider[0][ok], wider[1][ok], LOOSE)
        if length == 1:
            whole[start[high - low == 1]] = True
    # Of several words that became one, only the chief may stand for it alone: "in" does not mean "in the house".
    stem_pairs = source.ids[i] * len(target.words) + target.stems(STEM_LETTERS)[target.ids[j]]
    claim, best = _totals(stem_pairs, np.ones(len(i))) / source.counts[source.ids[i]], np.zeros(other_size)
    np.maximum.at(best, j, claim)
    chief = ~whole[i] & (claim >= CHIEF * best[j])
    yield kept(i[chief], 1, j[chief], j[chief] + 1, LOOSE)
    dropped = np.flatnonzero((fertility == 0) & droppable)
    yield kept(dropped, 1, 0 * dropped, 0 * dropped, 1)


def _lexical_sums(aligned: Bitext) -> Array:
    """Running sums over the target of log p(word | the words linked to it), with stems to steady it."""
    source, target, (i, j) = aligned.source, aligned.target, aligned.links.T
    fertility = np.bincount(j, minlength=len(target.ids))
    probability, unlinked = np.zeros(len(i)), np.zeros(len(target.ids))
    for letters in (STEM_LETTERS, 99):
        given, made = source.stems(letters)[source.ids], target.stems(letters)[target.ids]
        together = _totals(given[i] * len(target.words) + made[j], np.ones(len(i)))
        seen = np.maximum(np.bincount(given)[given[i]], _totals(given[i], np.ones(len(i))))
        probability += together / (seen + 1) / 2
        unlinked += np.bincount(made, fertility == 0)[made] / ((fertility == 0).sum() + 10) / 2
    linked = np.bincount(j, probability, len(target.ids)) / np.maximum(fertility, 1)
    return _sums(np.log(np.where(fertility > 0, linked, unlinked)))


def _hashes(text: Text, longest: int) -> Array:
    """[length, start]: the hash of each run of words, as `PhraseTable.rows` makes it."""
    hashes = np.zeros((longest + 1, len(text.ids) + 1), np.uint64)
    ids = np.append(text.ids, np.zeros(longest, int)).astype(np.uint64)
    for length in range(1, longest + 1):
        hashes[length] = (hashes[length - 1] + ids[length - 1 :][: hashes.shape[1]]) * np.uint64(HASH_BASE)
    return hashes


def _times_seen(hashes: Array, length: Array, start: Array) -> Array:
    seen = np.zeros(len(start))
    for size in range(1, len(hashes)):
        seen[length == size] = _totals(hashes[size], np.ones(hashes.shape[1]))[start[length == size]]
    return seen


def _totals(keys: Array, amounts: Array) -> Array:
    """For each key, the sum of the amounts of all that equal it."""
    groups = np.unique(keys, return_inverse=True)[1]
    return np.bincount(groups, amounts)[groups]


def _sums(values: Array) -> Array:
    return np.concatenate(([0], np.cumsum(values)))
