"""Text as a recogniser learns it: the letters that are said, without what only writing has."""

import unicodedata
from collections.abc import Mapping

import regex

_WORD = regex.compile(r"'?[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}']*")  # an apostrophe is a sound in many spellings
_NUMERAL = regex.compile(r"\p{N}+(?:[.,:/]\p{N}+)*")


def words(text: str) -> list[str]:
    return _WORD.findall(regex.sub(r"\p{Cf}", "", regex.sub("[’ʼ]", "'", unicodedata.normalize("NFC", text))))


def spelled(text: str, numbers: Mapping[str, str]) -> str:
    """In lower case, with the pack's words for its numerals. Empty if nothing tells how one of them is said."""
    text = _NUMERAL.sub(lambda numeral: f" {numbers.get(numeral[0], numeral[0])} ", text)
    return "" if _NUMERAL.search(text) or "{" in text else " ".join(words(text.lower()))


def within(text: str, alphabet: str) -> str:
    """A letter that was never recorded loses its marks, or else is left out."""
    nearest = (c if c in alphabet else unicodedata.normalize("NFD", c)[0] for c in text)
    return " ".join("".join(c for c in nearest if c in alphabet).split())
