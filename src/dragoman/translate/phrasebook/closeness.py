"""Whether a phrase that is not the same as what was said is close enough to offer.

Embeddings rate a near miss as highly as a paraphrase, so the evidence is mostly what is left over on each
side. A logistic model weighs it; `python -m benchmarks.phrases fit` gives the weights.
"""

from collections import Counter
from collections.abc import Sequence
from math import exp

from dragoman.facts import Fact
from dragoman.facts.fact import NUMERIC
from dragoman.translate.phrasebook.gist import NOT, Concept, Gist
from dragoman.translate.phrasebook.index import Sentence

WEIGHTS: dict[str, float] = {
    "added_hedge": -0.35,
    "added_is_implied": -0.09,
    "added_link": 0.22,
    "added_people": -0.9,
    "added_telling": 0.26,
    "added_time": -0.25,
    "asks_instead": -0.24,
    "bare_negation": -1.38,
    "bias": 0.48,
    "ends_in_more": -1.6,
    "fact_added": -1.54,
    "fact_changed": -1.23,
    "fact_lost": -0.13,
    "grammar_alone": -1.31,
    "in_place": -1.74,
    "leftovers_alike": 0.92,
    "likeness": 0.81,
    "listed_one_for_one": 0.54,
    "lost_is_implied": 0.46,
    "lost_telling": -0.62,
    "nothing_left": 0.45,
    "nothing_shared": -0.35,
    "numbers": -0.05,
    "one_for_one": -0.53,
    "only_added": -1.5,
    "only_lost": -0.67,
    "other_question": -0.11,
    "persons": -0.26,
    "reworded": 1.18,
    "shared": 0.27,
    "swapped": -0.45,
    "swapped_action": 0.06,
    "tells_instead": -0.17,
    "tense": -0.77,
    "unlike": -0.69,
    "went_by": -0.5,
}
LEAST_TO_OFFER = 0.22
_TELLING = ("people", "body", "time", "symptom", "unit")
_EXCLUSIVE = (*_TELLING, "thing", "quality", "action", "link", "asking", "number")
_STRICT_FACTS = (*NUMERIC, "side", "drug")


def leftovers(said: Gist, listed: Gist) -> tuple[list[Concept], list[Concept]]:
    """The concepts that only the first has, and those that only the second has."""

    def only(own: Gist, other: Gist) -> list[Concept]:
        spare = Counter(other.names)
        return [c for c in own.concepts if not spare[c.name] and not any(_akin(c, o) for o in other.concepts)]

    return only(said, listed), only(listed, said)


def evidence(
    said: Sentence, listed: Sentence, facts: tuple[Sequence[Fact], Sequence[Fact]]
) -> dict[str, float]:
    """The signs of a difference that need no encoder."""
    a, b = said.gist, listed.gist
    added, lost = leftovers(a, b)
    new, gone = unmatched(*facts), unmatched(*facts[::-1])
    swapped = {c.kind for c in added} & {c.kind for c in lost} & set(_EXCLUSIVE)
    past = [gist.tense in ("past", "was", "perfect") for gist in (a, b)]
    moved = past[0] != past[1] and "open" not in (a.tense, b.tense)
    unsure = not said.core.punctuated and b.mood == "question"
    signs = {
        "bias": 1,
        "nothing_left": not added and not lost,
        "only_added": bool(added) and not lost,
        "only_lost": bool(lost) and not added,
        "one_for_one": len(added) == len(lost) == 1,
        "listed_one_for_one": len(added) == len(lost) == 1 and bool(added[0].kind and lost[0].kind),
        "swapped": bool(swapped - {"action"}),
        "swapped_action": "action" in swapped,
        "added_people": any(c.kind == "people" for c in added),
        "added_time": any(c.kind == "time" for c in added),
        "added_telling": min(2, sum(c.kind in ("body", "symptom", "thing") for c in added)),
        "added_link": any(c.kind == "link" for c in added),
        "added_hedge": any(c.kind == "hedge" and c.name != NOT for c in added),
        "lost_telling": any(c.kind in _TELLING for c in lost),
        "numbers": any(c.kind == "number" and c.name != "#1" for c in (*added, *lost)),
        "bare_negation": any(c.name in (NOT, "neednot") for c in (*added, *lost)) and len(added + lost) <= 2,
        "tense": moved,
        "went_by": moved and "perfect" not in (a.tense, b.tense),
        "shared": 1 - 2 * (len(added) + len(lost)) / max(1, len(a.names) + len(b.names)),
        "nothing_shared": len(added) == len(a.names) and len(lost) == len(b.names),
        "ends_in_more": len(a.names) > len(b.names) and a.names[: len(b.names)] == b.names,
        "in_place": len(a.names) == len(b.names) and sum(map(str.__ne__, a.names, b.names)) == 1,
        "grammar_alone": not added and not lost and (moved or _other_subject(a, b) or _asks_instead(a, b)),
        "other_question": {c.kind for c in added} & {c.kind for c in lost} >= {"asking"}
        or (a.mood == b.mood and _asking(a) != _asking(b) and len(added + lost) <= 2),
        "asks_instead": _asks_instead(a, b),
        "tells_instead": b.mood == "question" != a.mood and not unsure,
        "persons": _other_subject(a, b),
        "reworded": a.mood != b.mood or bool((a.grammar ^ b.grammar) - {"IDLE", "A", "ONE", "THE"}),
        "fact_changed": bool({f.kind for f in new} & {f.kind for f in gone}),
        "fact_added": any(f.kind != "pronoun" for f in new),
        "fact_lost": any(f.kind != "pronoun" for f in gone),
    }
    return {name: float(value) for name, value in signs.items()}


def contradicts(facts: tuple[Sequence[Fact], Sequence[Fact]]) -> bool:
    """Whether each has a number, side or drug that the other lacks. Such a phrase is not even offered."""
    new, gone = ({f.kind for f in unmatched(*pair)} for pair in (facts, facts[::-1]))
    return bool(new & gone & set(_STRICT_FACTS))


def differs(facts: tuple[Sequence[Fact], Sequence[Fact]]) -> bool:
    """Whether either has a number, side or drug that the other lacks."""
    return any(f.kind in _STRICT_FACTS for pair in (facts, facts[::-1]) for f in unmatched(*pair))


def unmatched(own: Sequence[Fact], other: Sequence[Fact]) -> list[Fact]:
    return [f for f in own if f.certain and not any(f.agrees_with(o) or _same_span(f, o) for o in other)]


def probability(signs: dict[str, float]) -> float:
    return 1 / (1 + exp(-sum(WEIGHTS.get(name, 0) * value for name, value in signs.items())))


def _asks_instead(said: Gist, listed: Gist) -> bool:
    return said.mood == "question" != listed.mood and "CAN" not in said.modals


def _other_subject(said: Gist, listed: Gist) -> bool:
    return bool(said.persons and listed.persons) and said.persons[0] != listed.persons[0]


def _asking(gist: Gist) -> set[str]:
    return {concept.name for concept in gist.concepts if concept.kind == "asking" or concept.name == "when"}


def _same_span(a: Fact, b: Fact) -> bool:
    """A week is seven days."""
    days = [
        f.amount * {"day": 1, "week": 7}[f.unit] for f in (a, b) if f.amount and f.unit in ("day", "week")
    ]
    return a.kind == b.kind == "duration" and len(days) == 2 and days[0] == days[1]


def _akin(a: Concept, b: Concept) -> bool:
    """One word built on another, such as "move" and "movements". Good enough to offer, never to speak."""
    short, long = sorted((a.name, b.name), key=len)
    return not (a.kind and b.kind) and len(short) >= 4 and long.startswith(short[: max(4, len(short) - 2)])
