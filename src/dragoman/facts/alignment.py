"""Which words of two sentences stand for each other, by the vocabulary and by a multilingual encoder."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from dragoman.facts.drugs import UNLISTED
from dragoman.facts.fact import Fact, Reading, overlap
from dragoman.turn import Span

if TYPE_CHECKING:
    from dragoman.models.encoder import SentenceEncoder, Vectors

Encoded = tuple[list[Span], "Vectors"]
ANCHORS = ("drug", "body", "side", "topic", "person", "route", "daypart")
"""Kinds of fact by which the same place is found in both sentences."""
_MIN_LINK_COSINE = 0.45


def agree(a: Fact, b: Fact) -> bool:
    if a.kind == b.kind == "drug" and UNLISTED in a.value + b.value:  # listed look-alikes are never one drug
        return Levenshtein.distance(a.value.removeprefix(UNLISTED), b.value.removeprefix(UNLISTED)) <= 1
    return a.agrees_with(b)


def distinct(facts: Sequence[Fact]) -> list[Fact]:
    """The first fact of each value, which keeps a comparison of all with all small."""
    firsts: dict[tuple[str, ...], Fact] = {}
    for fact in facts:
        firsts.setdefault((fact.kind, *(reading.value for reading in fact.readings)), fact)
    return list(firsts.values())


class Alignment:
    """The encoder runs only if a question needs it. `encoded` keeps the source's vectors for the next time."""

    def __init__(
        self,
        source: Reading,
        translation: Reading,
        encoder: "SentenceEncoder | None",
        encoded: Encoded | None,
    ) -> None:
        self.source, self.translation = source, translation
        self.encoder, self.encoded = encoder, encoded

    def other(self, reading: Reading) -> Reading:
        return self.translation if reading is self.source else self.source

    def twins(self, *kinds: str) -> list[tuple[Fact, Fact]]:
        """The facts that each sentence has exactly once."""
        twins = []
        for kind in kinds:
            said, given = self.source.of(kind), self.translation.of(kind)
            for fact in distinct(said):
                there = [other for other in given if agree(fact, other)]
                there = [other for other in there if other.certain] or there
                alone = sum(agree(fact, other) for other in said if other.certain or other is fact) == 1
                if len(there) == 1 and alone and (fact.certain or there[0].certain):
                    twins.append((fact, there[0]))
        return twins

    @cached_property
    def links(self) -> list[tuple[Span, Span]]:
        """Twin facts, and content words that are each other's nearest."""
        links = list(dict.fromkeys((a.span, b.span) for a, b in self.twins(*ANCHORS)))
        if self.encoder is None or not self._cosines[2].size:
            return links
        said, given, cosines = self._cosines
        content = [{w.span for c in side.content for w in c} for side in (self.source, self.translation)]
        back = cosines.argmax(axis=0)
        for i, j in enumerate(cosines.argmax(axis=1)):
            mutual = back[j] == i and cosines[i, j] >= _MIN_LINK_COSINE
            free = not any(overlap(said[i], a) or overlap(given[j], b) for a, b in links)
            if mutual and free and said[i] in content[0] and given[j] in content[1]:
                links.append((said[i], given[j]))
        return links

    def loneliness(self, span: Span, reading: Reading) -> float:
        """By how much cosine the word nearest to this one, in the other sentence, prefers another partner.

        It is 0 for a word with a counterpart of its own, however freely translated. A span counts as its
        least lonely word.
        """
        scores = self._loneliness[reading is not self.source]
        if span in scores:
            return scores[span]
        return min((score for word, score in scores.items() if overlap(word, span)), default=0.0)

    def similarity(self) -> float:
        """The mean cosine between each word and the nearest word of the other sentence."""
        cosines = self._cosines[2]
        return float(cosines.max(axis=0).mean() + cosines.max(axis=1).mean()) / 2 if cosines.size else 1.0

    def closeness(self, span: Span, reading: Reading) -> float:
        """The highest cosine between a word in the span and any word of the other sentence."""
        said, given, cosines = self._cosines
        spans, rows = (said, cosines) if reading is self.source else (given, cosines.T)
        return float(rows[[i for i, word in enumerate(spans) if overlap(word, span)]].max(initial=0))

    @cached_property
    def _loneliness(self) -> list[dict[Span, float]]:
        said, given, cosines = self._cosines
        if not cosines.size:
            return [dict.fromkeys(spans, 1.0) for spans in (said, given)]
        return [
            dict(zip(spans, (m.max(axis=0)[m.argmax(axis=1)] - m.max(axis=1)).tolist(), strict=True))
            for spans, m in ((said, cosines), (given, cosines.T))
        ]

    @cached_property
    def _cosines(self) -> tuple[list[Span], list[Span], "Vectors"]:
        assert self.encoder is not None
        if self.encoded is None:
            self.encoded, given = self.encoder.words([self.source.text, self.translation.text])
        else:
            (given,) = self.encoder.words([self.translation.text])
        return self.encoded[0], given[0], self.encoded[1] @ given[1].T
