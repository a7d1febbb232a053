"""A client's audio, on its way from the socket to the thread that listens."""

import queue
import time
from collections.abc import Iterator

import numpy as np

from dragoman.audio import RATE_HZ
from dragoman.errors import InputError
from dragoman.turn import Samples
from dragoman.web import limits

SILENT_S = 10  # with no audio at all for this long, the client has gone and must not hold a place


class Abandoned(Exception):
    """The speech was cut off. Half a sentence may mean the opposite of the whole, so it is not interpreted."""


class Microphone:
    """A `continuous` stream has no length limit, though the audio that waits to be heard has."""

    def __init__(self, continuous: bool) -> None:
        self.continuous = continuous
        self._chunks: queue.SimpleQueue[Samples | Exception | None] = queue.SimpleQueue()
        self._pushed = self._taken = 0
        self.closed_s: float | None = None

    def push(self, pcm: bytes) -> None:
        if len(pcm) % 2:
            self.close(InputError("audio must be 16-bit samples"))
        if self._pushed - self._taken * self.continuous > limits.TALK_S * RATE_HZ:
            self.close(InputError(f"a turn is limited to {limits.TALK_S // 60} minutes; speak in parts"))
        if self.closed_s is None and pcm:
            self._pushed += len(pcm) // 2
            self._chunks.put(np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768))

    def close(self, error: Exception | None = None) -> None:
        """With no error, this is the button's release."""
        if self.closed_s is None:
            self.closed_s = time.monotonic()
            self._chunks.put(error)

    def __iter__(self) -> Iterator[Samples]:
        try:
            while (item := self._chunks.get(timeout=SILENT_S)) is not None:
                if isinstance(item, Exception):
                    raise item
                self._taken += len(item)
                yield item
        except queue.Empty:
            raise InputError("the microphone sent nothing more; please say it again") from None
