"""`dragoman doctor`: what is wrong on this computer, and what to do about it."""

import argparse
import logging
from dataclasses import asdict

from dragoman.cli import options
from dragoman.cli.output import DONE, HELD, show


def add_commands(commands: options.Commands) -> None:
    parser = options.add_command(commands, "doctor", run, "check models, sound, disk, memory and speed")
    parser.add_argument("languages", nargs="*", metavar="L", help="default: the installed ones")
    options.add_models(parser)


def run(args: argparse.Namespace) -> int:
    from dragoman.doctor import examine
    from dragoman.models.store import Store

    logging.getLogger("dragoman").handlers = [logging.NullHandler()]  # its rows say which models are in use
    engines, status = options.engines(args, Store(offline=True)), DONE
    for check in examine(engines, [engines.shelf.find(language) for language in args.languages]):
        remedy = f"\n{'':8}To do: {check.remedy}" * bool(check.remedy)
        show(args, asdict(check), f"{check.status:8}{check.check}: {check.found}{remedy}")
        status = HELD if check.status == "fault" else status
    return status
