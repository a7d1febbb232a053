"""Dates, years and times of day."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

import regex
from babel.dates import get_date_format, get_month_names

from dragoman.speak.spoken.nouns import Nouns
from dragoman.speak.spoken.numerals import Numerals
from dragoman.speak.spoken.reading import (
    NUMBER_END,
    SPACE,
    WORD_END,
    Reading,
    any_of,
    filled,
    keeping_full_stop,
    unspaced,
    word_before,
)

_YEAR = r"(?:19|20)[0-9]{2}"
_ISO = regex.compile(rf"({_YEAR})([-/.])([0-9]{{1,2}})\2([0-9]{{1,2}}){NUMBER_END}")
_FULL = regex.compile(rf"([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2({_YEAR}|[0-9]{{2}}){NUMBER_END}")
_SHORT = regex.compile(rf"([0-9]{{1,2}})/(?:([0-9]{{1,2}})|({_YEAR})){NUMBER_END}")
_LONE_YEAR = regex.compile(_YEAR + NUMBER_END)
_NEXT_WORD = regex.compile(rf"{SPACE}(\p{{L}}+)")


class Calendar:
    def __init__(self, data: Mapping[str, Any], numerals: Numerals, nouns: Nouns) -> None:
        self._dates, self._clock, self._numerals, self._nouns = data["dates"], data["clock"], numerals, nouns
        self._fractions, self._to = data["fractions"], data["numbers"]["to"]
        order = get_date_format("short", numerals.locale).pattern
        self._month_first = order.startswith("M")
        self._names = dict(get_month_names("wide", locale=numerals.locale))
        short = get_month_names("abbreviated", locale=numerals.locale)
        self._months = {name.rstrip("."): n for names in (short, self._names) for n, name in names.items()}
        self._year_cues = {*self._dates["years_after"], *(name.casefold() for name in self._names.values())}
        month = rf"(?P<month>{any_of(self._months)}){WORD_END}(?:\.(?={SPACE}[0-9]))?"
        day = rf"(?P<day>[0-9]{{1,2}}){NUMBER_END}{any_of(data['ordinals'])}?{WORD_END}"
        year = rf"(?:,?(?:{SPACE}|-)(?P<year>{_YEAR}){NUMBER_END})?"
        month_day = rf"|{month}{SPACE}{day}(?![-–][0-9])" if self._month_first else ""
        self._named = regex.compile(rf"(?:{day}(?:{SPACE}|-){month}{month_day}){year}")
        periods = self._clock["periods"]
        self._periods = {
            unspaced(written): period["from_hour"] for period in periods for written in period["written"]
        }
        marks = any_of(written for period in periods for written in period["written"])
        self._time = regex.compile(
            rf"(?:(?P<since>1?[0-9])[-–])?"
            rf"(?P<hour>[01]?[0-9]|2[0-4])(?:(?P<sign>\.|{any_of(self._clock['signs'])})(?P<minute>[0-5][0-9]))?"
            rf"{NUMBER_END}"
            rf"(?:{SPACE}?(?:(?P<period>(?i:{marks}))|(?P<hours>{any_of(self._clock['hours'])})){WORD_END})?"
        )

    def date(self, text: str, start: int) -> Reading | None:
        """Digits in the language's order, unless only the other order is a date. The month is named."""
        year: str | None
        if found := _ISO.match(text, start):
            year, orders = found[1], [(int(found[3]), int(found[4]))]
        elif found := _FULL.match(text, start):
            if found[2] != "/" and len(found[4]) == 2 and not self._looks_like_a_date(text, found):
                return None  # "5-10-20" may be a series of doses
            year, orders = found[4], self._orders(found[1], found[3])
        elif (found := _SHORT.match(text, start)) and self._looks_like_a_date(text, found):
            year, orders = found[3], self._orders(found[1], found[2]) if found[2] else [(int(found[1]), 1)]
        else:
            return None
        month, day = next(((month, day) for month, day in orders if _is_date(month, day)), (0, 0))
        if not month or self._nouns.unit(text, found.end()):
            return None
        return Reading(found.end(), self._said(month, day if found[2] else None, year), "date")

    def named_date(self, text: str, start: int) -> Reading | None:
        found = self._named.match(text, start)
        if not found or not _is_date(month := self._months[found["month"]], int(found["day"])):
            return None
        if found.end("day") == found.end() and self._nouns.counted(text, found.end()):
            return None  # "in March 2 tablets were enough"
        return Reading(found.end(), self._said(month, int(found["day"]), found["year"]), "date")

    def year(self, text: str, start: int) -> Reading | None:
        found = _LONE_YEAR.match(text, start)
        if (
            not found
            or word_before(text, start) not in self._year_cues
            or self._nouns.counted(text, found.end())
        ):
            return None
        if text[found.end() : found.end() + 1] in ("-", "–"):
            return None
        return Reading(found.end(), self._numerals.year(int(found[0])))

    def clock(self, text: str, start: int) -> Reading | None:
        """A time of day, on the clock it was written in: 14:30 is not turned into half past two."""
        found = self._time.match(text, start)
        if not found or not (found["minute"] or found["period"]):
            return None
        hour, minute = int(found["hour"]), int(found["minute"] or 0)
        if not found["period"]:
            if found["since"]:
                return None
            if found["sign"] == "." and word_before(text, start) not in self._clock["after"]:
                return None
            if found["sign"] != ":" and self._nouns.counted(text, found.end()):
                return None  # "at 2.50 mg", "1 h 30 min"
        if minute:
            form = "minutes" if minute > 9 else "few_minutes"
        else:
            form = (
                "with_period" if found["period"] else "on_the_hour" if 1 <= hour <= 12 else "on_the_24_hour"
            )
        unit = self._nouns.unit(self._clock.get("hour_unit", ""), 0)
        words = filled(
            self._clock[form],
            unit=(unit.one if self._numerals.is_singular(Decimal(hour)) else unit.many) if unit else "",
            hour=self._numerals.cardinal(hour, self._clock["gender"]),
            minutes=self._numerals.cardinal(minute, self._clock.get("minutes_gender", "")),
        )
        if not found["period"]:
            return Reading(found.end(), words, "time")
        if found["since"]:
            words = (
                f"{self._numerals.cardinal(int(found['since']), self._clock['gender'])} {self._to} {words}"
            )
        periods = self._periods[unspaced(found["period"]).casefold()]
        period = periods[max((first for first in periods if int(first) <= hour % 12), key=int)]
        end = found.end() if period.endswith(".") else keeping_full_stop(text, found.end())
        return Reading(
            end + (period.endswith(".") and text[end : end + 1] == "."), f"{words} {period}", "time"
        )

    def _looks_like_a_date(self, text: str, found: regex.Match[str]) -> bool:
        """For digits that could also be a fraction, a score or a blood pressure."""
        numbers = regex.findall("[0-9]+", found[0])
        if any(len(number) == 4 or regex.fullmatch("0[1-9]", number) for number in numbers):
            return len(numbers[0]) == 2 or not numbers[-1].endswith("000")
        following = _NEXT_WORD.match(text, found.end())
        is_share = found[0] in self._fractions and following and following[1] in self._dates["not_before"]
        cued = word_before(text, found.start()) in self._dates["after"]
        return cued and not is_share and not self._nouns.counted(text, found.end())

    def _orders(self, first: str, second: str) -> list[tuple[int, int]]:
        orders = [(int(first), int(second)), (int(second), int(first))]
        return orders if self._month_first else orders[::-1]

    def _said(self, month: int, day: int | None, year: str | None) -> str:
        words = str(self._names[month])
        if day:
            as_ordinal = day <= self._dates["ordinal_days"]
            said = self._numerals.ordinal(day) if as_ordinal else self._numerals.cardinal(day)
            words = filled(self._dates["day"], day=said, month=words)
        if not year:
            return words
        said = self._numerals.year(int(year)) if len(year) == 4 else self._numerals.group(year)
        return filled(self._dates["year"], date=words, year=said)


def _is_date(month: int, day: int) -> bool:
    try:
        date(2000, month, day)  # a leap year
    except ValueError:
        return False
    return True
