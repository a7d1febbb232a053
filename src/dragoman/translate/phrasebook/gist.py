"""The gist of a sentence (its concepts, mood, tense and persons), and whether two gists are the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dragoman.translate.phrasebook.lexicon import Lexicon
from dragoman.translate.phrasebook.utterance import Utterance

NOT = "NOT"
_RIVALS = ({"IN", "ON", "AT", "TO", "FOR", "OF"}, {"A", "THIS", "THAT", "OWN"}, {"BE", "HAVE"})
"""Small words that may be left out, but not swapped for another of their group."""
_MARKS = {"ONE"}.union(*_RIVALS)
_PERSONS = {"I": 1, "ME": 1, "MY": 1, "YOU": 2, "YOUR": 2}
_FINITE = {"BE", "DO", "HAVE", "WAS", "PAST", "WILL", "CAN"}
_NOUNS = ("thing", "unit", "body", "symptom")
_BINDING = ("link", "hedge", "number")


@dataclass(frozen=True)
class Concept:
    name: str
    kind: str
    """The lexicon's table, "number", or "" for a word that it does not list."""
    words: str
    marks: frozenset[str] = frozenset()
    plural: bool = False
    fronted: bool = False


@dataclass(frozen=True)
class Gist:
    mood: str
    """question, directive or statement"""
    concepts: tuple[Concept, ...]
    tense: str
    modals: frozenset[str]
    persons: tuple[int, ...]
    """First and second person, in the order they come."""
    grammar: frozenset[str]
    cast: tuple[str, ...]
    """The people and the verbs in their order, to tell who does what to whom."""

    @property
    def names(self) -> list[str]:
        return [concept.name for concept in self.concepts]


def read_gist(utterance: Utterance, lexicon: Lexicon) -> Gist:
    symbols = list(_symbols(utterance, lexicon))
    grammar = frozenset(symbol for symbol, _ in symbols if symbol.isupper())
    main = [symbol for symbol, _ in _main_clause(symbols, utterance, lexicon) if symbol not in ("IDLE", "NO")]
    mood, tense = _mood(main, utterance.question), _tense(grammar, utterance.question)
    concepts = [
        replace(concept, fronted=True) if concept.words in utterance.topic else concept
        for concept in _equated(_concepts(symbols, lexicon, mood == "question"), lexicon)
        if (concept.name, tense) != ("now", "future")
    ]
    if mood == "question":
        concepts = _question_word_first(concepts)
    spoken = [symbol for symbol, _ in symbols]
    if mood == "directive" and main[:1] == ["YOU"]:
        spoken.remove("YOU")
    persons = [2] * (mood == "directive") + [_PERSONS[symbol] for symbol in spoken if symbol in _PERSONS]
    roles = (_role(symbol, lexicon) for symbol in spoken)
    modals = {"CAN", "MUST", "EVER", "NO"} - {
        "MUST" if mood == "directive" else "EVER" * (tense == "present")
    }
    return Gist(
        mood,
        tuple(concepts),
        tense,
        grammar & modals,
        tuple(dict.fromkeys(persons)),
        grammar,
        tuple(filter(None, roles)),
    )


def same_gist(a: Gist, b: Gist) -> bool:
    """Whether every concept and every point of grammar of each sentence is in the other."""
    if (a.mood, a.modals) != (b.mood, b.modals) or sorted(a.names) != sorted(b.names) or not a.concepts:
        return False
    pairs = zip(*(sorted(gist.concepts, key=lambda concept: concept.name) for gist in (a, b)), strict=True)
    return (
        same_tense(a, b)
        and _same_persons(a, b)
        and all(_same_marks(*pair) for pair in pairs)
        and _bindings(a) == _bindings(b)
        and _same_order(a, b)
    )


def same_tense(a: Gist, b: Gist) -> bool:
    """ "Did you vomit?" asks what "Have you vomited?" asks, unless a span of time is given."""
    lasting = any(c.kind in ("unit", "time", "link") or c.name == "howlong" for c in a.concepts)
    if {a.tense, b.tense} in ({"open", "present"}, {"open", "perfect"}):
        return True
    return a.tense == b.tense or ({a.tense, b.tense} == {"past", "perfect"} and not lasting)


def _symbols(utterance: Utterance, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Each symbol with the words that it was read from."""
    words, at = [token.word for token in utterance.tokens], 0
    if tuple(words[:1]) in lexicon.lists["answers"]:
        yield "NO", words[0]  # without its comma, "no, take it" must not pass for "do not take it"
    while at < len(words):
        size, symbols = lexicon.listed(words[at:])
        if not size:
            number = utterance.tokens[at].number
            size, symbols = 1, (number,) if number else lexicon.inflected(words[at])
        yield from ((symbol, " ".join(words[at : at + size])) for symbol in symbols)
        at += size


def _main_clause(
    symbols: Sequence[tuple[str, str]], utterance: Utterance, lexicon: Lexicon
) -> Sequence[tuple[str, str]]:
    """Without the "if it is worse" of "Come back if it is worse", whose "is" does not make a statement."""
    links = [at for at, (symbol, _) in enumerate(symbols) if lexicon.kinds.get(symbol) in ("link", "asking")]
    if links[:1] == [0] and utterance.topic and not utterance.question:
        rest = (at for at, (_, words) in enumerate(symbols) if not utterance.topic.issuperset(words.split()))
        start = next(rest, 0)
        while start > 1 and symbols[start - 1][0].isupper() and symbols[start - 1][0] != "PLURAL":
            start -= 1  # the main clause's own subject, which the first clause also has
        return symbols[start:]
    return symbols[: next((at for at in links if at), len(symbols))]


def _mood(main: Sequence[str], question: bool) -> str:
    """ "Take it", "You must take it" and "Can I see your card?" all direct the listener."""
    if "REQUEST" in main:
        return "directive"
    if question:
        return "question"
    if "MUST" in main and "I" not in main and not {"WAS", "PAST", "WILL"} & set(main):
        return "directive"
    rest = main[2:] if list(main[:2]) == ["DO", NOT] else main
    return (
        "statement" if _FINITE & set(rest) or set(rest[:1]) & {"I", "YOU", "IT", "ME", "MY"} else "directive"
    )


def _question_word_first(concepts: list[Concept]) -> list[Concept]:
    """ "You have how many children?" and "And the pain, when did it start?" ask as the plain order does."""
    for at, concept in enumerate(concepts):
        if concept.kind == "asking" and concept.name != "howmuch" and at == len(concepts) - 1:
            return [concept, *concepts[:at]]
        if (
            at
            and (concept.kind == "asking" or concept.name == "when")
            and all(c.fronted for c in concepts[:at])
        ):
            return [concept, *concepts[:at], *concepts[at + 1 :]] if concepts[0].kind in _NOUNS else concepts
    return concepts


def _role(symbol: str, lexicon: Lexicon) -> str:
    kind = lexicon.kinds.get(symbol)
    if kind == "people" or symbol in ("I", "YOU", "ME"):
        return symbol
    return "does" if kind in ("action", "light") or (kind is None and symbol.islower()) else ""


def _concepts(symbols: Sequence[tuple[str, str]], lexicon: Lexicon, question: bool) -> tuple[Concept, ...]:
    concepts: list[Concept] = []
    marks: set[str] = set()
    for symbol, words in symbols:
        if symbol in _MARKS:
            marks.add(symbol)
        elif symbol == "PLURAL" and concepts:
            concepts[-1] = replace(concepts[-1], plural=True)
        elif symbol == NOT or (symbol == "NONE" and all(concept.name != NOT for concept in concepts)):
            concepts.append(Concept(NOT, "hedge", words))
        elif symbol == "NOW" and not question:
            concepts.append(Concept("currently", "time", words))
        elif symbol == "ANY" and all(concept.name != NOT for concept in concepts):
            concepts.append(Concept("anything", "", words))
        elif not symbol.isupper():
            kind = "number" if symbol.startswith("#") else lexicon.kinds.get(symbol, "")
            if kind == "unit" and "ONE" in marks:
                concepts.append(Concept("#1", "number", "1", frozenset(marks - {"A", "ONE"})))
                marks.clear()
            if kind == "symptom" and concepts and concepts[-1].kind == "light":  # to feel pain is to have it
                marks |= concepts.pop().marks
            concepts.append(Concept(symbol, kind, words, frozenset(marks)))
            marks = set()
    return tuple(concepts)


def _equated(concepts: Sequence[Concept], lexicon: Lexicon) -> Iterator[Concept]:
    """Put the usual concepts for a run that means the same: "check the pulse" is "take the pulse"."""
    names, at = tuple(concept.name for concept in concepts), 0
    while at < len(concepts):
        size = next((size for size in (3, 2) if names[at : at + size] in lexicon.equivalents), 1)
        run = concepts[at : at + size]
        kept = {concept.name: concept for concept in run}
        for name in lexicon.equivalents[names[at : at + size]] if size > 1 else kept:
            yield kept.get(name) or Concept(name, lexicon.kinds.get(name, ""), run[0].words)
        at += size


def _tense(grammar: frozenset[str], question: bool) -> str:
    """ "Any vomiting?" leaves its tense open."""
    if question and "A" in grammar and not grammar & {*_FINITE, "YOU", "I"}:
        return "open"
    if "WILL" in grammar:
        return "future" + " in the past" * ("WAS" in grammar)
    if not grammar & {"PAST", "WAS"}:
        return "present"
    if "HAVE" in grammar:
        return "perfect"
    return "was" if "WAS" in grammar else "state" if "BE" in grammar else "past"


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


def _same_marks(a: Concept, b: Concept) -> bool:
    groups = _RIVALS[: 1 if a.kind in ("symptom", "body") else 3]  # to be diabetic is to have diabetes
    rivals = ((a.marks & group, b.marks & group) for group in groups)
    timed = a.kind == "number" and (a.marks ^ b.marks) & {"IN", "AT", "TO"}
    return a.plural == b.plural and not timed and all(x & y or not x or not y for x, y in rivals)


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
        led = [[part[0].marks & _RIVALS[0] for part in twin] for twin in twins]
        swapped = any(x[0] and x[0] == y[1] and not x[1] for x, y in (led, led[::-1]))
        fronted = any(all(c.fronted and c.kind in _NOUNS for c in part) for twin in twins for part in twin)
        compound = any("OF" in marks for twin in led for marks in twin) and len(turned) == 2
        return not swapped and (fronted or compound or any(all(map(_is_mobile, twin)) for twin in twins))
    return False


def _is_mobile(part: Sequence[Concept]) -> bool:
    lone_symptom = len(part) == 1 and part[0].kind == "symptom"
    return lone_symptom or part[0].kind in ("link", "number", "time") or bool(part[0].marks & _RIVALS[0])
