"""Where in a stream someone is speaking (Silero VAD), and the speech gathered without its long silences."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper.utils import get_assets_path
from numpy.typing import ArrayLike

from dragoman.audio import RATE_HZ
from dragoman.errors import InputError
from dragoman.models.runtime import open_onnx
from dragoman.turn import Samples

FRAME_SAMPLES = 512
FRAME_S = FRAME_SAMPLES / RATE_HZ
_CONTEXT_SAMPLES = 64
ONSET, OFFSET = 0.4, 0.2  # speech starts above one probability and lasts until it is under the other
LEAD_FRAMES = 12  # kept before speech: the detector is late on soft beginnings
TAIL_FRAMES = 6
PAUSE_FRAMES = 24  # what a longer pause is shortened to
MIN_VOICED_FRAMES = 3


@dataclass(frozen=True, eq=False)
class Frame:
    samples: Samples
    time_s: float
    probability: float
    voiced: bool


@cache
def silero() -> Any:
    return open_onnx(max(Path(get_assets_path()).glob("silero_vad*.onnx")), single_thread=True)


class VoiceDetector:
    """Cuts one stream into frames. The frames do not depend on the sizes of the chunks."""

    def __init__(self) -> None:
        self._waiting = np.zeros(_CONTEXT_SAMPLES, np.float32)
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._count = 0
        self._voiced = False

    def push(self, chunk: ArrayLike) -> list[Frame]:
        samples = np.asarray(chunk)
        if samples.ndim != 1 or samples.dtype.kind != "f" or not np.isfinite(samples).all():
            raise InputError(f"audio must come as flat arrays of finite floats: mono, at {RATE_HZ} Hz")
        self._waiting = np.concatenate([self._waiting, samples], dtype=np.float32)
        frames = []
        while len(self._waiting) >= _CONTEXT_SAMPLES + FRAME_SAMPLES:
            window = self._waiting[: _CONTEXT_SAMPLES + FRAME_SAMPLES].copy()
            self._waiting = self._waiting[FRAME_SAMPLES:]
            result, self._state["h"], self._state["c"] = silero().run(
                None, {"input": window[None], **self._state}
            )
            probability = float(result.item())
            self._voiced = probability > (OFFSET if self._voiced else ONSET)
            frames.append(Frame(window[_CONTEXT_SAMPLES:], self._count * FRAME_S, probability, self._voiced))
            self._count += 1
        return frames

    def flush(self) -> list[Frame]:
        """The last, part-filled frame."""
        return self.push(np.zeros((_CONTEXT_SAMPLES - len(self._waiting)) % FRAME_SAMPLES, np.float32))


class SpeechBuffer:
    """The speech that has not yet been handed on."""

    def __init__(self) -> None:
        self._frames: list[Frame] = []  # up to the last voiced one
        self._pause: list[Frame] = []
        self.silence_s = 0.0
        """Since the last voiced frame."""

    def add(self, frame: Frame) -> None:
        if frame.voiced:
            self._frames += [*(self._pause if self._frames else self._pause[-LEAD_FRAMES:]), frame]
            self._pause, self.silence_s = [], 0.0
            return
        self.silence_s += FRAME_S
        self._pause.append(frame)
        if len(self._pause) > PAUSE_FRAMES:
            del self._pause[-LEAD_FRAMES - 1]
            if not has_speech(self._frames):  # a click or a cough
                self._frames = []

    @property
    def paused(self) -> bool:
        """More silence would not change `speech()`."""
        return len(self._pause) >= TAIL_FRAMES

    @property
    def duration_s(self) -> float:
        return len(self._frames) * FRAME_S

    def speech(self) -> list[Frame]:
        return self._frames + self._pause[:TAIL_FRAMES] if has_speech(self._frames) else []

    def take(self, count: int | None = None) -> list[Frame]:
        """Remove and return the first `count` frames of the speech, or all of it."""
        taken = self.speech()[:count]
        self._pause = self._pause[max(0, len(taken) - len(self._frames)) :]
        self._frames = self._frames[len(taken) :] if taken else []
        return taken


def frames_of(samples: Samples) -> list[Frame]:
    detector = VoiceDetector()
    return detector.push(samples) + detector.flush()


def speech_in(frames: list[Frame]) -> list[Frame]:
    """What a listener keeps of a whole clip."""
    buffer = SpeechBuffer()
    for frame in frames:
        buffer.add(frame)
    return buffer.speech()


def has_speech(frames: list[Frame]) -> bool:
    voiced = (frame for frame in frames if frame.voiced)
    return any(number == MIN_VOICED_FRAMES for number, _ in enumerate(voiced, 1))


def samples_of(frames: list[Frame]) -> Samples:
    return np.concatenate([frame.samples for frame in frames])


def quietest(frames: list[Frame], start: int, end: int) -> int:
    """The best place to cut between two frame numbers: the middle of the clearest pause."""
    loudness = np.array([frame.samples.std() for frame in frames])
    speech = np.array([frame.probability for frame in frames]) + loudness / (loudness.mean() + 1e-9) / 2
    return start + int(np.convolve(speech, np.hanning(11), "same")[start:end].argmin())
