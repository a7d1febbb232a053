"""Comparing what two sentences deny."""

from collections.abc import Iterator

from dragoman.facts.alignment import ANCHORS, Alignment
from dragoman.facts.fact import Difference, Fact, Reading
from dragoman.facts.terms import bounds_a_number

_HEDGES = ("stop", "avoid", "lack", "without")
"""Doubtful negations of these values first answer for each other: "miss" for "perder", not for its "no"."""


def compare_negations(alignment: Alignment) -> list[Difference]:
    return lost_and_added(alignment.source, alignment.translation) or list(_moved(alignment))


def lost_and_added(source: Reading, translation: Reading) -> list[Difference]:
    said, given = source.of("negation"), translation.of("negation")
    for a in sorted(said, key=lambda fact: not fact.certain):
        alike = [b for b in given if a.agrees_with(b) and (a.certain or b.certain or a.value != "not")]
        if alike:
            said.remove(a)
            given.remove(max(alike, key=lambda fact: fact.certain))
    lost = _unanswered(said, given, source, translation)
    added = _unanswered(given, said, translation, source)
    differences = [Difference("negation", fact, None, "negation_lost") for fact in lost]
    return differences + [Difference("negation", None, fact, "negation_added") for fact in added]


def _unanswered(own: list[Fact], spare: list[Fact], reading: Reading, other: Reading) -> list[Fact]:
    """The certain negations that the other sentence has nothing for, not even "stop" or "unable"."""
    hedges = sum(not fact.certain and fact.value in _HEDGES for fact in own)
    own = [
        fact for fact in own if not (_cancelled(fact, own, other) or _said_by_opposite(fact, reading, other))
    ]
    other_denies = any(fact.certain for fact in other.of("negation"))
    needed = [f for f in own if f.certain and not (other_denies and _said_once(f, reading, other))]
    spare = [fact for fact in spare if fact.value != "no" or not other.content]
    spent = min(hedges, sum(not fact.certain and fact.value in _HEDGES for fact in spare))
    return needed[len(spare) - spent :]


def _pole(fact: Fact) -> str:
    """ "Restart" is no opposite of "start", nor "double" of "more"."""
    return fact.value.partition("/")[0]


def _cancelled(fact: Fact, leftovers: list[Fact], other: Reading) -> bool:
    """ "Never without" denies nothing, and "do not stop" is "go on"."""
    values = {twin.value for twin in leftovers if twin.clause == fact.clause}
    goes_on = any(_pole(f) in ("start.start", "habit.always") for f in other.of("contrast"))
    doubled = "without" in values or ("stop" in values and goes_on)
    return "not" in values and doubled and fact.value in ("not", "stop", "without")


def _said_by_opposite(negation: Fact, reading: Reading, other: Reading) -> bool:
    """ "Not cancerous" is "benign", and "do not take more than four" is "take at most four"."""
    own, theirs = ({_pole(fact) for fact in side.of("contrast")} for side in (reading, other))
    poles = {_pole(f) for f in other.of("contrast") if f.certain and not f.negated} - own
    denied = {
        _pole(f) for f in reading.of("contrast") if f.certain and f.negated and f.clause == negation.clause
    }
    axes = {value.partition(".")[0] for value in denied - theirs} - {"answer"}
    return any(pole.partition(".")[0] in axes for pole in poles) or any(
        a.negated and a.clause == negation.clause and not b.negated and _pole(a) != _pole(b)
        for a in reading.of("comparison")
        if bounds_a_number(a, reading) or not a.certain
        for b in other.of("comparison")
        if b.certain
    )


def _said_once(negation: Fact, reading: Reading, other: Reading) -> bool:
    """Whether the other sentence's negation does this one's work too: "no fever and no cough"."""
    if negation.value == "no" or not other.content:
        return True
    covered = [f for f in reading.of(*ANCHORS) if f.certain and f.negated and f.clause == negation.clause]
    twins = [twin for fact in covered for twin in other.of(fact.kind) if twin.agrees_with(fact)]
    return bool(twins) and all(_in_denial(twin, other) for twin in twins)


def _in_denial(fact: Fact, reading: Reading) -> bool:
    denials = (n for n in reading.of("negation") if n.value == "nor" or (n.certain and n.value == "not"))
    return fact.negated or any(denial.clause == fact.clause for denial in denials)


def _moved(alignment: Alignment) -> Iterator[Difference]:
    """ "Aspirin, not ibuprofen" against "ibuprofen, not aspirin": one thing is freed and another denied."""
    source, translation, twins = alignment.source, alignment.translation, alignment.twins(*ANCHORS)
    freed = [(a, b) for a, b in twins if a.negated and not b.negated]
    for a, b in twins:
        if b.negated and not a.negated:
            apart = not _in_denial(a, source) and any(not _in_denial(y, translation) for _, y in freed)
            if apart or any(x.kind == a.kind for x, _ in freed):
                yield Difference("negation", a, b, "negation_moved")
                return
