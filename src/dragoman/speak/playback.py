"""What the loudspeaker is playing, as far as the one who made the sound can tell."""

import time
from collections import deque

from rapidfuzz import fuzz, utils

EASY_BACKLOG_S = 1.5
HURRY_PER_S = 0.04
MOST_HURRY = 1.3
ECHO_LIKENESS = 60  # out of 100; the recogniser hears a loudspeaker badly
REMEMBERED = 8


class Playback:
    """Assumes that speech is played as soon as it is handed over, each piece after the last."""

    def __init__(self) -> None:
        self._ends_at = 0.0
        self._said: deque[tuple[str, float]] = deque(maxlen=REMEMBERED)  # with when each ends

    @property
    def backlog_s(self) -> float:
        return max(0.0, self._ends_at - time.monotonic())

    @property
    def hurry(self) -> float:
        """A speed that lets speech catch up without skipping any."""
        return min(MOST_HURRY, 1 + HURRY_PER_S * max(0.0, self.backlog_s - EASY_BACKLOG_S))

    def add(self, text: str, duration_s: float) -> None:
        """Note one more piece of the sound of `text`."""
        self._ends_at = time.monotonic() + self.backlog_s + duration_s
        if self._said and self._said[-1][0] == text:
            self._said.pop()
        self._said.append((text, self._ends_at))

    def stop(self) -> None:
        self._ends_at = min(self._ends_at, time.monotonic())
        self._said = deque(((text, min(end, self._ends_at)) for text, end in self._said), REMEMBERED)

    def is_echo(self, heard: str, age_s: float) -> bool:
        """Whether words that began `age_s` ago are the loudspeaker's own. A person repeating them later is not."""
        playing = " ".join(text for text, end in list(self._said) if end > time.monotonic() - age_s)
        heard, playing = utils.default_process(heard), utils.default_process(playing)
        if len(heard) < 12:  # "no" resembles some part of anything
            return f" {heard} " in f" {playing} "
        likeness = fuzz.partial_ratio if len(heard) < len(playing) else fuzz.ratio
        return likeness(heard, playing) >= ECHO_LIKENESS
