"""The facts reader."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dragoman.errors import InputError
from dragoman.facts import disfluency
from dragoman.facts.fact import NUMERIC, Fact, Reading
from dragoman.facts.grammar import Chart, Match, longest
from dragoman.facts.senses import Ambiguity
from dragoman.facts.units import is_dose
from dragoman.facts.vocabulary import FACT_TABLES, Vocabulary
from dragoman.facts.words import PAUSES, Word, fold, split_words
from dragoman.packs import Pack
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
        """Without one, only digits and the symbols of units are read."""
        return self.vocabulary.present

    def read(self, text: str) -> tuple[Fact, ...]:
        """The facts in the order they are said."""
        return self.parse(text).facts

    def parse(self, text: str) -> Reading:
        """The facts, together with the words and clauses that they were found in."""
        return self._parse(text)[0]

    def doses(self, text: str) -> tuple[Span, ...]:
        """Where the text gives an amount of medicine: "two tablets", "5 ml", "take two"."""
        facts = self.read(text)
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
        """The words with two dangerous senses that the context does not settle."""
        return tuple(self.vocabulary.senses.find(text, self._chart(text)[2]))

    def is_unfinished(self, clause: str) -> bool:
        """Whether more must follow: a unit, what a function word leads to, a correction or a negation."""
        late = self.vocabulary.negation_comes_last
        return disfluency.is_unfinished(*self._parse(clause), negation_comes_last=late)

    def resolve_corrections(self, text: str) -> str:
        """ "Take ten, sorry, five tablets" becomes "Take five tablets". What is in doubt stays as it is."""
        for _ in range(MAX_CORRECTIONS):
            if (mended := disfluency.corrected(*self._parse(text), self.vocabulary.function_words)) is None:
                break
            text = mended
        return text

    def opens_with_correction(self, clause: str, earlier: str | None = None) -> bool:
        """Whether the clause begins like "Sorry, five"; given `earlier`, with a kind of fact said there."""
        reading, chart = self._parse(clause)
        return disfluency.opens_with_correction(
            reading, chart, None if earlier is None else self.read(earlier)
        )

    def _parse(self, text: str) -> tuple[Reading, Chart]:
        words, numerals, chart = self._chart(text)
        tables = (*FACT_TABLES, "ignore", "filler")
        groups = longest(
            match for table in tables for match in chart.all(table) if self._stands(match, text, chart)
        )
        breaks = _breaks(chart, groups)
        clauses = _number_clauses(words, groups, {match.start for match in breaks})
        facts = [fact for group in groups for fact in _facts(group, text, clauses[group[0].start])]
        facts = _scope_negations(sorted((*facts, *_listed_numbers(numerals, words)), key=lambda f: f.span))

        fillers = _covered(match for group in groups for match in group if match.fact.kind == "filler")
        idle = fillers | _covered(breaks)
        content: dict[int, list[Word]] = {}
        for index, word in enumerate(words):
            if index not in idle and word.key.isalnum() and word.key not in self.vocabulary.function_words:
                content.setdefault(clauses[index], []).append(word)
        numbers = [
            group[0] for group in groups if any(m.fact.kind in NUMERIC and m.fact.certain for m in group)
        ]
        uncounted = fillers | _covered(numbers)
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
        return Reading(
            text, tuple(words), tuple(facts), by_clause, tuple(numerals), length, len(breaks), singular
        ), chart

    def _chart(self, text: str) -> tuple[list[Word], list[Fact], Chart]:
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"a text of {len(text)} characters is over the limit of {MAX_CHARACTERS}; split it"
            )
        words = split_words(text, self.vocabulary.grammar.distinct)
        numerals = self.vocabulary.numerals.find(text, words)
        chart = Chart(self.vocabulary.grammar, words, (*numerals, *self.vocabulary.drugs.find(words)))
        return words, numerals, chart

    def _stands(self, match: Match, text: str, chart: Chart) -> bool:
        """After a title such as "doctor", only a capital letter shows that a name follows."""
        if match.fact.kind != "name":
            return True
        if chart.at("drug", match.start) or (match.fact.value == "drug" and chart.at("day", match.start)):
            return False
        word = text[slice(*match.fact.span)]
        return fold(word) not in self.vocabulary.function_words and (match.fact.certain or word.istitle())


def _covered(matches: Iterable[Match]) -> set[int]:
    return {index for match in matches for index in range(match.start, match.end)}


def _listed_numbers(numerals: Sequence[Fact], words: Sequence[Word]) -> list[Fact]:
    """The items of "1,2,3", which no pattern can match as they are not words of their own."""
    starts, ends = {word.span[0] for word in words}, {word.span[1] for word in words}
    listed = (n for n in numerals if n.span[0] not in starts or n.span[1] not in ends)
    return [replace(number, kind="quantity") for number in listed if number.kind == "number"]


def _breaks(chart: Chart, groups: Sequence[Sequence[Match]]) -> list[Match]:
    """The conjunctions, but not the "and" of "two and a half"."""
    ends = {index: group[0].end for group in groups for index in range(group[0].start + 1, group[0].end)}
    found = (group[0] for group in longest(chart.all("break")))
    return [match for match in found if match.start not in ends and ends.get(match.start + 1, 0) <= match.end]


def _number_clauses(words: Sequence[Word], groups: Sequence[Sequence[Match]], breaks: set[int]) -> list[int]:
    """Each word's clause. A clause ends at a mark or a conjunction that is not part of a fact."""
    inside = _covered(group[0] for group in groups)
    clauses, clause = [], 0
    for index, word in enumerate(words):
        clause += index in breaks or (word.key in PAUSES and index not in inside)
        clauses.append(clause)
    return clauses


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
