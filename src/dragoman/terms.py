"""Finding any of many terms in a text: whole words, in any letter case, longest first."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import regex

T = TypeVar("T")
Key = tuple[str, ...]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(
    rf"[{_UNSPACED}]\p{{M}}*"  # where words are not spaced, a term may start at any letter
    rf"|(?:[\w--[{_UNSPACED}]]|(?<=\d)[.,:/\-–](?=\d))+"  # no term starts or ends inside a number
    r"|[^\s\-‐‑]",
    regex.V1,
)


def term_key(term: str) -> Key:
    """What spellings of one term share: case, spacing, hyphens and the kind of apostrophe do not count."""
    return tuple(map(_fold, _TOKEN.findall(term)))


@dataclass(frozen=True)
class Occurrence(Generic[T]):
    start: int
    end: int
    value: T


@dataclass(slots=True)
class _Node(Generic[T]):
    value: T | None = None
    next: dict[str, "_Node[T]"] = field(default_factory=dict)


class TermIndex(Generic[T]):
    """A trie of words, so the time a search takes does not depend on the number of terms."""

    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._root: _Node[T] = _Node()
        for term, value in entries:
            node = self._root
            for word in term_key(term):
                node = node.next.setdefault(word, _Node())
            if node.value is None:  # of two entries for a term, the first counts
                node.value = value

    def find(self, text: str) -> list[Occurrence[T]]:
        """The terms in the order of the text. Of two that overlap, the longer is kept."""
        tokens = list(_TOKEN.finditer(text))
        words = [_fold(token[0]) for token in tokens]
        found = []
        for first in range(len(words)):
            node, last = self._root, first
            while last < len(words) and words[last] in node.next:
                node = node.next[words[last]]
                if node.value is not None:
                    found.append(Occurrence(tokens[first].start(), tokens[last].end(), node.value))
                last += 1
        taken, kept = bytearray(len(text)), []
        for term in sorted(found, key=lambda term: term.start - term.end):
            if not any(taken[term.start : term.end]):
                taken[term.start : term.end] = b"\1" * (term.end - term.start)
                kept.append(term)
        return sorted(kept, key=lambda term: term.start)


def spliced(text: str, replacements: Iterable[Occurrence[str]]) -> str:
    """`text` with each occurrence, given in order, replaced by its value."""
    parts: list[str] = []
    done = 0
    for replacement in replacements:
        parts += text[done : replacement.start], replacement.value
        done = replacement.end
    return "".join(parts) + text[done:]


def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("’", "'")
