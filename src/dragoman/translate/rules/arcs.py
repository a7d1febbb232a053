"""Ways to translate a stretch of a sentence, and what they are judged by."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dragoman.translate.rules.statements import Entry, Rule
from dragoman.translate.rules.tables import Array

Kind = Literal["rule", "phrase", "example", "word", "correction", "copied"]

PRIORS = {
    "forward": 0.46,  # log p(target | source); this and the next four come from the phrase table
    "backward": 0.2,
    "lexical_forward": 0.14,
    "lexical_backward": 0.26,
    "rare": 0.3,
    "language_model": 0.49,
    "arcs": -0.2,
    "words": 0.87,
    "letters": 0.1,
    "consensus": 0.33,  # the letters that the other translations of the same words bear out
    "dropped": -0.86,
    "guessed": 0.2,
    "unlikeness": -3.7,  # between an unknown word and the known one that stands in for it
    "copied": -2.3,
    "rules": -1.3,
    "trust": 7.0,
    "agreement": 2.0,
    "decreed": 25.0,  # written or corrected by a person; never tuned
}
"""The weights of the features, before tuning."""
FEATURE = {name: place for place, name in enumerate(PRIORS)}


def vector(values: Mapping[str, float]) -> Array:
    features = np.zeros(len(FEATURE))
    for name, value in values.items():
        features[FEATURE[name]] = value
    return features


@dataclass(slots=True, eq=False)
class Arc:
    start: int
    end: int
    words: tuple[str, ...]
    features: Array
    kind: Kind
    unknown: bool = False
    """Its source word was copied or guessed at."""
    reason: Rule | Entry | str = ""
    parts: tuple["Arc", ...] = ()
    """What filled its rule's variables."""
    head: int = -1
    """Which of `words` takes affixes and agreement; -1 for the longest."""
    rank: int = -1
    """That of the learned rule that made it."""
    score: float = 0.0

    @property
    def head_place(self) -> int:
        return self.head if self.head >= 0 else self.words.index(max(self.words, key=len))
