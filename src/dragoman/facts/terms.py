"""Comparing the facts that are words: sides, body parts, drugs, routes, people and the like."""

from collections import Counter
from collections.abc import Iterator

from dragoman.facts.alignment import Alignment, agree, distinct
from dragoman.facts.coverage import unexplained
from dragoman.facts.fact import NUMERIC, Difference, Fact, Reading, overlap, within
from dragoman.facts.units import is_measure

FINDING_KINDS = {
    "side": "side",
    "body": "body-part",
    "drug": "drug",
    "route": "route",
    "person": "person",
    "pronoun": "person",
    "day": "time",
    "daypart": "time",
    "comparison": "more-less",
    "contrast": "opposite",
    "unit": "unit",
    "topic": "meaning",
}
_LONELY = {"body": 0.12, "route": 0.12, "person": 0.05, "day": 0.05, "daypart": 0.08, "topic": 0.15}
"""A fact of these kinds is missed only if its words are this lonely: else it was merely reworded."""
_SHORTER = 0.75
_EVERYDAY = ("food", "drink", "water", "sleep", "stool", "burn", "tired", "death", "drive")
"""Topics that faithful translations often leave to be understood."""
_VITAL = (
    *("allergy", "suicide", "vomit", "diarrhoea", "chewed", "sublingual", "dress.off", "span.lasting"),
    "span.limit",
    *("gulp.spit", "gulp.swallow", "crush", "start.start/again", "more/raise", "more/double", "less/reduce"),
)
"""If the speaker said one of these, the translation needs a word of the vocabulary for it."""
_THIRD_PERSONS = ("he", "she", "they")
_UNRELATED = 0.4
_LONELY_ADDITION = 0.3


def compare_terms(alignment: Alignment) -> Iterator[Difference]:
    source, translation = alignment.source, alignment.translation
    for kind, finding in FINDING_KINDS.items():
        lost, added = unsupported(kind, source, translation), unsupported(kind, translation, source)
        if kind == "pronoun" and source.of("person") and translation.of("person"):  # "Il mange, le petit ?"
            lost, added = ([f for f in side if f.value not in _THIRD_PERSONS] for side in (lost, added))
        elif kind == "pronoun" and bool(lost) != bool(added):
            lost, added = (
                lost or _unconfirmed(source, translation),
                added or _unconfirmed(translation, source),
            )
        for a in list(lost):
            if b := next((b for b in added if are_rivals(a, b)), None):
                yield Difference(finding, a, b)
                lost.remove(a)
                added.remove(b)
        for fact in lost:
            if _missed(fact, source, alignment):
                yield Difference("omission" if kind == "topic" else finding, fact, None)
        for fact in added:
            if _missed(fact, translation, alignment):
                yield Difference("addition" if kind == "topic" else finding, None, fact)


def unsupported(kind: str, reading: Reading, other: Reading) -> list[Fact]:
    """The certain facts of a kind, each value once, that no reading of the other sentence bears out."""
    facts = distinct([fact for fact in reading.of(kind) if fact.certain])
    support = distinct(other.of(kind))
    if kind == "unit":
        support += distinct([Fact("unit", fact.unit, fact.span) for fact in other.of(*NUMERIC) if fact.unit])
    if kind == "pronoun":  # languages differ in who is the subject of "hurt" or "like"
        facts, support = ([_without_role(fact) for fact in side] for side in (facts, support))
    return [fact for fact in facts if not _borne_out(fact, support, facts)]


def _unconfirmed(reading: Reading, other: Reading) -> list[Fact]:
    """Subjects that only a word of many readings bears out, as "tiene" does "he"."""
    named = {_without_role(fact).value for fact in other.of("pronoun") if fact.certain and not fact.others}
    subjects = (f for f in reading.of("pronoun") if f.value in ("he/subject", "she/subject") and not f.others)
    return [_without_role(fact) for fact in subjects if _without_role(fact).value not in named]


def _without_role(pronoun: Fact) -> Fact:
    first, *others = (Fact("pronoun", r.value.partition("/")[0], r.span) for r in pronoun.readings)
    return Fact("pronoun", first.value, first.span, others=tuple(others))


def _borne_out(fact: Fact, support: list[Fact], own: list[Fact]) -> bool:
    """ "Injected" bears out "under the skin", unless its sentence goes on "into a vein"."""
    agreeing = [twin for twin in support if agree(fact, twin)]
    if not agreeing or any(
        not within(fact.value, t.value) or t.value == fact.value or t.others for t in agreeing
    ):
        return bool(agreeing)
    broad = agreeing[0].value
    narrower = (twin for twin in support if twin.certain and twin.value.startswith(f"{broad}/"))
    return all(any(agree(twin, mine) and mine.value != broad for mine in own) for twin in narrower)


def are_rivals(a: Fact, b: Fact) -> bool:
    """Whether one stands in the other's place. "Not more" may well be "less"."""
    if a.kind in ("contrast", "comparison") and a.negated != b.negated:
        return False
    if a.kind == "person" and a.value.startswith("child") and b.value.startswith("child"):
        return "child/baby" not in (a.value, b.value)
    if a.kind == "contrast":
        return a.value.partition(".")[0] == b.value.partition(".")[0]
    return True


def _missed(fact: Fact, reading: Reading, alignment: Alignment) -> bool:
    other = alignment.other(reading)
    if fact.kind == "side":
        return (
            fact.value != "both"
            or any(part.value in other.singulars for part in other.of("body"))
            or any(side.certain for side in other.of("side"))
        )
    if fact.kind == "person" and not other.of("person") and _speaks_of_another(other, reading):
        return False
    if fact.kind == "drug" or (fact.value in _VITAL and reading is alignment.source):
        return True
    if fact.value == "need.needed" and other.of("quantity", "drug", "unit"):
        return True
    if fact.kind == "unit":
        return is_measure(fact.value) and reading is alignment.source
    if fact.kind == "day" and fact.value != "today":
        return not (fact.value in ("ereyesterday", "overmorrow") and other.of("duration"))
    if fact.kind == "comparison":
        return bounds_a_number(fact, reading) and not (
            any(f.certain for f in other.of("comparison", "negation"))
        )
    if fact.kind == "daypart" and (other.of("time") or any(f.times != 1 for f in other.of("frequency"))):
        return False
    if fact.kind not in _LONELY:
        return False
    if _another_is_doubled(fact.kind, reading, other):
        return True
    if fact.value in _EVERYDAY and other.letters > _SHORTER * reading.letters:
        return False
    if fact.kind == "topic" and reading is alignment.source and _nothing_stands_for(fact, reading, other):
        return True
    if alignment.encoder is None:
        return other.letters < _SHORTER * reading.letters
    if fact.kind in ("body", "topic"):
        if reading is alignment.translation:  # translators spell out what the speaker left to be understood
            return alignment.loneliness(fact.span, reading) > _LONELY_ADDITION
        if alignment.closeness(fact.span, reading) < _UNRELATED:
            return True
    return alignment.loneliness(fact.span, reading) > _LONELY[fact.kind]


def _speaks_of_another(reading: Reading, other: Reading) -> bool:
    """ "She" may stand for "the girl", if the sentence is not turned on the speaker or the listener."""
    named = {_without_role(fact).value for fact in reading.of("pronoun") if fact.certain and not fact.others}
    return bool(named) and named <= set(_THIRD_PERSONS) and len(other.of("person")) == 1


def _nothing_stands_for(fact: Fact, reading: Reading, other: Reading) -> bool:
    """Every word of the other sentence is spoken for, and none by a second reading of the same words."""
    twins = (f for f in reading.facts if f is not fact and overlap(f.span, fact.span))
    shared = any(agree(twin, theirs) for twin in twins for theirs in other.facts)
    return not shared and not unexplained(other, reading) and fact.value not in _EVERYDAY


def _another_is_doubled(kind: str, reading: Reading, other: Reading) -> bool:
    """A weak translator turns "vomiting or diarrhoea" into "diarrhoea or diarrhoea"."""
    own, theirs = (Counter(f.value for f in side.of(kind) if f.certain) for side in (reading, other))
    return own.total() == theirs.total() and any(theirs[value] > own[value] > 0 for value in theirs)


def bounds_a_number(comparison: Fact, reading: Reading) -> bool:
    return any(
        fact.certain and 0 < fact.span[0] - comparison.span[1] <= len(" than ")
        for fact in reading.of("quantity", "duration", "frequency")
    )
