"""The comparison of a sentence with its translation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from dragoman.errors import InputError
from dragoman.facts.alignment import Alignment, Encoded
from dragoman.facts.amounts import compare_amounts, compare_digits
from dragoman.facts.counted import lost_nouns
from dragoman.facts.coverage import stray_clauses, unrelated
from dragoman.facts.fact import NUMERIC, Difference, Fact, Reading
from dragoman.facts.garbled import breakdown, lost_names, respelled_drugs, untranslated
from dragoman.facts.messages import finding
from dragoman.facts.negation import compare_negations
from dragoman.facts.partial import compare_listed
from dragoman.facts.reader import FactsReader
from dragoman.facts.relations import compare_order, compare_roles, compare_ties
from dragoman.facts.terms import compare_terms
from dragoman.packs import Pack
from dragoman.turn import Finding, Span

if TYPE_CHECKING:
    from dragoman.models.encoder import SentenceEncoder

MAX_COUNTED = 300
"""Each number of one text may be tried against each of the other, so there is a limit."""


class Checker:
    """Finds the differences between a sentence and its translation, or two sentences of one language.

    A `FactsReader` may stand in for a pack, to share it. Without the `encoder`, lost and added clauses are
    judged by length alone. `conversions` accepts an exactly equal amount in another unit, 500 mg for 0.5 g,
    which is right in a person's translation and never to be spoken from a machine's.
    """

    def __init__(
        self,
        source_pack: Pack | FactsReader,
        target_pack: Pack | FactsReader,
        encoder: "SentenceEncoder | None" = None,
        *,
        conversions: bool = False,
    ) -> None:
        self.source_reader = _reader(source_pack)
        self.target_reader = self.source_reader if target_pack == source_pack else _reader(target_pack)
        self._encoder = encoder
        self._conversions = conversions
        translates = self.source_reader.pack.tag != self.target_reader.pack.tag
        self._vocabularies = (
            (self.source_reader.vocabulary, self.target_reader.vocabulary) if translates else None
        )
        one_sided = self.source_reader.vocabulary.tables ^ self.target_reader.vocabulary.tables
        self._one_sided = (
            one_sided - {*NUMERIC, "unit", "name", "invention"} if self.scope == "facts" else frozenset()
        )
        self._last: tuple[str, Encoded | None] | None = None

    @property
    def scope(self) -> Literal["facts", "digits"]:
        """What is sure to be compared: only digits, unless both languages have a complete vocabulary."""
        return (
            "facts" if self.source_reader.has_vocabulary and self.target_reader.has_vocabulary else "digits"
        )

    def compare(
        self, source: str, translation: str, terms: Sequence[tuple[Span, Span]] = ()
    ) -> tuple[Finding, ...]:
        """The findings, numbers first. The last source is remembered, so its candidates cost less.

        `terms` are the places in both texts of words that a site has declared to mean the same.
        """
        taught = self._taught(source, translation, terms)
        said = self._read(source, self.source_reader, taught[0])
        given = self._read(translation, self.target_reader, taught[1])
        last = self._last
        encoded = last[1] if last and last[0] == source else None
        alignment = Alignment(said, given, self._encoder, encoded)
        findings: dict[str, Finding] = {}
        for difference in self._differences(alignment):
            found = finding(difference, said, given, self.source_reader)
            findings.setdefault(found.message, found)
        self._last = source, alignment.encoded
        return tuple(findings.values())

    def forget(self) -> None:
        """Drop the remembered source, when a conversation ends."""
        self._last = None

    def _taught(
        self, source: str, translation: str, terms: Sequence[tuple[Span, Span]]
    ) -> tuple[list[Fact], list[Fact]]:
        """What either vocabulary knows of a term holds for both wordings. If neither does, it is a topic."""
        said: list[Fact] = []
        given: list[Fact] = []
        for here, there in terms:
            term = source[slice(*here)]
            known = (*self.source_reader.read(term), *self.target_reader.read(translation[slice(*there)]))
            if not any(fact.kind in NUMERIC and fact.certain for fact in known):  # numbers are never excused
                meanings = [fact for fact in known if fact.kind not in NUMERIC]
                for fact in meanings or [Fact("topic", f"term:{term.casefold()}", here)]:
                    said.append(replace(fact, span=here, negated=False))
                    given.append(replace(fact, span=there, negated=False))
        return said, given

    def _read(self, text: str, reader: FactsReader, taught: Sequence[Fact]) -> Reading:
        """Kinds of fact that only one of the vocabularies has cannot be compared."""
        reading = reader.parse(text, taught)
        return replace(reading, facts=tuple(f for f in reading.facts if f.kind not in self._one_sided))

    def _differences(self, alignment: Alignment) -> Iterator[Difference]:
        said, given = alignment.source, alignment.translation
        if broken := breakdown(said, given, self._vocabularies):
            yield broken
            return
        if (
            count := max(len(side.of(*NUMERIC, "negation", "drug", "name")) for side in (said, given))
        ) > MAX_COUNTED:
            raise InputError(
                f"a text has {count} numbers, negations and names, over the limit of {MAX_COUNTED}; split it"
            )
        vocabularies = self.source_reader.vocabulary, self.target_reader.vocabulary
        if self.scope == "digits" and all(vocabulary.tables for vocabulary in vocabularies):
            yield from compare_listed(said, given, vocabularies)
            return
        if self.scope == "digits":
            yield from compare_digits(
                said, given, (self.source_reader.has_vocabulary, self.target_reader.has_vocabulary)
            )
            return
        differences, numbers = compare_amounts(said, given, conversions=self._conversions)
        yield from differences
        yield from lost_nouns(alignment)
        yield from compare_negations(alignment)
        yield from compare_terms(alignment)
        yield from compare_order(alignment)
        yield from compare_roles(alignment)
        yield from compare_ties(alignment, numbers)
        yield from lost_names(said, given)
        yield from respelled_drugs(said, given, self.source_reader.vocabulary, self.target_reader.vocabulary)
        if self._vocabularies:
            yield from untranslated(said, given, *self._vocabularies)
        yield from unrelated(alignment)
        lengths = [reader.vocabulary.relative_length for reader in (self.source_reader, self.target_reader)]
        yield from stray_clauses(alignment, lengths[0] / lengths[1])


def _reader(language: Pack | FactsReader) -> FactsReader:
    return language if isinstance(language, FactsReader) else FactsReader(language)
