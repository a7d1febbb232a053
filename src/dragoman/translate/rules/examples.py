"""Whole sentences and listed words, kept as the volunteers gave them."""

import unicodedata
from dataclasses import dataclass, field

import regex

_QUESTION = regex.compile(r"[?？؟፧;]\W*$")
_EDGES = regex.compile(r"^[\s¿¡]+|[\s.!?…。！？؟।።፧;]+$")


@dataclass(frozen=True)
class Examples:
    """Of one direction."""

    sentences: dict[str, str] = field(default_factory=dict)
    """By `example_key`."""
    corrections: dict[str, str] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    """By their folded words, with spaces between."""


def example_key(sentence: str) -> str:
    """Letter case, spacing and a final stop do not count. Being a question does."""
    text = " ".join(unicodedata.normalize("NFC", sentence).casefold().replace("’", "'").split())
    return _EDGES.sub("", text) + "?" * bool(_QUESTION.search(text))
