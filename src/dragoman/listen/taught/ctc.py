"""Reading text from a CTC model's output (Graves and others, 2006).

`odds` is [rows, symbols] of probabilities. `alphabet` has a character for each column, and the first is the blank.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragoman.listen.taught.features import Rows

BLANK = "_"
WIDTH, MARGIN = 32, 1e-5  # of the beam: so many hypotheses, and none less likely than this share of the best
FAINTEST = 1e-3  # a symbol less likely than this in a row is not tried there
NEVER = 1e-12


class Reading(NamedTuple):
    text: str
    rows: list[int]
    """Where each character begins."""


def read_path(path: NDArray[np.intp], alphabet: str) -> Reading:
    """The text of one symbol for each row."""
    rows = np.flatnonzero((np.diff(path, prepend=0) != 0) & (path != 0)).tolist()
    return Reading("".join(alphabet[symbol] for symbol in path[rows]), rows)


def sampled(odds: Rows, alphabet: str, count: int) -> list[str]:
    """Texts drawn as often as the sound alone makes them likely, and the same ones each time."""
    draws = np.random.default_rng(0).random((count, len(odds), 1))
    paths = (odds.cumsum(axis=1)[:, :-1] < draws).sum(axis=2)
    return [" ".join(read_path(path, alphabet).text.split()) for path in paths]


def prefix_search(odds: Rows, alphabet: str, gain: Callable[[str, str], float]) -> list[str]:
    """Prefix beam search (Hannun and others, 2014). The texts, best first.

    `gain(text, character)` multiplies the odds of a text that goes on so. Each text begins and ends with a space.
    """
    beam = {" ": (1.0, 0.0)}  # the odds of the paths that end in a blank, and of those that do not
    gains: dict[str, float] = {}
    for row in odds.tolist():
        now = dict(zip(alphabet, row, strict=True))
        blank = now.pop(BLANK)
        heard = [(character, p) for character, p in now.items() if p > FAINTEST]
        grown: defaultdict[str, float] = defaultdict(float)
        for text, (rested, sounding) in beam.items():
            last = text[-1]
            grown[text] += (sounding + rested * (last == " ")) * now[last]  # two spaces are one
            for character, p in heard:
                if character == last == " ":
                    continue
                if (longer := text + character) not in gains:
                    gains[longer] = gain(text, character)
                grown[longer] += (rested + sounding * (character != last)) * p * gains[longer]
        rests = {text: sum(both) * max(blank, NEVER) for text, both in beam.items()}
        best = heapq.nlargest(WIDTH, ((p + rests.get(text, 0), text) for text, p in grown.items()))
        top = best[0][0]
        beam = {text: (rests.get(text, 0) / top, grown[text] / top) for p, text in best if p > MARGIN * top}
    ended: defaultdict[str, float] = defaultdict(float)
    for text, both in beam.items():
        ended[text.strip()] += sum(both) * (1 if text[-1] == " " else gain(text, " "))
    return sorted(ended, key=lambda text: -ended[text])


def log_likelihoods(odds: Rows, alphabet: str, texts: Sequence[str]) -> NDArray[np.float64]:
    """Of each text, over all its alignments: the forward algorithm. Minus infinity for one too long to fit."""
    states = np.zeros((len(texts), 2 * max(map(len, texts)) + 1), np.intp)  # a blank around each character
    for own, text in zip(states, texts, strict=True):
        own[1 : 2 * len(text) : 2] = [alphabet.index(character) for character in text]
    may_skip = np.where(states[:, 2:] != states[:, :-2], 0, -np.inf)
    forward = np.full(states.shape, -np.inf)
    forward[:, 0] = 0
    for row in np.log(np.maximum(odds, NEVER)):
        skipping = forward[:, :-2] + may_skip
        forward[:, 1:] = np.logaddexp(forward[:, 1:], forward[:, :-1])
        forward[:, 2:] = np.logaddexp(forward[:, 2:], skipping)
        forward += row[states]
    ends = (
        own[max(0, 2 * len(text) - 1) : 2 * len(text) + 1] for own, text in zip(forward, texts, strict=True)
    )
    return np.array([np.logaddexp.reduce(end) for end in ends])
