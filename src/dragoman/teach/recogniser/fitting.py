"""Fitting the decoder to held-out clips, and scoring it on them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from dragoman.listen.taught.decoding import WEIGHTS, Decoder, Hypotheses, softmax
from dragoman.listen.taught.features import Rows

WORD_COST = 2  # a wrong word counts as so many wrong characters, beside its own
RESTRAINT = 30.0  # errors that moving a weight by one must save, so that a few clips move the weights little
STEPS, STEP = 100, 0.3
PRIOR_CHARACTERS = 100  # the calibration begins as if so many had borne out its defaults


def fit(decoder: Decoder, odds: Sequence[Rows], references: Sequence[str]) -> tuple[Decoder, list[str]]:
    """The fitted decoder, and each clip's transcript under weights that were fitted without it."""
    found = [decoder.search(each) for each in odds]
    clips = list(zip(found, references, strict=True))
    halves = [_weights(clips[1::2]), _weights(clips[::2])]
    texts = [each.texts[each.scores(halves[at % 2]).argmax()] for at, each in enumerate(found)]
    doubts = [decoder.doubt(each, text) * len(text) for each, text in zip(odds, texts, strict=True)]
    prior = PRIOR_CHARACTERS * decoder.usual_doubt
    errors = sum(map(Levenshtein.distance, texts, references)) + prior * decoder.errors_per_doubt
    doubt = sum(doubts) + prior
    fitted = replace(
        decoder,
        weights=_weights(clips),
        errors_per_doubt=errors / doubt,
        usual_doubt=doubt / (sum(map(len, texts)) + PRIOR_CHARACTERS),
    )
    return fitted, texts


def _weights(clips: Sequence[tuple[Hypotheses, str]]) -> list[float]:
    """Minimum risk training (Smith and Eisner, 2006): descend on the errors expected over each clip's hypotheses."""
    costs = [np.array([_cost(text, reference) for text in found.texts]) for found, reference in clips]
    weights = np.array(WEIGHTS)
    for step in range(STEPS):
        slope = 2 * RESTRAINT * (weights - WEIGHTS)
        for (found, _), cost in zip(clips, costs, strict=True):
            chances = softmax(found.scores(weights.tolist()))
            slope += (chances * (cost - chances @ cost)) @ found.measures
        weights -= STEP / (step + 3) * slope / (np.linalg.norm(slope) + 1e-9)
    return [round(weight, 3) for weight in weights.tolist()]


def _cost(text: str, reference: str) -> int:
    return Levenshtein.distance(text, reference) + WORD_COST * Levenshtein.distance(
        text.split(), reference.split()
    )
