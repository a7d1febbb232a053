"""What is counted rather than written: vocabularies, language models and phrase tables."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragoman.translate.rules.inflection import shared_start
from dragoman.translate.rules.words import NUMBER, Spelling, unaccented

Array = NDArray[Any]
RESERVED = ("<>", "<s>", "</s>", "<unknown>", NUMBER)
START, END, UNKNOWN, NUMBER_ID = range(1, len(RESERVED))
ID_BITS = 21  # three ids make one 64-bit key
ID_MASK = (1 << ID_BITS) - 1
HASH_BASE = 0x9E3779B97F4A7C15
MAX_PHRASE = 6
PHRASE_FEATURES = ("forward", "backward", "lexical_forward", "lexical_backward", "rare")
MIN_SHARED, SHARED_PART, NEIGHBOURS = 4, 0.6, 12


@dataclass(frozen=True)
class Language:
    words: list[str]
    spelling: Spelling
    stem_last: bool
    """Whether its words change mostly at their start."""
    counts: Array
    """How often each word was seen with a translation."""
    letters_given: Array
    """How many letters each of those adds to a translation."""
    ngrams: Array
    log_probabilities: Array
    log_backoffs: Array
    """With the two above, a trigram model in back-off form."""

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: id for id, word in enumerate(self.words)}

    @cached_property
    def language_model(self) -> "LanguageModel":
        return LanguageModel(self.ngrams, self.log_probabilities, self.log_backoffs)

    def relatives(self, word: str) -> list[tuple[float, int]]:
        """Known words that seem to share its stem, likest first, each with a likeness from 0 to 1."""
        key = self._stem_first(word)
        at = bisect_left(self._by_stem, (key, 0))
        found = []
        for other, id in self._by_stem[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]:
            shared = shared_start(key, other)
            enough = shared >= MIN_SHARED and shared >= SHARED_PART * min(len(key), len(other))
            if (enough or key == other) and self.words[id] != word:
                found.append((2 * shared / (len(key) + len(other)), id))
        return sorted(found, reverse=True)

    @cached_property
    def _by_stem(self) -> list[tuple[str, int]]:
        translated = np.flatnonzero(self.counts).tolist()
        return sorted((self._stem_first(self.words[id]), id) for id in translated if id >= len(RESERVED))

    def _stem_first(self, word: str) -> str:
        return unaccented(word)[:: -1 if self.stem_last else 1] or word


class LanguageModel:
    """A state is the last two words' ids in one number, or the last one's where that says as much."""

    def __init__(self, ngrams: Array, log_probabilities: Array, log_backoffs: Array) -> None:
        self._scores: dict[int, float] = dict(zip(ngrams.tolist(), log_probabilities.tolist(), strict=True))
        contexts = log_backoffs != 0
        self._backoffs = dict(zip(ngrams[contexts].tolist(), log_backoffs[contexts].tolist(), strict=True))

    def advance(self, state: int, ids: Sequence[int]) -> tuple[float, int]:
        """The log probability of the words after a state, and the state after them."""
        scores, backoffs, total = self._scores, self._backoffs, 0.0
        for id in ids:
            last = state & ID_MASK
            bigram = last << ID_BITS | id
            score = None
            if state != last:
                score = scores.get(state << ID_BITS | id)
                if score is None:
                    total += backoffs[state]
            if score is None:
                score = scores.get(bigram)
            total += backoffs.get(last, 0.0) + scores[id] if score is None else score
            state = bigram if bigram in backoffs else id
        return total, state


@dataclass(frozen=True)
class PhraseTable:
    """A row for each translation of each source phrase, likeliest first."""

    keys: Array
    """The hash of the source phrase, in rising order."""
    starts: Array
    lengths: Array
    """With `starts`, where the translation lies in `text`. A word that is left untranslated has length 0."""
    features: Array  # [rows, PHRASE_FEATURES]
    text: Array

    def rows(self, phrases: Sequence[Sequence[int]]) -> Iterator[range]:
        keys = np.array([_hash(phrase) for phrase in phrases], np.uint64)
        firsts, lasts = np.searchsorted(self.keys, keys), np.searchsorted(self.keys, keys, "right")
        return map(range, firsts.tolist(), lasts.tolist())

    def target(self, row: int) -> list[int]:
        start = self.starts.item(row)
        ids: list[int] = self.text[start : start + self.lengths.item(row)].tolist()
        return ids


def _hash(ids: Sequence[int]) -> int:
    key = 0
    for id in ids:
        key = (key + id) * HASH_BASE % 2**64
    return key
