"""Printing, and the exit statuses."""

import argparse
import json
import sys
from collections.abc import Mapping

DONE = 0
BAD_INPUT = 2
HELD = 3


def show(args: argparse.Namespace, record: Mapping[str, object], text: str) -> None:
    """Print one result: the record with `--json`, else the text."""
    print(json.dumps(record, ensure_ascii=False) if args.json else text, flush=True)


def tell(message: str) -> None:
    print(f"dragoman: {' '.join(message.split())}", file=sys.stderr, flush=True)


def complain(error: Exception) -> None:
    if isinstance(error, OSError) and error.strerror:
        tell(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    else:
        tell(str(error))
