"""Choosing among whole translations, by what the search cannot see: their length, and what they share."""

from itertools import islice

import numpy as np

from dragoman.translate.rules.arcs import FEATURE, vector
from dragoman.translate.rules.consensus import agreement_with_all
from dragoman.translate.rules.search import Derivation, Lattice
from dragoman.translate.rules.tables import Array

N_BEST, GAIN, LETTER_STEPS = 12, 0.8, (0.05, 0.2)
SPREAD = 1.0
"""The variance of a translation's length, for each letter expected (after Gale and Church, 1993)."""
CLEAR, FLATTENING = 0.3, 0.35
"""A translation with this share of the probability is taken as it is. Otherwise the flattened shares vote."""
_LETTERS = vector({"letters": 1})
_BINDING = vector({"trust": 1, "agreement": 1, "decreed": 10})


def ranked(lattice: Lattice, weights: Array, expected_letters: float) -> list[Derivation]:
    found = {tuple(each.words): each for each in islice(lattice.derivations(weights), N_BEST)}
    best = next(iter(found.values()))
    reward = 0.0
    for _ in range(2):
        # Each further search rewards letters in proportion to how many the last one was short of.
        short = 1 - best.features[FEATURE["letters"]] / expected_letters
        step = np.copysign(np.clip(abs(short) * GAIN, *LETTER_STEPS), short)
        reward += step / 2 if reward * step < 0 else step
        further = list(islice(lattice.derivations(weights + reward * _LETTERS), N_BEST))
        best = further[0]
        for each in further:
            found.setdefault(tuple(each.words), each)
    derivations = list(found.values())
    features = np.array([each.features for each in derivations])
    misfit = (features @ _LETTERS - expected_letters) ** 2 / (2 * SPREAD * (expected_letters + 10))
    scores = features @ weights - misfit
    scores -= scores.max()
    order = np.argsort(-scores, kind="stable").tolist()
    if 1 / np.exp(scores).sum() < CLEAR:
        shares = np.exp(FLATTENING * scores)
        binding = features @ _BINDING  # the vote never undoes a rule or a correction
        votes = agreement_with_all(list(found), shares / shares.sum()) * (binding > binding[order[0]] - 0.5)
        order.insert(0, order.pop(order.index(int(votes.argmax()))))
    return [derivations[place] for place in order]
