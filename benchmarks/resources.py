"""Start-up, memory, and a long recording beside faster-whisper's batched mode."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from faster_whisper import BatchedInferencePipeline

from benchmarks.peer import faster_whisper, peer_text
from benchmarks.recordings import Clip, prompts, word_errors
from dragoman import Speech, write_wav
from dragoman.audio import RATE_HZ

COMMAND = str(Path(sys.executable).with_name("dragoman"))
LOAD = "from dragoman import *; import sys; i = Interpreter.load('en', 'fr')"
TALK = "; [list(i.interpret(read_audio(p), l)) for p, l in zip(sys.argv[1:], ['en', 'fr'] * 99)]"


def run(*command: object) -> tuple[float, float, str]:
    """Seconds, peak resident megabytes, and what it printed."""
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        assert process.returncode == 0, command
        output.seek(0)
        return time.perf_counter() - started, peak / 1e6, output.read()


def joined(clips: list[Clip]) -> Clip:
    samples = np.concatenate([np.pad(clip.samples, (0, RATE_HZ // 2)) for clip in clips])
    return Clip("long", clips[0].language, " ".join(clip.text for clip in clips), samples)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def saved(clip: Clip) -> Path:
            write_wav(path := Path(folder) / f"{id(clip)}.wav", [Speech(clip.samples, RATE_HZ)])
            return path

        print(f"--help: {np.median([run(COMMAND, '--help')[0] for _ in range(5)]):.2f} s")
        print(
            f"English and French ready: {np.median([run(sys.executable, '-c', LOAD)[0] for _ in range(3)]):.1f} s"
        )
        turns = [
            clip
            for pair in zip(*(prompts(tag, "test", 10) for tag in ("en", "fr")), strict=True)
            for clip in pair
        ]
        print(
            f"Peak over {len(turns)} turns: {run(sys.executable, '-c', LOAD + TALK, *map(saved, turns))[1]:.0f} MB"
        )

        clips = prompts("en", "test", 999, 2, 90)
        for clip in (joined(clips[:12]), long := joined(clips)):
            seconds, peak_mb, printed = run(COMMAND, "transcribe", saved(clip), "--lang", "en", "--json")
            errors = word_errors([clip], [json.loads(printed)["text"]]).value
            print(
                f"transcribe, {clip.duration_s:.0f} s: {seconds:.1f} s, {peak_mb:.0f} MB, {errors:.1f}% word errors"
            )
        started = time.perf_counter()
        text = peer_text(BatchedInferencePipeline(faster_whisper()), long.samples, long.language)
        peer_s, errors = time.perf_counter() - started, word_errors([long], [text]).value
        print(
            f"Batched peer: {peer_s:.1f} s, {errors:.1f}% word errors; Dragoman is {peer_s / seconds:.2f} times as fast"
        )


if __name__ == "__main__":
    main()
