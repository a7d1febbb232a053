"""Piper's voices. `PiperVoice.synthesize` is not used: it logs the text, and skips sounds that it lacks."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from dragoman.models.runtime import open_onnx
from dragoman.speak.espeak import within_reach, without_commands
from dragoman.speak.voice import known_phonemes
from dragoman.turn import Samples

FIRST_FRAMES = 40  # about half a second; each later piece is three times as long
OVERLAP_FRAMES = 12  # more than the vocoder sees to each side, so the pieces join as if made in one
LOUDNESS = 0.12  # root mean square


class Piper:
    takes_sounds = True

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        config = PiperConfig.from_dict(json.loads((folder / "voice.json").read_bytes()))
        self.rate_hz = config.sample_rate
        self._voice = PiperVoice(open_onnx(folder / "voice.onnx"), config, within_reach(ESPEAK_DATA_DIR))
        self._vocoder = open_onnx(folder / "vocoder.onnx") if (folder / "vocoder.onnx").is_file() else None
        # Piper levels each whole sentence. Pieces need one gain for all, so it is found from a sample.
        self._gain = 1.0
        self._gain = LOUDNESS / max(float(np.concatenate(list(self.synthesise("1, 2, 3.", 1))).std()), 0.01)

    def check(self, sentence: str) -> None:
        self._ids(sentence)

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        pace = SynthesisConfig(length_scale=self._voice.config.length_scale / speed)
        made = np.asarray(self._voice.phoneme_ids_to_audio(self._ids(sentence), pace))
        for samples in self._vocode(made) if self._vocoder else [made]:
            yield np.clip(samples * self._gain, -1, 1)

    def _ids(self, sentence: str) -> list[int]:
        parts = self._voice.phonemize(without_commands(sentence))
        phonemes = [phoneme for part in parts for phoneme in (*part, " ")][:-1]
        return self._voice.phonemes_to_ids(
            known_phonemes(self.name, phonemes, self._voice.config.phoneme_id_map)
        )

    def _vocode(self, frames: Samples) -> Iterator[Samples]:
        """Frames [channels, time] to sound."""
        assert self._vocoder
        frames = frames.reshape(1, len(frames), -1)
        start, size = 0, FIRST_FRAMES
        while start < frames.shape[2]:
            before = min(start, OVERLAP_FRAMES)
            piece = frames[:, :, start - before : start + size + OVERLAP_FRAMES]
            sound = self._vocoder.run(None, {self._vocoder.get_inputs()[0].name: piece})[0].ravel()
            hop = len(sound) // piece.shape[2]
            yield sound[before * hop : (before + size) * hop]
            start, size = start + size, 3 * size
