"""Which of a list of phrases was said, if any: what a few minutes of recordings are enough for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dragoman.listen.doubts import DOUBTFUL_CONFIDENCE
from dragoman.listen.taught import ctc
from dragoman.listen.taught.decoding import Decoder, softmax
from dragoman.listen.taught.features import Rows
from dragoman.listen.taught.spelling import spelled, within

SHORTLIST = 32
TEMPERATURE = 3.0  # CTC takes its rows for independent, so its odds are far too sharp
EVEN_MISFIT, MISFIT_WIDTH = 3.0, 0.7  # at this `misfit`, something outside the list is as likely
# A fit that is worse than this in all could hide a word, such as "not". So the speaker is always asked.
EXACT_NATS, UNCERTAIN = 10, 0.99 * DOUBTFUL_CONFIDENCE


class Pick(NamedTuple):
    phrase: str
    chance: float
    """That it was said, and not another phrase or something outside the list."""


class Picker:
    def __init__(self, decoder: Decoder, phrases: Sequence[str]) -> None:
        self._decoder = decoder
        letters = {phrase: within(spelled(phrase, decoder.numbers), decoder.alphabet) for phrase in phrases}
        self._letters = {phrase: own for phrase, own in letters.items() if own}

    def rank(self, odds: Rows) -> list[Pick]:
        alphabet = self._decoder.alphabet
        heard = ctc.read_path(odds.argmax(axis=1), alphabet).text
        near = process.extract(heard, self._letters, scorer=Levenshtein.normalized_distance, limit=SHORTLIST)
        texts, phrases = [text for text, _, _ in near], [phrase for _, _, phrase in near]
        if not texts or not np.isfinite(fits := ctc.log_likelihoods(odds, alphabet, texts)).any():
            return []
        nats, length = _shortfall(odds, alphabet, texts[fits.argmax()])
        listed = (1 - math.tanh((nats / length - EVEN_MISFIT) / MISFIT_WIDTH)) / 2
        chances = np.minimum(listed * softmax(fits / TEMPERATURE), 1 if nats < EXACT_NATS else UNCERTAIN)
        return [Pick(phrases[at], float(chances[at])) for at in np.argsort(-fits)]


def misfit(odds: Rows, alphabet: str, text: str) -> float:
    """How much worse a text fits the sound than the letters that fit it best, in nats for each character."""
    nats, length = _shortfall(odds, alphabet, text)
    return nats / length


def _shortfall(odds: Rows, alphabet: str, text: str) -> tuple[float, int]:
    heard = ctc.read_path(odds.argmax(axis=1), alphabet).text
    forced, free = ctc.log_likelihoods(odds, alphabet, [text, heard])
    return float(free - forced), max(1, len(text), len(heard))
