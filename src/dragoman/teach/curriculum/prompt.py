"""A question for a volunteer."""

from dataclasses import dataclass
from typing import Literal

Stage = Literal["field", "emergency", "phrases", "numbers", "words", "grammar"]
STAGES: tuple[Stage, ...] = ("field", "emergency", "phrases", "numbers", "words", "grammar")
"""In the order in which they are asked."""
FIELD, PHRASE, SCREEN, NUMBER, WORD, CORPUS = "field:", "phrase:", "screen:", "number:", "word:", "corpus:"
"""How an id begins. The rest is the id of a saved turn, or of a row in its table."""
PLURAL = "#other"
"""Ends the id of a label's form after a number."""
TEXTS = "curriculum"
"""The packs' file of hints and messages."""


@dataclass(frozen=True)
class Prompt:
    id: str
    stage: Stage
    text: str
    language: str
    """That of `text`: the one taught from, except for a saved turn that was said in the taught one."""
    answer_language: str = ""
    hint: str = ""
    kind: Literal["sentence", "word", "template", "correction"] = "sentence"
    slots: tuple[str, ...] = ()
    """What the answer must keep as it is, such as "{days}"."""
    differs_from: str = ""
    """The id of the sentence with which it makes a minimal pair."""
    differs_from_text: str = ""
    draft: str = ""
    """Something to edit: the answer for that sentence, or the translation that a saved turn had."""


@dataclass(frozen=True)
class Coverage:
    stage: Stage
    done: int
    total: int
