"""Whether two gists are the same. Every doubt counts as a difference: it costs only a tap."""

from collections.abc import Sequence

from dragoman.translate.phrasebook.gist import FINITE, NOUNS, RIVALS, Concept, Gist

_ALIKE = ({"", "A"}, {"", "THE"}, {"THE", "THIS"}, {"THE", "THAT"}, {"THE", "OWN"})
"""Determiners that may stand for each other. "This water" is not "water", nor "the medicine" "any medicine"."""
_BINDING = ("link", "hedge", "number")


def same_gist(a: Gist, b: Gist) -> bool:
    """Whether every concept and point of grammar of what was said (`a`) is in a wording (`b`), and the reverse."""
    if _is_vague(a) or _is_vague(b):
        return False
    if (a.mood, a.modals) != (b.mood, b.modals) or sorted(a.names) != sorted(b.names) or not a.concepts:
        return False
    pairs = zip(*(sorted(gist.concepts, key=lambda concept: concept.name) for gist in (a, b)), strict=True)
    return (
        _same_tense(a, b)
        and _same_persons(a, b)
        and all(_same_marks(*pair, strict=_is_fragment(a) or _is_fragment(b)) for pair in pairs)
        and _bindings(a) == _bindings(b)
        and _same_order(a, b)
    )


def _same_tense(a: Gist, b: Gist) -> bool:
    """ "Did you vomit?" asks what "Have you vomited?" asks, unless a span of time is given."""
    lasting = any(c.kind in ("unit", "time", "link") or c.name == "howlong" for c in a.concepts)
    if (a.tense, b.tense) in (("open", "present"), ("present", "open"), ("open", "perfect")):
        return True
    return a.tense == b.tense or ({a.tense, b.tense} == {"past", "perfect"} and not lasting)


def _same_persons(a: Gist, b: Gist) -> bool:
    """A question that names nobody is about the listener, but "Is it cold?" is not "Are you cold?"."""
    if any(concept.kind == "people" for concept in a.concepts) and a.cast != b.cast:
        return False
    it, you = ("IT" in a.grammar) - ("IT" in b.grammar), ("YOU" in a.grammar) - ("YOU" in b.grammar)
    if a.mood != "directive" and it * you < 0:
        return False
    if a.persons == b.persons:
        return (a.mood == "directive" or you == 0 or _is_about_symptom(a)) and _same_owner(a, b)
    unnamed = {a.persons, b.persons} == {(), (2,)}
    return unnamed and (you == 0 or (a.mood == "question" and (_is_about_symptom(a) or len(a.concepts) == 1)))


def _same_owner(a: Gist, b: Gist) -> bool:
    """With both persons in it: "Give me your hand" is not "Give my hand"."""
    return len(a.persons) < 2 or all((s in a.grammar) == (s in b.grammar) for s in ("MY", "I"))


def _is_about_symptom(gist: Gist) -> bool:
    return any(concept.kind == "symptom" for concept in gist.concepts)


def _is_fragment(gist: Gist) -> bool:
    """With no verb, the small words are all the grammar there is: "three months", "for three months"."""
    verbs = any(concept.kind in ("action", "light", "symptom", "") for concept in gist.concepts)
    return not verbs and not gist.grammar & {*FINITE, "MUST"}


def _is_vague(gist: Gist) -> bool:
    """ "Fine" or "right" may mean many things, so only a listed wording will do."""
    return _is_fragment(gist) and (len(gist.concepts) < 2 or all(c.kind == "hedge" for c in gist.concepts))


def _same_marks(a: Concept, b: Concept, *, strict: bool) -> bool:
    own = a.kind in ("symptom", "body")  # to be diabetic is to have diabetes, and the head is your head
    if not own and {_definite(a), _definite(b)} not in _ALIKE and _definite(a) != _definite(b):
        return False
    groups = RIVALS[:1] if own else RIVALS[::2]
    rivals = ((a.marks & group, b.marks & group) for group in groups)
    needed = RIVALS[0] if strict else {"IN", "AT", "TO"} if a.kind == "number" else {"AT", "ON"}
    lost = (a.marks ^ b.marks) & needed and not a.marks & b.marks & RIVALS[0]
    return a.plural == b.plural and not lost and all(x & y or not x or not y for x, y in rivals)


def _definite(concept: Concept) -> str:
    return min(concept.marks & RIVALS[1], default="")


def _bindings(gist: Gist) -> list[tuple[str, str]]:
    """What each number counts, each "not" denies and each "before" or "if" governs."""
    following = [*gist.names[1:], ""]
    return sorted(
        (c.name, name) for c, name in zip(gist.concepts, following, strict=True) if c.kind in _BINDING
    )


def _same_order(a: Gist, b: Gist) -> bool:
    """One part may move, if it is a symptom or is led by a preposition, a link or a number."""
    if a.names == b.names:
        return True
    differing = [at for at, (x, y) in enumerate(zip(a.names, b.names, strict=True)) if x != y]
    moved = [gist.concepts[differing[0] : differing[-1] + 1] for gist in (a, b)]
    for cut in range(1, len(moved[0])):
        turned = (*moved[0][cut:], *moved[0][:cut])
        if [c.name for c in turned] != [c.name for c in moved[1]]:
            continue
        size = len(turned) - cut
        twins = ((moved[0][:cut], moved[1][size:]), (moved[0][cut:], moved[1][:size]))
        led = [[part[0].marks & RIVALS[0] for part in twin] for twin in twins]
        swapped = any(x[0] and x[0] == y[1] and not x[1] for x, y in (led, led[::-1]))
        fronted = any(all(c.fronted and c.kind in NOUNS for c in part) for twin in twins for part in twin)
        compound = any("OF" in marks for twin in led for marks in twin) and len(turned) == 2
        return not swapped and (fronted or compound or any(all(map(_is_mobile, twin)) for twin in twins))
    return False


def _is_mobile(part: Sequence[Concept]) -> bool:
    lone_symptom = len(part) == 1 and part[0].kind == "symptom"
    return lone_symptom or part[0].kind in ("link", "number", "time") or bool(part[0].marks & RIVALS[0])
