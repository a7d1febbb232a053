"""The records and events that pass between the stages."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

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
    language: str
    confidence: float = 1.0
    """The geometric mean of the probabilities of its words' tokens."""
    alternatives: tuple[str, ...] = ()
    """Other hypotheses that were nearly as likely, best first."""
    english: tuple[str, ...] = ()
    """The recogniser's own translations, best first, if they were asked for."""
    english_confidence: float = 1.0
    words: tuple[Word, ...] = ()
    unusable: bool = False
    """Someone spoke, and no words could be made of it."""
    language_probability: float = 1.0
    """Among the languages that competed."""
    skipped_s: float | None = None
    """Where there is speech that the text seems to leave out."""
    provisional: bool = False
    """It looks wrong, and there is a slower way still to try."""


@dataclass(frozen=True)
class Finding:
    """A reason not to trust a translation. `message` is in the speaker's language."""

    kind: str
    message: str
    source_span: Span | None = None
    translation_span: Span | None = None


@dataclass(frozen=True)
class Choice:
    """What the speaker of a held turn may have meant. To take it, translate its `text`."""

    kind: Literal["sense", "phrase", "heard"]
    label: str
    text: str


@dataclass(frozen=True)
class Part:
    """One sentence of a turn."""

    source: str
    """The words that were translated; for a prepared phrase, the sentence that it stands for."""
    translation: str
    method: str
    phrase: str | None = None
    """The id of a prepared phrase."""
    recording: str | None = None
    """A native speaker's recording, played in place of the voice."""
    manner: str | None = None


@dataclass(frozen=True)
class BackTranslation:
    text: str
    differences: tuple[Finding, ...]
    """Between what was heard and `text`. They are an aid: having none proves nothing."""


@dataclass(frozen=True)
class Turn:
    """One utterance, translated and checked. Only a `speak` turn is ever spoken."""

    source: str
    target: str
    heard: str
    translation: str
    method: str
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    choices: tuple[Choice, ...] = ()
    parts: tuple[Part, ...] = ()
    checked: Literal["facts", "digits"] = "facts"
    """What the check could compare: only digits, where a language has no vocabulary."""
    span_s: tuple[float, float] | None = None
    """Where in the audio it was said."""
    back: Callable[[], BackTranslation | None] = field(default=lambda: None, repr=False, compare=False)
    """Made when first asked for, so that it never delays the sound."""

    @property
    def back_translation(self) -> str | None:
        """From the translation alone; None where nothing installed can make it."""
        return back.text if (back := self.back()) else None

    def to_json(self, *, back_translation: bool = True) -> dict[str, Any]:
        record = asdict(replace(self, back=lambda: None))
        back = self.back() if back_translation else None
        record["back_translation"] = back.text if back else None
        record["back_differences"] = [asdict(found) for found in back.differences] if back else []
        return {key: list(v) if isinstance(v, tuple) else v for key, v in record.items() if key != "back"}


@dataclass(frozen=True)
class Stop:
    """Someone has begun to talk over the interpreter: stop playing its speech."""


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


Event = Caption | Turn | Speech | Stop
