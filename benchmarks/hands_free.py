"""How often the right one of a conversation's two languages is found with no button, on Debian's prompts."""

import argparse
from collections import Counter

from benchmarks.recordings import prompts
from dragoman import Engines, Interpreter, Turn

PAIRS = (("en", "fr"), ("en", "es"), ("es", "fr"))
LENGTHS = {"over 1 s": (1.01, 4), "up to 1 s": (0.3, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=20, help="for each side of each pair, at each length")
    parser.add_argument("--half", default="test", choices=["dev", "test"])
    args = parser.parse_args()
    engines = Engines()
    for length, (shortest_s, longest_s) in LENGTHS.items():
        counts: Counter[str] = Counter()
        for pair in PAIRS:
            for clip in (
                c for tag in pair for c in prompts(tag, args.half, args.clips, shortest_s, longest_s)
            ):
                turns = [
                    e for e in Interpreter(*pair, engines).hear([clip.samples], None) if isinstance(e, Turn)
                ]
                turn = turns[0] if turns else None
                if not turn or turn.verdict == "repeat":
                    counts["not made out"] += 1
                    continue
                asked = any(finding.kind == "language" for finding in turn.findings)
                counts[("right" if turn.source == clip.language else "wrong") + ", asked" * asked] += 1
        print(f"{length}: {dict(counts.most_common())} of {counts.total()}", flush=True)


if __name__ == "__main__":
    main()
