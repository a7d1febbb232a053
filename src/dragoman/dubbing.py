"""Laying interpreted speech along the time of the recording that it came from."""

from collections.abc import Iterable, Iterator

import numpy as np

from dragoman.audio import resample
from dragoman.turn import Event, Samples, Speech, Turn

RATE_HZ = 22_050
TONE_HZ, TONE_S = 440, 0.4


def dub(events: Iterable[Event]) -> Iterator[Speech]:
    """No turn's speech starts before its words did. A tone keeps the place of a turn that was held."""
    written = 0
    for event in events:
        for samples in _sound(event, written):
            written += len(samples)
            yield Speech(samples, RATE_HZ)


def _sound(event: Event, written: int) -> Iterator[Samples]:
    if isinstance(event, Speech):
        yield resample(event.samples, event.rate, RATE_HZ)
    elif isinstance(event, Turn) and event.span_s:
        for missing in range(round(event.span_s[0] * RATE_HZ) - written, 0, -RATE_HZ):
            yield np.zeros(min(missing, RATE_HZ), np.float32)
        if event.verdict != "speak":
            time_s = np.arange(round(TONE_S * RATE_HZ)) / RATE_HZ
            yield (0.2 * np.hanning(len(time_s)) * np.sin(2 * np.pi * TONE_HZ * time_s)).astype(np.float32)
