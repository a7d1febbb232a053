"""Simultaneous interpretation of Debian's long prompts, in real time, beside WhisperLiveKit at its defaults.

The peer has the same Whisper and only transcribes; Dragoman's lag is that of a translated, checked turn. A word's
lag runs from when it was said until it is final, with each system's words taken as evenly spread over the clip.
"""

import argparse
import asyncio
import time
from dataclasses import dataclass

import numpy as np
from huggingface_hub import snapshot_download
from whisperlivekit.test_harness import TestHarness

from benchmarks.peer import MODEL, converted_whisper
from benchmarks.recordings import Clip, plain, prompt_texts, prompts, word_errors
from dragoman import Engines, Interpreter, Speech, Turn
from dragoman.audio import RATE_HZ, pcm16
from dragoman.teach.evaluation.microphone import Microphone
from dragoman.teach.scores import chrf

DIRECTIONS = (("fr", "en"), ("es", "en"), ("en", "fr"))
PEER_CHUNK_SAMPLES = RATE_HZ // 10


@dataclass
class Run:
    turns: list[Turn]
    first_sound_s: float
    last_turn_s: float
    final_s: list[float]


def ours(interpreter: Interpreter, clip: Clip) -> Run:
    """Held clauses are accepted at once."""
    microphone, run = Microphone(clip.samples), Run([], np.inf, 0, [])
    accept = lambda turn: interpreter.accept(turn) if turn.translation else None  # noqa: E731
    interpreter.forget()
    for event in interpreter.interpret(microphone, clip.language, simultaneous=True, on_hold=accept):
        if isinstance(event, Speech):
            run.first_sound_s = min(run.first_sound_s, microphone.since_start_s)
        elif isinstance(event, Turn) and not (run.turns and run.turns[-1].span_s == event.span_s):
            run.turns.append(event)
            run.last_turn_s = microphone.since_end_s
            run.final_s += [microphone.since_start_s] * len(event.heard.split())
    return run


async def whisperlivekit(clip: Clip) -> tuple[str, list[float]]:
    """Its text, and when each word was committed."""
    paths = {"decoder_model_path": snapshot_download(MODEL), "encoder_model_path": str(converted_whisper())}
    async with TestHarness(lan=clip.language, warmup_file="", log_level="ERROR", **paths) as peer:
        started, final_s = time.perf_counter(), []
        peer.on_update(
            lambda state: final_s.extend(
                [time.perf_counter() - started] * (state.committed_word_count - len(final_s))
            )
        )
        for start in range(0, len(clip.samples), PEER_CHUNK_SAMPLES):
            chunk = clip.samples[start : start + PEER_CHUNK_SAMPLES]
            await asyncio.sleep((start + len(chunk)) / RATE_HZ - (time.perf_counter() - started))
            await peer.feed_pcm(pcm16(chunk), speed=0)
        return (await peer.finish(timeout=300)).committed_text, final_s


def mean_lag_s(clips: list[Clip], finals_s: list[list[float]]) -> float:
    lags = [
        final_s - np.linspace(0, clip.duration_s, len(final_s) + 1)[1:]
        for clip, final_s in zip(clips, finals_s, strict=True)
    ]
    return float(np.concatenate(lags).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=5)
    parser.add_argument("--half", default="test", choices=["dev", "test"])
    parser.add_argument(
        "--peer-clips", type=int, default=2, help="the shortest; the peer takes minutes over each"
    )
    parser.add_argument("--longest", type=float, default=86, help="seconds")
    args = parser.parse_args()
    engines = Engines()
    print(
        "| Direction | First sound; last clause, s | chrF; by turn | Lag; peer's, s | Word errors; peer's |"
    )
    for source, target in DIRECTIONS:
        interpreter = Interpreter(source, target, engines)
        interpreter.prepare()
        texts = prompt_texts(target)
        clips = [clip for clip in prompts(source, args.half, 99, 12, args.longest) if clip.name in texts][
            : args.clips
        ]
        clips.sort(key=lambda clip: clip.duration_s)
        few = clips[: args.peer_clips]
        runs = [ours(interpreter, clip) for clip in clips]
        whole = [
            [e for e in interpreter.hear([clip.samples], source) if isinstance(e, Turn)] for clip in clips
        ]
        peer_texts, peer_finals_s = zip(*(asyncio.run(whisperlivekit(clip)) for clip in few), strict=True)
        references = [plain(texts[clip.name], target) for clip in clips]
        scores = [
            chrf([plain(" ".join(t.translation for t in turns), target) for turns in each], references)
            for each in ([run.turns for run in runs], whole)
        ]
        beside = runs[: len(few)]
        heard = [" ".join(turn.heard for turn in run.turns) for run in beside]
        lags_s = [
            mean_lag_s(few, finals) for finals in ([run.final_s for run in beside], list(peer_finals_s))
        ]
        errors = [word_errors(few, texts).value for texts in (heard, list(peer_texts))]
        delays_s = np.median([(run.first_sound_s, run.last_turn_s) for run in runs], axis=0)
        cells = (delays_s, [score.value for score in scores], lags_s, errors)
        print(f"| {source}→{target} | {' | '.join(f'{a:.1f}; {b:.1f}' for a, b in cells)} |", flush=True)


if __name__ == "__main__":
    main()
