"""What a long build is given, and how it tells of its progress."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dragoman.errors import InputError, Unavailable

Scores = dict[str, Any]
"""What a part measured of itself. It is kept as JSON."""


class TooLittle(InputError):
    """There is not yet enough to build this part from. The message says how much is needed."""


@dataclass(frozen=True)
class Progress:
    part: str
    stage: str
    fraction: float
    """Of the whole part, from 0 to 1."""
    left_s: float | None = None
    figures: Mapping[str, float] = field(default_factory=dict)
    """Such as `loss`."""


@dataclass(frozen=True)
class Job:
    work: Path
    """A folder that outlives an interruption, for checkpoints. It is emptied if the lessons have changed."""
    seconds: float | None = None
    """The time allowed for all of the part, reading and scoring included; None for its own choice."""
    report: Callable[..., None] = lambda stage, fraction, **figures: None
    """Call it often with the stage, the fraction done and any figures. It raises to stop the build."""
    start_from: str | None = None
    """A model's name or folder to adapt, where the part can."""


def require(module: str) -> None:
    """Of the `teach` extra."""
    if not find_spec(module):
        raise Unavailable(f"this training needs {module}; run `pip install '.[teach]'` in Dragoman's folder")
