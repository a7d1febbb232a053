"""The arguments that several commands share."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.engines import Engines
    from dragoman.models.store import Store

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int], summary: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "--pack",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="use a pack without installing it",
    )
    parser.set_defaults(run=run)
    return parser


def add_direction(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="source", required=True, metavar="L", help="the speaker's language")
    parser.add_argument("--to", dest="target", required=True, metavar="L", help="the listener's language")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", required=True, metavar="L", help="the language, by tag or name")


def add_speed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--speed", type=float, default=1.0, help="of the voice, from 0.5 to 2 (default 1)")


def add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="NAME",
        help="prefer this recogniser, translator or voice",
    )
    parser.add_argument("--small", action="store_true", help="fit a small device: 600 MB and one core")
    parser.add_argument(
        "--memory", type=positive, metavar="MB", help="unload idle models to stay within this"
    )


def positive(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError("give a number over 0")
    return number


def engines(args: argparse.Namespace, store: "Store | None" = None) -> "Engines":
    """For a command with `add_models`."""
    from dragoman.engines import Engines

    return Engines(args.pack, args.model, store, small=args.small, memory_mb=args.memory)


def add_text(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="the text; without it, standard input")


def texts(args: argparse.Namespace) -> Iterator[str]:
    """The TEXT argument, or else each line of standard input."""
    if args.text is not None:
        yield os.fsencode(args.text).decode(errors="replace")
        return
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            yield line.decode("utf-8-sig").rstrip("\r\n")
        except UnicodeDecodeError as error:
            raise InputError(f"line {number} of standard input is not UTF-8; save it as UTF-8") from error
