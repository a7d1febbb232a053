"""The gist of a sentence: its concepts, mood, tense and persons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dragoman.translate.phrasebook.lexicon import Lexicon
from dragoman.translate.phrasebook.utterance import Utterance

NOT = "NOT"
STRANDED = "stranded"
"""The kind of a preposition that nothing follows."""
RIVALS = ({"IN", "ON", "AT", "TO", "FOR", "OF"}, {"A", "THE", "THIS", "THAT", "OWN"}, {"BE", "HAVE"})
"""Small words that may be left out, but not swapped for another of their group."""
_MARKS = {"ONE"}.union(*RIVALS)
_PERSONS = {"I": 1, "ME": 1, "MY": 1, "YOU": 2, "YOUR": 2}
FINITE = {"BE", "DO", "HAVE", "WAS", "PAST", "WILL", "CAN"}
NOUNS = ("thing", "unit", "body", "symptom")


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
    main = [
        symbol
        for symbol, _ in _main_clause(symbols, utterance, lexicon)
        if symbol not in ("IDLE", "NO", "THE")
    ]
    if symbols and symbols[-1][0] in ("THIS", "THAT"):
        grammar |= {"IT"}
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
        "statement" if FINITE & set(rest) or set(rest[:1]) & {"I", "YOU", "IT", "ME", "MY"} else "directive"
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
            return [concept, *concepts[:at], *concepts[at + 1 :]] if concepts[0].kind in NOUNS else concepts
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
    stranded = sorted(marks & RIVALS[0] - {"FOR"})  # "How long have you been on that?"
    return (*concepts, *(Concept(mark.lower(), STRANDED, mark.lower()) for mark in stranded))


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
    if question and "A" in grammar and not grammar & {*FINITE, "YOU", "I"}:
        return "open"
    if "WILL" in grammar:
        return "future" + " in the past" * ("WAS" in grammar)
    if not grammar & {"PAST", "WAS"}:
        return "present"
    if "HAVE" in grammar:
        return "perfect"
    return "was" if "WAS" in grammar else "state" if "BE" in grammar else "past"
