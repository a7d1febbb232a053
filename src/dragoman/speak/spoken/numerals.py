"""Numbers in words, in agreement with what they count."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import regex
from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from num2words import CONVERTER_CLASSES, num2words

from dragoman.speak.spoken.reading import SPACE

MAX_DIGITS = 12  # a longer number is a code, and is said digit by digit


class Numerals:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._numbers = data["numbers"]
        self._language = data["locale"]
        try:
            self.locale = Locale.parse(self._language)
        except UnknownLocaleError as error:
            raise LookupError("locale") from error
        if self.locale.language not in CONVERTER_CLASSES:
            raise LookupError("locale (num2words has no numbers for it)")
        self._point = get_decimal_symbol(self.locale)
        # Where the decimal sign is a point, "2 500 mg tablets" are two tablets, so a space must prove itself.
        spaced = SPACE if self._point == "," else r"(?:[\u00a0\u2009\u202f]| (?=0))"
        self.pattern = (
            rf"(?:[1-9][0-9]{{0,2}}(?:(?:{spaced}[0-9]{{3}})+(?:[.,][0-9]+)?"
            r"|(?:,[0-9]{3})+(?:\.[0-9]+)?|(?:\.[0-9]{3})+(?:,[0-9]+)?)(?![0-9])"
            r"|[0-9]++(?:[.,][0-9]++)?+|(?<![\w.,)])[.,][0-9]++)"
        )

    def parts(self, written: str) -> tuple[str, str]:
        """The digits before and after the decimal sign, less the trailing zeros that invite errors.

        Only "1,000" and "1.000" can be read two ways, and the language's convention settles those. Read as
        decimals they keep their zeros, so that a thousand in another country's style is never a plain "one".
        """
        written = "".join(written.split())
        signs = regex.findall("[.,]", written)
        grouped = regex.fullmatch(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(\1[0-9]{3})*", written)
        if not signs or (grouped and signs != [self._point]):
            return regex.sub("[.,]", "", written), ""
        whole, _, decimals = written.rpartition(signs[-1])
        return regex.sub("[.,]", "", whole).lstrip("0") or "0", decimals if grouped else decimals.rstrip("0")

    def value(self, written: str) -> Decimal:
        return Decimal(".".join(self.parts(written)))

    def is_singular(self, value: Decimal) -> bool:
        return value < 1000 and self.locale.plural_form(round(value, 6).normalize()) == "one"

    def number(self, written: str, gender: str = "") -> str:
        whole, decimals = self.parts(written)
        if len(whole) > MAX_DIGITS or (whole.startswith("0") and len(whole) > (2 if gender else 1)):
            words = self.digits(whole)
        else:
            words = self.cardinal(int(whole), "" if decimals else gender)
        if not decimals:
            return words
        as_number = len(decimals) <= self._numbers["decimals_as_a_number"] and not decimals.endswith("0")
        return (
            f"{words} {self._numbers['point']} {self.group(decimals) if as_number else self.digits(decimals)}"
        )

    def cardinal(self, number: int, gender: str = "") -> str:
        """With no `gender` the form for counting ("veintiuno"); else the form before such a noun."""
        words = regex.split("([ -])", self._words(number, "cardinal"))
        millions = max((at for at, word in enumerate(words) if word in self._millions), default=-1)
        for at, word in enumerate(words):
            wanted = "masculine" if at < millions or (not gender and at < len(words) - 1) else gender
            words[at] = self._numbers.get(wanted, {}).get(word, word)
        return "".join(words)

    def needs_of(self, words: str) -> bool:
        """Whether these words end in a noun such as "millón", which takes "de" before what it counts."""
        return words.rpartition(" ")[2] in self._millions

    def ordinal(self, number: int) -> str:
        return self._words(number, "ordinal")

    def year(self, number: int) -> str:
        return self._words(number, "year")

    def digits(self, digits: str) -> str:
        return " ".join(self.cardinal(int(digit)) for digit in digits)

    def group(self, digits: str) -> str:
        """A few digits as one number, after any zeros that lead them."""
        rest = digits.lstrip("0")
        zeros = self.digits(digits[: len(digits) - len(rest)])
        return f"{zeros} {self.cardinal(int(rest)) if rest else ''}".strip()

    @property
    def _millions(self) -> list[str]:
        return list(self._numbers.get("nouns", ()))

    def _words(self, number: int, form: str) -> str:
        words: str = num2words(number, lang=self._language, to=form).replace(",", "")
        for wrong, right in self._numbers.get("corrections", {}).items():
            words = words.replace(wrong, right)
        return words
