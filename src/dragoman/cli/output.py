"""Printing, and the exit statuses."""

import argparse
import json
import logging
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dragoman.turn import Turn

DONE = 0
BAD_INPUT = 2
HELD = 3


def show(args: argparse.Namespace, record: Mapping[str, object], text: str) -> None:
    """Print one result: the record with `--json`, else the text."""
    print(json.dumps(record, ensure_ascii=False) if args.json else text, flush=True)


def show_turn(args: argparse.Namespace, turn: "Turn", *, heard: bool = False, **more: object) -> None:
    """A held translation goes to standard error with its reasons, where no pipe takes it for a good one."""
    if args.json:
        show(args, {**more, **turn.to_json()}, "")
        return
    if heard and turn.heard:
        print(f"{turn.source}: {turn.heard}")
    if turn.verdict == "speak":
        print(f"{turn.target}: {turn.translation}" if heard else turn.translation, flush=True)
        return
    print("[held]" if turn.verdict == "confirm" else "[nothing heard]" if heard else "", flush=True)
    tell_why_held(turn)


def tell_why_held(turn: "Turn") -> None:
    if turn.translation:
        tell(f"held: {turn.translation}")
    for finding in turn.findings:
        tell(finding.message)
    for number, choice in enumerate(turn.choices, 1):
        tell(f"{number}. {choice.label}")


class Teller(logging.Handler):
    """Shows the library's notices, such as which model could not be had."""

    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def tell(message: str) -> None:
    print(f"dragoman: {' '.join(message.split())}", file=sys.stderr, flush=True)


def complain(error: Exception) -> None:
    if isinstance(error, OSError) and error.strerror:
        tell(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    else:
        tell(str(error))
