"""The records and events that pass between the stages."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""Mono sound, between -1 and 1."""

Span = tuple[int, int]
"""Character offsets: start, and one past the end."""

Verdict = Literal["speak", "confirm", "repeat"]


@dataclass(frozen=True)
class Word:
    """A recognised word, with the space before it, and about when it was said."""

    text: str
    time_s: float
    probability: float


@dataclass(frozen=True)
class Transcript:
    """What a recogniser heard, with its own doubt. The text is empty where nobody spoke."""

    text: str
    confidence: float = 1.0
    """The geometric mean of the tokens' probabilities."""
    alternatives: tuple[str, ...] = ()
    """Other hypotheses that were nearly as likely, best first."""
    english: tuple[str, ...] = ()
    """The recogniser's own translations, best first, if they were asked for."""
    words: tuple[Word, ...] = ()
    unusable: bool = False
    """Someone spoke, and no words could be made of it."""


@dataclass(frozen=True)
class Finding:
    """A reason not to trust a translation. `message` is in the speaker's language."""

    kind: str
    message: str
    source_span: Span | None = None
    translation_span: Span | None = None


@dataclass(frozen=True)
class Caption:
    """Provisional text, which may yet change and is never spoken."""

    text: str
    language: str


@dataclass(frozen=True, eq=False)
class Speech:
    """A piece of the sound of the turn before it."""

    samples: Samples = field(repr=False)
    rate: int

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate
