"""What a rule gives back, and how rules look at the text around them."""

from collections.abc import Iterable
from dataclasses import dataclass

import regex

SPACE = r"[ \u00a0\u2009\u202f]"
WORD_END = r"(?![\p{L}\p{M}]|['’]\p{L})"  # the "l" of "l'après-midi" is not a litre
NUMBER_END = r"(?![0-9]|[.,:/][0-9])"

_WORD_BEFORE = regex.compile(rf"(?r)([\p{{L}}\p{{M}}]{{1,30}}):?{SPACE}")
_SENTENCE_END = regex.compile(r"\s*$|\s+[\p{Lu}¿¡]|\n")


@dataclass(frozen=True)
class Reading:
    """The `words` for the text up to `end`. A dash between two readings of one `kind` makes a range."""

    end: int
    words: str
    kind: str = ""


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for the longest of these that fits. A space in a spelling may be left out."""
    escaped = (regex.escape(spelling, literal_spaces=True) for spelling in sorted(spellings, key=len)[::-1])
    return f"(?:{'|'.join(escaped).replace(' ', SPACE + '?') or '(?!)'})"


def unspaced(spelling: str) -> str:
    return "".join(spelling.split())


def word_before(text: str, place: int) -> str:
    found = _WORD_BEFORE.match(text, max(0, place - 32), place)
    return found[1].casefold() if found else ""


def keeping_full_stop(text: str, end: int) -> int:
    """Where an abbreviation that runs to `end` stops, leaving its point if that also ends the sentence."""
    return end - 1 if text[end - 1] == "." and _SENTENCE_END.match(text, end) else end


def filled(template: str, **values: str) -> str:
    return regex.sub(r"\{(\w+)\}", lambda slot: values[slot[1]], template).strip()
