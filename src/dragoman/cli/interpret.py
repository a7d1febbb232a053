"""`dragoman interpret` and `dragoman transcribe`."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.cli import options
from dragoman.cli.output import BAD_INPUT, DONE, HELD, complain, show, show_turn, tell
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.interpreter import Interpreter
    from dragoman.turn import Event, Samples, Turn

BAR_FROM_S = 60


def add_commands(commands: options.Commands) -> None:
    parser = options.add_command(commands, "interpret", interpret, "interpret recordings, or the microphone")
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="AUDIO", help="sound or video, in any usual format"
    )
    options.add_direction(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the translated speech here")
    parser.add_argument(
        "--simultaneous", action="store_true", help="a turn for each clause, not for each file"
    )
    parser.add_argument("--subtitles", choices=["srt", "vtt"], help="write these too, clause by clause")
    parser.add_argument("--mic", action="store_true", help="listen for either language, and answer aloud")
    parser.add_argument("--ask", action="store_true", help="ask about each held turn, as --mic does")
    options.add_speed(parser)
    options.add_models(parser)

    parser = options.add_command(commands, "transcribe", transcribe, "write down what is said in recordings")
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="AUDIO", help="sound or video, in any usual format"
    )
    options.add_language(parser)
    options.add_models(parser)


def transcribe(args: argparse.Namespace) -> int:
    from dragoman import interpreter
    from dragoman.listen.doubts import is_unusable

    engines = options.engines(args)
    pack = engines.shelf.find(args.lang)

    def one(path: Path) -> int:
        stretches = list(interpreter.transcribe(_read(path), pack.tag, engines))
        lost = [
            each.span_s for each in stretches if is_unusable(each.transcript) or each.transcript.skipped_s
        ]
        text = " ".join(
            filter(None, (each.transcript.text for each in stretches if not is_unusable(each.transcript)))
        )
        record = {"file": str(path), "text": text, "unclear_s": lost}
        show(args, record, f"{path}: {text}" if len(args.files) > 1 else text)
        for start_s, end_s in lost:
            tell(f"{path}: could not make out all of {start_s:.1f} to {end_s:.1f} s")
        return DONE

    return _each(args.files, one)


def interpret(args: argparse.Namespace) -> int:
    from dragoman.interpreter import Interpreter

    if bool(args.files) == args.mic:
        raise InputError("give either recordings or --mic")
    if (args.subtitles and not args.out) or (args.mic and args.out):
        raise InputError("--subtitles needs --out DIR, and --mic saves nothing")
    interpreter = Interpreter(args.source, args.target, options.engines(args))
    interpreter.speed = args.speed
    if args.mic:
        from dragoman.cli.live import converse

        return converse(interpreter, args)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
    taken = {path.resolve() for path in args.files}
    return _each(args.files, lambda path: _interpret_file(interpreter, path, args, taken))


def _interpret_file(
    interpreter: "Interpreter", path: Path, args: argparse.Namespace, taken: set[Path]
) -> int:
    from dragoman.audio import write_wav
    from dragoman.cli.live import asking
    from dragoman.dubbing import dub
    from dragoman.storage import replacing
    from dragoman.subtitles import subtitles
    from dragoman.turn import Speech, Turn

    by_clause = args.simultaneous or bool(args.subtitles)
    turns: list[Turn] = []

    def events() -> Iterator["Event"]:
        interpreter.forget()
        for event in interpreter.hear(_read(path), args.source, simultaneous=by_clause):
            if isinstance(event, Turn):
                turn = _settled(event, asking(interpreter) if args.ask else None)
                turns.append(turn)
                yield turn
                if args.out and turn.verdict == "speak":
                    yield from interpreter.speak(turn, hurry=by_clause)
                show_turn(args, turn, heard=True, file=str(path))

    if not args.out:
        list(events())
    else:
        sound = _free(args.out, f"{path.stem}.{interpreter.languages[1].tag}", taken)
        write_wav(sound, dub(events()) if by_clause else (e for e in events() if isinstance(e, Speech)))
        if args.subtitles:
            with replacing(sound.with_suffix(f".{args.subtitles}")) as draft:
                draft.write_text(subtitles(turns, args.subtitles), encoding="utf-8")
    return DONE if all(turn.verdict == "speak" for turn in turns) else HELD


def _settled(turn: "Turn", ask: "Callable[[Turn], Turn | None] | None") -> "Turn":
    from dataclasses import replace

    while ask and turn.verdict == "confirm" and (answer := ask(turn)):
        turn = replace(answer, span_s=turn.span_s)
    return turn


def _each(paths: list[Path], do: Callable[[Path], int]) -> int:
    """A bad file is named, and the rest are still done."""
    from dragoman.audio import read_audio

    statuses = set()
    for path in paths:
        try:
            next(read_audio(path))  # before any model is fetched or loaded for it
        except (InputError, OSError) as error:
            complain(error)
            statuses.add(BAD_INPUT)
            continue
        try:
            statuses.add(do(path))
        except InputError as error:
            complain(error)
            statuses.add(BAD_INPUT)
    return BAD_INPUT if BAD_INPUT in statuses else max(statuses)


def _read(path: Path) -> Iterator["Samples"]:
    from tqdm import tqdm

    from dragoman.audio import RATE_HZ, duration_s, read_audio

    total_s = round(duration_s(path) or 0)
    with tqdm(
        desc=path.name,
        total=total_s * RATE_HZ,
        bar_format="{l_bar}{bar}| {remaining} left",
        disable=True if total_s < BAR_FROM_S else None,
        leave=False,
    ) as bar:
        for chunk in read_audio(path):
            bar.update(len(chunk))
            yield chunk


def _free(folder: Path, stem: str, taken: set[Path]) -> Path:
    """A name that is neither an input nor an earlier result of this run."""
    path, number = folder / f"{stem}.wav", 1
    while path.resolve() in taken:
        path = folder / f"{stem}.{(number := number + 1)}.wav"
    taken.add(path.resolve())
    return path
