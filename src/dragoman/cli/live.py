"""Talking through the terminal: the microphone, the loudspeaker, and questions about held turns."""

import argparse
import contextlib
import sys
from collections.abc import Callable

from dragoman.cli.output import DONE, complain, show_turn, tell, tell_why_held
from dragoman.errors import DragomanError
from dragoman.interpreter import Interpreter
from dragoman.turn import Speech, Stop, Turn


def converse(interpreter: Interpreter, args: argparse.Namespace) -> int:
    """Hands-free in both languages; or, with `--simultaneous`, clause by clause from the first."""
    from dragoman.devices import Loudspeaker, microphone

    with contextlib.closing(Loudspeaker()) as loudspeaker, contextlib.suppress(KeyboardInterrupt):
        interpreter.prepare()
        tell(f"listening; Ctrl+C ends{'. Use headphones' * args.simultaneous}")
        source = args.source if args.simultaneous else None
        ask = asking(interpreter, explain=args.json)
        for event in interpreter.interpret(microphone(), source, simultaneous=args.simultaneous, on_hold=ask):
            if isinstance(event, Speech):
                loudspeaker.play(event)
            elif isinstance(event, Stop):
                loudspeaker.stop()
            elif isinstance(event, Turn):
                show_turn(args, event, heard=True)
    return DONE


def asking(interpreter: Interpreter, explain: bool = True) -> Callable[[Turn], Turn | None]:
    def ask(turn: Turn) -> Turn | None:
        if explain:
            tell(f"heard: {turn.heard}")
            tell_why_held(turn)
        choices = {str(number): choice.text for number, choice in enumerate(turn.choices, 1)}
        while True:
            tell(
                f"type y to accept, {'a number to choose, ' * bool(choices)}a correction, or nothing to leave it"
            )
            answer = sys.stdin.readline().strip()
            if answer.casefold() in ("", "n", "no"):
                return None
            try:
                if answer.casefold() in ("y", "yes"):
                    return interpreter.accept(turn)
                return interpreter.translate(choices.get(answer, answer), turn.source)
            except DragomanError as error:
                complain(error)

    return ask
