"""`dragoman evaluate`: score what is installed on a site's own sentences or recordings."""

import argparse
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.cli import options
from dragoman.cli.output import BAD_INPUT, DONE, show, tell
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.teach.evaluation import Evaluation


def add_commands(commands: options.Commands) -> None:
    parser = options.add_command(
        commands, "evaluate", run, "score a direction on your own sentences or recordings"
    )
    parser.add_argument(
        "table",
        type=Path,
        metavar="TABLE",
        help="with a column for each language, and `audio` for recordings",
    )
    options.add_direction(parser)
    options.add_models(parser)
    parser.add_argument("--out", type=Path, metavar="PAGE.html", help="write plots and the worst examples")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from dragoman.interpreter import Interpreter
    from dragoman.storage import replacing
    from dragoman.teach.evaluation import evaluate, page

    if args.out and (args.out.suffix.lower() not in (".html", ".htm") or args.out.is_dir()):
        raise InputError(f"{args.out}: the page must be a file whose name ends in .html")
    interpreter = Interpreter(args.source, args.target, options.engines(args))
    with ExitStack() as stack:
        draft = stack.enter_context(replacing(args.out)) if args.out else None  # fails now, not after the run
        with tqdm(unit=" rows", disable=None, leave=False) as bar:

            def report(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            evaluation = evaluate(interpreter, args.table, args.source, report=report)
        for line in (*evaluation.problems, *evaluation.notes):
            tell(line)
        show(args, evaluation.to_json(), _summary(evaluation))
        if draft:
            draft.write_text(page(evaluation), "utf-8", errors="replace")
    return BAD_INPUT if evaluation.problems else DONE


def _summary(evaluation: "Evaluation") -> str:
    models = "; ".join(filter(None, [evaluation.recogniser, *evaluation.methods, evaluation.voice]))
    lines = [f"{evaluation.source.name} into {evaluation.target.name}, with {models or 'no model'}"]
    lines.append(f"{'':<24}{'':>9}  {'95% interval':<22}{'rows':>6}")
    for figure in evaluation.figures.values():
        value, interval = figure.shown
        lines.append(f"{figure.label:<24}{value:>9}  {interval:<22}{figure.rows:>6,}")
    return "\n".join([*lines, *dict.fromkeys(figure.signature for figure in evaluation.figures.values())])
