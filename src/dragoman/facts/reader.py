"""The facts reader."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from dragoman.errors import InputError
from dragoman.facts import clauses, disfluency
from dragoman.facts.fact import NUMERIC, Fact, Reading
from dragoman.facts.grammar import Chart, Match, covered, longest
from dragoman.facts.senses import Ambiguity, Sense
from dragoman.facts.units import is_dose
from dragoman.facts.vocabulary import FACT_TABLES, Vocabulary
from dragoman.facts.words import PAUSES, Word, fold, split_words
from dragoman.packs import Pack
from dragoman.terms import Occurrence, spliced
from dragoman.turn import Span

MAX_CHARACTERS = 20_000
MAX_CORRECTIONS = 20
NUMBER_LETTERS = 10
"""The length that a number counts for, be it "15:30" or "half past three in the afternoon"."""


class FactsReader:
    """Finds what a text in one language says that must not change. It keeps no text."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.vocabulary = Vocabulary(pack)

    @property
    def has_vocabulary(self) -> bool:
        """A complete one. Without it, only digits and the symbols of units are sure to be read."""
        return self.vocabulary.present

    def read(self, text: str) -> tuple[Fact, ...]:
        """The facts in the order they are said."""
        return self.parse(text).facts

    def parse(self, text: str, taught: Sequence[Fact] = ()) -> Reading:
        """The facts, with the words and clauses that they were found in. `taught` are known beforehand."""
        return self._parse(text, taught)[0]

    def numbers(self, text: str, words: Sequence[Word]) -> list[Fact]:
        """The numerals among the words of a text. A taught language's number words are in its vocabulary."""
        if not self.vocabulary.partial:
            return self.vocabulary.numerals.find(text, words)
        _, numerals, chart = self._chart(text)
        return [*(group[0].fact for group in longest(chart.all("number")) if len(group) == 1), *numerals]

    def doses(self, text: str) -> tuple[Span, ...]:
        """Where the text gives an amount of medicine: "two tablets", "5 ml", "take two"."""
        reading = self.parse(text)
        facts = reading.facts
        if not self.has_vocabulary and (reading.of("drug") or any(map(is_dose, facts))):
            return tuple(_with_next_word(fact, reading) for fact in reading.of("quantity"))
        dosed = {f.clause for f in facts if f.kind in ("drug", "frequency") or f.value == "take"}
        return tuple(
            fact.span
            for fact in facts
            if (is_dose(fact) and (fact.certain or fact.clause in dosed))
            or (fact.kind == "quantity" and fact.unit is None and fact.certain and fact.clause in dosed)
        )

    def mentions_allergy(self, text: str) -> bool:
        """Whether the text speaks of an allergy, if only to ask about one or deny it."""
        return any(fact.kind == "topic" and fact.value == "allergy" for fact in self.read(text))

    def ambiguities(self, text: str) -> tuple[Ambiguity, ...]:
        """The numbers and words with two dangerous senses that the context does not settle."""
        _, numerals, chart = self._chart(text)
        found = []
        for start, end in (number.span for number in numerals):
            if rivals := self.vocabulary.numerals.rivals(text[start:end]):
                senses = tuple(Sense(rival, text[:start] + rival + text[end:]) for rival in rivals)
                found.append(Ambiguity(word=text[start:end], span=(start, end), senses=senses))
        return (*found, *self.vocabulary.senses.find(text, chart))

    def instructions(self, sentence: str) -> list[str]:
        """The sentence, cut where one command runs on into the next with no mark or conjunction."""
        return _cut(sentence, clauses.run_ons(*self._parse(sentence)))

    def clauses(self, sentence: str) -> list[str]:
        """The sentence, cut wherever both parts keep their meaning alone."""
        return _cut(sentence, clauses.seams(*self._parse(sentence)))

    def simplified(self, sentence: str) -> str:
        """The sentence with the pack's `[simpler]` words, which weak translators know."""
        found = (group[0].fact for group in longest(self._chart(sentence)[2].all("simpler")))
        return spliced(sentence, (Occurrence(*fact.span, fact.value) for fact in found))

    def is_unfinished(self, clause: str) -> bool:
        """Whether more must follow: a unit, what a function word leads to, a correction or a negation."""
        late = self.vocabulary.negation_comes_last
        return disfluency.is_unfinished(*self._parse(clause), negation_comes_last=late)

    def resolve_corrections(self, text: str) -> str:
        """ "Take ten, sorry, five tablets" becomes "Take five tablets". What is in doubt stays as it is."""
        for _ in range(MAX_CORRECTIONS):
            if (mended := disfluency.corrected(*self._parse(text), self.vocabulary)) is None:
                break
            text = mended
        return text

    def opens_with_correction(self, clause: str, earlier: str | None = None) -> bool:
        """Whether the clause begins like "Sorry, five"; given `earlier`, with a kind of fact said there."""
        reading, chart = self._parse(clause)
        return disfluency.opens_with_correction(
            reading, chart, None if earlier is None else self.read(earlier)
        )

    def _parse(self, text: str, taught: Sequence[Fact] = ()) -> tuple[Reading, Chart]:
        words, numerals, chart = self._chart(text, taught)
        tables = (*FACT_TABLES, "ignore", "filler")
        groups = longest(
            match for table in tables for match in chart.all(table) if self._stands(match, text, chart)
        )
        breaks = clauses.conjunctions(chart, groups)
        clause_of = clauses.numbered(words, groups, {match.start for match in breaks})
        facts = [fact for group in groups for fact in _facts(group, text, clause_of[group[0].start])]
        facts = _scope_negations(sorted((*facts, *_listed_numbers(numerals, words)), key=lambda f: f.span))

        fillers = covered(match for group in groups for match in group if match.fact.kind == "filler")
        idle = fillers | covered(breaks)
        content: dict[int, list[Word]] = {}
        for index, word in enumerate(words):
            if index not in idle and word.key.isalnum() and word.key not in self.vocabulary.function_words:
                content.setdefault(clause_of[index], []).append(word)
        numbers = [
            group[0] for group in groups if any(m.fact.kind in NUMERIC and m.fact.certain for m in group)
        ]
        uncounted = fillers | covered(numbers)
        letters = sum(
            len(w.key) + 1 for i, w in enumerate(words) if i not in uncounted and w.key not in PAUSES
        )
        singular = frozenset(
            fact.value
            for fact in facts
            if fact.kind in ("unit", "body")
            and not text[slice(*fact.span)].lower().endswith(self.vocabulary.plural_endings)
        )
        by_clause = tuple(map(tuple, content.values()))
        length = letters + NUMBER_LETTERS * len(numbers)
        joints = tuple(words[match.start].span[0] for match in breaks)
        return Reading(
            text, tuple(words), tuple(facts), by_clause, tuple(numerals), length, joints, singular
        ), chart

    def _chart(self, text: str, taught: Sequence[Fact] = ()) -> tuple[list[Word], list[Fact], Chart]:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"a text of {len(text)} characters is over the limit of {MAX_CHARACTERS}; split it"
            )
        words = split_words(text, self.vocabulary.grammar.distinct)
        numerals = self.vocabulary.numerals.find(text, words)
        chart = Chart(self.vocabulary.grammar, words, (*numerals, *self.vocabulary.drugs.find(words)), taught)
        return words, numerals, chart

    def _stands(self, match: Match, text: str, chart: Chart) -> bool:
        """After a title such as "doctor", only a capital letter shows that a name follows."""
        if match.fact.kind != "name":
            return True
        if chart.at("drug", match.start) or (match.fact.value == "drug" and chart.at("day", match.start)):
            return False
        word = text[slice(*match.fact.span)]
        return fold(word) not in self.vocabulary.function_words and (match.fact.certain or word.istitle())


def _cut(text: str, offsets: Iterable[int]) -> list[str]:
    return [text[start:end].strip() for start, end in pairwise((0, *offsets, len(text)))]


def _with_next_word(number: Fact, reading: Reading) -> Span:
    """In a language that cannot be read, the word beside a bare number may be its unit."""
    following = next((word for word in reading.words if word.span[0] >= number.span[1]), None)
    if number.unit or not following or not following.key[0].isalpha():
        return number.span
    return number.span[0], following.span[1]


def _listed_numbers(numerals: Sequence[Fact], words: Sequence[Word]) -> list[Fact]:
    """The items of "1,2,3", which no pattern can match as they are not words of their own."""
    starts, ends = {word.span[0] for word in words}, {word.span[1] for word in words}
    listed = (n for n in numerals if n.span[0] not in starts or n.span[1] not in ends)
    return [replace(number, kind="quantity") for number in listed if number.kind == "number"]


def _facts(group: Sequence[Match], text: str, clause: int) -> list[Fact]:
    """One fact for each kind that the words were listed under; its further values are other readings."""
    families: dict[str, dict[tuple[str, str], Fact]] = {}
    for match in sorted(group, key=lambda match: not match.fact.certain):
        for fact in match.fact.readings:
            if fact.kind == "name":
                fact = replace(fact, value=fold(text[slice(*fact.span)]), certain=True)
            if fact.kind in FACT_TABLES or fact.kind in NUMERIC:
                family = families.setdefault("number" if fact.kind in NUMERIC else fact.kind, {})
                family.setdefault((fact.kind, fact.value), replace(fact, clause=clause, others=()))
    readings = (tuple(family.values()) for family in families.values())
    return [replace(first, others=tuple(others)) if others else first for first, *others in readings]


def _scope_negations(facts: Sequence[Fact]) -> list[Fact]:
    """Mark what follows a negation in its clause. "Ne ... pas" and "no ... nada" are one negation each."""
    plain: dict[int, Fact] = {}
    for fact in facts:
        if fact.kind == "negation" and fact.value == "not":
            first = plain.get(fact.clause, fact)
            span = first.span[0], (first if first.certain else fact).span[1]
            plain[fact.clause] = replace(first, span=span, certain=first.certain or fact.certain)
    scoped, negated = [], set()
    for fact in facts:
        if fact.kind != "negation":
            scoped.append(replace(fact, negated=True) if fact.clause in negated else fact)
            continue
        if fact.value == "not":
            if plain[fact.clause].span[0] != fact.span[0]:
                continue
            fact = plain[fact.clause]
        scoped.append(fact)
        if fact.certain or fact.value == "nor":
            negated.add(fact.clause)
    return scoped
