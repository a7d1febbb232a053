"""From the end of speech to the first translated sound, beside the usual cascade, with audio fed in real time.

The cascade is faster-whisper, then the same translator, then the same voice as Piper's own library runs it: a
sentence at a time. Where Dragoman uses Whisper's own English, the cascade makes only that, with no transcript.
A held turn is accepted at once, so that it counts too.
"""

import argparse
import time

import numpy as np

from benchmarks.peer import faster_whisper, peer_text
from benchmarks.recordings import Clip, prompts
from dragoman import Engines, Interpreter, Speech, Turn
from dragoman.sentences import split_sentences
from dragoman.teach.evaluation.microphone import Microphone

DIRECTIONS = (("fr", "en"), ("es", "en"), ("en", "fr"))


def ours(interpreter: Interpreter, clip: Clip) -> tuple[float, bool]:
    """The delay from the button's release, and whether the turn was held."""
    microphone, held = Microphone(clip.samples), False
    accept = lambda turn: interpreter.accept(turn) if turn.translation else None  # noqa: E731
    for event in interpreter.interpret(microphone, clip.language, on_hold=accept):
        held |= isinstance(event, Turn) and event.verdict != "speak"
        if isinstance(event, Speech):
            break
    return microphone.since_end_s, held


def cascade(model: object, interpreter: Interpreter, clip: Clip, **options: object) -> float:
    direction = interpreter.direction(clip.language)
    routes, voice = direction.routes, interpreter.engines.speaker(direction.target).voice
    started = time.perf_counter()
    task = "translate" if routes.from_speech else "transcribe"
    text = split_sentences(peer_text(model, clip.samples, clip.language, task=task, **options), "en")[0]
    list(voice.synthesise(text if routes.from_speech else routes.text[0].translate(text)[0], 1))
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=24)
    parser.add_argument("--half", default="test", choices=["dev", "test"])
    args = parser.parse_args()
    engines, model = Engines(), faster_whisper()
    print("| Direction | Dragoman, ms | Cascade | Times sooner | Greedy cascade | Times sooner | Held |")
    for source, target in DIRECTIONS:
        interpreter = Interpreter(source, target, engines)
        interpreter.prepare()
        warm_up, *clips = prompts(source, args.half, args.clips + 1)
        cascade(model, interpreter, warm_up)
        rows = [
            (
                *ours(interpreter, c),
                cascade(model, interpreter, c),
                cascade(model, interpreter, c, beam_size=1),
            )
            for c in clips
        ]
        delay, held, *peers = np.array(rows).T
        own = np.percentile(delay, [50, 95])
        cells = ["{:.0f} / {:.0f}".format(*1000 * own)]
        for peer in (np.percentile(each, [50, 95]) for each in peers):
            cells += ["{:.0f} / {:.0f}".format(*1000 * peer), "{:.1f} / {:.1f}".format(*peer / own)]
        print(f"| {source}→{target} | {' | '.join(cells)} | {held.sum():.0f} of {len(clips)} |", flush=True)


if __name__ == "__main__":
    main()
