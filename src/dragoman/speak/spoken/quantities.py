"""Amounts: a number, a fraction or a range, with its unit and its rate."""

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

import regex

from dragoman.speak.spoken.nouns import Noun, Nouns
from dragoman.speak.spoken.numerals import Numerals
from dragoman.speak.spoken.reading import NUMBER_END, SPACE, Reading, any_of, filled, word_before

_VULGAR = "[¼-¾⅐-⅞]"
_SLASH = regex.compile(rf"{SPACE}?/{SPACE}?(?=[0-9])")
_LINE_START = regex.compile(r"(?m)(?<=^ ?)")


class Quantities:
    def __init__(self, data: Mapping[str, Any], numerals: Numerals, nouns: Nouns) -> None:
        self._words, self._fractions = data["numbers"], data["fractions"]
        self._described = frozenset(data["nouns"].get("described_by_a_unit", ()))
        self._numerals, self._nouns = numerals, nouns
        number = numerals.pattern
        fraction = rf"(?:(?:{any_of(self._fractions)}|[0-9]{{1,2}}⁄[0-9]{{1,2}}){NUMBER_END}|{_VULGAR})"
        amount = rf"(?>(?:[1-9][0-9]?(?:{SPACE}|-|(?={_VULGAR})))?{fraction}|{number})"
        self._mixed = regex.compile(rf"(?:([0-9]+)(?:{SPACE}|-|(?={_VULGAR})))?({fraction})")
        self._amount = regex.compile(
            rf"(?:(?P<minus>(?<![^\s(:=])-|−)|(?P<currency>\p{{Sc}}){SPACE}?)?(?P<low>{amount})"
            rf"(?:(?P<dash>{SPACE}?(?:--?|[–—]){SPACE}?|{SPACE}{any_of(self._words['links'])}{SPACE})(?P<high>{amount}))?"
        )
        self._pair = regex.compile(rf"(?!{fraction})({number}){SPACE}?([/:]){SPACE}?({number})")

    def pair(self, text: str, start: int) -> Reading | None:
        """Two numbers that are no fraction: "120/80", "7/10", "1:1000", "875/125 mg"."""
        found = self._pair.match(text, start)
        if not found or (found[2] == ":" and len(found[0].split()) > 1):
            return None
        top, bottom = self._numerals.value(found[1]), self._numerals.value(found[3])
        noun = self._nouns.after(text, found.end())
        if found[2] == ":":
            link = "ratio"
        elif noun and noun.is_unit and noun.role != "pressure":
            link = "slash"
        else:
            link = "out_of" if top <= bottom and bottom in (5, 10, 100) else "over"
        second = self._said(text, found[3], found.end(), noun)
        return Reading(
            second.end, f"{self._numerals.number(found[1])} {self._words[link]} {second.words}", link
        )

    def quantity(self, text: str, start: int) -> Reading | None:
        found = self._amount.match(text, start)
        if not found:
            return None
        low, high = found["low"], found["high"]
        if high and (
            self._value(high) <= self._value(low) or not regex.match(NUMBER_END, text, pos=found.end())
        ):
            high = None
        end = found.end("high" if high else "low")
        noun = self._nouns.after(text, end)
        if found["currency"]:
            if not (money := self._nouns.unit(text, start)):
                return None
            if noun and self._numerals.needs_of(noun.one):  # "$2.5 million"
                name = self._nouns.elided(f"{noun.one} {self._words['of']}".strip() + " ", money.many)
                noun = replace(noun, one=name, many=name, is_known=True)
            else:
                noun = replace(money, end=end)
        elif text[end : end + 1] == "-" and (unit := self._nouns.unit(text, end + 1)):
            noun = replace(unit, many=unit.one)  # "a 500-mg tablet"
        may_be_dash = found["minus"] == "-" and not (noun and noun.role == "temperature")
        if may_be_dash and (self._nouns.counted(text, end) or _LINE_START.match(text, start)):
            return None  # no dose is negative
        reading = self._said(text, high or low, end, noun)
        words = reading.words
        if high:
            to = self._words["ranges_after"].get(word_before(text, start), self._words["to"])
            link = found["dash"].strip() if found["dash"].strip().isalpha() else to
            words = f"{self._first_of_range(low, noun)} {link} {words}"
        return replace(reading, words=f"{self._words['minus']} {words}" if found["minus"] else words)

    def _first_of_range(self, amount: str, noun: Noun | None) -> str:
        if self._mixed.fullmatch(amount):
            return self._with_noun(amount, noun if noun and noun.is_unit else None)
        return self._numerals.number(amount, "feminine" if noun and noun.gender == "feminine" else "")

    def _said(self, text: str, amount: str, end: int, noun: Noun | None) -> Reading:
        """An amount that ends at `end`, with its noun and any rates: "250 mg/5 ml", "2 mg/kg/day"."""
        if noun and not noun.is_known and self._value(amount) >= 2 and not self._nouns.is_plural(noun):
            noun = None
        if not noun:
            return self._nouns.with_rates(text, Reading(end, self._with_noun(amount, None)))
        following = self._nouns.after(text, noun.end)
        if noun.is_unit and following and following.one.casefold() in self._described:
            noun = replace(noun, many=noun.one)  # "500 milligram tablets"
        reading = self._nouns.with_rates(text, Reading(noun.end, self._with_noun(amount, noun), noun.one))
        if (slash := _SLASH.match(text, reading.end)) and (divisor := self._amount.match(text, slash.end())):
            under = self._nouns.after(text, divisor.end("low"))
            if under and under.is_known:
                # "5 mg/325 mg" is two drugs, not a rate
                link = self._words["slash" if under.one == noun.one else "per_amount"]
                words = f"{reading.words} {link} {self._with_noun(divisor['low'], under)}"
                return self._nouns.with_rates(text, Reading(under.end, words))
        return reading

    def _with_noun(self, amount: str, noun: Noun | None) -> str:
        if mixed := self._mixed.fullmatch(amount):
            return self._fraction(mixed[1], _slashed(mixed[2]), noun)
        if not noun:
            return self._numerals.number(amount)
        whole, decimals = self._numerals.parts(amount)
        if noun.role == "money" and 0 < len(decimals) <= 2:
            return f"{self._with_noun(whole, noun)} {self._numerals.group(decimals.ljust(2, '0'))}"
        is_singular = self._numerals.is_singular(self._value(amount)) and not decimals.endswith("0")
        name = noun.one if is_singular else noun.many
        words = self._numerals.number(amount, "" if noun.role == "percent" else noun.gender)
        if self._numerals.needs_of(words):
            words = f"{words} {self._words['of']}".strip()
        return self._nouns.elided(f"{words} ", name)

    def _fraction(self, whole: str | None, fraction: str, noun: Noun | None) -> str:
        if not (forms := self._fractions.get(fraction)):
            top, bottom = map(self._numerals.number, fraction.split("/"))
            words = [f"{self._numerals.number(whole)}," if whole else "", top, self._words["over"], bottom]
            return " ".join([*words, noun.one if noun else ""]).strip()
        gender = noun.gender if noun else ""
        form = "mixed" if whole else "of" if noun else "alone"
        template: str = forms.get(f"{form}_{gender}", forms[form])
        if not noun:
            return " ".join(filled(template, number=self._numerals.number(whole or "0"), noun="").split())
        # "un comprimido y medio" counts by the whole number; "one and a half tablets" by the sum.
        counted = Decimal(whole or 1) + (Decimal("0.5") if whole and template.endswith("{noun}") else 0)
        before, _, after = template.partition("{noun}")
        before = before.replace("{number}", self._numerals.number(whole or "0", gender))
        name = noun.one if self._numerals.is_singular(counted) else noun.many
        if not noun.is_unit and whole and not template.endswith("{noun}"):
            name = self._nouns.inflected(noun, singular=self._numerals.is_singular(counted))
        return self._nouns.elided(before, name) + after

    def _value(self, amount: str) -> Decimal:
        if mixed := self._mixed.fullmatch(amount):
            top, bottom = map(int, _slashed(mixed[2]).split("/"))
            return int(mixed[1] or 0) + Decimal(top) / max(bottom, 1)
        return self._numerals.value(amount)


def _slashed(fraction: str) -> str:
    return unicodedata.normalize("NFKC", fraction).replace("⁄", "/")
