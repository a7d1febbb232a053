"""Word error rates beside faster-whisper at its defaults, on clean, noisy and accented speech."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.peer import faster_whisper, peer_text
from benchmarks.recordings import PROMPT_LANGUAGES, Clip, accented, noisy, percent, prompts, word_errors
from dragoman import Engines, transcribe
from dragoman.listen.doubts import is_unusable


def heard(engines: Engines, clip: Clip) -> str:
    """As `dragoman transcribe` gives it: speech that it declines counts as lost."""
    stretches = (each.transcript for each in transcribe([clip.samples], clip.language, engines))
    return " ".join(each.text for each in stretches if not is_unusable(each))


def row(name: str, own: np.ndarray, peer: np.ndarray) -> str:
    """With a 95% interval for the difference, by resampling the clips."""
    draws = np.random.default_rng(0).integers(len(own), size=(2000, len(own)))
    low, high = np.percentile([percent(own[draw]) - percent(peer[draw]) for draw in draws], [2.5, 97.5])
    gap = f"{percent(own) - percent(peer):+.1f} ({low:+.1f} to {high:+.1f})"
    return f"| {name} | {len(own)} | {percent(own):.1f} | {percent(peer):.1f} | {gap} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with accented-english/ and noise/")
    parser.add_argument(
        "--clips", type=int, default=30, help="for each language, clean, and as many others in noise"
    )
    parser.add_argument("--half", default="test", choices=["dev", "test"])
    args = parser.parse_args()
    sets = {"Accented English": accented(args.data, args.half)}
    for language in PROMPT_LANGUAGES:
        clips = prompts(language, args.half, 2 * args.clips)
        sets[f"{language}, clean"] = clips[: args.clips]
        sets[f"{language}, 10 dB"] = noisy(clips[args.clips :], args.data, 10)
    engines, model, results = Engines(), faster_whisper(), []
    print("| Speech | Clips | Dragoman | faster-whisper | Difference |")
    for name, clips in sets.items():
        own = word_errors(clips, [heard(engines, clip) for clip in clips])
        peer = word_errors(clips, [peer_text(model, clip.samples, clip.language) for clip in clips])
        results.append((own, peer))
        print(row(name, own, peer), flush=True)
    print(row("All", *map(np.concatenate, zip(*results, strict=True))))


if __name__ == "__main__":
    main()
