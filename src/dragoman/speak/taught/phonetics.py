"""How alike two sounds are. A sound is one or more letters of the phonetic alphabet, with any marks."""

import tomllib
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import regex

Sounds = tuple[str, ...]

FAR = 3.0  # a vowel from a consonant
MARK = 0.1  # for each mark of length, tone or the like that only one of two sounds has
_SOUND = regex.compile(r"[\p{L}--\p{Lm}](?:[\u0361\u035c]\p{L}|[\p{M}\p{Lm}˞--[ˈˌ]])*", regex.V1)


@dataclass(frozen=True)
class Articulation:
    manner: str
    """ "vowel" for all vowels."""
    place: int
    height: int = 0
    marked: bool = False
    """Voiced, of a consonant; rounded, of a vowel."""


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("sounds.toml").read_text("utf-8"))


@cache
def chart() -> dict[str, Articulation]:
    rows = [(manner, 0, row) for manner, row in table()["consonants"].items()]
    rows += (("vowel", height, row) for height, row in enumerate(table()["vowels"]["rows"]))
    return {
        letter: Articulation(manner, place, height, bool(second))
        for manner, height, row in rows
        for place, cell in enumerate(row)
        for second, letter in enumerate(cell)
        if letter != "-"
    }


def split_sounds(written: str) -> Sounds:
    """The sounds of a transcription that has no spaces between them, less its marks of stress."""
    return tuple(_SOUND.findall(unicodedata.normalize("NFC", written)))


@lru_cache(maxsize=4096)
def bare(sound: str) -> str:
    """Its phonetic letters, without their marks."""
    return "".join(letter for letter in _apart(sound) if letter in chart())


@lru_cache(maxsize=4096)
def is_vowel(sound: str) -> bool:
    return any(chart()[letter].manner == "vowel" for letter in bare(sound))


@lru_cache(maxsize=1 << 16)
def distance(one: str, other: str) -> float:
    """From 0 for the same sound, through about 1 for neighbours, to `FAR` and beyond."""
    first, second = bare(one), bare(other)
    marks = (set(_apart(one)) ^ set(_apart(other))) - chart().keys()
    if not (first and second):
        return 0.0 if one == other else FAR
    ends = _between(first[0], second[0]) + _between(first[-1], second[-1])
    return ends / 2 + abs(len(first) - len(second)) / 2 + MARK * len(marks)


def nearest(sound: str, known: Collection[str]) -> Sounds:
    """What comes closest among `known`. An affricate or diphthong may take two; a lone tone mark takes none."""
    if sound in known:
        return (sound,)
    letters = bare(sound)
    if len(letters) > 1 and not any(bare(other) == letters for other in known):
        return tuple(part for letter in letters for part in nearest(letter, known))
    return (min(known, key=lambda other: (distance(sound, other), other)),) if letters else ()


def _apart(sound: str) -> str:
    return unicodedata.normalize("NFD", sound).replace("c\u0327", "ç").replace("g", "ɡ")


def _between(one: str, other: str) -> float:
    a, b, alike = chart()[one], chart()[other], table()["alike"]
    if a.manner == b.manner == "vowel":
        return min(
            2.0, 0.25 * (abs(a.height - b.height) + abs(a.place - b.place)) + 0.3 * (a.marked != b.marked)
        )
    if "vowel" in (a.manner, b.manner):
        return 0.8 if one + other in alike["glides"] or other + one in alike["glides"] else FAR
    related = any(a.manner in group and b.manner in group for group in alike["manners"])
    manner = 0 if a.manner == b.manner else 0.4 if related else 1.1
    return manner + min(1.2, 0.25 * abs(a.place - b.place)) + 0.45 * (a.marked != b.marked)
