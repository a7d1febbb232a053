"""`dragoman bundle`: the program and its languages, for a USB stick."""

import argparse
import itertools
from dataclasses import asdict
from pathlib import Path

from dragoman.cli import options
from dragoman.cli.output import DONE, show, tell


def add_commands(commands: options.Commands) -> None:
    parser = options.add_command(commands, "bundle", run, "write all that a computer with no network needs")
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("languages", nargs="+", metavar="L")
    for flag, name, summary in (
        ("--system", "NAME", "linux, linux-arm, macos, macos-intel or windows; default: like this computer"),
        ("--python", "X.Y", "the version that is installed there; default: this one"),
        ("--extra", "NAME", "also what an extra needs, such as teach or ray"),
    ):
        parser.add_argument(
            flag, action="append", default=[], metavar=name, help=f"{summary} (may be repeated)"
        )
    options.add_models(parser)


def run(args: argparse.Namespace) -> int:
    from dragoman.bundle.targets import Target
    from dragoman.bundle.writing import write_bundle

    kinds = itertools.product(args.system or [None], args.python or [None])
    targets = list(dict.fromkeys(Target.of(*kind) for kind in kinds))
    engines = options.engines(args)
    packs = [engines.shelf.find(language) for language in args.languages]
    settings = [f"--model={name}" for name in args.model] + ["--small"] * args.small
    settings += [f"--memory={args.memory}"] if args.memory else []
    bundle = write_bundle(args.folder, engines, packs, targets, extras=args.extra, options=settings)
    for problem in bundle.lacking:
        tell(problem)
    show(
        args,
        asdict(bundle) | {"folder": str(bundle.folder)},
        f"{bundle.folder} holds {', '.join(bundle.languages)} in {bundle.size_mb:,} MB, "
        f"for {' or '.join(bundle.targets)}.\n"
        "On that computer, run `python3 install.py` in it.",
    )
    return DONE
