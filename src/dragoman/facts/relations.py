"""Sentences with the same facts in other places: what comes first, what goes with what, who acts on whom."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from dragoman.facts.alignment import Alignment
from dragoman.facts.fact import Difference, Fact, Reading, overlap
from dragoman.facts.terms import FINDING_KINDS, unsupported
from dragoman.turn import Span

Pair = tuple[Fact, Fact]
_PHRASE_IS_LATER = {"before": True, "after": False, "first": False, "then": True}
_OPPOSITE_ORDERS = ({"before", "after"}, {"first", "then"}, {"before", "during"}, {"after", "during"})
_PARTNERS = {
    "side": ("body",),
    "number": ("drug", "daypart", "body", "person", "topic", "side"),
    "drug": ("daypart", "person", "topic"),
    "comparison": ("drug", "topic"),
    "route": ("drug",),
    "person": ("topic", "contrast", "unit", "drug"),
}
_MAX_TIED = 6
_HEAD_WORDS = 2
_MAX_RATIO_GAP = len(" out of ")


def compare_order(alignment: Alignment) -> Iterator[Difference]:
    """ "A before B" is "B after A" and "first A, then B", but neither "A after B" nor "B before A"."""
    source, translation = alignment.source, alignment.translation
    a, b = _sole_order(source), _sole_order(translation)
    if a and b:
        said, given = _lateness(a, source), _lateness(b, translation)
        votes = [
            x == y
            for here, there in alignment.links
            if (x := _look_up(said, here)) is not None and (y := _look_up(given, there)) is not None
        ]
        opposite = {a.value, b.value} in _OPPOSITE_ORDERS
        if votes.count(True) <= votes.count(False) if opposite else (len(votes) > 1 and not any(votes)):
            yield Difference("before-after", a, b, None if opposite else "swapped")
        return
    lost, added = unsupported("order", source, translation), unsupported("order", translation, source)
    for a in lost:
        for b in added:
            if {a.value, b.value} in _OPPOSITE_ORDERS:
                yield Difference("before-after", a, b)
                return
    for fact in (*lost, *added):
        reading = source if fact in lost else translation
        related = any(f.certain and f.value in _PHRASE_IS_LATER for f in alignment.other(reading).of("order"))
        if fact.value in ("before", "after") and not related and _times_a_dose(fact, reading):
            yield Difference("before-after", *((fact, None) if fact in lost else (None, fact)))


def _times_a_dose(order: Fact, reading: Reading) -> bool:
    """ "Before meals" and "after breakfast" may not become "with" them."""
    following = [fact for fact in reading.of("topic", "daypart") if fact.clause == order.clause]
    return any(f.span > order.span and (f.value == "food" or f.value.endswith(_MEALS)) for f in following)


_MEALS = ("/breakfast", "/lunch", "/dinner")


def _sole_order(reading: Reading) -> Fact | None:
    """The word that orders two events, if the sentence orders just two. "First ..., then ..." is one."""
    facts = [fact for fact in reading.of("order") if fact.certain and fact.value in _PHRASE_IS_LATER]
    if len(facts) == 2 and facts[0].value == "first":
        return facts[1]
    return facts[0] if len(facts) == 1 else None


def _lateness(order: Fact, reading: Reading) -> dict[Span, bool]:
    """For each content word whose event can be told, whether that is the later one."""
    markers = [fact.span for fact in reading.of("order") if fact.certain]
    later, lateness = _PHRASE_IS_LATER[order.value], {}
    clauses = [
        [w.span for w in words if not any(overlap(w.span, m) for m in markers)] for words in reading.content
    ]
    if order.value in ("before", "after"):  # where the phrase ends is unknown, so only its head counts
        following = [span for spans in clauses for span in spans if span > order.span]
        phrase = next((spans for spans in clauses if following and following[0] in spans), [])
        lateness = {
            span: not later for spans in clauses for span in spans if span < order.span or span not in phrase
        }
        return lateness | dict.fromkeys([span for span in phrase if span > order.span][:_HEAD_WORDS], later)
    own = next((i for i, words in enumerate(reading.content) if words[-1].span[1] >= order.span[0]), 0)
    if own < len(clauses) and not clauses[own]:
        own += 1
    for index, spans in enumerate(clauses):
        lateness |= dict.fromkeys(spans, index >= own if later else index != own)
    return lateness


def _look_up(lateness: dict[Span, bool], span: Span) -> bool | None:
    return next((late for word, late in lateness.items() if overlap(word, span)), None)


def compare_ties(alignment: Alignment, numbers: Sequence[Pair]) -> Iterator[Difference]:
    """ "Two in the morning and one at night" against "one in the morning and two at night"."""
    for kind, partners in _PARTNERS.items():
        twins = sorted(numbers, key=lambda pair: pair[0].span) if kind == "number" else alignment.twins(kind)
        for first, second in combinations(twins[:_MAX_TIED], 2):
            if first[0].kind != second[0].kind or first[0].value == second[0].value:
                continue
            kept = [
                ties[0] == ties[1]
                for partner in partners
                for x, y in combinations(alignment.twins(partner)[:_MAX_TIED], 2)
                if None not in (ties := [_tie(first[i], second[i], x[i], y[i]) for i in (0, 1)])
            ]
            if not all(kept) if kept else _traded_places(first, second, alignment):
                yield Difference(FINDING_KINDS.get(kind, kind), *first, "swapped")
                return


def _tie(a: Fact, b: Fact, x: Fact, y: Fact) -> bool | None:
    """Whether `a` goes with `x` rather than `y`; None unless the four fall into two pairs side by side."""
    ordered = sorted((a, b, x, y), key=lambda fact: fact.span)
    head = ordered[:2]
    if (a in head) == (b in head) or len({fact.span for fact in ordered}) < 4:
        return None
    return (a in head) == (x in head)


def _traded_places(first: Pair, second: Pair, alignment: Alignment) -> bool:
    """Whether two facts changed ends around words that stayed between them, while nothing else moved across."""
    if (first[0].span < second[0].span) == (first[1].span < second[1].span):
        return False
    ends = [sorted((first[i].span, second[i].span)) for i in (0, 1)]
    if first[0].kind == "quantity" and all(end[1][0] - end[0][1] <= _MAX_RATIO_GAP for end in ends):
        return not first[0].unit and not second[0].unit  # 120/80
    pivots = [(a.span, b.span) for a, b in alignment.twins("negation", "order") if a.value in ("not", "then")]
    places = {
        tuple(sum(link[i] > end for end in ends[i]) for i in (0, 1))
        for link in (*alignment.links, *pivots)
        if not any(overlap(link[i], end) for i in (0, 1) for end in ends[i])
    }
    return (1, 1) in places and not places & {(0, 2), (2, 0)}


def compare_roles(alignment: Alignment) -> Iterator[Difference]:
    """ "He hit me" against "I hit him"."""
    said, given = _speakers_role(alignment.source), _speakers_role(alignment.translation)
    if said and given and said.value != given.value:
        yield Difference("person", said, given, "roles")


def _speakers_role(reading: Reading) -> Fact | None:
    """How the speaker stands to another person in the same clause, if all the words for her agree."""
    own = [fact for fact in reading.of("pronoun") if fact.value.startswith("i/") and fact.certain]
    if len({fact.value for fact in own}) != 1:
        return None
    speaker = own[0]
    for fact in reading.of("person", "pronoun"):
        acts = fact.span < speaker.span
        role = "/subject" if acts else "/object"
        another = fact.kind == "person" or (fact.value.endswith(role) and fact not in own)
        if (
            fact.certain
            and another
            and fact.clause == speaker.clause
            and acts == (speaker.value == "i/object")
        ):
            return speaker
    return None
