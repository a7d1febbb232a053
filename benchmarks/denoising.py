"""Word errors with and without a noise-reduction library in front of the recogniser."""

import argparse
from dataclasses import replace
from pathlib import Path

import noisereduce
import numpy as np
from pyrnnoise import RNNoise

from benchmarks.accuracy import heard
from benchmarks.recordings import noisy, prompts, word_errors
from dragoman import Engines
from dragoman.audio import RATE_HZ, pcm16
from dragoman.turn import Samples


def rnnoise(samples: Samples) -> Samples:
    frames = RNNoise(RATE_HZ).denoise_chunk(np.frombuffer(pcm16(samples), np.int16)[None], partial=True)
    return np.concatenate([frame[0] for _, frame in frames]).astype(np.float32) / 32768


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with noise/")
    parser.add_argument("--clips", type=int, default=8, help="for each of three languages")
    args = parser.parse_args()
    engines, clean = (
        Engines(),
        [clip for tag in ("en", "es", "fr") for clip in prompts(tag, "dev", args.clips)],
    )
    filters = {
        "None": np.copy,
        "RNNoise": rnnoise,
        "noisereduce": lambda x: noisereduce.reduce_noise(x, RATE_HZ),
    }
    print("| In front | 10 dB | 5 dB | 0 dB |")
    for name, denoise in filters.items():
        cells = []
        for ratio_db in (10, 5, 0):
            clips = [
                replace(clip, samples=denoise(clip.samples)) for clip in noisy(clean, args.data, ratio_db)
            ]
            cells.append(f"{word_errors(clips, [heard(engines, clip) for clip in clips]).value:.1f}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
