"""Which of a word's sounds belong to which of its letters."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

from dragoman.speak.taught.phonetics import Sounds, distance

Unit = TypeVar("Unit")

MOST_SOUNDS = 3  # for one letter, unless the word cannot do without more, as in scripts of syllables
EXTRA, SILENT = 2.2, 1.6  # the cost of a sound that a letter does not suggest, and of one that it lacks


def align(letters: Sequence[Unit], sounds: Sounds, cost: Callable[[Unit, Sounds], float]) -> list[Sounds]:
    """The cheapest way to give each letter none or some of the sounds, in order (Viterbi)."""
    most = max(MOST_SOUNDS, math.ceil(len(sounds) / len(letters)) + 1)
    best = {0: 0.0}
    starts: list[dict[int, int]] = []
    for at, letter in enumerate(letters, 1):
        reached: dict[int, float] = {}
        starts.append({})
        least = len(sounds) - most * (len(letters) - at)
        for start, so_far in best.items():
            for end in range(max(start, least), min(start + most, len(sounds)) + 1):
                total = so_far + cost(letter, sounds[start:end])
                if total <= reached.get(end, math.inf) + 1e-9:
                    reached[end], starts[-1][end] = total, start
        best = reached
    shares, end = [], len(sounds)
    for step in reversed(starts):
        shares.append(sounds[step[end] : end])
        end = step[end]
    return shares[::-1]


@lru_cache(maxsize=1 << 17)
def unlikeness(expected: Sounds, given: Sounds) -> float:
    """An edit distance, in which like sounds are cheap to exchange."""
    if not (expected and given):
        return SILENT * len(expected) + EXTRA * len(given)
    return min(
        distance(expected[0], given[0]) + unlikeness(expected[1:], given[1:]),
        SILENT + unlikeness(expected[1:], given),
        EXTRA + unlikeness(expected, given[1:]),
    )
