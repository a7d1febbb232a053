"""Comparing the facts that are words: sides, body parts, drugs, routes, people and the like."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from rapidfuzz.distance import Levenshtein

from dragoman.facts.drugs import UNLISTED
from dragoman.facts.fact import NUMERIC, Difference, Fact, Reading
from dragoman.facts.negation import ANCHORS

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
_ALWAYS_REQUIRED = ("side", "drug")
_REQUIRED_UNLESS_REWORDED = ("body", "route", "person", "day", "daypart", "topic")
_TIED = (
    ("side", "body"),
    ("number", "drug"),
    ("number", "daypart"),
    ("number", "body"),
    ("number", "person"),
    ("number", "topic"),
    ("number", "side"),
    ("drug", "daypart"),
    ("drug", "person"),
    ("drug", "topic"),
    ("comparison", "drug"),
    ("comparison", "topic"),
)
Reworded = Callable[[Fact, Reading], bool]
"""Whether a fact of this sentence has a counterpart in the other that the vocabulary does not list."""


def compare_terms(source: Reading, translation: Reading, reworded: Reworded) -> Iterator[Difference]:
    for kind, finding in FINDING_KINDS.items():
        lost, added = _unsupported(kind, source, translation), _unsupported(kind, translation, source)
        for a in list(lost):
            b = next((b for b in added if _rivals(a, b, source, translation)), None)
            if b and not (kind == "topic" and reworded(a, source) and reworded(b, translation)):
                yield Difference(finding, a, b)
                lost.remove(a)
                added.remove(b)
        for fact in lost:
            if _required(fact, source, translation, reworded):
                yield Difference("omission" if kind == "topic" else finding, fact, None)
        for fact in added:
            if _required(fact, translation, source, reworded):
                yield Difference("addition" if kind == "topic" else finding, None, fact)


def _unsupported(kind: str, reading: Reading, other: Reading) -> list[Fact]:
    """The certain facts of a kind, each value once, that no reading of the other sentence bears out."""
    support = other.of(kind) + ([] if kind != "unit" else _units(other))
    facts = {fact.value: fact for fact in reversed(reading.of(kind)) if fact.certain}
    return [fact for fact in reversed(facts.values()) if not any(_agree(fact, twin) for twin in support)]


def _units(reading: Reading) -> list[Fact]:
    return [Fact("unit", fact.unit, fact.span) for fact in reading.of(*NUMERIC) if fact.unit]


def _agree(a: Fact, b: Fact) -> bool:
    if a.kind == "drug" and UNLISTED in a.value + b.value:  # two listed look-alikes are never one drug
        return Levenshtein.distance(a.value.removeprefix(UNLISTED), b.value.removeprefix(UNLISTED)) <= 1
    return a.agrees_with(b)


def _rivals(a: Fact, b: Fact, source: Reading, translation: Reading) -> bool:
    """Whether one stands in the other's place. "Not more" may well be "less"."""
    if a.kind in ("contrast", "comparison") and a.negated != b.negated:
        return False
    return a.kind != "contrast" or a.value.partition(".")[0] == b.value.partition(".")[0]


def _required(fact: Fact, reading: Reading, other: Reading, reworded: Reworded) -> bool:
    if fact.kind == "daypart" and (other.of("time") or any(f.times != 1 for f in other.of("frequency"))):
        return False
    if fact.kind == "side" and fact.value == "both":
        return any(side.certain for side in other.of("side"))
    return fact.kind in _ALWAYS_REQUIRED or (
        fact.kind in _REQUIRED_UNLESS_REWORDED and not reworded(fact, reading)
    )


def compare_order(source: Reading, translation: Reading) -> Iterator[Difference]:
    """ "A before B" is "B after A" and "first A, then B", but not "A after B"."""
    said, given = _order_words(source), _order_words(translation)
    if len(said) == 1 == len(given):
        a, b = said[0], given[0]
        if {a.value, b.value} <= {"before", "after"}:
            if (a.value == b.value) == _objects_swapped(a, source, b, translation):
                yield Difference("before-after", a, b, "swapped" if a.value == b.value else None)
            return
    lost, added = _unsupported("order", source, translation), _unsupported("order", translation, source)
    for a in lost:
        for b in added:
            if {a.value, b.value} in _CONTRARY_ORDERS:
                yield Difference("before-after", a, b)
                return


_CONTRARY_ORDERS = ({"before", "after"}, {"first", "then"}, {"before", "during"}, {"after", "during"})


def _order_words(reading: Reading) -> list[Fact]:
    return [fact for fact in reading.of("order") if fact.certain]


def _objects_swapped(a: Fact, source: Reading, b: Fact, translation: Reading) -> bool:
    """Whether what follows "before" or "after" in one sentence lies outside that phrase in the other."""
    kept = crossed = 0
    for x, y in _twins(source, translation, (*ANCHORS, "daypart")):
        inside = x.clause == a.clause and x.span > a.span, y.clause == b.clause and y.span > b.span
        kept += all(inside)
        crossed += inside[0] != inside[1]
    return crossed > 0 and not kept


def _twins(source: Reading, translation: Reading, kinds: Sequence[str]) -> list[tuple[Fact, Fact]]:
    """The facts that each sentence has exactly once."""
    twins = []
    for fact in source.of(*kinds):
        there = [other for other in translation.of(fact.kind) if _agree(fact, other)]
        alone = sum(_agree(fact, other) for other in source.of(fact.kind)) == 1
        if len(there) == 1 and alone and (fact.certain or there[0].certain):
            twins.append((fact, there[0]))
    return twins


def compare_ties(
    source: Reading, translation: Reading, numbers: Sequence[tuple[Fact, Fact]]
) -> Iterator[Difference]:
    """ "Two in the morning and one at night" against "one in the morning and two at night"."""
    kinds = {kind for tie in _TIED for kind in tie} - {"number"}
    twins = {kind: _twins(source, translation, [kind]) for kind in kinds}
    twins["number"] = sorted(numbers, key=lambda pair: pair[0].span)
    for kind, partner in _TIED:
        for first, second in combinations(twins[kind][:_MAX_TIED], 2):
            if first[0].kind != second[0].kind or first[0].value == second[0].value:
                continue
            for third, fourth in combinations(twins[partner][:_MAX_TIED], 2):
                ties = [_tie(first[i], second[i], third[i], fourth[i]) for i in (0, 1)]
                if None not in ties and ties[0] != ties[1]:
                    yield Difference(FINDING_KINDS.get(kind, kind), *first, "swapped")
                    return


_MAX_TIED = 6


def _tie(a: Fact, b: Fact, x: Fact, y: Fact) -> bool | None:
    """Whether `a` goes with `x` rather than `y`; None unless the four fall into two pairs side by side."""
    head = sorted((a, b, x, y), key=lambda fact: fact.span)[:2]
    if (a in head) == (b in head):
        return None
    return (a in head) == (x in head)
