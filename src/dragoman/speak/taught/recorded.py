"""The speakers' own recordings: of a whole phrase, or of its pieces, numbers and slot values joined."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dragoman.audio import RATE_HZ, resample
from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.sentences import split_sentences
from dragoman.speak.spoken.listed import ListedNumbers
from dragoman.speak.taught.files import reading
from dragoman.speak.taught.transcription import PAUSE, QUESTION, tokens
from dragoman.speak.taught.waveform import Sound, paced
from dragoman.speak.voice import TaughtVoice, Voice
from dragoman.turn import Samples

PHRASES = "phrases.json"
"""A list of [speaker, text, start, end], the last two in samples. Of two takes of a text, the later counts."""
PAUSE_S = 0.2
MOST_SENTENCES = 8  # in one recording

Span = tuple[int, int]
Cover = list[Span | None]
"""None for a pause."""


class RecordedVoice(TaughtVoice):
    """One sentence is never shared between two speakers, nor between a speaker and `otherwise`."""

    name = "recorded"

    def __init__(self, pack: Pack, folder: Path, otherwise: Voice | None) -> None:
        self._pack, self._otherwise, self._numbers = pack, otherwise, ListedNumbers(pack)
        self.rate_hz = otherwise.rate_hz if otherwise else RATE_HZ
        self._takes: dict[str, dict[tuple[str, ...], Span]] = defaultdict(dict)
        with reading(folder):
            self._sound = Sound(folder)
            for speaker, text, start, end in json.loads((folder / PHRASES).read_bytes()):
                if not 0 <= start < end <= len(self._sound):
                    raise ValueError("its sound is cut off")
                self._takes[speaker][self._key(text)] = int(start), int(end)
        self._longest = max((len(key) for takes in self._takes.values() for key in takes), default=0)

    def recorded(self, line: str) -> list[tuple[str, bool]]:
        sentences = split_sentences(line, self._pack.tag)
        parts: list[tuple[str, bool]] = []
        while sentences:
            runs = (
                " ".join(sentences[:count]) for count in range(1, min(MOST_SENTENCES, len(sentences)) + 1)
            )
            count = next((count for count, run in enumerate(runs, 1) if self._cover(run)), 0)
            part, sentences = " ".join(sentences[: count or 1]), sentences[count or 1 :]
            if parts and not count and not parts[-1][1]:
                part = f"{parts.pop()[0]} {part}"
            parts.append((part, bool(count)))
        return parts

    def check(self, sentence: str) -> None:
        if not self._cover(sentence):
            self._next().check(sentence)

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        if not (cover := self._cover(sentence)):
            yield from self._next().synthesise(sentence, speed)
            return
        pause = np.zeros(round(PAUSE_S * RATE_HZ), np.float32)
        samples = np.concatenate([self._sound.cut(*span) if span else pause for span in cover])
        yield resample(paced(samples, speed), RATE_HZ, self.rate_hz)

    def _next(self) -> Voice:
        if not self._otherwise:
            raise InputError(f"nobody has recorded this in {self._pack.name}, and it has no other voice")
        return self._otherwise

    def _key(self, text: str) -> tuple[str, ...]:
        """Pauses count, or "twenty, five" would be said as "twenty five"; and a question is no statement."""
        return tuple(tokens(self._numbers.written_out(text)))

    def _cover(self, sentence: str) -> Cover | None:
        key = self._key(sentence)
        covers = (self._fewest(key, takes) for takes in self._takes.values())
        return min(filter(None, covers), key=len, default=None)

    def _fewest(self, key: tuple[str, ...], takes: dict[tuple[str, ...], Span]) -> Cover | None:
        best: dict[int, Cover] = {0: []}
        for start in range(len(key)):
            if start not in best:
                continue
            steps: list[tuple[int, Span | None]] = [
                (end, takes[key[start:end]])
                for end in range(start + 1, min(start + self._longest, len(key)) + 1)
                if key[start:end] in takes
            ]
            # A slot value may end a question, but one take of a statement may not stand for a question.
            after_slot = len(best[start]) > 1 and best[start][-2] is not None
            if key[start] == PAUSE or (key[start] == QUESTION and after_slot):
                steps.append((start + 1, None))
            for end, span in steps:
                if end not in best or len(best[start]) + 1 < len(best[end]):
                    best[end] = [*best[start], span]
        return best.get(len(key))
