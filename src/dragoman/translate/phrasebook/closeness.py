"""Whether a phrase that is not the same as what was said is close enough to offer.

Embeddings rate a near miss as highly as a paraphrase, so the evidence is mostly what is left over on each
side. A logistic model weighs it; `python -m benchmarks.phrases --fit` gives the weights.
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
    "added_is_implied": 0.04,
    "added_link": -0.19,
    "added_people": -0.38,
    "added_telling": -0.2,
    "added_time": 0.06,
    "asks_instead": 0.19,
    "bare_negation": -1.68,
    "bare_tense": 0.12,
    "bias": 0.45,
    "fact_added": -1.76,
    "fact_changed": -1.54,
    "fact_lost": -0.41,
    "leftovers_alike": 0.84,
    "likeness": 1.38,
    "listed_one_for_one": -0.44,
    "lost_is_implied": 0.24,
    "lost_telling": -0.5,
    "negation": 0.94,
    "nothing_left": 0.4,
    "numbers": -0.54,
    "one_for_one": -0.46,
    "only_added": -1.62,
    "only_lost": -0.61,
    "persons": -0.52,
    "reworded": 1.2,
    "swapped": -0.41,
    "swapped_action": 0.02,
    "tells_instead": -0.39,
    "tense": -1.4,
    "unlike": 0.72,
}
LEAST_TO_OFFER = 0.27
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
    past = ["present" not in g.tense and g.tense not in ("state", "future") for g in (a, b)]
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
        "negation": (NOT in a.names) != (NOT in b.names),
        "bare_negation": any(c.name in (NOT, "neednot") for c in (*added, *lost)) and len(added + lost) <= 2,
        "tense": past[0] != past[1],
        "bare_tense": past[0] != past[1] and not added and not lost,
        "asks_instead": a.mood == "question" != b.mood and not (b.mood == "directive" and "CAN" in a.modals),
        "tells_instead": b.mood == "question" != a.mood and not unsure,
        "persons": bool(a.persons and b.persons) and a.persons[0] != b.persons[0],
        "reworded": a.mood != b.mood or a.grammar - {"IDLE", "A", "ONE"} != b.grammar - {"IDLE", "A", "ONE"},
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
