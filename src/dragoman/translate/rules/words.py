"""Cutting text in any script into words, and writing words out again as the language's speakers do."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import regex

NUMBER = "0"
"""Stands for every word with a digit in it. Such words are carried across, never translated."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\w\p{{No}}]--[{_UNSPACED}]]"
_JOINT = r"(?<=\d)[.,:/\-–](?=\d)|(?<!\d)[\-‐‑·]|(?<=\d)[ \u00a0\u202f](?=\d{3}\b)"


def _tokens(apostrophe: str, ending: str) -> regex.Pattern[str]:
    word = rf"(?:(?<![\w.,])[.,\-−](?=\d))?{_LETTER}+(?:(?:{_JOINT}|{apostrophe}){_LETTER}+)*{ending}"
    return regex.compile(rf"{word}|[{_UNSPACED}]\p{{M}}*|[^\s\p{{Cf}}]", regex.V1)


# Where nothing is quoted, an apostrophe is a letter, even at a word's end or with a stray space before it.
_QUOTATION = regex.compile(r"‘|(?<!\w)['’]\w.*\S['’](?!\w)")
_QUOTING = _tokens(r"['’]", "")
_PLAIN = _tokens(r"['’]|(?<=\p{L}) ['’] ?(?=\p{Ll})", r"(?:(?<=\p{L})['’])?")
_DIGIT = regex.compile(r"[\d\p{No}]")
_WORD = regex.compile(r"[\w\p{No}]")
_RUNS_ON = regex.compile(rf"[{_UNSPACED}\u3000-\u303f\uff00-\uff20]")
_SENTENCE_START = regex.compile(r"^\W*\w|(?<=[!?]\s|\w{3}\.\s)\W?\w")


def _pattern(text: str) -> regex.Pattern[str]:
    return _QUOTING if _QUOTATION.search(text) else _PLAIN


def tokenise(text: str) -> list[str]:
    """Words and punctuation marks as written. In a script without spaces, each letter is a word."""
    return _pattern(text).findall(text)


def token_spans(text: str) -> list[tuple[int, int]]:
    return [token.span() for token in _pattern(text).finditer(text)]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends, in characters. Punctuation is left out."""
    return [(start, end) for start, end in token_spans(text) if is_word(text[start:end])]


def is_word(token: str) -> bool:
    return bool(_WORD.search(token))


def fold(token: str) -> str:
    """What the spellings of one word share."""
    if _DIGIT.search(token):
        return NUMBER
    lower = unicodedata.normalize("NFC", token.replace("İ", "i").lower())
    return lower.replace("’", "'").replace("ʼ", "'").replace(" ", "")


def folded(text: str) -> list[str]:
    return [fold(token) for token in tokenise(text)]


def unaccented(word: str) -> str:
    """Without the accents that typists leave off. The vowel signs of other scripts stay."""
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")


@dataclass(frozen=True)
class Spelling:
    """A language's habits of writing, as counted in its sentences."""

    usual: dict[str, str]
    """The words that are not mostly written as they are folded, such as names."""
    spaces: dict[str, list[bool]]
    """For each mark, whether a space comes before it and after it."""
    capitals: bool
    """Whether sentences start with one."""

    def write(self, words: Iterable[str], *, capital: bool = False) -> str:
        text, spaced, quoting = "", False, False
        for word in words:
            before, after = self._spaces(word)
            if word == '"':
                before, after, quoting = not quoting, quoting, not quoting
            # Two numbers never run together, whatever lies between them.
            apart = word[0].isdigit() and any(map(str.isdigit, text[-2:])) and not _RUNS_ON.match(text[-1])
            text += " " * (apart or (spaced and before)) + self.usual.get(word, word)
            spaced = after
        if capital or self.capitals:
            return _SENTENCE_START.sub(lambda start: start[0].title(), text)
        return text

    def _spaces(self, word: str) -> Iterable[bool]:
        if _RUNS_ON.match(word):
            return False, False
        if word in self.spaces:
            return self.spaces[word]
        kind = unicodedata.category(word[0]) if len(word) == 1 else ""
        opens = kind in ("Ps", "Pi") or word in "¿¡"
        return opens or kind not in ("Pe", "Pf", "Po"), not opens
