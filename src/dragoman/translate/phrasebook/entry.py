"""The records of a phrasebook."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from dragoman.errors import InputError

ANSWER_KINDS = ("yes-no", "number", "score", "duration", "frequency", "place")
ALLOWED = {
    "speaker": ("clinician", "patient", "both"),
    "manner": ("urgent", "gentle"),
    "expects": ANSWER_KINDS,
    "gives": (*ANSWER_KINDS, "any"),
}
NOT_REVIEWED = "not reviewed"
LABEL_ID = re.compile(r"\{([a-z_]+)\}(?:=(.+))?")
"""`{place}` is the row that names a slot; `{place}=chest` is the row for one of its values."""


@dataclass(frozen=True)
class Wording:
    """An entry in one language. `text` is what is spoken; `others` are only recognised."""

    text: str = ""
    others: tuple[str, ...] = ()
    familiar: str = ""
    recording: Path | None = None
    reviewer: str = ""

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.text, self.familiar, *self.others)))

    @property
    def review(self) -> str:
        return _review(self.reviewer)


@dataclass(frozen=True)
class Entry:
    """A language-neutral meaning, and how each language says it. What does not apply is ""."""

    id: str
    topic: str = ""
    speaker: str = ""
    manner: str = ""
    sensitive: str = ""
    """Why a human interpreter should be offered: consent, bad-news, violence, self-harm."""
    expects: str = ""
    gives: str = ""
    picture: str = ""
    """The name of an icon in the Health Icons set."""
    next: tuple[str, ...] = ()
    wordings: Mapping[str, Wording] = field(default_factory=dict, hash=False)

    def said_by(self, speaker: str | None) -> bool:
        return speaker is None or self.speaker in (speaker, "both", "")


@dataclass(frozen=True)
class Choice:
    """A slot's value, or a topic, as a form shows it."""

    value: str
    label: str
    picture: str = ""


@dataclass(frozen=True)
class Slot:
    """A field of an entry. An `amount` may be a decimal or a fraction; a `count` is whole; a `time` is HH:MM."""

    name: str
    kind: Literal["amount", "count", "time", "text", "choice"]
    label: str = ""
    optional: bool = False
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[Choice, ...] = ()


@dataclass(frozen=True)
class Address:
    """Who speaks to whom. A gender is "female", "male", or None where it is not known."""

    speaker: str | None = None
    listener: str | None = None
    familiar: bool = False

    def __post_init__(self) -> None:
        if not {self.speaker, self.listener} <= {"female", "male", None}:
            raise InputError("a gender is female or male, or is left out")


@dataclass(frozen=True)
class Phrase:
    """An entry said in one language with its slots filled. `text` is empty where there is only a recording."""

    id: str
    language: str
    text: str
    values: Mapping[str, str] = field(default_factory=dict, hash=False)
    reviewer: str = ""
    """Empty unless the sentence and every label in it were reviewed."""
    recording: Path | None = None
    manner: str = ""

    @property
    def review(self) -> str:
        return _review(self.reviewer)


def _review(reviewer: str) -> str:
    return f"reviewed by {reviewer}" if reviewer else NOT_REVIEWED
