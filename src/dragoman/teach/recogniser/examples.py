"""Recordings as the network hears them: encoded once as they are, and again in other voices and rooms.

Each result is a file, so memory does not grow with the recordings, and an interrupted build has lost none.
"""

import math
import os
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragoman.audio import RATE_HZ, read_samples, resample
from dragoman.listen.taught.features import Encoder
from dragoman.listen.voice_activity import frames_of, samples_of, speech_in
from dragoman.models.runtime import threads
from dragoman.teach.records import Recording
from dragoman.turn import Samples

SPEEDS = (0.05, 0.15)  # the least and the most that a copy is faster or slower, and so higher or lower
NOISY, NOISE_DB = 0.5, (8, 30)  # the share of copies with noise, and how far below the speech it is
ECHOING, ECHO_S = 0.2, (0.1, 0.5)
AT_ONCE = 4  # for each thread, between two looks at the clock


@dataclass(frozen=True)
class Example:
    recording: Recording
    text: str
    """As `spelling.spelled` gives it."""
    work: Path

    def file(self, copy: int | str) -> Path:
        return self.work / f"{self.recording.path.stem}.{copy}.npy"

    def copies(self) -> list[Path]:
        """Of [rows, width] in half precision. The first is of the sound as it was recorded."""
        found: list[Path] = []
        while self.file(len(found)).is_file():
            found.append(self.file(len(found)))
        return found


def encode(
    examples: Sequence[Example], copy: int, encoder: Encoder, until: float, report: Callable[[], None]
) -> None:
    """Make this copy of each example that lacks it, for as long as `time.monotonic` is under `until`."""

    def one(example: Example) -> None:
        speech = _speech(example)
        if copy:
            random = np.random.default_rng([zlib.crc32(example.recording.path.name.encode()), copy])
            speech = perturbed(speech, random, faster=bool((copy + example.recording.id) % 2))
        _keep(example.file(copy), encoder.encode(speech))

    with ThreadPoolExecutor(threads()) as pool:
        for some in _batches([each for each in examples if not each.file(copy).is_file()]):
            if time.monotonic() > until:
                return
            list(pool.map(one, some))
            report()


def perturbed(speech: Samples, random: np.random.Generator, *, faster: bool) -> Samples:
    """Speed perturbation (Ko and others, 2015), and at times a room's echo and noise of some colour."""
    speed = math.exp(random.uniform(*SPEEDS) * (1 if faster else -1))
    speech = resample(speech, 100 * round(RATE_HZ * speed / 100))
    size = 1 << (len(speech) + RATE_HZ).bit_length()
    if random.random() < ECHOING:
        length = round(random.uniform(*ECHO_S) * RATE_HZ)
        echo = random.normal(size=length) * np.geomspace(1, 1e-3, length)
        echo[0] = np.linalg.norm(echo) * random.uniform(1, 3)  # the direct sound
        echoed = np.fft.irfft(np.fft.rfft(speech, size) * np.fft.rfft(echo / echo[0], size))
        speech = echoed[: len(speech)].astype(np.float32)
    if random.random() < NOISY:
        spectrum = np.fft.rfft(random.normal(size=size))
        noise = np.fft.irfft(spectrum * np.linspace(0.01, 1, len(spectrum)) ** -random.random())[
            : len(speech)
        ]
        speech = speech + noise * speech.std() / noise.std() / 10 ** (random.uniform(*NOISE_DB) / 20)
    return speech.astype(np.float32)


def _speech(example: Example) -> Samples:
    """Without its long silences, as a listener would give it."""
    if not (path := example.file("speech")).is_file():
        samples = read_samples(example.recording.path)
        kept = speech_in(frames_of(samples))
        _keep(path, samples_of(kept) if kept else samples)
    return np.asarray(np.load(path), np.float32)


def _keep(path: Path, array: NDArray[Any]) -> None:
    # Unlike storage.replacing, no folder for each of thousands of files.
    with (draft := path.with_suffix(".partial")).open("wb") as file:
        np.save(file, array.astype(np.float16))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _batches(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    size = AT_ONCE * threads()
    return (examples[at : at + size] for at in range(0, len(examples), size))
