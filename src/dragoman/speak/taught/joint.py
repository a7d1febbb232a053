"""A joint-sequence model (Bisani and Ney, 2008): n-grams of letters with their sounds, by Kneser-Ney smoothing."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

ORDER = 4
DISCOUNT = 0.8
_START, _END = -1, -2


class JointSequences:
    """Each number in a sequence stands for one letter said in one way."""

    def __init__(self, sequences: Iterable[Sequence[int]]) -> None:
        level = Counter(gram for sequence in sequences for gram in _grams(sequence))
        self._counts: dict[tuple[int, ...], int] = {}
        for _ in range(ORDER):
            self._counts |= level
            level = Counter(gram[1:] for gram in level)
        self._totals: Counter[tuple[int, ...]] = Counter()
        for gram, count in self._counts.items():
            self._totals[gram[:-1]] += count
        self._kinds = Counter(gram[:-1] for gram in self._counts)

    def log_probability(self, sequence: Sequence[int]) -> float:
        total = 0.0
        for gram in _grams(sequence):
            probability = 1 / self._kinds[()]
            for start in reversed(range(ORDER)):
                history = gram[start:-1]
                if history not in self._totals:
                    break
                own = max(self._counts.get(gram[start:], 0) - DISCOUNT, 0)
                probability = (own + DISCOUNT * self._kinds[history] * probability) / self._totals[history]
            total += math.log(probability)
        return total


def _grams(sequence: Sequence[int]) -> list[tuple[int, ...]]:
    padded = (*[_START] * (ORDER - 1), *sequence, _END)
    return [padded[at : at + ORDER] for at in range(len(sequence) + 1)]
