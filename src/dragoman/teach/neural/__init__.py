"""A neural translator from a pack's sentence pairs: trained from scratch, or adapted from another."""

import os
import time
from contextlib import suppress
from pathlib import Path

from dragoman.errors import InputError, Unavailable
from dragoman.packs import Pack
from dragoman.teach import held_out
from dragoman.teach.job import Job, Scores, TooLittle, require
from dragoman.teach.lessons import Lessons
from dragoman.teach.neural.cleaning import clean

WORTHWHILE_PAIRS = 5000
"""From here on a network may beat the rules, so a plain build tries one."""
FEWEST_PAIRS, FEWEST_TO_ADAPT = 200, 20
SCRATCH = "scratch"
"""As `start_from`: not to adapt, even where the last build did."""
USUAL_S_A_PAIR, USUAL_S = 900 / 80_000, (300, 3600)


def build(lessons: Lessons, out: Path, job: Job) -> Scores:
    """A pack's earlier model is never trained further unless `job.start_from` names it, so what was withdrawn or
    rejected is forgotten. If that model was adapted from another, so is the new one.
    """
    started = time.monotonic()
    origin = job.start_from or _earlier_origin(lessons.pack)
    origin = "" if origin == SCRATCH else origin
    job.report("reading", 0)
    learned, kept_back = held_out.split(lessons.pairs())
    (texts, dropped), held = clean(learned), [(pair.source, pair.target) for pair in kept_back]
    del learned
    pairs, fewest = len(set(texts)), FEWEST_TO_ADAPT if origin else FEWEST_PAIRS
    if pairs + len(held) < fewest:
        raise TooLittle(
            f"a neural translator needs {fewest} usable sentence pairs, and there are {pairs + len(held)}; "
            "the rules can learn from fewer"
        )
    require("torch")
    end = started + (job.seconds or min(max(USUAL_S_A_PAIR * pairs, USUAL_S[0]), USUAL_S[1]))
    if origin:
        from dragoman.teach.neural.adaptation import adapt
        from dragoman.teach.neural.bases import find_base

        job.report("preparing", 0.01)
        try:
            base = find_base(origin)
        except InputError as error:
            if job.start_from:
                raise
            raise Unavailable(f"the model that this one was adapted from is gone: {error}") from error
        scores = adapt(base, lessons, texts, held, out, job, end)
        if Path(
            scores["adapted_from"]
        ).is_absolute():  # the scores travel, and a whole path may name its user
            with suppress(ValueError):  # it is on another drive
                scores["adapted_from"] = os.path.relpath(scores["adapted_from"], lessons.pack.folder)
    else:
        from dragoman.teach.neural.scratch import train_from_scratch

        scores = train_from_scratch(lessons, texts, held, out, job, end)
    job.report("done", 1)
    return scores | {"pairs": pairs, "dropped": dropped}


def _earlier_origin(pack: Pack) -> str:
    origin = str(pack.scores("neural").get("adapted_from", ""))
    return str(pack.folder / origin) if origin.startswith("..") else origin
