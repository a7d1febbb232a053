"""Taking audio in on a thread of its own, so that the recogniser's work never holds up the microphone."""

import contextlib
import queue
import threading
import time
from collections.abc import Iterable, Iterator

from numpy.typing import ArrayLike

from dragoman.listen.voice_activity import FRAME_S, TAIL_FRAMES, Frame, VoiceDetector

AHEAD_FRAMES = round(20 / FRAME_S)  # how far reading may run ahead, which keeps memory flat for long files


class Feed:
    """The frames of a stream, and a look at those that have come but are not yet taken."""

    def __init__(self, chunks: Iterable[ArrayLike]) -> None:
        self._queue: queue.Queue[Frame | BaseException | None] = queue.Queue(AHEAD_FRAMES)
        self._closed = threading.Event()
        self._chunks, self._started = chunks, time.monotonic()
        self._latest_s = self._taken_s = 0.0
        self._ended = False
        self.last_voiced_s = -1.0

    def __iter__(self) -> Iterator[Frame]:
        threading.Thread(target=self._read, name="dragoman-audio", daemon=True).start()
        try:
            while (item := self._queue.get()) is not None:
                if isinstance(item, BaseException):
                    raise item
                self._taken_s = item.time_s
                yield item
        finally:
            self._closed.set()

    @property
    def live(self) -> bool:
        """The audio comes about as fast as it is spoken, so there is time to spare between its chunks."""
        return (
            time.monotonic() - self._started > self._latest_s / 2 and self._queue.qsize() < AHEAD_FRAMES / 2
        )

    @property
    def now_s(self) -> float:
        """How far the speaker has got. In a recording, what is read ahead has not been said yet."""
        return self._latest_s if self.live else self._taken_s

    @property
    def idle(self) -> bool:
        return self.live and self._queue.empty() and not self._ended

    @property
    def resting(self) -> bool:
        """The speaker has paused or finished."""
        return self._ended or self._latest_s - self.last_voiced_s > (TAIL_FRAMES - 0.5) * FRAME_S

    def _read(self) -> None:
        try:
            detector = VoiceDetector()
            for chunk in self._chunks:
                if not all(map(self._put, detector.push(chunk))) or self._closed.is_set():
                    return
            all(map(self._put, detector.flush()))
            self._put(None)
        except BaseException as error:  # raised again where the frames are taken
            self._put(error)

    def _put(self, item: Frame | BaseException | None) -> bool:
        if isinstance(item, Frame):
            self._latest_s = item.time_s
            self.last_voiced_s = item.time_s if item.voiced else self.last_voiced_s
        else:
            self._ended = True
        while not self._closed.is_set():
            with contextlib.suppress(queue.Full):
                self._queue.put(item, timeout=0.2)
                return True
        return False
