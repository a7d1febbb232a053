"""Words and their letters, and what the letters suggest before anybody has been asked."""

import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex
from anyascii import anyascii

from dragoman.errors import InputError
from dragoman.speak.taught.alignment import align, unlikeness
from dragoman.speak.taught.phonetics import Sounds, bare, chart, is_vowel, split_sounds, table

MAX_LETTERS = 200  # in a word; where a script has no spaces, that is a clause
WORD = r"[\p{L}\p{M}](?:[\p{L}\p{M}\u200c\u200d]|['’](?=\p{L}))*"
_WORD = regex.compile(rf"['’]?{WORD}['’]?")
_LETTER = regex.compile(r".[\u0300-\u036f]*", regex.DOTALL)
_TONES = regex.compile("[\u0300-\u0304\u030b\u030c\u030f]")  # and the tilde of a nasal vowel


class Letter(NamedTuple):
    written: str
    """With its accents."""
    hint: Sounds
    """What the spelling, or a related language, makes of it in this word."""


def fold(word: str) -> str:
    """The form that a word is looked up by."""
    return unicodedata.normalize("NFC", word.strip().lower().replace("’", "'").replace("i\u0307", "i"))


def words(text: str) -> list[str]:
    """The words of a text, folded. An apostrophe is a letter in many alphabets, unless a pair quotes a word."""
    found = map(fold, _WORD.findall(unicodedata.normalize("NFC", text)))
    return [word[1:-1] if word[0] == word[-1] == "'" else word for word in found]


def spell(word: str, related: str = "") -> list[Letter]:
    """`related` is eSpeak NG's name for a language to read the word as."""
    letters = _LETTER.findall(unicodedata.normalize("NFD", fold(word)))
    if len(letters) > MAX_LETTERS:
        raise InputError(f"a word of {len(letters):,} letters is over the limit of {MAX_LETTERS}; add spaces")
    hints = _read([unicodedata.normalize("NFC", letter) for letter in letters])
    if related and letters and (sounds := read_as(fold(word), related)):
        hints = align(hints, sounds, unlikeness)
    return list(map(Letter, letters, hints))


def read_as(word: str, language: str) -> Sounds:
    try:
        sentences = _espeak(language).phonemize(word)
    except (RuntimeError, ValueError) as error:
        raise InputError(f"eSpeak NG has no language {language!r}; name one such as sw, es or ar") from error
    written = regex.sub("(t(?=[ʃɕ])|d(?=[ʒʑ]))", "\\1\u0361", "".join(map("".join, sentences)))
    return tuple(filter(bare, split_sounds(written)))


@lru_cache(maxsize=4096)
def phonetic(sound: str) -> Sounds:
    """A sound in the phonetic alphabet, which a volunteer may have typed as it is spelled: "sh", "ш"."""
    letters = [
        letter for letter in unicodedata.normalize("NFD", sound) if unicodedata.category(letter) != "Lm"
    ]
    digraph = len(sound) > 1 and sound in table()["spelling"]
    if digraph or sum(map(str.isalpha, letters)) > len(bare(sound)):
        return tuple(each for letter in spell(sound) for each in letter.hint)
    return (sound,)


@cache
def _espeak(language: str) -> Any:
    """Piper's front end, for the lock that it holds on eSpeak NG's global state."""
    from piper import PhonemeType, PiperConfig, PiperVoice
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    from dragoman.speak.espeak import within_reach

    if not regex.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,12}){0,3}", language):  # eSpeak NG opens it as a file
        raise ValueError(language)
    config = PiperConfig(0, 1, 1, language, {}, PhonemeType.ESPEAK)
    return PiperVoice(None, config, within_reach(ESPEAK_DATA_DIR), use_tashkeel=False)


def _read(letters: list[str]) -> list[Sounds]:
    hints: list[Sounds] = []
    while (at := len(hints)) < len(letters):
        pair = "".join(letters[at : at + 2])
        if at + 1 < len(letters) and pair in table()["spelling"]:
            hints += tuple(table()["spelling"][pair].split()), ()
        else:
            hints.append(_sounds_of(letters[at]))
    return hints


@lru_cache(maxsize=4096)
def _sounds_of(letter: str) -> Sounds:
    if letter in table()["spelling"]:
        return tuple(table()["spelling"][letter].split())
    if letter in chart():
        return (letter,)
    apart = unicodedata.normalize("NFD", letter)
    if tones := "".join(_TONES.findall(apart)):
        plain = _sounds_of(unicodedata.normalize("NFC", _TONES.sub("", apart)))
        return tuple(unicodedata.normalize("NFC", s + tones) if is_vowel(s) else s for s in plain)
    if len(apart) > 1 and apart[0] in chart():
        return _sounds_of(apart[0])
    latin = regex.findall("[a-z]", anyascii(letter).lower()) if regex.match(r"[\p{L}\p{M}]", letter) else []
    if "".join(latin) in table()["transliterated"]:
        return (table()["transliterated"]["".join(latin)],)
    return tuple(sound for hint in _read(latin) for sound in hint)
