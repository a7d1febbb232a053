"""Comparing two sentences when a vocabulary is partial, as one made from volunteers' answers is.

It has some words and no grammar. So only values that both languages list are compared, wherever they stand.
A word that is not read may be there in another form, so only the loss of what is vital is a finding;
anything else must have been replaced by another of its kind.
"""

from collections.abc import Iterator
from dataclasses import replace

from dragoman.facts.fact import Difference, Fact, Reading
from dragoman.facts.loose_numbers import compare_numbers, measures
from dragoman.facts.negation import lost_and_added
from dragoman.facts.terms import FINDING_KINDS, are_rivals, unsupported
from dragoman.facts.units import SECONDS, is_dose, is_measure
from dragoman.facts.vocabulary import Vocabulary

_KINDS = {
    **{kind: finding for kind, finding in FINDING_KINDS.items() if kind not in ("pronoun", "route")},
    "order": "before-after",
}
_VITAL = {("side", "left"), ("side", "right"), ("topic", "allergy")}


def compare_listed(
    source: Reading, translation: Reading, vocabularies: tuple[Vocabulary, Vocabulary]
) -> Iterator[Difference]:
    own, other = vocabularies
    yield from compare_numbers(source, translation, vocabularies)
    for difference in lost_and_added(source, translation):
        fact, reader = (difference.said, other) if difference.said else (difference.given, own)
        unread = fact and not reader.lists("negation", fact.value)
        yield replace(difference, wording="negation_unread") if unread else difference
    said, given = _with_units_apart(source), _with_units_apart(translation)
    for kind, finding in _KINDS.items():
        lost = [fact for fact in unsupported(kind, said, given) if other.lists(kind, fact.value)]
        added = [fact for fact in unsupported(kind, given, said) if own.lists(kind, fact.value)]
        for a in lost:
            if b := next((b for b in added if _replaces(a, b)), None):
                added.remove(b)
                yield Difference(finding, a, b)
            elif (kind, a.value) in _VITAL or _measures_a_dose(a, source, own):
                yield Difference("omission" if kind == "topic" else finding, a, None)
        yield from (Difference(finding, None, b) for b in added if kind == "side" and b.value != "both")


def _with_units_apart(reading: Reading) -> Reading:
    units = [
        Fact("unit", fact.unit, fact.span, certain=fact.certain or is_dose(fact), clause=fact.clause)
        for fact in reading.facts
        if fact.unit and fact.kind != "unit"
    ]
    return replace(reading, facts=(*reading.facts, *units))


def _replaces(a: Fact, b: Fact) -> bool:
    values = {a.value, b.value}
    if a.kind == "unit":
        return "time" not in values and (a.value in SECONDS) == (b.value in SECONDS)
    if a.kind == "order":
        return values == {"before", "after"}
    return are_rivals(a, b)


def _measures_a_dose(unit: Fact, reading: Reading, vocabulary: Vocabulary) -> bool:
    vital = is_measure(unit.value) or is_dose(Fact("quantity", "", unit.span, unit=unit.value))
    return unit.kind == "unit" and vital and any(m.unit == unit.value for m in measures(reading, vocabulary))
