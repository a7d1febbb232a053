"""Sentences as flat arrays of word ids."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from dragoman.teach.records import Pair
from dragoman.translate.rules.tables import RESERVED, Array
from dragoman.translate.rules.words import NUMBER, Spelling, fold, is_word, token_spans, tokenise, unaccented

SPELLING_SAMPLE = 2000


class Text:
    """Many sentences of one language. A place is an index into `ids`."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences
        self._tokens = [tokenise(sentence) for sentence in sentences]
        flat = list(chain.from_iterable(self._tokens))
        self._folds = {token: fold(token) for token in dict.fromkeys(flat)}
        self.words = list(dict.fromkeys(chain(RESERVED, self._folds.values())))
        numbering = {word: id for id, word in enumerate(self.words)}
        ids = {token: numbering[word] for token, word in self._folds.items()}
        self.ids = np.array([ids[token] for token in flat], np.int64)
        self.lengths = np.array([len(tokens) for tokens in self._tokens], np.int64)
        self.starts = np.concatenate(([0], np.cumsum(self.lengths)))
        self.sentence = np.repeat(np.arange(len(sentences)), self.lengths)
        self.values = np.zeros(len(flat), np.int64)
        """Zero, except that each number has a hash of its digits."""
        for place in np.flatnonzero(self.ids == numbering[NUMBER]).tolist():
            self.values[place] = 1 + zlib.crc32("".join(filter(str.isalnum, flat[place].lower())).encode())
        self.is_mark = np.array([not is_word(word) for word in self.words])
        self.counts = np.bincount(self.ids, minlength=len(self.words))

    def sentence_words(self, sentence: int) -> list[str]:
        return [self._folds[token] for token in self._tokens[sentence]]

    @cached_property
    def stem_last(self) -> bool:
        """Affixes are few and stems are many, so the end of the word that varies less is the one with affixes."""
        long = [word for word in self.words if len(word) > 4]
        return len(long) > 20 and _entropy([w[:3] for w in long]) < _entropy([w[-3:] for w in long]) - 0.1

    @cached_property
    def unaccented(self) -> list[str]:
        return [unaccented(word) for word in self.words]

    def stems(self, letters: int) -> Array:
        """For each word id, an id that words share if they start (or end) with the same letters."""
        cut = slice(-letters, None) if self.stem_last else slice(letters)
        ids: dict[str, int] = {}
        return np.array([ids.setdefault(word[cut], len(ids)) for word in self.unaccented])

    def spelling(self) -> Spelling:
        gaps: dict[str, list[list[bool]]] = {}
        capitals = []
        for sentence in self._sentences[:: 1 + len(self._sentences) // SPELLING_SAMPLE]:
            spans = token_spans(sentence)
            capitals += [c.isupper() for c in filter(str.isalpha, sentence)][:1] * (len(spans) > 1)
            for (a, b), (c, d) in pairwise(spans):
                left, right = sentence[a:b], sentence[c:d]
                if is_word(left) != is_word(right):
                    gaps.setdefault(right if is_word(left) else left, [[], []])[is_word(right)].append(b < c)
        capitalised = bool(capitals) and _mostly(capitals)
        inside = Counter(
            token
            for tokens in self._tokens
            for before, token in pairwise([".", *tokens])
            if not (capitalised and before in '.!?:"“¿¡«')
        )
        usual = {self._folds[token]: token.replace(" ", "") for token, _ in reversed(inside.most_common())}
        return Spelling(
            {word: token for word, token in usual.items() if word not in (token, NUMBER)},
            {mark: [_mostly(before), _mostly(after)] for mark, (before, after) in gaps.items()},
            capitalised,
        )


@dataclass(frozen=True)
class Bitext:
    source: Text
    target: Text
    links: Array
    """[links, 2]: a place in the source and one in the target."""

    def reversed(self) -> "Bitext":
        return Bitext(self.target, self.source, self.links[:, ::-1])


def bitext(pairs: Sequence[Pair]) -> Bitext:
    """With only the links that are certain: the volunteers' own, and those of a listed word."""
    source, target = Text([pair.source for pair in pairs]), Text([pair.target for pair in pairs])
    links = []
    for number, pair in enumerate(pairs):
        given = pair.links
        if not given and pair.kind == "word" and 1 in (source.lengths[number], target.lengths[number]):
            given = ((0, len(pair.source), 0, len(pair.target)),)
        spans = (token_spans(pair.source), token_spans(pair.target)) if given else ([], [])
        links += [
            (source.starts[number] + i, target.starts[number] + j)
            for a, b, c, d in given
            for i, (start, end) in enumerate(spans[0])
            if start < b and a < end
            for j, (other_start, other_end) in enumerate(spans[1])
            if other_start < d and c < other_end
        ]
    return Bitext(source, target, np.array(sorted(set(links)), np.int64).reshape(-1, 2))


def _entropy(parts: Sequence[str]) -> float:
    shares = np.array(list(Counter(parts).values())) / len(parts)
    return float(-(shares * np.log(shares)).sum())


def _mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) >= len(flags)
