"""What the listener asks of a recogniser."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dragoman.listen.search import Draft
from dragoman.turn import Samples, Transcript

PEAK, MAX_GAIN = 0.5, 30  # quiet speech is raised toward this level


@dataclass(frozen=True)
class Request:
    languages: Sequence[str]
    """The language spoken, or the few that it may be."""
    into_english: Collection[str] = ()
    """The languages for which Whisper's own translation is wanted too."""
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The site's own words in each language."""
    context: str = ""
    """Text that came before, which the transcript will tend to agree with, whether or not it should."""
    draft: Draft = field(default_factory=Draft)
    interrupted: Callable[[], bool] = lambda: False
    or_another: bool = False
    """It may well be none of `languages`. `language_probability` is then the chance that it is the one given."""
    for_reading: bool = False
    """Nothing will be said for it, so a recogniser that is trusted only to pick phrases gives its rough draft."""


class Recogniser(Protocol):
    name: str

    def recognise(self, samples: Samples, request: Request) -> Transcript:
        """Up to 30 s of speech. Raises `search.Interrupted` if it gives up because the request says so."""

    def recognise_in_full(self, samples: Samples, request: Request) -> Transcript:
        """The slower way, for a result that was `provisional`."""


def audible(samples: Samples) -> Samples:
    return samples * np.float32(np.clip(PEAK / (np.abs(samples).max(initial=0) + 1e-9), 1, MAX_GAIN))
