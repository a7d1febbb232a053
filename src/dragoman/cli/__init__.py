"""The command line. Its modules import the library only when a command runs, so that help is instant."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from dragoman.cli.output import BAD_INPUT, Teller, complain
from dragoman.errors import DragomanError

COMMAND_MODULES: tuple[str, ...] = (
    "serve",
    "interpret",
    "text",
    "languages",
    "check",
    "phrases",
    "site",
    "teach",
    "evaluate",
    "bundle",
    "doctor",
)
"""Each has `add_commands(commands)`, which adds parsers whose `run(args)` returns the exit status."""


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dragoman", description="An offline, two-way speech interpreter.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMAND_MODULES:
        import_module(f"dragoman.cli.{name}").add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = command_line().parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # whatever the console's code page
    logging.getLogger("dragoman").handlers = [Teller()]
    try:
        return int(args.run(args))
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (DragomanError, OSError) as error:
        complain(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130
