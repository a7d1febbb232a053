"""The speakers' sound that a pack's voices are made of, and ways of joining and pacing it."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from dragoman.audio import RATE_HZ
from dragoman.turn import Samples

SOUND = "sound.pcm"
"""All the takes end to end, trimmed and levelled: 16 bits, little-endian, at `RATE_HZ`."""
FADE = RATE_HZ // 200
SLACK = RATE_HZ // 160  # to each side, so a whole period of a voice as low as 80 Hz is searched
_RISE = (np.sin(np.linspace(0, np.pi / 2, 2 * FADE)) ** 2).astype(np.float32)


class Sound:
    """Mapped, not read, so an hour of it takes no time to open."""

    def __init__(self, folder: Path) -> None:
        self._pcm: NDArray[np.int16] = np.memmap(folder / SOUND, "<i2", "r")

    def __len__(self) -> int:
        return len(self._pcm)

    def cut(self, start: int, end: int) -> Samples:
        """Silence stands for anything beyond the ends."""
        inside = np.asarray(self._pcm[max(start, 0) : max(end, 0)], np.float32) / 32768
        return np.pad(inside, (max(-start, 0), end - max(start, 0) - len(inside)))

    def joined(self, spans: Iterable[tuple[int, int]]) -> Samples:
        """Each span is moved a little, until its waves are in step with those before, and then faded in."""
        parts, tail = [], np.zeros(2 * FADE, np.float32)
        for start, end in spans:
            around = self.cut(start - FADE - SLACK, start + FADE + SLACK)
            energy = np.convolve(around**2, np.ones(2 * FADE), "valid")
            likeness = np.correlate(around, tail) / np.sqrt(energy + 1e-6)
            shift = int(likeness.argmax()) - SLACK if tail.any() else 0
            piece = self.cut(start + shift - FADE, max(end, start + shift + 2 * FADE) + FADE)
            piece[: 2 * FADE] = piece[: 2 * FADE] * _RISE + tail * (1 - _RISE)
            parts.append(piece[: -2 * FADE])
            tail = piece[-2 * FADE :]
        return np.concatenate([*parts, tail * (1 - _RISE)])


def paced(samples: Samples, speed: float) -> Samples:
    """Faster or slower at the same pitch."""
    if speed == 1:
        return samples
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="flt", sample_rate=RATE_HZ, layout="mono")
    halves = [speed] if speed >= 0.5 else [speed**0.5] * 2  # the filter goes no lower
    graph.link_nodes(source, *(graph.add("atempo", f"{each:f}") for each in halves), graph.add("abuffersink"))
    graph.configure()
    padded = np.pad(samples, (0, RATE_HZ // 20))  # the filter may drop its last window
    frame = av.AudioFrame.from_ndarray(padded[None], format="flt", layout="mono")
    frame.rate = RATE_HZ
    graph.push(frame)
    graph.push(None)
    parts = []
    while True:
        try:
            parts.append(graph.pull().to_ndarray()[0])
        except av.EOFError:
            return np.concatenate(parts)
