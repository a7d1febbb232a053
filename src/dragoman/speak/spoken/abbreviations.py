"""Titles, clinical shorthand and signs."""

from collections.abc import Mapping
from typing import Any

import regex

from dragoman.speak.spoken.nouns import Nouns
from dragoman.speak.spoken.reading import (
    SPACE,
    WORD_END,
    Reading,
    any_of,
    keeping_full_stop,
    unspaced,
    word_before,
)

_IN_A_NAME = regex.compile(r"(?<=\p{Lu}-)|-\p{Lu}")  # "SL-CoV"
_DOSE_BEFORE = regex.compile(r"(?<=\p{N}[^.!?]{0,25})")


class Abbreviations:
    def __init__(self, data: Mapping[str, Any], nouns: Nouns) -> None:
        self._nouns, self._numbers = nouns, data["numbers"]
        self._titles, self._signs = _by_spelling(data["titles"]), _by_spelling(data["before_a_number"])
        self._after_dose = _by_spelling(data.get("after_a_dose", {}))
        self._short = _by_spelling(data["abbreviations"]) | self._after_dose
        self._title = regex.compile(
            rf"({any_of(_spellings(data['titles']))})(?={SPACE}?\p{{Lu}})(?:(?<=\.)|\b)"
        )
        short = [*_spellings(data["abbreviations"]), *_spellings(data.get("after_a_dose", {}))]
        self._abbreviation = regex.compile(rf"{any_of(short)}(?:(?<![\p{{L}}0-9])|(?![0-9]){WORD_END})")
        self._sign = regex.compile(rf"{any_of(_spellings(data['before_a_number']))}(?={SPACE}?[-−.]?\p{{N}})")
        self._alone = regex.compile(any_of(data["nouns"]["units_alone"]))
        self._labels = frozenset(data["nouns"]["labels"])

    def title(self, text: str, start: int) -> Reading | None:
        """Only before a name, so that the point of "Dr." never ends a sentence there."""
        found = self._title.match(text, start)
        if not found or word_before(text, start) in self._labels:  # "vitamine M. Ensuite"
            return None
        return Reading(found.end(), self._titles[unspaced(found[1])])

    def abbreviation(self, text: str, start: int) -> Reading | None:
        found = self._abbreviation.match(text, start)
        if not found or _IN_A_NAME.match(text, start) or _IN_A_NAME.match(text, found.end()):
            return None
        written = unspaced(found[0])
        if written in self._after_dose and not _DOSE_BEFORE.match(text, start):
            return None
        return Reading(keeping_full_stop(text, found.end()), self._short[written])

    def before_number(self, text: str, start: int) -> Reading | None:
        found = self._sign.match(text, start)
        return Reading(found.end(), self._signs[unspaced(found[0])]) if found else None

    def unit(self, text: str, start: int) -> Reading | None:
        """A unit with no digits before it, as in "two mg", in its exact case: "Mg" is magnesium."""
        found, unit = self._alone.match(text, start), self._nouns.unit(text, start)
        if not found or not unit or unit.end < found.end():
            return None
        name = unit.one if word_before(text, start) in self._numbers["singular"] else unit.many
        return self._nouns.with_rates(text, Reading(unit.end, name))


def _spellings(table: Mapping[str, list[str]]) -> list[str]:
    return [spelling for spellings in table.values() for spelling in spellings]


def _by_spelling(table: Mapping[str, list[str]]) -> dict[str, str]:
    return {unspaced(spelling): said for said, spellings in table.items() for spelling in spellings}
