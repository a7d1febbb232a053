"""Cutting a text into words, numerals and marks, spelled so that case and accents do not matter."""

import unicodedata
from collections.abc import Container
from typing import NamedTuple

import regex

from dragoman.terms import term_key
from dragoman.turn import Span

_TOKEN = regex.compile(
    r"""(?:https?://|www\.)\S+
      | (?i:\b(?:\p{L}{0,3}o[2₂]|(?:hb)?a1c|cd4)\b)  # SpO2 and HbA1c hold no number
      | \d{1,15}(?:[.,٫٬]\d{1,15}){0,4}
      | (?<![\w.,])\.\d{1,15}
      | [\p{L}--[ºª]][\p{L}\p{M}]*
      | (?<=\d\s?h?)[-‐‑–—](?=\s?\d) | (?<=\s)[-–—](?=\s) | —
      | [^\s\-‐‑–'’‘ʼ`´"“”«»*_\p{Cf}]""",
    regex.VERBOSE | regex.VERSION1,
)
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_VARIANTS = str.maketrans({"œ": "oe", "æ": "ae", "º": "°", "⁄": "/", **dict.fromkeys("‐‑–—", "-")})
PAUSES = frozenset(",;:.!?¿¡()[]…-،؛؟。，！？।")


class Word(NamedTuple):
    key: str
    span: Span


def fold(word: str, distinct: Container[str] = ()) -> str:
    """Lower case and no accents, except in the `distinct` words, whose accents tell them from another."""
    word = word.casefold()
    if word.isascii():
        return word
    word = unicodedata.normalize("NFC", word)
    if word in distinct:
        return word
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word.translate(_VARIANTS))).translate(_VARIANTS)


def is_unspaced(word: str) -> bool:
    """Whether it is in a script that puts no spaces between words."""
    return not word.isascii() and len(term_key(word[0] * 2)) > 1


def split_words(text: str, distinct: Container[str] = ()) -> list[Word]:
    """Apostrophes and hyphens part words and are dropped, so "n'est-ce" and "n est ce" read alike."""
    return [Word(fold(token[0], distinct), token.span()) for token in _TOKEN.finditer(text.replace("ʼ", "'"))]
