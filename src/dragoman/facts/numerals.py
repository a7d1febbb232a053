"""Numbers, in digits of any script or in words, and dates in digits, each by the language's convention."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import regex
from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol
from text_to_num import alpha2digit, find_numbers

from dragoman.facts.fact import Fact, figure
from dragoman.facts.words import Word

_DATE = regex.compile(
    r"(?<![\d/.,-])(?:(\d{4})([/.-])(\d\d?)\2(\d\d?)|(\d\d?)([/.-])(\d\d?)\6(\d{4}|(?<=/)\d\d)"
    r"|(?=0|\d\d/0)(\d\d)/(\d\d))(?![\d/]|[.,-]\d)"
)
_FRACTION = regex.compile(
    r"(?<![\d/.,])(?:(\d{1,3})[ -])?([1-3])[/⁄]([2-4])(?![\d/]|[.,]\d)|(?:(?<!\d)(\d{1,3}) ?)?([¼-¾⅐-⅞])"
)
_SPACED = r"(?<![\d.,/:])[1-9]\d{0,2}(?:%s){1,4}(?:[.,]\d{1,15})?(?!\d)"
_SPACED_ALWAYS = regex.compile(_SPACED % r"[\u00a0\u202f\u2009]\d{3}| 000")
_SPACED_WITH_DECIMAL_COMMA = regex.compile(_SPACED % r"[ \u00a0\u202f\u2009]\d{3}")
_GROUP_OR_DECIMALS = regex.compile(r"([1-9]\d{0,2})([.,])(\d{3})")
_SEPARATOR = regex.compile(r"([.,٫٬])")


@dataclass
class _Token:
    """A word as text2num wants it."""

    spelling: str
    barred: bool

    def text(self) -> str:
        return self.spelling

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return self.barred


class Numerals:
    """Finds facts of the kinds `number`, `ordinal` and `date`.

    `points` are the words for a decimal point; `spellings` gives the library's spelling of a number word.
    """

    def __init__(self, tag: str, points: Sequence[str], spellings: Mapping[str, str]) -> None:
        try:
            locale = Locale.parse(tag, sep="-")
            self.decimal_mark = get_decimal_symbol(locale)
            pattern = locale.date_formats["short"].pattern
            self._month_first = pattern.index("M") < pattern.index("d") and not pattern.startswith("y")
        except (UnknownLocaleError, ValueError):
            self.decimal_mark, self._month_first = ".", False
        self._spaced = _SPACED_WITH_DECIMAL_COMMA if self.decimal_mark == "," else _SPACED_ALWAYS
        self._points = tuple(points)
        self._spellings = spellings
        self._language: str | None = tag.partition("-")[0].lower()
        try:
            alpha2digit("", self._language)
        except ValueError:  # its number words can only come from the pack
            self._language = None

    def find(self, text: str, words: Sequence[Word]) -> list[Fact]:
        found: list[Fact] = []
        taken = bytearray(len(text))
        for fact in (*self._dates(text), *self._digits(text, words), *self._spelled(text, words)):
            start, end = fact.span
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                found.append(fact)
        return self._join_decimals(sorted(found, key=lambda fact: fact.span), words)

    def rivals(self, written: str) -> tuple[str, ...]:
        """Both readings of "1,250", each in a spelling that leaves no doubt, unless convention can be trusted.

        Nobody pads a decimal with zeros, and the point is in use wherever the comma is the decimal mark.
        """
        if not (match := _GROUP_OR_DECIMALS.fullmatch(written)):
            return ()
        whole, mark, rest = match.groups()
        if (mark != self.decimal_mark) if rest.endswith("0") else self.decimal_mark == ".":
            return ()
        if rest.endswith("0") or not self._points:
            decimals = rest.rstrip("0") if rest.endswith("0") else f"{rest}0"
            return whole + rest, f"{whole}{self.decimal_mark}{decimals}".rstrip(self.decimal_mark)
        return whole + rest, f"{whole} {self._points[0]} {rest}"

    def _dates(self, text: str) -> Iterator[Fact]:
        for match in _DATE.finditer(text):
            if match[1]:
                year, month, day = match[1], int(match[3]), int(match[4])
            else:
                year, day, month = match[8], int(match[5] or match[9]), int(match[7] or match[10])
                if month > 12 or (self._month_first and day <= 12):
                    day, month = month, day
            if 1 <= month <= 12 and 1 <= day <= 31:
                full_year = int(year) + (2000 if len(year) == 2 else 0) if year else "-"
                yield Fact("date", f"{full_year}-{month:02}-{day:02}", match.span())

    def _digits(self, text: str, words: Sequence[Word]) -> Iterator[Fact]:
        for match in _FRACTION.finditer(text):
            if match[5]:
                part = Fraction(unicodedata.numeric(match[5])).limit_denominator(10)
            else:
                part = Fraction(int(match[2]), int(match[3]))
            if part < 1:
                yield _number(int(match[1] or match[4] or 0) + part, match.span())
        for match in self._spaced.finditer(text):
            yield _number(Fraction(regex.sub(r"\s", "", match[0]).replace(",", ".")), match.span())
        for word in words:
            if text[word.span[1] - 1].isdecimal() and not word.key[0].isalpha():
                yield from self._numeral(text[slice(*word.span)], word.span[0])

    def _numeral(self, written: str, start: int) -> Iterator[Fact]:
        """Only "1,000" and "1.000" need the convention: "2.5" and "0,125" are decimals anywhere."""
        pieces = _SEPARATOR.split(written)
        groups, marks = pieces[::2], pieces[1::2]
        grouped = 0 < len(groups[0]) <= 3 and int(groups[0]) > 0
        decimals = ""
        if marks and marks.count(marks[-1]) == 1 and marks[-1] != "٬":
            thousands = grouped and len(groups) == 2 and len(groups[1]) == 3
            if not thousands or marks[-1] in (self.decimal_mark, "٫"):
                decimals = groups.pop()
        if len(groups) == 1 or (grouped and all(len(group) == 3 for group in groups[1:])):
            amount = Fraction(int("".join(groups) + decimals), 10 ** len(decimals))
            yield _number(amount, (start, start + len(written)))
        else:  # a list, such as "1,2,3"
            for group in regex.finditer(r"\d+", written):
                yield _number(Fraction(int(group[0])), (start + group.start(), start + group.end()))

    def _spelled(self, text: str, words: Sequence[Word]) -> Iterator[Fact]:
        if self._language is None:
            return
        tokens = []
        for key, (start, end) in words:
            spelling = self._spellings.get(key, unicodedata.normalize("NFC", text[start:end].lower()))
            barred = key in self._points or not key.isalpha() or not spelling
            tokens.append(_Token("|" if barred else spelling, barred))
        for found in find_numbers(tokens, self._language, 0):
            span = words[found.start].span[0], words[found.end - 1].span[1]
            if found.is_ordinal:
                yield Fact("ordinal", str(int(found.value)), span, Fraction(int(found.value)))
            elif found.text.isdecimal():
                yield Fact("number", found.text, span, Fraction(int(found.text)))

    def _join_decimals(self, numbers: list[Fact], words: Sequence[Word]) -> list[Fact]:
        """ "Zero point two five", "point five" and "2 virgule 5" are each one number."""
        whole = [fact for fact in numbers if fact.kind == "number" and fact.value.isdecimal()]
        starts, ends = {fact.span[0]: fact for fact in whole}, {fact.span[1]: fact for fact in whole}
        index_ending_at = {word.span[1]: index for index, word in enumerate(words)}
        joined: list[Fact] = []
        covered: set[int] = set()
        for index, word in enumerate(words):
            if word.key not in self._points:
                continue
            digits, end, after = "", 0, index + 1
            while after < len(words) and (part := starts.get(words[after].span[0])) and len(digits) < 15:
                if digits and (len(part.value.lstrip("0")) > 1 or words[after].key.isdecimal()):
                    break
                digits, end = digits + part.value, part.span[1]
                after = index_ending_at.get(end, len(words)) + 1
            if digits:
                before = ends.get(words[index - 1].span[1]) if index else None
                span = (before or word).span[0], end
                if span[0] not in covered:  # "1 point 2 point 3" is no decimal twice over
                    joined.append(_number(Fraction(f"{before.value if before else 0}.{digits}"), span))
                    covered.update(range(*span))
        return sorted(
            [*joined, *(f for f in numbers if f.span[0] not in covered)], key=lambda fact: fact.span
        )


def _number(amount: Fraction, span: tuple[int, int]) -> Fact:
    return Fact("number", figure(amount), span, amount)
