"""A recording played in as if it were being spoken."""

import time
from collections.abc import Iterator

from dragoman.audio import RATE_HZ
from dragoman.listen.voice_activity import FRAME_S, frames_of
from dragoman.turn import Samples

RELEASE_S = 0.1


def until_speech_ends(samples: Samples) -> Samples:
    """The interpreter would finish during a recording's closing silence, and seem to have no delay."""
    ends_s = [frame.time_s + FRAME_S + RELEASE_S for frame in frames_of(samples) if frame.voiced]
    return samples[: round(ends_s[-1] * RATE_HZ)] if ends_s else samples


class Microphone:
    """The interpreter works while someone talks, so its delay shows only with sound that comes at this pace."""

    def __init__(self, samples: Samples, packet_samples: int = RATE_HZ // 50) -> None:
        self._samples, self._packet, self._started = samples, packet_samples, time.perf_counter()

    def __iter__(self) -> Iterator[Samples]:
        self._started = time.perf_counter()
        for start in range(0, len(self._samples), self._packet):
            chunk = self._samples[start : start + self._packet]
            time.sleep(max(0, (start + len(chunk)) / RATE_HZ - self.since_start_s))
            yield chunk

    @property
    def since_start_s(self) -> float:
        return time.perf_counter() - self._started

    @property
    def since_end_s(self) -> float:
        return self.since_start_s - len(self._samples) / RATE_HZ
