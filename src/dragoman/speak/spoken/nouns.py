"""What a number counts: a unit that is written short, or the noun that follows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import regex

from dragoman.speak.spoken.reading import SPACE, WORD_END, Reading, any_of, keeping_full_stop, unspaced

_WORD = regex.compile(rf"{SPACE}?(\p{{L}}[\p{{L}}\p{{M}}]*+)(?!['’]\p{{L}})")
_SLASH = regex.compile(rf"{SPACE}?/{SPACE}?")


@dataclass(frozen=True)
class Noun:
    one: str
    many: str
    gender: str
    end: int
    is_unit: bool = False
    is_known: bool = True
    role: str = (
        ""  # "temperature", "pressure", "percent" or "money", where that changes how an amount is said
    )


class Nouns:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._nouns, self._per = data["nouns"], data["numbers"]["per"]
        self._others = frozenset(self._nouns["other_words"])
        self._genders = {
            word: gender for gender in ("masculine", "feminine") for word in self._nouns.get(gender, ())
        }
        self._genders |= dict.fromkeys(self._nouns.get("common", ()), "masculine")
        spellings = {spelling: unit for unit in data["units"] for spelling in unit["written"]}
        self._units = {unspaced(spelling): unit for spelling, unit in spellings.items()}
        self._by_name = {unit[form].casefold(): unit for unit in data["units"] for form in ("one", "many")}
        # "5 MG" is five milligrams, but "18G" is a needle and "2 M" is not two metres.
        loose = [spelling for spelling in spellings if len(spelling) > 1]
        self._loose = {unspaced(s).casefold(): spellings[s] for s in reversed(loose)}
        self._unit = regex.compile(
            rf"{SPACE}?((?i:{any_of(loose)})|{any_of(spellings)})(?:(?<!\p{{L}})|{WORD_END})(\.(?={SPACE}\p{{Ll}}))?"
        )

    def unit(self, text: str, place: int) -> Noun | None:
        """The unit written short at `place`, or one space after it."""
        found = self._unit.match(text, place)
        written = unspaced(found[1]) if found else ""
        unit = self._units.get(written) or self._loose.get(written.casefold())
        if not found or not unit:
            return None
        gender, end = (
            "feminine" if unit.get("feminine") else "masculine",
            keeping_full_stop(text, found.end()),
        )
        return Noun(unit["one"], unit["many"], gender, end, is_unit=True, role=unit.get("role", ""))

    def after(self, text: str, place: int) -> Noun | None:
        """The unit or the likely noun after a number that ends at `place`."""
        if unit := self.unit(text, place):
            return unit
        found = _WORD.match(text, place)
        if not found or (word := found[1].casefold()) in self._others:
            return None
        stems = [word, *(word.removesuffix(ending) for ending in self._nouns["plural_endings"])]
        gender = next((self._genders[stem] for stem in stems if stem in self._genders), None)
        if unit := self._by_name.get(word):
            gender = "feminine" if unit.get("feminine") else "masculine"
        if not gender and (len(word) < 3 or found.start(1) == place):
            return None
        endings = tuple(self._nouns.get("feminine_endings", ()))
        guess = "feminine" if any(stem.endswith(endings) for stem in stems) else "masculine"
        return Noun(found[1], found[1], gender or guess, found.end(), is_known=bool(gender))

    def counted(self, text: str, place: int) -> bool:
        """Whether a number that ends at `place` surely counts something, and so is no date, time or code."""
        noun = self.after(text, place)
        return noun is not None and (noun.is_known or self.is_plural(noun))

    def is_plural(self, noun: Noun) -> bool:
        return noun.many.casefold().endswith(tuple(self._nouns["plural_endings"]))

    def with_rates(self, text: str, reading: Reading) -> Reading:
        """The reading, and each unit that follows it after a slash: "mg/kg/day"."""
        words, end = [reading.words], reading.end
        while (
            (slash := _SLASH.match(text, end)) and (noun := self.after(text, slash.end())) and noun.is_known
        ):
            words += self._per, noun.one
            end = noun.end
        return Reading(end, " ".join(words), reading.kind)

    def elided(self, words: str, noun: str) -> str:
        """`words` and then `noun`: "half an hour", "un quart d'heure"."""
        head, _, last = words.rstrip().rpartition(" ")
        elisions = self._nouns.get("before_a_vowel", {})
        if last in elisions and noun.casefold().startswith(tuple(self._nouns["vowels"])):
            return f"{head} {elisions[last]}{noun}".lstrip()
        return words + noun

    def inflected(self, noun: Noun, *, singular: bool) -> str:
        """The singular of a listed noun that was written in the plural, if that is wanted."""
        stems = (noun.one.removesuffix(ending) for ending in self._nouns["plural_endings"] if singular)
        return next((stem for stem in stems if stem in self._genders or stem in self._by_name), noun.one)
