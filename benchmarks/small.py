"""What the small-device setting saves and costs: memory, delay and word errors, beside the usual setting."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.recordings import Clip, prompts, word_errors
from benchmarks.resources import COMMAND, run
from dragoman import Speech, write_wav
from dragoman.audio import RATE_HZ
from dragoman.teach.evaluation import microphone

TALK = """
import json, runpy, sys
from dragoman import *
Microphone = runpy.run_path(sys.argv.pop(1))["Microphone"]  # without the scoring libraries beside it
from dragoman.audio import read_samples
i, delays = Interpreter("en", "fr", Engines(small=sys.argv[1] == "small")), []
i.prepare()
for path, tag in zip(sys.argv[2:], ["en", "fr"] * 99):
    microphone = Microphone(read_samples(path))
    events = i.interpret(microphone, tag, on_hold=lambda turn: i.accept(turn) if turn.translation else None)
    delays += [microphone.since_end_s for event in events if isinstance(event, Speech)][:1]
print(json.dumps(delays))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=20, help="in each language, for word errors")
    parser.add_argument("--turns", type=int, default=5, help="in each direction, in real time")
    args = parser.parse_args()
    clips = {tag: prompts(tag, "test", args.clips) for tag in ("en", "es", "fr")}
    with tempfile.TemporaryDirectory() as folder:

        def saved(clip: Clip) -> Path:
            write_wav(path := Path(folder) / f"{id(clip)}.wav", [Speech(clip.samples, RATE_HZ)])
            return path

        turns = [saved(clips[tag][n]) for n in range(args.turns) for tag in ("en", "fr")]
        print("| Setting | Peak, MB | Median delay, ms | Word errors: English | Spanish | French |")
        for setting, flags in (("usual", []), ("small", ["--small"])):
            _, peak_mb, printed = run(sys.executable, "-c", TALK, microphone.__file__, setting, *turns)
            cells = [f"{peak_mb:.0f}", f"{1000 * np.median(json.loads(printed)):.0f}"]
            for tag, each in clips.items():
                lines = run(COMMAND, "transcribe", *map(saved, each), "--lang", tag, "--json", *flags)[2]
                heard = [json.loads(line)["text"] for line in lines.splitlines()]
                cells.append(f"{word_errors(each, heard).value:.1f}")
            print(f"| {setting} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
