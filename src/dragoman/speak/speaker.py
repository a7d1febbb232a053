"""One language's text, through its spoken form and a voice."""

from collections.abc import Iterator

import numpy as np

from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.sentences import in_breaths, split_sentences
from dragoman.speak.spoken import SpokenForm
from dragoman.speak.voice import ANY_LANGUAGE, TaughtVoice, Voice, scripts
from dragoman.turn import Speech

SLOWEST, FASTEST = 0.5, 2.0
PAUSE_S = 0.25
_PACE = {"gentle": 0.9, "urgent": 1.1}
MAX_CHARACTERS = 400  # in one breath; a neural voice's time and memory grow with the square of it


class Speaker:
    def __init__(self, pack: Pack, voice: Voice, form: SpokenForm) -> None:
        self.pack, self.voice, self.form = pack, voice, form
        self._scripts = scripts(pack.own_name) | ANY_LANGUAGE

    def check(self, text: str) -> None:
        """Raise an InputError if any of the text would be left unsaid."""
        for breath in self._breaths(text):
            self.voice.check(breath)

    def speak(self, text: str, speed: float = 1.0, manner: str | None = None) -> Iterator[Speech]:
        if not SLOWEST <= speed <= FASTEST:
            raise InputError(f"the speed must be between {SLOWEST} and {FASTEST}")
        speed *= _PACE.get(manner or "", 1)
        rate_hz = self.voice.rate_hz
        for breath in self._breaths(text):
            yield from (Speech(samples, rate_hz) for samples in self.voice.synthesise(breath, speed))
            yield Speech(np.zeros(round(PAUSE_S / speed * rate_hz), np.float32), rate_hz)

    def _breaths(self, text: str) -> list[str]:
        if not isinstance(self.voice, TaughtVoice) and (foreign := scripts(text) - self._scripts):
            raise InputError(f"the {self.pack.name} voice has no sounds for {min(foreign).title()} letters")
        if not any(character.isalnum() for character in text):
            raise InputError("there are no words to say")
        return [breath for line in text.splitlines() for breath in self._breaths_of(line)]

    def _breaths_of(self, line: str) -> Iterator[str]:
        written_out = self.form.for_voice if self.voice.takes_sounds else self.form.say
        parts = self.voice.recorded(line) if isinstance(self.voice, TaughtVoice) else [(line, False)]
        for part, recorded in parts:
            if recorded:
                yield part
                continue
            # Written out whole, since "Dr." and "mg." end no sentence.
            for sentence in split_sentences(written_out(part), self.pack.tag):
                yield from (b for b in in_breaths(sentence, MAX_CHARACTERS) if any(map(str.isalnum, b)))
