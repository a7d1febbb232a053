"""A pack's matching.toml: which words are idle, which are grammar, and which mean the same."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from dragoman.errors import InputError
from dragoman.facts.grammar import expand, phrases
from dragoman.facts.words import split_words
from dragoman.packs import Pack

Words = tuple[str, ...]
_MAX_PHRASE_WORDS = 8
_LEAST_STEM_LETTERS = 2
_LISTS = (
    "hesitations",
    "openers",
    "closers",
    "asides",
    "tags",
    "courtesies",
    "questions",
    "answers",
    "requests",
    "starters",
    "checks",
    "abilities",
)


def spelling(word: str) -> str:
    """Lower case, with its accents: they tell "tomo" (I take) from "tomó" (she took)."""
    return unicodedata.normalize("NFC", word.casefold())


class Lexicon:
    """Turns words into symbols: a concept in lower case, or a point of grammar in capitals."""

    def __init__(self, pack: Pack) -> None:
        self.kinds: dict[str, str] = {}
        """The table that lists each concept: body, people, time and so on."""
        self._symbols: dict[Words, Words] = {}
        try:
            self._read(pack.data("matching"))
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(f"{pack.folder / 'matching.toml'}: {error}; see docs/phrases.md") from error

    def _read(self, data: dict[str, Any]) -> None:
        speech = data.get("speech", {})
        self.lists = {name: frozenset(_listed(speech.get(name, ""))) for name in _LISTS}
        for symbols, listed in data.get("grammar", {}).items():
            self._symbols |= dict.fromkeys(_listed(listed), tuple(symbols.split()))
        for kind, lines in data.get("words", {}).items():
            for line in filter(str.strip, re.split("[;\n]", lines)):
                named, _, listed = line.rpartition("=")
                wordings = list(_listed(listed))
                concepts = tuple(named.split()) or ("".join(wordings[0]),)
                self._symbols |= dict.fromkeys(wordings, concepts)
                if len(concepts) == 1:
                    self.kinds.setdefault(concepts[0], kind)
        self.equivalents = {
            tuple(wording.split()): tuple(usual.split())
            for usual, listed in data.get("equivalents", {}).items()
            for item in phrases(listed)
            for wording in expand(item)
        }
        endings = dict(data.get("endings", {}))
        self._regular = endings.pop("unknown_too", False) is True
        rules = ((rule.split(">"), key) for key, listed in endings.items() for rule in phrases(listed))
        self._endings = [(ending, base, tuple(key.split())) for (ending, base), key in rules]

    def leading(self, name: str, words: Sequence[str]) -> int:
        """How many words the longest phrase of a list takes from the start."""
        sizes = range(min(len(words), _MAX_PHRASE_WORDS), 0, -1)
        return next((size for size in sizes if tuple(words[:size]) in self.lists[name]), 0)

    def trailing(self, name: str, words: Sequence[str]) -> int:
        sizes = range(min(len(words), _MAX_PHRASE_WORDS), 0, -1)
        return next((size for size in sizes if tuple(words[-size:]) in self.lists[name]), 0)

    def listed(self, words: Sequence[str]) -> tuple[int, Words]:
        """The length and symbols of the longest listed phrase at the start; 0 if there is none."""
        for size in range(min(len(words), _MAX_PHRASE_WORDS), 0, -1):
            if symbols := self._symbols.get(tuple(words[:size])):
                return size, symbols
        return 0, ()

    def inflected(self, word: str) -> Words:
        """A word that is not listed: a listed one with an ending, or else a concept of its own."""
        stems = [
            (word.removesuffix(ending), base, symbols)
            for ending, base, symbols in self._endings
            if word.endswith(ending) and len(word) - len(ending) >= _LEAST_STEM_LETTERS
        ]
        for stem, base, symbols in stems:
            if (known := self._symbols.get((stem + base,))) and known[-1].islower():
                return (*known, *symbols) if symbols == ("PLURAL",) else (*symbols, *known)
        if self._regular and stems and len(stems[0][0]) > _LEAST_STEM_LETTERS and not word.endswith("ss"):
            stem, _, symbols = stems[0]
            return (stem, *symbols) if symbols == ("PLURAL",) else (*symbols, stem)
        return (word,)


def _listed(listed: str) -> Iterator[Words]:
    for item in phrases(listed):
        for text in expand(item):
            if words := tuple(spelling(text[slice(*word.span)]) for word in split_words(text)):
                yield words
