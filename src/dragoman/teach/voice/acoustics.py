"""What is measured of a take, a hundred times a second: loudness, spectrum and pitch."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dragoman.audio import RATE_HZ
from dragoman.speak.taught.rules import Floats
from dragoman.speak.voice import LOUDNESS
from dragoman.turn import Samples

HOP = RATE_HZ // 100
WINDOW, PITCH_WINDOW, FFT = 400, 640, 512
BANDS, CEPSTRA = 32, 13
LOWEST_HZ, HIGHEST_HZ = 65, 450
VOICED = 0.6  # autocorrelation
QUIETEST = 1e-4  # root mean square of its loudest part, below which a take is silence
SHORTEST_WORD, LONGEST_CLOSURE = 5, 20  # frames
KEPT_SILENCE, PHRASE_SILENCE = 15 * HOP, 5 * HOP


@dataclass(frozen=True)
class Take:
    samples: Samples
    """Levelled, with a little silence at each end, and a whole number of frames."""
    start: int
    end: int
    """Of the speech within them."""


def prepared(samples: Samples) -> Take | None:
    """None if it is silent. Clicks that stand apart from the speech go; weak consonants beside it stay."""
    samples = np.pad(samples - samples.mean(), (0, -len(samples) % HOP))
    levels = samples.reshape(-1, HOP).std(1)
    peak = np.sort(levels)[-min(SHORTEST_WORD, len(levels))]  # a click may be louder, but is shorter
    if peak < QUIETEST:
        return None
    loud = np.flatnonzero(levels > np.clip(2.5 * np.percentile(levels, 5), peak / 100, peak / 20))
    bursts = np.split(loud, np.flatnonzero(np.diff(loud) > LONGEST_CLOSURE) + 1)
    spoken = [each for each in bursts if np.sum(levels[each] > peak / 20) >= SHORTEST_WORD] or bursts
    start, end = int(spoken[0][0]) * HOP, (int(spoken[-1][-1]) + 1) * HOP
    levels = levels[start // HOP : end // HOP]
    speech = np.sqrt(np.mean(levels[levels > peak / 10] ** 2))
    first = max(0, start - KEPT_SILENCE)
    kept = samples[first : end + KEPT_SILENCE]
    kept = kept * np.float32(min(LOUDNESS / speech, 0.98 / np.abs(kept).max()))
    return Take(kept, max(0, start - first - PHRASE_SILENCE), min(len(kept), end - first + PHRASE_SILENCE))


def cepstra(samples: Samples) -> Floats:
    """[frames, CEPSTRA]: mel-frequency cepstral coefficients. The first is loudness."""
    frames = _frames(np.diff(samples, prepend=np.float32(0)) + 0.03 * samples, WINDOW)
    bands, cosines = _transforms()
    return np.asarray(np.log(np.abs(np.fft.rfft(frames, FFT)) ** 2 @ bands + 1e-6) @ cosines, np.float32)


def log_pitch(samples: Samples) -> Floats:
    """By autocorrelation (Boersma, 1993), and drawn straight through what is not voiced."""
    frames = _frames(samples, PITCH_WINDOW)
    rows = np.concatenate([frames, np.hanning(PITCH_WINDOW).astype(np.float32)[None]])
    correlation = np.fft.irfft(np.abs(np.fft.rfft(rows, 2 * FFT)) ** 2)
    lags = np.arange(RATE_HZ // HIGHEST_HZ, RATE_HZ // LOWEST_HZ)
    correlation = correlation[:, lags] / (correlation[:, :1] + 1e-4)
    strength = correlation[:-1] / correlation[-1]
    pitches = np.log(RATE_HZ / lags)
    levels = frames.std(1)
    voiced = np.flatnonzero((strength.max(1) > VOICED) & (levels > levels.max() / 15))
    if not len(voiced):
        return np.full(len(frames), pitches.mean(), np.float32)
    usual = np.median(pitches[(strength[voiced] + 0.1 * pitches).argmax(1)])
    found = pitches[(strength[voiced] + 0.05 * pitches - 0.2 * np.abs(pitches - usual)).argmax(1)]
    smooth = np.median(sliding_window_view(np.pad(found, 2, "edge"), 5), 1)
    return np.asarray(np.interp(np.arange(len(frames)), voiced, smooth), np.float32)


def with_slopes(frames: Floats) -> Floats:
    """Each frame with its first and second derivatives."""

    def slope(values: Floats) -> Floats:
        padded = np.pad(values, ((2, 2), (0, 0)), "edge")
        return np.asarray((padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10)

    return np.concatenate([frames, slope(frames), slope(slope(frames))], 1)


def _frames(samples: Samples, size: int) -> Floats:
    """Frame n is centred on the nth stretch of `HOP` samples."""
    windows = sliding_window_view(np.pad(samples, (size - HOP) // 2), size)[::HOP]
    return np.asarray(windows * np.hanning(size).astype(np.float32))


@cache
def _transforms() -> tuple[Floats, Floats]:
    mels = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE_HZ) / 700)
    centres, step = np.linspace(mels[2], mels[-10], BANDS + 2, retstep=True)
    bands = np.maximum(0, 1 - np.abs(mels[:, None] - centres[1:-1]) / step)
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(CEPSTRA))) / BANDS
    return bands.astype(np.float32), cosines.astype(np.float32)
