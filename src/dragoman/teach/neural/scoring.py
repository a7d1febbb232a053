"""Trying an exported model on sentences that it has not seen."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from dragoman.teach import held_out
from dragoman.teach.held_out import Trial
from dragoman.teach.job import Scores
from dragoman.teach.neural.cleaning import Texts
from dragoman.teach.scores import Score, chrf
from dragoman.translate.neural import TaughtModel, Way

BEST, AT_ONCE = 5, 32


def turned(texts: Texts) -> Texts:
    return [(target, source) for source, target in texts]


def translations(model: TaughtModel, way: Way, sentences: Sequence[str], count: int = 1) -> list[list[str]]:
    translator = model.direction(way.source, way.target)
    assert translator
    return translator.translate_all(sentences, count)


def try_out(model: TaughtModel, way: Way, texts: Texts, count: int = BEST) -> list[Trial]:
    found = translations(model, way, [source for source, _ in texts], count)
    return [Trial(*pair, best) for pair, best in zip(texts, found, strict=True)]


def timely(model: TaughtModel, way: Way, texts: Texts, allowed_s: float) -> list[Trial]:
    """The first of them, as many as there is time for."""
    trials, end = list[Trial](), time.monotonic() + allowed_s
    while len(trials) < len(texts) and (not trials or time.monotonic() < end):
        trials += try_out(model, way, texts[len(trials) : len(trials) + AT_ONCE])
    return trials


def again(model: TaughtModel, way: Way, trials: Sequence[Trial]) -> list[Trial]:
    return try_out(model, way, [(trial.source, trial.reference) for trial in trials])


def score(trials: Sequence[Trial]) -> Score:
    return chrf([next(iter(each.translations), "") for each in trials], [each.reference for each in trials])


def record(trials: Mapping[Way, Sequence[Trial]], out: Path) -> Scores:
    named = {held_out.direction(way.source, way.target): each for way, each in trials.items() if each}
    held_out.write_trials(out, named)
    return {name: figures(each) for name, each in named.items()}


def figures(trials: Sequence[Trial]) -> Scores:
    found = score(trials)
    interval = {"chrf": found.value, "low": found.low, "high": found.high}
    return {name: round(value, 2) for name, value in interval.items()} | {"sentences": len(trials)}
