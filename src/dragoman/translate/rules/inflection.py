"""Parts of words: how one form of a word is made from another."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz.distance import Prefix

MIN_STEM = 2


@dataclass(frozen=True, slots=True)
class Inflection:
    """Take `cut_start` and `cut_end` off a word, then put `prefix` and `suffix` on."""

    cut_start: str = ""
    cut_end: str = ""
    prefix: str = ""
    suffix: str = ""

    def __bool__(self) -> bool:
        return bool(self.cut_start or self.cut_end or self.prefix or self.suffix)

    def apply(self, word: str) -> str | None:
        stem = stem_between(word, self.cut_start, self.cut_end)
        return stem and self.prefix + stem + self.suffix

    def undo(self, word: str) -> str | None:
        stem = stem_between(word, self.prefix, self.suffix)
        return stem and self.cut_start + stem + self.cut_end


PLAIN = Inflection()


def shared_start(one: str, other: str) -> int:
    """How many letters two words start with in common."""
    return int(Prefix.similarity(one, other))


def stem_between(word: str, start: str, end: str) -> str | None:
    if len(word) >= len(start) + len(end) + MIN_STEM and word.startswith(start) and word.endswith(end):
        return word[len(start) : len(word) - len(end)]
    return None


def inflection_between(base: str, form: str) -> Inflection | None:
    """How `form` is made from `base`, if they share enough to be one word."""
    if len(base) >= MIN_STEM and base in form:
        prefix, _, suffix = form.partition(base)
        return Inflection("", "", prefix, suffix)
    if base[:3] != form[:3] and base[-3:] != form[-3:]:
        return None
    a, b, size = SequenceMatcher(None, base, form, autojunk=False).find_longest_match()
    if size < max(3, len(base) / 2):
        return None
    return Inflection(base[:a], base[a + size :], form[:b], form[b + size :])
