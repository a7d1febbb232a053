"""Piper's voices for a taught language: one trained on its recordings, or one borrowed from another language."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from dragoman.errors import InputError, ModelError
from dragoman.speak.taught.phonetics import bare, chart, is_vowel, nearest, table
from dragoman.speak.taught.transcription import Transcriber, Word, speakable
from dragoman.speak.voice import TaughtVoice
from dragoman.turn import Samples, Speech

if TYPE_CHECKING:
    from dragoman.speak.piper import Piper

PACE = 0.85  # a voice hurries over words that it does not know
_ACCENTS = {"\u0301", "\u0302"}  # acute and circumflex, for high tone or stress


class BorrowedVoice(TaughtVoice):
    """It needs no recordings. It has an accent, no tones, and the nearest sound in place of each that it lacks."""

    name = "borrowed"

    def __init__(self, transcriber: Transcriber, piper: "Piper") -> None:
        self._transcriber, self._piper, self.rate_hz = transcriber, piper, piper.rate_hz

    def check(self, sentence: str) -> None:
        self._piper.check(_lent(self._transcriber.transcribe(sentence), self._piper))

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        return self._piper.synthesise(
            _lent(self._transcriber.transcribe(sentence), self._piper), PACE * speed
        )


class ImportedVoice(TaughtVoice):
    name = "imported"

    def __init__(self, transcriber: Transcriber, piper: "Piper") -> None:
        self._transcriber, self._piper, self.rate_hz = transcriber, piper, piper.rate_hz

    def check(self, sentence: str) -> None:
        self._piper.check(self._input(sentence))

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        return self._piper.synthesise(self._input(sentence), speed)

    def _input(self, sentence: str) -> str:
        said = self._transcriber.transcribe(
            sentence
        )  # also refuses digits, which eSpeak NG would say its way
        return sentence if self._piper.espeak_voice else for_piper(said, self._piper.symbols)


def for_piper(said: Sequence[Word], symbols: frozenset[str] = frozenset()) -> str:
    """The text that a voice of phoneme type `text` is trained on, and so is given. It reads one letter at a time."""
    known = symbols & chart().keys()
    text = " ".join("".join(word.sounds) + word.mark for word in said) + ("" if said[-1].mark else ".")
    letters = unicodedata.normalize("NFD", text)
    return "".join(
        "".join(nearest(c, known)) if known and bare(c) and c not in symbols else c for c in letters
    )


def say_sounds(sounds: Sequence[str], piper: "Piper") -> Speech:
    """One word in the borrowed voice, for a volunteer to judge a guess by."""
    if not (said := speakable(sounds)):
        raise InputError("there are no sounds to say; separate the sounds with spaces")
    return Speech(np.concatenate(list(piper.synthesise(_lent([Word(said)], piper), PACE))), piper.rate_hz)


def _lent(said: Sequence[Word], piper: "Piper") -> str:
    written = table()["lenders"].get(piper.espeak_voice.partition("-")[0])
    if not written:
        raise ModelError(f"the voice {piper.name} cannot be borrowed; use an English one")
    parts = []
    for word in said:
        vowels = [at for at, sound in enumerate(word.sounds) if is_vowel(sound)]
        accented = [at for at in vowels if _ACCENTS & set(unicodedata.normalize("NFD", word.sounds[at]))]
        stressed = accented or vowels[-2:][:1]
        for at, sound in enumerate(word.sounds):
            stress = "ˈ" if at in stressed else "ˌ" if at in vowels else ""
            parts.append(stress + "".join(written[near] for near in nearest(sound, written)))
        parts.append(f"{word.mark} ")
    return f"[[{''.join(parts).strip()}{'' if said[-1].mark else '.'}]]"
