"""What the middle of Whisper's encoder makes of a sound."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray

from dragoman.audio import RATE_HZ
from dragoman.listen.recogniser import audible
from dragoman.listen.whisper import ROW_SAMPLES
from dragoman.models.runtime import open_onnx
from dragoman.turn import Samples

PADDING_ROWS = 6
LONGEST_S = 28  # Whisper has positions for 30

Rows = NDArray[np.float32]
"""One for every 20 ms."""


class Encoder:
    def __init__(self, path: Path, *, single_thread: bool = False) -> None:
        self.session = open_onnx(path, single_thread=single_thread)
        self._mel = FeatureExtractor(feature_size=self.session.get_inputs()[0].shape[1])

    def encode(self, samples: Samples) -> Rows:
        """An even number of rows."""
        return np.concatenate([self._encode(piece) for piece in pieces(samples)])

    def _encode(self, samples: Samples) -> Rows:
        rows = 2 * (len(samples) // (2 * ROW_SAMPLES) + 1)
        [states] = self.session.run(None, self.window(samples, rows + PADDING_ROWS))
        return np.asarray(states[:rows])

    def window(self, samples: Samples, rows: int) -> dict[str, NDArray[np.float32]]:
        padded = np.pad(audible(samples), (0, rows * ROW_SAMPLES - len(samples)))
        return {"spectrogram": self._mel(padded, padding=0)[None]}


def pieces(samples: Samples) -> Iterator[Samples]:
    """A sound cut at its quietest fifths of a second, into pieces that the encoder can take whole."""
    step, half = RATE_HZ // 5, LONGEST_S * RATE_HZ // 2
    while len(samples) > 2 * half:
        cut = half + step * int(samples[half : 2 * half].reshape(-1, step).std(axis=1).argmin()) + step // 2
        yield samples[:cut]
        samples = samples[cut:]
    yield samples
