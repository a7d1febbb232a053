"""Doses counted in something that the vocabulary does not know: "one wafer", "two dabs"."""

from collections.abc import Iterator
from itertools import takewhile

from dragoman.facts.alignment import Alignment
from dragoman.facts.coverage import unexplained
from dragoman.facts.fact import Difference, Fact, Reading, overlap
from dragoman.facts.words import Word

_MAX_COUNT = 30
_MIN_COSINE = 0.5
_MAX_LONELINESS = 0.1


def lost_nouns(alignment: Alignment) -> Iterator[Difference]:
    """The number may survive while its noun turns into another, so some word must stand for the noun."""
    source = alignment.source
    for number in source.of("quantity") if alignment.encoder else ():
        noun = _unknown_noun(number, source) if _counts_a_dose(number, source) else []
        if noun and not any(_is_rendered(word, alignment) for word in noun):
            yield Difference("unit", Fact("words", "", (number.span[0], noun[-1].span[1])), None)


def _counts_a_dose(number: Fact, reading: Reading) -> bool:
    """A "one" may be a mere article, unless the clause says how often."""
    if number.unit or (number.amount or 0) > _MAX_COUNT:
        return False
    clause = [fact for fact in reading.facts if fact.clause == number.clause]
    if any(fact.kind == "frequency" for fact in clause):
        return any(overlap(numeral.span, number.span) for numeral in reading.numerals)
    return number.certain and any(f.kind in ("drug", "route") or f.value == "take" for f in clause)


def _unknown_noun(number: Fact, reading: Reading) -> list[Word]:
    """The unknown words straight after the number."""
    content = {word for clause in reading.content for word in clause}
    known = [fact.span for fact in reading.facts if fact.certain]
    following = (word for word in reading.words if word.span[0] >= number.span[1])
    return list(takewhile(lambda w: w in content and not any(overlap(w.span, s) for s in known), following))


def _is_rendered(word: Word, alignment: Alignment) -> bool:
    return word not in unexplained(alignment.source, alignment.translation) or (
        alignment.closeness(word.span, alignment.source) >= _MIN_COSINE
        and alignment.loneliness(word.span, alignment.source) <= _MAX_LONELINESS
    )
