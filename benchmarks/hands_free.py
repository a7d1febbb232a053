"""How often the right one of a conversation's two languages is found with no button, on Debian's prompts."""

import argparse
from collections import Counter

from benchmarks.recordings import prompts
from dragoman import Engines, Interpreter, Turn
from dragoman.listen.voice_activity import VoiceDetector

PAIRS = (("en", "fr"), ("en", "es"), ("es", "fr"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=25, help="for each side of each pair")
    parser.add_argument("--half", default="test", choices=["dev", "test"])
    args = parser.parse_args()
    engines = Engines()
    counts: dict[str, Counter[str]] = {"over 1 s": Counter(), "up to 1 s": Counter()}
    for pair in PAIRS:
        for clip in (clip for tag in pair for clip in prompts(tag, args.half, args.clips, 0.3, 4)):
            voiced = [frame.time_s for frame in VoiceDetector().push(clip.samples) if frame.voiced] or [0]
            events = Interpreter(*pair, engines).hear([clip.samples], None)
            turn = next((event for event in events if isinstance(event, Turn)), None)
            outcome = "not made out"
            if turn and turn.verdict != "repeat":
                asked = any(finding.kind == "language" for finding in turn.findings)
                outcome = ("right" if turn.source == clip.language else "wrong") + ", asked" * asked
            counts["over 1 s" if voiced[-1] - voiced[0] > 1 else "up to 1 s"][outcome] += 1
    for length, outcomes in counts.items():
        print(f"Speech of {length}: {dict(outcomes.most_common())} of {outcomes.total()}")


if __name__ == "__main__":
    main()
