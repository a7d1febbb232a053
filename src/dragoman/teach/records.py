"""What volunteers give. `source` is always the language taught from, and `target` the language being taught."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Link = tuple[int, int, int, int]
"""Two words that translate each other: start and end in the source, start and end in the target, in characters."""

Consent = Literal["none", "given", "imported", "withdrawn"]
"""`imported`: the recordings came in a table, and whoever imported them answers for the consent."""


@dataclass(frozen=True)
class Person:
    name: str
    words: Consent = "none"
    """To their translations being kept and passed on under the pack's licence."""
    voice: Consent = "none"
    """To their recordings being kept, played, and used to build a recogniser and a voice."""
    date: str = ""


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    target: str
    kind: Literal["sentence", "word", "template", "correction"] = "sentence"
    """A `template` has slots or is a label of the phrasebook, so no translator learns from it."""
    prompt: str = ""
    """The id of the question that it answers, if any."""
    author: str = ""
    links: tuple[Link, ...] = ()
    """Only those that a volunteer made or confirmed."""
    reviewer: str = ""
    """Who approved it."""
    id: int = 0


@dataclass(frozen=True)
class Review:
    pair: int
    reviewer: str
    meaning: str
    """What the reviewer took the translation to mean, before seeing its source."""
    approved: bool | None = None


@dataclass(frozen=True)
class Recording:
    path: Path
    """Mono FLAC at `audio.RATE_HZ`."""
    speaker: str
    text: str
    """Empty until someone has transcribed it."""
    duration_s: float
    translation: str = ""
    prompt: str = ""
    id: int = 0


@dataclass(frozen=True)
class Request:
    """A turn that someone saved from a conversation, to be taught."""

    language: str
    heard: str
    translation: str = ""
    note: str = ""
    id: int = 0
