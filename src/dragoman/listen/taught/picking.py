"""Which of a list of phrases was said, if any: what a few minutes of recordings are enough for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dragoman.listen.taught import ctc
from dragoman.listen.taught.decoding import Decoder, softmax
from dragoman.listen.taught.features import Rows
from dragoman.listen.taught.spelling import spelled, within

SHORTLIST = 32
TEMPERATURE = 3.0  # CTC takes its rows for independent, so its odds are far too sharp
EVEN_MISFIT, MISFIT_WIDTH = 0.5, 0.12


class Pick(NamedTuple):
    phrase: str
    letters: str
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
        listed = 1 / (
            1 + np.exp(min(50, (misfit(odds, alphabet, texts[fits.argmax()]) - EVEN_MISFIT) / MISFIT_WIDTH))
        )
        picks = map(Pick, phrases, texts, (listed * softmax(fits / TEMPERATURE)).tolist())
        return sorted(picks, key=lambda pick: -pick.chance)


def misfit(odds: Rows, alphabet: str, text: str) -> float:
    """How much worse a text fits the sound than the letters that fit it best, in nats for each character."""
    heard = ctc.read_path(odds.argmax(axis=1), alphabet).text
    forced, free = ctc.log_likelihoods(odds, alphabet, [text, heard])
    return float(free - forced) / max(1, len(text), len(heard))
