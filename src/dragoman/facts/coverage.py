"""Clauses that one sentence has and the other lacks.

A free translation leaves words without a counterpart on both sides; a lost clause leaves them on one side,
which is also longer. The weights are a logistic regression's on development sentences, rounded.
"""

from collections.abc import Iterator, Sequence
from math import log, sqrt

from dragoman.facts.alignment import ANCHORS, Alignment, agree, distinct
from dragoman.facts.fact import NUMERIC, Difference, Fact, Reading
from dragoman.facts.words import Word

_NOTABLE = ("topic", "body", "person", "route", "day", "daypart")
_WEIGHTS = {
    "length": 6.8,
    "clauses": 2.2,
    "conjunctions": 0.6,
    "facts": 2.2,
    "other facts": -2.1,
    "terse": -1.5,
    "lonely": 6.0,
    "lonely ending": 6.4,
    "other lonely": -14.0,
}
_THRESHOLD = 5.9
_WORTH_ENCODING = 1.5
_THRESHOLD_WITHOUT_ENCODER = 4.8
_MIN_SIMILARITY = 0.25
_MAX_LONELINESS = 0.4
_MAX_LOG_LENGTH = 0.3
_TERSE_LETTERS = 20
"""So few words often need a longer phrase in another language: "Do you floss?"."""


def unrelated(alignment: Alignment) -> Iterator[Difference]:
    """A sentence about something else, such as a recogniser's invention. A shared fact spares the encoder."""
    sides = alignment.source, alignment.translation
    if alignment.encoder is None or alignment.twins(*ANCHORS) or not all(side.content for side in sides):
        return
    if alignment.similarity() < _MIN_SIMILARITY:
        said, given = (Fact("words", "", (0, len(side.text))) for side in sides)
        yield Difference("meaning", said, given, "unrelated")


def stray_clauses(alignment: Alignment, length_ratio: float) -> Iterator[Difference]:
    """`length_ratio` is how much longer the source's language is than the translation's, as a rule."""
    for reading, usual in ((alignment.source, length_ratio), (alignment.translation, 1 / length_ratio)):
        if words := _stray_clause(reading, alignment, usual):
            passage = Fact("words", "", (words[0].span[0], words[-1].span[1]))
            if reading is alignment.source:
                yield Difference("omission", passage, None, "clause_lost")
            else:
                yield Difference("addition", None, passage, "clause_added")


def _stray_clause(reading: Reading, alignment: Alignment, usual: float) -> Sequence[Word]:
    other = alignment.other(reading)
    if not reading.content:
        return ()
    score = _score(_plain_evidence(reading, other, usual))
    if alignment.encoder is None:
        strays = set(unexplained(reading, other))
        fullest = max(reversed(reading.content), key=lambda words: len(strays.intersection(words)))
        return fullest if score > _THRESHOLD_WITHOUT_ENCODER else ()
    if score < _WORTH_ENCODING or score + _score(_encoded_evidence(reading, alignment)) <= _THRESHOLD:
        return ()
    lonely = _lonely(reading, alignment)
    return max(reading.content, key=lambda words: sum(lonely.get(w, 0.0) for w in words) / sqrt(len(words)))


def _score(evidence: dict[str, float]) -> float:
    return sum(_WEIGHTS[name] * value for name, value in evidence.items())


def _plain_evidence(reading: Reading, other: Reading, usual: float) -> dict[str, float]:
    return {
        "length": _clip(log((reading.letters + 5) / usual / (other.letters + 5)), _MAX_LOG_LENGTH),
        "clauses": _clip(len(reading.content) - len(other.content), 1),
        "conjunctions": _clip(len(reading.conjunctions) - len(other.conjunctions), 1),
        "facts": _has_more_facts(reading, other),
        "other facts": _has_more_facts(other, reading),
        "terse": other.letters < _TERSE_LETTERS and len(reading.content) <= len(other.content),
    }


def _encoded_evidence(reading: Reading, alignment: Alignment) -> dict[str, float]:
    other = alignment.other(reading)
    size = sqrt(sum(map(len, (*reading.content, *other.content))) + 2)
    lonely = _lonely(reading, alignment)
    return {
        "lonely": sum(lonely.values()) / size,
        "lonely ending": lonely.get(reading.content[-1][-1], 0.0),
        "other lonely": sum(_lonely(other, alignment).values()) / size,
    }


def _clip(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def _has_more_facts(reading: Reading, other: Reading) -> bool:
    support = distinct(other.of(*_NOTABLE))
    facts = distinct([f for f in reading.of(*_NOTABLE) if f.certain and not _left_to_numbers(f, other)])
    return any(not any(agree(fact, twin) for twin in support) for fact in facts)


def _left_to_numbers(fact: Fact, other: Reading) -> bool:
    """Numbers have their own comparison, and "20:00" includes "in the evening"."""
    return fact.kind in NUMERIC or (fact.kind == "daypart" and bool(other.of("time", "frequency")))


def _lonely(reading: Reading, alignment: Alignment) -> dict[Word, float]:
    words = unexplained(reading, alignment.other(reading))
    return {word: min(alignment.loneliness(word.span, reading), _MAX_LONELINESS) for word in words}


def unexplained(reading: Reading, other: Reading) -> list[Word]:
    """The content words outside the facts that both sentences have."""
    values = {(r.kind, r.value.partition("/")[0]) for fact in other.facts for r in fact.readings}
    explained = {
        offset
        for fact in reading.facts
        if _left_to_numbers(fact, other)
        or any((r.kind, r.value.partition("/")[0]) in values for r in fact.readings)
        for offset in range(*fact.span)
    }
    return [word for words in reading.content for word in words if word.span[0] not in explained]
