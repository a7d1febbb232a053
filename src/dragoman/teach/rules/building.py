"""Building the rules part of a pack: learning, tuning, scoring and writing the files."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np

from dragoman.facts import FactsReader
from dragoman.packs import Pack, Shelf
from dragoman.teach import held_out
from dragoman.teach.held_out import Trial
from dragoman.teach.job import Job, Scores, TooLittle
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.rules.learning import Learned, learn
from dragoman.teach.rules.memory import (
    MAX_EXAMPLES,
    PART,
    directions,
    examples,
    most_valued,
    standing_repairs,
    tags,
)
from dragoman.teach.rules.tuning import tune
from dragoman.teach.rules.writing import write_rules
from dragoman.teach.scores import chrf
from dragoman.translate.rules.model import EXAMPLES, write_examples
from dragoman.translate.rules.rule_file import CORRECTIONS, RULES, Section, read_rules
from dragoman.translate.rules.tables import Array

MAX_PAIRS, MAX_CELLS, MAX_TEXTS = 100_000, 9_000_000, 100_000
"""Beyond these a sample is learned from. A pair has a cell for each source word and target word."""
MIN_SCORED, MIN_TUNED, MAX_TUNED, TUNED_SHARE = 5, 30, 100, 0.06
CANDIDATES, CURVE = 5, (1 / 16, 1 / 4)
CELLS_PER_S = 150_000
"""What a slow laptop learns from, to plan within a time limit."""


def build(lessons: Lessons, out: Path, job: Job) -> Scores:
    """If time is short, the curve goes first, then tuning, then scoring; then fewer pairs are learned from."""
    pack, clock = lessons.pack, _Clock(job)
    before = pack.learned(PART)
    _edits(before, directions(pack))  # a bad line is told of now, not after the work
    every = [pair for pair in lessons.pairs() if pair.kind != "template"]
    if not every:
        raise TooLittle("there are no sentence pairs or words yet; add a few")
    pairs = _sample(every, min(MAX_CELLS, max(0.4 * clock.left_s * CELLS_PER_S, 20_000)))
    texts = lessons.texts()[-MAX_TEXTS:]

    started = time.monotonic()
    learner = partial(learn, tags=tags(pack), is_vital=_vital_words(pack))
    whole = learner(pairs, texts=texts, progress=clock.stage("learning", 0, 0.2))
    clock.learning_s = time.monotonic() - started
    weights, trials, curves = _trials(pairs, every, texts, directions(pack), learner, clock)

    job.report("writing", 0.97)
    replace(whole.statistics, weights={**whole.statistics.weights, **weights}).save(out)
    every = [pair for pair in lessons.pairs() if pair.kind != "template"]  # with what was taught meanwhile
    write_examples(out / EXAMPLES, examples(most_valued(every, MAX_EXAMPLES), tags(pack)))
    write_rules(out, whole, _edits(before, directions(pack)))
    (out / CORRECTIONS).write_text(standing_repairs(before, pack, every), "utf-8")
    held_out.write_trials(out, trials)
    return {"directions": {way: _scores(trials[way], curves[way]) for way in trials}, "pairs": len(pairs)}


def _vital_words(pack: Pack) -> Callable[[str], bool]:
    """Those of the source language that state a fact on their own, such as "not", "left" or "twice"."""
    source = Shelf().get(pack.source)
    reader = source and FactsReader(source)
    return cache(lambda word: bool(reader and any(fact.certain for fact in reader.read(word))))


class _Clock:
    def __init__(self, job: Job) -> None:
        self._job, self._end = job, time.monotonic() + 0.9 * (job.seconds or np.inf)
        self.learning_s = 0.0

    @property
    def left_s(self) -> float:
        return self._end - time.monotonic()

    def stage(self, name: str, start: float, end: float) -> Callable[[float], None]:
        self._job.report(name, start)
        return lambda done: self._job.report(name, start + done * (end - start))


def _trials(
    pairs: Sequence[Pair],
    every: Sequence[Pair],
    texts: Sequence[str],
    ways: Sequence[str],
    learner: Callable[..., Learned],
    clock: _Clock,
) -> tuple[dict[str, Array], dict[str, list[Trial]], dict[str, list[list[float]]]]:
    """Tuned weights, and the trials and curve of a model that has seen neither the tuning nor the scored pairs."""
    weights: dict[str, Array] = {}
    trials: dict[str, list[Trial]] = {way: [] for way in ways}
    curves: dict[str, list[list[float]]] = {way: [] for way in ways}
    rest, scored = held_out.split(every)
    if len(scored) < MIN_SCORED or clock.left_s < 1.5 * clock.learning_s:
        return weights, trials, curves
    decoding_s = sum(len(pair.source) + len(pair.target) for pair in scored) / 2000
    allowed = {pair.id for pair in rest}
    taught = [pair for pair in pairs if pair.id in allowed]
    taught, tuning = (
        _set_aside(taught) if clock.left_s > 1.5 * clock.learning_s + 4 * decoding_s else (taught, [])
    )
    unseen = {held_out.draw(pair.target) for pair in (*scored, *tuning)}
    texts = [text for text in texts if held_out.draw(text) not in unseen]
    model = learner(taught, texts=texts, progress=clock.stage("learning again, to score", 0.2, 0.4))
    for turn, way in enumerate(ways):
        start = 0.4 + 0.2 * turn
        if tuning:
            weights[way] = tune(
                model.decoder(way), _sides(tuning, turn), clock.stage("tuning", start, start + 0.12)
            )
        progress = clock.stage("scoring", start + 0.12, start + 0.2)
        until_s = clock.left_s / 2 if turn == 0 else 0
        for trial in _tried(model, way, weights, _sides(scored, turn), CANDIDATES):
            trials[way].append(trial)
            progress(len(trials[way]) / len(scored))
            if clock.left_s < until_s:
                break
    progress = clock.stage("drawing the learning curve", 0.8, 0.97)
    for share in CURVE:
        fewer = taught[:: round(1 / share)]
        if len(fewer) >= MIN_SCORED and clock.left_s > 2 * (decoding_s + share * clock.learning_s):
            smaller = learner(fewer)
            for turn, way in enumerate(ways):
                tried = list(_tried(smaller, way, weights, _sides(scored, turn), 1))
                curves[way].append([len(fewer), _scores(tried, [])["chrf"]])
                progress(share / CURVE[-1] * (turn + 1) / 2)
    for way in ways:
        curves[way].append([len(taught), _scores(trials[way], [])["chrf"]])
    return weights, trials, curves


def _tried(
    model: Learned, way: str, weights: Mapping[str, Array], pairs: Sequence[tuple[str, str]], count: int
) -> Iterator[Trial]:
    decoder = model.decoder(way)
    decoder = replace(decoder, weights=weights.get(way, decoder.weights))
    for source, reference in pairs:
        yield Trial(
            source, reference, [each.translation for each in islice(decoder.explanations(source), count)]
        )


def _set_aside(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Those to learn from, and those to tune on: none, if there would be too few to trust."""
    draws = [held_out.draw(pair.source) for pair in pairs]
    fit = {
        n: pair
        for n, pair in zip(draws, pairs, strict=True)
        if pair.kind == "sentence" and len(pair.source) < 250
    }
    chosen = set(sorted(fit, reverse=True)[: min(MAX_TUNED, round(TUNED_SHARE * len(fit)))])
    if len(chosen) < MIN_TUNED:
        return list(pairs), []
    return [pair for n, pair in zip(draws, pairs, strict=True) if n not in chosen], [
        fit[n] for n in sorted(chosen)
    ]


def _sides(pairs: Sequence[Pair], backward: int) -> list[tuple[str, str]]:
    return [(pair.target, pair.source) if backward else (pair.source, pair.target) for pair in pairs]


def _sample(pairs: Sequence[Pair], cells: float) -> list[Pair]:
    # A word and its space are about five bytes, and a letter of a script without spaces is three.
    total = sum(len(pair.source.encode()) * len(pair.target.encode()) for pair in pairs) / 25
    return most_valued(pairs, min(MAX_PAIRS, max(1, int(len(pairs) * cells / total))))


def _edits(folder: Path | None, ways: list[str]) -> dict[str, Section]:
    return (
        read_rules(folder, ways)
        if folder and (folder / RULES).is_file()
        else {way: Section() for way in ways}
    )


def _scores(trials: Sequence[Trial], curve: list[list[float]]) -> Scores:
    figures: Scores = dict.fromkeys(("chrf", "low", "high"))
    if trials:
        said = [next(iter(trial.translations), "") for trial in trials]
        score = chrf(said, [trial.reference for trial in trials], lowercase=True)
        figures = {"chrf": round(score.value, 1), "low": round(score.low, 1), "high": round(score.high, 1)}
    return figures | {"sentences": len(trials), "curve": curve}
