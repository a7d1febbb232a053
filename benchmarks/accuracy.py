"""Word error rates beside faster-whisper at its defaults, on clean, noisy and accented speech."""

import argparse
from pathlib import Path

from benchmarks.peer import faster_whisper, peer_text
from benchmarks.recordings import PROMPT_LANGUAGES, Clip, accented, noisy, prompts, word_errors
from dragoman import Engines, transcribe
from dragoman.listen.doubts import is_unusable


def heard(engines: Engines, clip: Clip) -> str:
    """As `dragoman transcribe` gives it: speech that it declines counts as lost."""
    stretches = (each.transcript for each in transcribe([clip.samples], clip.language, engines))
    return " ".join(each.text for each in stretches if not is_unusable(each))


def row(name: str, results: list[tuple[Clip, str, str]]) -> str:
    """With a 95% interval for the difference, by resampling the clips."""
    clips, *texts = map(list, zip(*results, strict=True))
    own, peer = (word_errors(clips, each) for each in texts)
    gap = "{:+.1f} ({:+.1f} to {:+.1f})".format(*own.gap(peer))
    return f"| {name} | {len(clips)} | {own.value:.1f} | {peer.value:.1f} | {gap} |"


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
        found = [
            (clip, heard(engines, clip), peer_text(model, clip.samples, clip.language)) for clip in clips
        ]
        results += found
        print(row(name, found), flush=True)
    print(row("All", results))


if __name__ == "__main__":
    main()
