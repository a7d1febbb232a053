"""The usual cascade's recogniser: faster-whisper, on the same Whisper converted by CTranslate2's own converter.

Converting needs the `reference` extra, once.
"""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from faster_whisper import WhisperModel

from dragoman.audio import RATE_HZ
from dragoman.models.runtime import threads
from dragoman.turn import Samples

MODEL = "openai/whisper-small"
MICROPHONE_SAMPLES = 320


def converted_whisper() -> Path:
    folder = Path(platformdirs.user_cache_dir("dragoman-benchmarks", False)) / "whisper-small"
    if not folder.is_dir():
        converter = [sys.executable, "-m", "ctranslate2.converters.transformers", "--model", MODEL]
        options = ["--output_dir", folder, "--copy_files", "tokenizer.json", "--quantization", "float16"]
        subprocess.run([*converter, *options], check=True)
    return folder


def faster_whisper() -> WhisperModel:
    return WhisperModel(str(converted_whisper()), device="cpu", compute_type="int8", cpu_threads=threads())


def peer_text(model: WhisperModel, samples: Samples, language: str, **options: object) -> str:
    return "".join(
        segment.text for segment in model.transcribe(samples, language=language, **options)[0]
    ).strip()


class Microphone:
    """Gives a recording at the pace at which it was spoken."""

    def __init__(self, samples: Samples) -> None:
        self._samples, self._started = samples, time.perf_counter()

    def __iter__(self) -> Iterator[Samples]:
        self._started = time.perf_counter()
        for start in range(0, len(self._samples), MICROPHONE_SAMPLES):
            chunk = self._samples[start : start + MICROPHONE_SAMPLES]
            time.sleep(max(0, (start + len(chunk)) / RATE_HZ - self.since_start_s))
            yield chunk

    @property
    def since_start_s(self) -> float:
        return time.perf_counter() - self._started

    @property
    def since_end_s(self) -> float:
        return self.since_start_s - len(self._samples) / RATE_HZ
