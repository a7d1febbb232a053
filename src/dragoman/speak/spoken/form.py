"""One pass over a text, in which the first rule that can read what stands at a place says it."""

import unicodedata
from collections.abc import Iterator, Mapping

import regex

from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.speak.pronunciations import Lexicon
from dragoman.speak.spoken.abbreviations import Abbreviations
from dragoman.speak.spoken.calendar import Calendar
from dragoman.speak.spoken.listed import ListedNumbers
from dragoman.speak.spoken.nouns import Nouns
from dragoman.speak.spoken.numerals import Numerals
from dragoman.speak.spoken.quantities import Quantities
from dragoman.speak.spoken.reading import Reading, word_before
from dragoman.speak.spoken.serials import Serials

_TOKEN = regex.compile(r"[\p{L}\p{M}]+|[0-9]+|\S")
_RANGE_DASH = regex.compile(r" ?[-–—] ?")


class SpokenForm:
    """Writes out numbers, units, dates and abbreviations by a pack's `spoken.toml`. It converts nothing.

    `pronunciations` maps a word to its respelling, or to its sounds separated by spaces.
    """

    def __init__(self, pack: Pack, pronunciations: Mapping[str, str] | None = None) -> None:
        self._pack = pack
        self._data = pack.data("spoken")
        self.listed = ListedNumbers(pack)
        if self._data:
            try:
                numerals, nouns = Numerals(self._data), Nouns(self._data)
                calendar, serials = (
                    Calendar(self._data, numerals, nouns),
                    Serials(self._data, numerals, nouns),
                )
                quantities, short = Quantities(self._data, numerals, nouns), Abbreviations(self._data, nouns)
            except (LookupError, TypeError, AttributeError, ValueError) as error:
                raise self._faulty(error) from error
            self._rules = (
                *(serials.roman, short.title, short.abbreviation, short.before_number),
                *(calendar.date, calendar.named_date, calendar.clock, calendar.year),
                *(serials.telephone, serials.series, serials.ordinal, serials.label),
                *(quantities.pair, quantities.quantity, short.unit),
            )
        fixed = dict(pronunciations or {})
        self._lexicon = Lexicon(fixed | {self._written_out(word): said for word, said in fixed.items()})

    def say(self, text: str) -> str:
        """Plain words, with the site's respellings. With no `spoken.toml`, only listed numbers become words."""
        return self._lexicon.respelled(self._written_out(text))

    def for_voice(self, text: str) -> str:
        """Like `say`, but a word that the site gave as sounds is written `[[sounds]]`, as Piper takes it."""
        return self._lexicon.with_sounds(self._written_out(text))

    def _written_out(self, text: str) -> str:
        if not self._data:
            return self.listed.written_out(text)
        text = regex.sub(r"\d", lambda digit: str(int(digit[0])), unicodedata.normalize("NFC", text))
        text = regex.sub(r"[ \t]+", " ", text)
        parts: list[str] = []
        last = Reading(0, "")
        try:
            for start, reading in self._readings(text):
                parts += self._between(text, last, start, reading), reading.words
                last = reading
        except (LookupError, TypeError, AttributeError) as error:
            raise self._faulty(error) from error
        return "".join(parts) + self._between(text, last, len(text), Reading(len(text), ""))

    def _readings(self, text: str) -> Iterator[tuple[int, Reading]]:
        place = 0
        while token := _TOKEN.search(text, place):
            reading = next(filter(None, (rule(text, token.start()) for rule in self._rules)), None)
            if reading:
                yield token.start(), reading
            place = reading.end if reading else token.end()

    def _between(self, text: str, left: Reading, start: int, right: Reading) -> str:
        """What is said for the text between two readings, so that neither runs into its neighbour."""
        gap = text[left.end : start]
        if left.kind and left.kind == right.kind and _RANGE_DASH.fullmatch(gap):
            return f" {self._data['numbers']['to']} "
        numeral_follows = text[start : start + 1].isnumeric()
        if numeral_follows and not gap.strip(" \u00a0-,:"):
            if left.end and (text[left.end - 1].isnumeric() or (left.words and gap.strip() == "-")):
                return ", "  # "20 5 mg" must not be heard as twenty-five
        elif (
            numeral_follows and gap[-1] == " " and word_before(text, start) in self._data["numbers"]["words"]
        ):
            return gap[:-1] + ", "
        if left.words and right.words and gap in ("", "/", "'", "’"):
            return f" {self._data['numbers']['slash' if right.kind else 'over']} " if gap == "/" else " "
        before = " " if left.words and gap[:1].isalnum() else ""
        return before + gap + (" " if right.words and gap[-1:].isalnum() else "")

    def _faulty(self, error: Exception) -> InputError:
        path = self._pack.folder / "spoken.toml"
        return InputError(f"{path} lacks or misstates {error}; compare it with the English pack's")
