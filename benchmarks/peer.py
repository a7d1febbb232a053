"""The usual cascade's recogniser: faster-whisper, on the same Whisper converted by CTranslate2's own converter.

Converting needs the `reference` extra, once.
"""

import subprocess
import sys
from pathlib import Path

import platformdirs
from faster_whisper import WhisperModel

from dragoman.models.runtime import threads
from dragoman.turn import Samples

MODEL = "openai/whisper-small"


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
