"""This machine's own microphone and loudspeaker."""

import queue
import threading
from collections.abc import Generator, Iterator
from typing import Any

import miniaudio
import numpy as np

from dragoman.audio import RATE_HZ, resample
from dragoman.errors import InputError
from dragoman.turn import Samples, Speech

PLAY_RATE_HZ = 22_050
_FLOAT = miniaudio.SampleFormat.FLOAT32
_STALLED_S = 5


def microphone() -> Iterator[Samples]:
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def receive() -> Generator[None, bytes, None]:
        while True:
            chunks.put(bytes((yield)))

    with _opened(miniaudio.CaptureDevice, "microphone", RATE_HZ, receive()):
        while True:
            try:
                yield np.frombuffer(chunks.get(timeout=_STALLED_S), np.float32)
            except queue.Empty:
                raise InputError("the microphone has stopped; connect it and start again") from None


class Loudspeaker:
    def __init__(self) -> None:
        self._waiting = np.zeros(0, np.float32)
        self._lock = threading.Lock()
        self._device = _opened(miniaudio.PlaybackDevice, "loudspeaker", PLAY_RATE_HZ, self._send())

    def play(self, speech: Speech) -> None:
        """After whatever is playing. Returns at once."""
        samples = resample(speech.samples, speech.rate, PLAY_RATE_HZ)
        with self._lock:
            self._waiting = np.concatenate([self._waiting, samples])

    def stop(self) -> None:
        with self._lock:
            self._waiting = self._waiting[:0]

    def close(self) -> None:
        self._device.close()

    def _send(self) -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            with self._lock:
                samples, self._waiting = self._waiting[:count], self._waiting[count:]
            count = yield np.pad(samples, (0, count - len(samples))).tobytes()


def _opened(kind: Any, name: str, rate_hz: int, exchange: Generator[Any, Any, None]) -> Any:
    # Left to itself, the library falls back to a device that is silent for ever.
    real = [backend for backend in miniaudio.Backend if backend != miniaudio.Backend.NULL]
    next(exchange)
    try:
        device = kind(_FLOAT, 1, rate_hz, buffersize_msec=30, backends=real)
        device.start(exchange)
    except miniaudio.MiniaudioError as error:
        raise InputError(f"no {name} can be opened; connect one, or use `dragoman serve`") from error
    return device
