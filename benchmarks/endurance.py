"""Half an hour of continuous speech, clause by clause: the work for each clause, and memory, as time goes on."""

import argparse
import itertools
import time

import numpy as np
import psutil

from benchmarks.recordings import prompts
from dragoman import Interpreter, Turn
from dragoman.audio import RATE_HZ
from dragoman.teach.evaluation.microphone import Microphone

PARTS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument(
        "--real-time", action="store_true", help="else as fast as it goes, with no lag to report"
    )
    args = parser.parse_args()
    # The same speech in each part, so that a difference between the parts is not the speech's.
    part_s = 60 * args.minutes / PARTS
    speech = np.resize(
        np.concatenate([c.samples for c in prompts("en", "all", 99, 12, 86)]), round(part_s * RATE_HZ)
    )
    interpreter = Interpreter.load("en", "fr")
    sources = (Microphone(speech) if args.real_time else np.array_split(speech, 1000) for _ in range(PARTS))
    events = interpreter.interpret(
        itertools.chain.from_iterable(sources),
        "en",
        simultaneous=True,
        on_hold=lambda turn: interpreter.accept(turn) if turn.translation else None,
    )
    started, used_s = time.perf_counter(), time.process_time()
    turns = (event for event in events if isinstance(event, Turn) and event.span_s)
    for part, group in itertools.groupby(turns, lambda turn: min(PARTS - 1, int(turn.span_s[1] // part_s))):
        lags_s = [time.perf_counter() - started - turn.span_s[1] for turn in group]
        work_s, used_s = time.process_time() - used_s, time.process_time()
        lag = f", median lag {np.median(lags_s):.1f} s" * args.real_time
        resident_mb = psutil.Process().memory_info().rss / 1e6
        print(
            f"Part {part + 1}: {work_s / part_s:.2f} CPU s a second of speech, {resident_mb:.0f} MB{lag}",
            flush=True,
        )


if __name__ == "__main__":
    main()
