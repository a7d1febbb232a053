"""A build or an evaluation, as a process of its own, so that the server stays quick and free of PyTorch.

Its one argument is the order, in JSON. It writes one JSON object a line, and stops when its input is closed.
"""

import _thread
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import psutil

from dragoman.packs import Pack
from dragoman.teach.job import Progress
from dragoman.web.faults import explain

Tell = Callable[..., None]


def build(pack: Pack, tell: Tell, **order: Any) -> None:
    from dragoman.teach import building

    for outcome in building.build(pack, **order, report=lambda progress: tell(progress=asdict(progress))):
        tell(outcome={"part": outcome.part, "state": outcome.state, "reason": outcome.reason})


def evaluate(pack: Pack, tell: Tell, table: str, source: str) -> None:
    from dragoman import Engines, Interpreter
    from dragoman.teach import evaluation

    interpreter, began = Interpreter(pack.source, pack.tag, Engines([pack.folder])), time.monotonic()

    def report(done: int, total: int) -> None:
        left_s = (time.monotonic() - began) * (total - done) / done if done else None
        tell(progress=asdict(Progress("evaluation", "", done / max(total, 1), left_s)))

    result = evaluation.evaluate(interpreter, Path(table), source, report=report, confined=True)
    figures = ["{}: {} ({})".format(figure.label, *figure.shown) for figure in result.figures.values()]
    tell(page=evaluation.page(result), figures=figures, remarks=[*result.notes, *result.problems])


def _stop_with_input() -> None:
    """It is also closed when the server is killed, so no build outlives it."""
    os.read(0, 1)
    _thread.interrupt_main()


def main() -> None:
    out = os.fdopen(os.dup(1), "w", buffering=1, encoding="ascii")
    os.dup2(2, 1)  # what a library prints is no message

    def tell(**message: object) -> None:
        out.write(json.dumps(message, default=float) + "\n")

    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))  # conversations come first
    signal.signal(signal.SIGINT, signal.default_int_handler)
    order = json.loads(sys.argv[1])
    work: Callable[..., None] = evaluate if order.pop("task") == "evaluate" else build
    try:
        threading.Thread(target=_stop_with_input, daemon=True).start()
        work(Pack.open(Path(order.pop("pack"))), tell, **order)
        tell(state="done")
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    except Exception as error:
        tell(state="failed", error=explain(error))


if __name__ == "__main__":
    main()
