"""Choosing on held-out sentences: among the translators of one direction, and between a new one and the old."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from dragoman.packs import Pack
from dragoman.storage import replacing
from dragoman.teach.held_out import Trial, read_trials
from dragoman.teach.scores import Score, chrf
from dragoman.translate.taught import CHOICES, Chosen, Use, consensus

TRANSLATORS: tuple[Use, ...] = ("rules", "neural")
MARGIN_CHRF = 1.0  # a lead smaller than this, on 200 sentences, is as likely as not to be luck
STRONG_CHRF, STRONG_SENTENCES = 40, 30  # the low end of its interval, and the fewest to tell it from
COMPARABLE_SENTENCES = 10


def choose(pack: Pack) -> dict[str, Chosen]:
    """Decide what translates in each direction, and keep that in the pack."""
    built = {part: read_trials(folder) for part in TRANSLATORS if (folder := pack.learned(part))}
    ways = dict.fromkeys(way for trials in built.values() for way in trials)
    chosen = {
        way: _best({part: trials[way] for part, trials in built.items() if way in trials}) for way in ways
    }
    with replacing(pack.folder / CHOICES) as draft:
        draft.write_text(json.dumps({way: asdict(each) for way, each in chosen.items()}, indent=1), "utf-8")
    return chosen


def loss(new: Path, old: Path) -> float:
    """How much chrF a new translator loses, over its directions, on the sentences that neither has seen."""
    before, gaps = read_trials(old), []
    for way, trials in read_trials(new).items():
        ours, theirs = _shared(trials, before.get(way, ()))
        if len(ours) >= COMPARABLE_SENTENCES:
            gaps.append(_score(theirs).value - _score(ours).value)
    return sum(gaps) / len(gaps) if gaps else 0.0


def _best(built: Mapping[Use, Sequence[Trial]]) -> Chosen:
    rivals = dict(built)
    if len(built) > 1:
        rules, neural = _shared(built["rules"], built["neural"])
        both = [
            replace(one, translations=consensus(other.translations, one.translations))
            for one, other in zip(rules, neural, strict=True)
        ]
        rivals = {"rules": rules, "neural": neural, "both": both} if rules else {"rules": built["rules"]}
    use, *others = rivals  # the simplest first
    if not rivals[use]:
        return Chosen(use, weak=True, chrf=None, sentences=0)
    scores = {name: _score(trials) for name, trials in rivals.items()}
    for other in others:
        if scores[other].value > scores[use].value + MARGIN_CHRF:
            use = other
    count = len(rivals[use])
    return Chosen(
        use, count < STRONG_SENTENCES or scores[use].low < STRONG_CHRF, round(scores[use].value, 1), count
    )


def _shared(ours: Sequence[Trial], theirs: Sequence[Trial]) -> tuple[list[Trial], list[Trial]]:
    known = {(trial.source, trial.reference): trial for trial in theirs}
    kept = [trial for trial in ours if (trial.source, trial.reference) in known]
    return kept, [known[trial.source, trial.reference] for trial in kept]


def _score(trials: Sequence[Trial]) -> Score:
    best = [next(iter(trial.translations), "") for trial in trials]
    return chrf(best, [trial.reference for trial in trials], lowercase=True)
