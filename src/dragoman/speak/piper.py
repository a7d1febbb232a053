"""Piper's voices. `PiperVoice.synthesize` is not used: it logs the text, and skips sounds that it lacks."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from piper import PhonemeType, PiperConfig, PiperVoice, SynthesisConfig
from piper.phonemize_espeak import ESPEAK_DATA_DIR

from dragoman.errors import ModelError
from dragoman.models.runtime import open_onnx
from dragoman.speak.espeak import readable, within_reach
from dragoman.speak.voice import LOUDNESS, known_phonemes
from dragoman.turn import Samples

FIRST_FRAMES = 40  # about half a second; each later piece is three times as long
OVERLAP_FRAMES = 12  # more than the vocoder sees to each side, so the pieces join as if made in one
SHORT_PHONEMES = 12  # a word or two, with marks of stress and punctuation
RUN_UP = "1, 2, 3,"  # digits, so that it serves every language
RUN_UP_SOUNDS = "ma, na, ma,"  # for a voice that is given sounds, and never heard a digit


class Piper:
    takes_sounds = True

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        config = PiperConfig.from_dict(json.loads((folder / "voice.json").read_bytes()))
        if config.phoneme_type not in (PhonemeType.ESPEAK, PhonemeType.TEXT):  # the others download their own
            raise ModelError(f"the voice {self.name} has a phoneme type other than espeak or text")
        self.rate_hz = config.sample_rate
        self._voice = PiperVoice(open_onnx(folder / "voice.onnx"), config, within_reach(ESPEAK_DATA_DIR))
        self.espeak_voice = "" if config.phoneme_type == PhonemeType.TEXT else config.espeak_voice
        """Empty for a voice that is given sounds in place of text."""
        self.symbols = frozenset(config.phoneme_id_map)
        self._run_up = RUN_UP if self.espeak_voice else RUN_UP_SOUNDS
        self._tells_durations = len(self._voice.session.get_outputs()) > 1
        self._vocoder = open_onnx(folder / "vocoder.onnx") if (folder / "vocoder.onnx").is_file() else None
        # Piper levels each whole sentence. Pieces need one gain for all, so it is found from a sample.
        self._gain = 1.0
        sample = np.concatenate(list(self.synthesise(f"{self._run_up[:-1]}.", 1)))
        self._gain = LOUDNESS / max(float(sample.std()), 0.01)

    def check(self, sentence: str) -> None:
        self._phonemes(sentence)

    def synthesise(self, sentence: str, speed: float) -> Iterator[Samples]:
        phonemes, length = self._phonemes(sentence), self._voice.config.length_scale / speed
        if len(phonemes) <= SHORT_PHONEMES and self._tells_durations:
            made = self._after_run_up(phonemes, length)
        else:
            ids = self._voice.phonemes_to_ids(phonemes)
            made = np.asarray(self._voice.phoneme_ids_to_audio(ids, SynthesisConfig(length_scale=length)))
        for samples in self._vocode(made) if self._vocoder else [made]:
            yield np.clip(samples * self._gain, -1, 1)

    def _phonemes(self, sentence: str) -> list[str]:
        parts = self._voice.phonemize(readable(sentence, self.espeak_voice))
        phonemes = [phoneme for part in parts for phoneme in (*part, " ")][:-1]
        return known_phonemes(self.name, phonemes, self._voice.config.phoneme_id_map)

    def _after_run_up(self, phonemes: list[str], length: float) -> Samples:
        """The voices learned from sentences and garble a lone word, so it ends a count, which is then cut off."""
        config, run_up = self._voice.config, self._phonemes(self._run_up)
        careful = SynthesisConfig(
            length_scale=1.15 * length, noise_scale=config.noise_scale / 2, noise_w_scale=0
        )
        ids = self._voice.phonemes_to_ids(run_up + phonemes)
        made, samples_per_id = self._voice.phoneme_ids_to_audio(ids, careful, include_alignments=True)
        assert samples_per_id is not None
        skipped = (
            len(self._voice.phonemes_to_ids(run_up)) - 2
        )  # its last padding and its end mark are not skipped
        start = int(samples_per_id[:skipped].sum()) // (config.hop_length if self._vocoder else 1)
        return np.asarray(made[..., start:])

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
