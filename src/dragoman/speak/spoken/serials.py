"""Numbers that count nothing: telephone numbers, series, ordinals and labels."""

from collections.abc import Mapping
from typing import Any

import regex

from dragoman.speak.spoken.nouns import Nouns
from dragoman.speak.spoken.numerals import Numerals
from dragoman.speak.spoken.reading import NUMBER_END, SPACE, WORD_END, Reading, any_of, word_before

MIN_TELEPHONE_DIGITS = 7
MIN_DEGREES = 35  # "38º" is a fever typed with the wrong ring, and "3º" is a third

_TELEPHONE = regex.compile(
    rf"(?:\+[0-9]{{1,3}}(?:{SPACE}|[-.])?)?(?:\([0-9]{{1,4}}\){SPACE}?)?"
    rf"[0-9]++(?:(?:{SPACE}|[-.])[0-9]{{2,}}+(?![:/]|,[0-9])){{0,7}}+{NUMBER_END}"
)
_SERIES = regex.compile(r"(?:[0-9]++|½)([-.,/:])(?:[0-9]++|½)(?:\1(?:[0-9]++|½))++(?![.,][0-9])")
_ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4, "V": 5}
_ROMAN_RANGE = regex.compile(rf"({any_of(_ROMAN)})(?:[-–]({any_of(_ROMAN)}))?{WORD_END}")
_LABEL = regex.compile(rf"[0-9]{{1,6}}{NUMBER_END}(?![-–][0-9])")
_CODE = regex.compile(rf"(?<=\p{{Lu}}|\p{{Lu}}{{2}}-)([0-9]{{1,3}}){NUMBER_END}(?![-–][0-9])")


class Serials:
    def __init__(self, data: Mapping[str, Any], numerals: Numerals, nouns: Nouns) -> None:
        self._words, self._telephone, self._ordinals = data["numbers"], data["telephone"], data["ordinals"]
        self._labels = frozenset(data["nouns"]["labels"])
        self._numerals, self._nouns = numerals, nouns
        self._cue = regex.compile(rf"(?i)(?<=\b{any_of(self._telephone['after'])}[.:]?{SPACE})")
        self._number = regex.compile(numerals.pattern)
        self._ordinal = regex.compile(rf"([1-9][0-9]{{0,3}})({any_of(self._ordinals)}){WORD_END}")

    def telephone(self, text: str, start: int) -> Reading | None:
        found = _TELEPHONE.match(text, start)
        if not found:
            return None
        groups = regex.findall("[0-9]+", found[0])
        digits = "".join(groups)
        if self._nouns.counted(text, found.end()):
            return None
        if not self._cue.match(text, start) or len(digits) < 3:
            is_round = (
                all(group.endswith("00") for group in groups[1:] or groups) and found[0][0] not in "+(0"
            )
            is_decimal = len(groups) == 2 and "." in found[0]
            is_range = len(groups) == 2 and len(groups[0]) == len(groups[1])
            is_list = max(map(len, groups)) < 3 and found[0][0] not in "+(0"
            is_amount = is_round or is_decimal or (len(groups[0]) < 3 and self._number.fullmatch(found[0]))
            if len(digits) < MIN_TELEPHONE_DIGITS or is_amount or is_range or is_list:
                return None
        if in_pairs := self._telephone["in_pairs"]:
            pairs = [regex.findall("..", group) if len(group) % 2 == 0 else [group] for group in groups]
            groups = [pair for group in pairs for pair in group]
        said = (
            self._numerals.group(g) if in_pairs and len(g) < 4 else self._numerals.digits(g) for g in groups
        )
        return Reading(
            found.end(), (f"{self._words['plus']} " if found[0][0] == "+" else "") + ", ".join(said)
        )

    def series(self, text: str, start: int) -> Reading | None:
        """Three numbers or more: "1-0-1", "1,2,3", "2.1.4"."""
        found = _SERIES.match(text, start)
        if not found or self._number.fullmatch(found[0]):
            return None
        if (number := self._number.match(text, start)) and number.end() > found.end():
            return None
        link = {".": f" {self._words['dot']} ", "/": f" {self._words['slash']} "}.get(found[1], ", ")
        numbers = found[0].split(found[1])
        said = (self._words["half"] if n == "½" else self._numerals.number(n) for n in numbers)
        return Reading(found.end(), link.join(said))

    def ordinal(self, text: str, start: int) -> Reading | None:
        found = self._ordinal.match(text, start)
        if not found:
            return None
        unit = self._nouns.unit(text, found.end(1))
        if unit and (unit.end > found.end() or int(found[1]) >= MIN_DEGREES):
            return None
        form = self._ordinals[found[2]]
        if form.get("before_a_noun") and not self._nouns.counted(text, found.end()):
            return None
        words = self._numerals.ordinal(int(found[1]))
        if form.get("cardinal"):  # "the 1990s", "in her 40s"
            if not found[1].endswith("0"):
                return None
            words = self._numerals.year(int(found[1]))
        edge = "$" if form.get("cardinal") else r"\b"  # "vigésima primera", but "twenty twenties"
        endings = form.get("endings", {})
        words = regex.sub(any_of(endings) + edge, lambda ending: endings[ending[0]], words)
        return Reading(found.end(), words, "ordinal")

    def label(self, text: str, start: int) -> Reading | None:
        """A number that is part of a name: "room 12 C", "B12", "COVID-19"."""
        if found := _CODE.match(text, start):
            unit = self._nouns.unit(text, found.end())
            is_dose = unit and not unit.role and (text[found.end()].isalpha() or text[start - 1] == "-")
            return None if is_dose else Reading(found.end(), self._numerals.number(found[1]))
        found = _LABEL.match(text, start)
        if not found or word_before(text, start) not in self._labels:
            return None
        noun = self._nouns.after(text, found.end())
        if noun and noun.is_known and len(text[found.end() : noun.end].strip()) > 1:
            return None  # "in bed 21 hours a day"
        return Reading(found.end(), self._numerals.number(found[0]))

    def roman(self, text: str, start: int) -> Reading | None:
        """Only after a word such as "stage", since "IV" is also a route."""
        found = _ROMAN_RANGE.match(text, start)
        if not found or word_before(text, start) not in self._labels:
            return None
        said = (self._numerals.cardinal(_ROMAN[numeral]) for numeral in found.groups() if numeral)
        return Reading(found.end(), f" {self._words['to']} ".join(said))
