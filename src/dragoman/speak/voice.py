"""What every voice looks like from outside, and the phonemes that the neural ones share."""

import unicodedata
from collections.abc import Container, Iterator, Sequence
from typing import Protocol

from dragoman.errors import InputError
from dragoman.turn import Samples

LOUDNESS = 0.12  # root mean square
ANY_LANGUAGE = {"LATIN", "GREEK", "MICRO", "MODIFIER", "MASCULINE", "FEMININE"}  # drugs, units, ordinals


class Voice(Protocol):
    name: str
    rate_hz: int
    takes_sounds: bool
    """It reads IPA between [[ and ]]."""

    def check(self, sentence: str) -> None:
        """Raise an InputError if any of the sentence would be left unsaid."""

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]: ...


class TaughtVoice:
    """A voice of a taught pack. It knows better than the pack's name which scripts the language is written in."""

    takes_sounds = True

    def recorded(self, line: str) -> list[tuple[str, bool]]:
        """The line in parts, each with whether the voice says it as written, from recordings."""
        return [(line, False)]


def scripts(text: str) -> set[str]:
    letters = {c for c in unicodedata.normalize("NFKC", text) if c.isalpha()}
    return {unicodedata.name(letter, "UNKNOWN").split()[0] for letter in letters}


def known_phonemes(voice: str, phonemes: Sequence[str], known: Container[str]) -> list[str]:
    """Marks of length, tone or punctuation that a voice lacks are left out. A sound that it lacks is an error."""
    missing = {p for p in phonemes if p not in known and unicodedata.category(p[0]) in ("Ll", "Lu", "Lo")}
    if missing:
        raise InputError(
            f"the voice {voice} has no sound for {', '.join(sorted(missing))}; choose another voice"
        )
    if not any(phoneme.isalpha() for phoneme in phonemes):
        raise InputError(f"the voice {voice} finds nothing to say in this text")
    return [phoneme for phoneme in phonemes if phoneme in known]
