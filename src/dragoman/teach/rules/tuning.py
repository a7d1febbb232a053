"""Minimum-risk tuning of the decoder's weights on n-best lists (Smith and Eisner, 2006)."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from dragoman.translate.rules.arcs import FEATURE, vector
from dragoman.translate.rules.tables import Array
from dragoman.translate.rules.translator import Decoder

ORDERS, BETA = 6, 2
ROUNDS, N_BEST, SHARPNESS = 3, 8, 2.0
STEPS = vector(
    dict.fromkeys(("forward", "backward", "lexical_forward", "lexical_backward", "language_model"), 0.1)
    | dict.fromkeys(("rare", "arcs", "words", "dropped", "guessed", "copied"), 0.4)
    | dict.fromkeys(("letters", "consensus"), 0.06)
)
"""How far each weight may easily move. Those of the rules stay: a few test sentences say little about them."""
PULL = 8.0
"""Towards the priors, in chrF points times sentences, for each squared step."""
OVERRUN = 60.0
"""chrF rewards any extra text, so a translation longer than the speakers' own is charged for."""


class Pool:
    """The translations found so far for some sentences, with their features and chrF statistics."""

    def __init__(self, decoder: Decoder, pairs: Sequence[tuple[str, str]]) -> None:
        pairs = [(source, reference) for source, reference in pairs if decoder.tokens(source)]
        self._lattices = [decoder.lattice(decoder.tokens(source)) for source, _ in pairs]
        self._references = [_ngrams(reference) for _, reference in pairs]
        self._found: list[dict[str, tuple[Array, list[list[int]]]]] = [{} for _ in pairs]

    def add(self, weights: Array) -> None:
        for lattice, reference, found in zip(self._lattices, self._references, self._found, strict=True):
            for derivation in islice(lattice.derivations(weights), N_BEST):
                if (text := " ".join(derivation.words)) not in found:
                    counts = [
                        [
                            own.total(),
                            other.total(),
                            sum(min(own[gram], other[gram]) for gram in own.keys() & other.keys()),
                        ]
                        for own, other in zip(_ngrams(text), reference, strict=True)
                    ]
                    found[text] = derivation.features, counts

    def gain(self) -> Callable[[Array], tuple[float, Array]]:
        """The expected score under given weights, and its gradient."""
        features = np.array([each for found in self._found for each, _ in found.values()])
        counts = np.array([each for found in self._found for _, each in found.values()], float)
        sentence = np.repeat(np.arange(len(self._found)), [len(found) for found in self._found])
        firsts = np.flatnonzero(np.diff(sentence, prepend=-1))

        def gain(weights: Array) -> tuple[float, Array]:
            scores = SHARPNESS * features @ weights
            shares = np.exp(scores - np.maximum.reduceat(scores, firsts)[sentence])
            shares /= np.bincount(sentence, shares)[sentence]
            expected = np.tensordot(shares, counts, 1)
            value = _objective(expected)
            nudges = np.eye(expected.size).reshape(-1, *expected.shape)
            worth = counts.reshape(len(counts), -1) @ [
                _objective(expected + nudge) - value for nudge in nudges
            ]
            advantage = worth - np.bincount(sentence, shares * worth)[sentence]
            return value, SHARPNESS * (shares * advantage) @ features

        return gain


def tune(decoder: Decoder, pairs: Sequence[tuple[str, str]], progress: Callable[[float], None]) -> Array:
    from scipy.optimize import minimize

    pool, prior = Pool(decoder, pairs), decoder.weights
    for longer in (-1, 1):
        pool.add(prior + longer * 0.1 * np.eye(len(prior))[FEATURE["letters"]])
    steps = np.zeros(len(prior))
    for turn in range(ROUNDS):
        progress(turn / ROUNDS)
        pool.add(prior + STEPS * steps)
        gain = pool.gain()

        def loss(steps: Array, gain: Callable[[Array], tuple[float, Array]] = gain) -> tuple[float, Array]:
            value, gradient = gain(prior + STEPS * steps)
            pull = PULL / len(pairs)
            return pull * float(steps @ steps) - value, 2 * pull * steps - STEPS * gradient

        steps = minimize(loss, steps, jac=True, method="L-BFGS-B", options={"maxiter": 25}).x
    tuned: Array = prior + STEPS * steps
    return tuned


def _ngrams(text: str) -> list[Counter[str]]:
    letters = "".join(text.lower().replace("’", "'").split())
    return [
        Counter([letters[at : at + n] for at in range(len(letters) - n + 1)]) for n in range(1, ORDERS + 1)
    ]


def _objective(counts: Array) -> float:
    """chrF, from [order, (letters given, letters wanted, letters matched)], less the charge for length."""
    given, wanted, matched = counts.T + 1e-9
    precision, recall = (matched / given).sum() / ORDERS, (matched / wanted).sum() / ORDERS
    chrf = 100 * (1 + BETA**2) * precision * recall / (BETA**2 * precision + recall)
    return float(chrf - OVERRUN * np.logaddexp(0, 50 * (given[0] / wanted[0] - 1)) / 50)
