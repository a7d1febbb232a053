"""`dragoman translate` and `dragoman speak`."""

import argparse
from pathlib import Path

from dragoman.cli import options
from dragoman.cli.output import BAD_INPUT, DONE, HELD, show, show_turn, tell
from dragoman.errors import InputError, Unavailable


def add_commands(commands: options.Commands) -> None:
    parser = options.add_command(commands, "translate", translate, "translate text, and check it")
    options.add_text(parser)
    options.add_direction(parser)
    options.add_models(parser)

    parser = options.add_command(commands, "speak", speak, "say text into a WAV file")
    options.add_text(parser)
    options.add_language(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="FILE.wav")
    options.add_speed(parser)
    options.add_models(parser)


def translate(args: argparse.Namespace) -> int:
    from dragoman.interpreter import Interpreter

    interpreter = Interpreter(args.source, args.target, options.engines(args), voiced=False)
    held, failures = False, []
    for number, text in enumerate(options.texts(args), 1):
        if args.text is not None and not text.strip():
            raise InputError("the text is empty")
        try:
            turn = interpreter.translate(text, args.source)
        except (InputError, Unavailable) as error:
            if str(error) not in failures:
                tell(str(error) if args.text is not None else f"line {number}: {error}")
                failures.append(str(error))
            if args.text is None:  # so that each line out still belongs to its line in
                show(args, {"heard": text, "error": str(error)}, "")
            continue
        if text.strip() or args.json:
            show_turn(args, turn)
        else:
            print()
        held |= turn.verdict != "speak" and bool(text.strip())
    return BAD_INPUT if failures else HELD if held else DONE


def speak(args: argparse.Namespace) -> int:
    from dragoman.audio import write_wav

    engines = options.engines(args)
    pack = engines.shelf.find(args.lang)
    text = "\n".join(options.texts(args))
    if not text.strip():
        raise InputError("the text is empty")
    speaker = engines.speaker(pack)
    speaker.check(text)
    write_wav(args.out, speaker.speak(text, args.speed))
    spoken = "\n".join(map(speaker.form.say, text.splitlines()))
    show(args, {"spoken": spoken, "voice": speaker.voice.name, "file": str(args.out)}, spoken)
    return DONE
