"""A site's own pronunciations: its table, and how they reach a voice."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import regex

from dragoman.packs import Shelf
from dragoman.storage import home
from dragoman.tables import read_table, write_table
from dragoman.terms import Key, TermIndex, spliced, term_key

_IPA = regex.compile("[\u0250-\u02bb\u02bd-\u02ff]")
_ONE_LETTER = regex.compile(r"[\p{Latin}βθχ]\p{M}*")
_NO_MARKUP = str.maketrans("[]", "()")


@dataclass(frozen=True)
class Pronunciation:
    word: str
    pronunciation: str
    language: str = ""
    """A language tag, or nothing for every language."""


class Pronunciations:
    """A table with the columns `word`, `pronunciation` and, if wanted, `language`."""

    def __init__(self, entries: Iterable[Pronunciation] = ()) -> None:
        """Of two entries for a word in one language, the later counts."""
        self._entries = {_key(entry): entry for entry in entries}

    @staticmethod
    def site_path() -> Path:
        return home() / "site" / "pronunciations.csv"

    @classmethod
    def load(cls) -> Self:
        """The site's stored table; empty if it has none."""
        path = cls.site_path()
        rows = read_table(path, ["word", "pronunciation", "language"]) if path.exists() else ()
        return cls(Pronunciation(row["word"], row["pronunciation"], row["language"]) for row in rows)

    @classmethod
    def read(cls, path: Path | str, shelf: Shelf) -> Self:
        """A user's table. One faulty row refuses all of it."""
        entries: dict[tuple[Key, str], tuple[int, Pronunciation]] = {}
        for row in read_table(path, ["word", "pronunciation"]):
            word, said = row.term("word"), row.term("pronunciation")
            if not word or not said:
                raise row.error("a word and its pronunciation are both needed; complete the row or remove it")
            pack = shelf.get(row["language"]) if row.get("language") else None
            if row.get("language") and not pack:
                raise row.error(f"unknown language {row['language']!r}; see `dragoman languages list`")
            entry = Pronunciation(word, said, pack.tag if pack else "")
            line, first = entries.setdefault(_key(entry), (row.line, entry))
            if first.pronunciation != said:
                raise row.error(f"line {line} gives {word!r} another pronunciation; keep one of them")
        return cls(entry for _, entry in entries.values())

    def save(self, path: Path | str | None = None) -> None:
        """Write the table, by default as the site's own."""
        write_table(path or self.site_path(), ["word", "pronunciation", "language"], map(asdict, self))

    def updated(self, newer: "Pronunciations") -> "Pronunciations":
        return Pronunciations([*self, *newer])

    def of(self, tag: str) -> dict[str, str]:
        """What `SpokenForm` takes. An entry for this language overrides one for every language."""
        entries = (entry for language in ("", tag) for entry in self if entry.language == language)
        return {entry.word: entry.pronunciation for entry in {term_key(e.word): e for e in entries}.values()}

    def __iter__(self) -> Iterator[Pronunciation]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)


class Lexicon:
    """Puts pronunciations into a text. No other square bracket is left, so a text cannot pose as sounds."""

    def __init__(self, pronunciations: Mapping[str, str]) -> None:
        self._index = TermIndex((word, said.translate(_NO_MARKUP)) for word, said in pronunciations.items())

    def respelled(self, text: str) -> str:
        text = text.translate(_NO_MARKUP)
        return spliced(text, (found for found in self._index.find(text) if not _sounds(found.value)))

    def with_sounds(self, text: str) -> str:
        text = text.translate(_NO_MARKUP)
        found = ((word, _sounds(word.value)) for word in self._index.find(text))
        text = spliced(text, (replace(word, value=f"[[{ipa}]]") if ipa else word for word, ipa in found))
        return regex.sub(r"\]\] ?([.,;:?!])", r"\1]]", text)  # Piper drops a mark that follows the brackets


def _sounds(pronunciation: str) -> str:
    """The sounds as eSpeak NG writes them, or nothing if this is a respelling."""
    tokens = pronunciation.split()
    letters = sum(1 for token in tokens if _ONE_LETTER.fullmatch(token) and token.islower())
    if not (pronunciation.startswith("/") or _IPA.search(pronunciation) or letters > max(1, len(tokens) / 2)):
        return ""
    sounds = regex.sub(r"[\s/().\u0361\u035c]", "", pronunciation)
    return unicodedata.normalize("NFD", sounds).replace("g", "ɡ").replace(":", "ː").replace("'", "ˈ")


def _key(entry: Pronunciation) -> tuple[Key, str]:
    return term_key(entry.word), entry.language
