"""Kokoro's voices: one model, and for each voice a style vector for every length of input."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from piper import PhonemeType, PiperConfig, PiperVoice
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from dragoman.models.runtime import open_onnx
from dragoman.sentences import halve
from dragoman.speak.espeak import readable, within_reach
from dragoman.speak.voice import known_phonemes
from dragoman.turn import Samples

STYLE_WIDTH = 256
MAX_PHONEMES = 120  # it takes 510, but nothing is heard until all of them are done


class KokoroModel:
    """The weights, which all of its voices share."""

    def __init__(self, folder: Path) -> None:
        self.session = open_onnx(folder / "model.onnx")
        self.ids: dict[str, int] = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]


class Kokoro:
    rate_hz = 24_000
    takes_sounds = True

    def __init__(self, model: KokoroModel, folder: Path, espeak_voice: str) -> None:
        self.name, self._model, self._espeak_voice = folder.name, model, espeak_voice
        self._styles = np.fromfile(next(folder.glob("*.bin")), np.float32).reshape(-1, 1, STYLE_WIDTH)
        # Piper's front end, for the lock that it holds on eSpeak NG's global state.
        config = PiperConfig(0, 1, self.rate_hz, espeak_voice, {}, PhonemeType.ESPEAK)
        self._phonemise = PiperVoice(None, config, within_reach(ESPEAK_DATA_DIR)).phonemize

    def check(self, sentence: str) -> None:
        self._ids(sentence)

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        ids = self._ids(sentence)
        if len(ids) > MAX_PHONEMES and ("[[" not in sentence or len(ids) > len(self._styles)):
            for part in halve(sentence):
                yield from self.synthesise(part, speed)
            return
        inputs = {
            "input_ids": np.array([[0, *ids, 0]]),
            "style": self._styles[len(ids) - 1],
            "speed": np.array([speed], np.float32),
        }
        yield np.clip(self._model.session.run(None, inputs)[0].ravel(), -1, 1)

    def _ids(self, sentence: str) -> list[int]:
        parts = self._phonemise(readable(sentence, self._espeak_voice))
        written = " ".join(map("".join, parts)).replace("g", "ɡ").replace("c\u0327", "ç")
        return [self._model.ids[phoneme] for phoneme in known_phonemes(self.name, written, self._model.ids)]
