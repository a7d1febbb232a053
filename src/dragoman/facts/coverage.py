"""Which words of two sentences have a counterpart in the other, by a multilingual encoder."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dragoman.facts.fact import Difference, Fact, Reading, overlap
from dragoman.facts.words import Word
from dragoman.turn import Span

if TYPE_CHECKING:
    from dragoman.models.encoder import SentenceEncoder, Vectors

Encoded = tuple[list[Span], "Vectors"]
REWORDED = 0.6
STRAY = 0.5
LONGER = 1.3
FAR_LONGER = 1.8


class Coverage:
    """The encoder runs only if a question needs it. `encoded` keeps the source's vectors for the next time."""

    def __init__(
        self,
        source: Reading,
        translation: Reading,
        encoder: "SentenceEncoder | None",
        encoded: Encoded | None,
    ) -> None:
        self._source, self._translation, self._encoder = source, translation, encoder
        self.encoded = encoded

    def reworded(self, fact: Fact, reading: Reading) -> bool:
        if self._encoder is None:
            return self._excess(reading) < LONGER
        return self.closeness(fact.span, reading) >= REWORDED

    def stray_clauses(self) -> Iterator[Difference]:
        for reading in (self._source, self._translation):
            if words := self._stray(reading):
                passage = Fact("words", "", (words[0].span[0], words[-1].span[1]))
                if reading is self._source:
                    yield Difference("omission", passage, None, "clause_lost")
                else:
                    yield Difference("addition", None, passage, "clause_added")

    def _stray(self, reading: Reading) -> Sequence[Word]:
        excess = self._excess(reading)
        if excess < LONGER or len(reading.content) < 2:
            return ()
        if self._encoder is None:
            return reading.content[-1] if excess >= FAR_LONGER else ()
        scored = [(np.mean([self.closeness(w.span, reading) for w in c]), c) for c in reading.content]
        score, clause = min(scored)
        return clause if score < STRAY else ()

    def _excess(self, reading: Reading) -> float:
        other = self._translation if reading is self._source else self._source
        own, others = (sum(map(len, side.content)) for side in (reading, other))
        return (own + 1) / (others + 1)

    def closeness(self, span: Span, reading: Reading) -> float:
        """The cosine between the words in a span and the nearest word of the other sentence."""
        spans, best = self._nearest[reading is not self._source]
        return max((float(best[i]) for i, word in enumerate(spans) if overlap(word, span)), default=1.0)

    @cached_property
    def _nearest(self) -> list[tuple[list[Span], "Vectors"]]:
        assert self._encoder is not None
        if self.encoded is None:
            self.encoded, given = self._encoder.words([self._source.text, self._translation.text])
        else:
            (given,) = self._encoder.words([self._translation.text])
        cosines = self.encoded[1] @ given[1].T
        return [(self.encoded[0], cosines.max(axis=1, initial=0)), (given[0], cosines.max(axis=0, initial=0))]
