"""Cutting long pairs as a sentence is cut when it is translated, for a model that knows only short ones."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, product

import regex

from dragoman.sentences import halve
from dragoman.teach.neural.cleaning import Texts

MOST_PAIRS_COUNTED = 5000
_STEM = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_LENGTH_WEIGHT, _PUNCTUATION_WEIGHT = 6.0, 0.8


def in_parts(texts: Texts, is_long: Callable[[str], bool]) -> Texts:
    """Each long source is halved, and its translation cut where most words stay beside their partners."""
    stems = [(_stems(source), _stems(target)) for source, target in texts[:MOST_PAIRS_COUNTED]]
    sources, targets = (Counter(stem for pair in stems for stem in pair[side]) for side in (0, 1))
    together = Counter(two for source, target in stems for two in product(source, target))

    def bond(word: str, partners: set[str]) -> float:
        """Dice's coefficient, squared; 1 for a word that is spelled alike."""
        dice = (
            1 if one == other else 2 * together[one, other] / (sources[one] + targets[other] + 1)
            for one, other in product(partners, _stems(word))
        )
        return max(dice, default=0) ** 2

    def cut(source: str, target: str) -> Texts:
        words = target.split()
        if not is_long(source) or len(words) < 2 or " " not in source:
            return [(source, target)]
        first, second = halve(source)
        before, after = _stems(first), _stems(second)
        kept = list(accumulate(bond(word, before) - bond(word, after) for word in words))
        lengths = list(accumulate(len(word) + 1 for word in words))

        def worth(last: int) -> float:
            skew = lengths[last] / len(target) - len(first) / len(source)
            alike = first[-1].isalnum() == words[last][-1].isalnum()
            return float(kept[last] - _LENGTH_WEIGHT * abs(skew) ** 1.5 + _PUNCTUATION_WEIGHT * alike)

        at = max(range(len(words) - 1), key=worth) + 1
        return cut(first, " ".join(words[:at])) + cut(second, " ".join(words[at:]))

    return [part for pair in texts for part in cut(*pair)]


def _stems(text: str) -> set[str]:
    return {word[:5] for word in _STEM.findall(text.casefold())}
