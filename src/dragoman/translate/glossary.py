"""A site's terms and names, which come out as given whatever the translator."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

from dragoman.packs import Shelf
from dragoman.storage import home
from dragoman.tables import read_table, write_table
from dragoman.terms import Key, Occurrence, TermIndex, term_key
from dragoman.translate.placeholders import (
    SENTENCE_START,
    Translate,
    nothing_but,
    through_placeholders,
    with_terms,
)
from dragoman.turn import Finding, Span

Entry = Mapping[str, str]
"""One thing's term in each language that has one, by tag."""


class Glossary:
    """A column for each language. Rows that share a term are synonyms, and the first is preferred."""

    def __init__(self, entries: Iterable[Entry] = (), shelf: Shelf | None = None) -> None:
        self.entries = tuple(
            {tag.casefold(): term for tag, term in entry.items() if term} for entry in entries
        )
        self.languages = tuple(dict.fromkeys(tag for entry in self.entries for tag in entry))
        self.unread_columns: tuple[str, ...] = ()
        self._shelf = shelf
        self._indexes: dict[tuple[str, str], TermIndex[list[str]]] = {}
        self._terms: dict[str, tuple[str, ...]] = {}

    @staticmethod
    def site_path() -> Path:
        return home() / "site" / "glossary.csv"

    @classmethod
    def load(cls, shelf: Shelf | None = None) -> Self:
        """The site's stored glossary; empty if it has none. `shelf` has the packs that word the findings."""
        path = cls.site_path()
        return cls(read_table(path) if path.exists() else (), shelf)

    @classmethod
    def read(cls, path: Path | str, shelf: Shelf) -> Self:
        """A user's table, whose header names two languages or more. One faulty row refuses all of it."""
        table = read_table(
            path, language=lambda name: pack.tag if (pack := shelf.get(name)) else None, min_languages=2
        )
        entries = ({tag: row.term(tag) for tag in table.languages} for row in table)
        glossary = cls((entry for entry in entries if any(entry.values())), shelf)
        glossary.unread_columns = tuple(name for name in table.columns if name not in table.languages)
        return glossary

    def save(self, path: Path | str | None = None) -> None:
        """Write the table, by default as the site's own."""
        write_table(path or self.site_path(), self.languages or ("en", "es", "fr"), self.entries)

    def updated(self, newer: "Glossary") -> "Glossary":
        """With the rows of `newer` first. An old row with the same first term lends its other languages."""
        old: dict[tuple[str, Key], list[int]] = {}
        for place, entry in enumerate(self.entries):
            for tag, term in entry.items():
                old.setdefault((tag, term_key(term)), []).append(place)
        merged, superseded = [], set()
        for entry in newer.entries:
            tag, term = next(iter(entry.items()))
            places = old.get((tag, term_key(term)), [])
            superseded.update(places)
            lent = {tag: term for place in reversed(places) for tag, term in self.entries[place].items()}
            merged.append({**entry, **lent, **entry})
        kept = (entry for place, entry in enumerate(self.entries) if place not in superseded)
        return Glossary([*merged, *kept], self._shelf)

    def terms(self, tag: str) -> tuple[str, ...]:
        """Every term in one language, as a recogniser may be told to expect."""
        if (tag := tag.casefold()) not in self._terms:
            self._terms[tag] = tuple(dict.fromkeys(filter(None, (entry.get(tag) for entry in self.entries))))
        return self._terms[tag]

    def find(self, text: str, source: str, target: str) -> list[Occurrence[list[str]]]:
        """The terms in `text` that the target language has, each with its renderings, preferred one first."""
        source, target = source.casefold(), target.casefold()
        if (source, target) not in self._indexes:
            renderings: dict[Key, tuple[str, list[str]]] = {}
            for entry in self.entries:
                if source in entry and target in entry:
                    renderings.setdefault(term_key(entry[source]), (entry[source], []))[1].append(
                        entry[target]
                    )
            self._indexes[source, target] = TermIndex(renderings.values())
        found = self._indexes[source, target].find(text)
        return [term for term in found if not (_is_name(term, text) and text[term.start].islower())]

    def places(self, source_text: str, translation: str, source: str, target: str) -> list[tuple[Span, Span]]:
        """Where the terms stand in both texts. A name that opens a sentence may be the common word, and is left out."""
        places = []
        for term in self.find(source_text, source, target):
            if not (_is_name(term, source_text) and SENTENCE_START.match(source_text, term.start)):
                there = _wanted([term]).find(translation)
                places += [((term.start, term.end), (found.start, found.end)) for found in there]
        return places

    def translate(self, text: str, source: str, target: str, translator: Translate) -> list[str]:
        """Candidates, best first: those with every term, and then the rest, which `missing` will hold.

        The translator's own wording is best where it has the terms already, since its grammar agrees with
        them. Otherwise it is given invented names in their place, which even weak models copy through.
        """
        terms = self.find(text, source, target)
        if not terms:
            return translator(text)
        preferred = [Occurrence(term.start, term.end, term.value[0]) for term in terms]
        plain = [] if nothing_but(text, preferred) else translator(text)
        wanted = _wanted(terms)
        good = [with_terms(said, wanted.find(said)) for said in plain if not _absent(terms, said)]
        good = good or through_placeholders(text, preferred, translator)
        return list(dict.fromkeys([*good, *(said for said in plain if _absent(terms, said))]))

    def missing(self, source_text: str, translation: str, source: str, target: str) -> tuple[Finding, ...]:
        """A finding, in the speaker's language, for each term that did not come out."""
        findings = []
        for term in _absent(self.find(source_text, source, target), translation):
            self._shelf = self._shelf or Shelf()
            pack = self._shelf.get(source) or self._shelf.find("en")
            said = source_text[term.start : term.end]
            message = pack.message("glossary_findings", "missing", said=said, term=term.value[0])
            findings.append(Finding("glossary", message, (term.start, term.end)))
        return tuple(findings)


def _is_name(term: Occurrence[list[str]], text: str) -> bool:
    """One word with a capital, the same in both languages: "Dolores", which in lower case is pains."""
    key = term_key(text[term.start : term.end])
    return len(key) == 1 and term.value[0].istitle() and term_key(term.value[0]) == key


def _wanted(terms: Sequence[Occurrence[list[str]]]) -> TermIndex[str]:
    return TermIndex((rendering, rendering) for term in terms for rendering in term.value)


def _absent(terms: Sequence[Occurrence[list[str]]], translation: str) -> list[Occurrence[list[str]]]:
    """Each term once. One that is said twice need not come out twice: a pronoun may stand for it."""
    present = {term_key(found.value) for found in _wanted(terms).find(translation)} if terms else set()
    absent = (term for term in reversed(terms) if present.isdisjoint(map(term_key, term.value)))
    return list({term.value[0]: term for term in absent}.values())[::-1]
