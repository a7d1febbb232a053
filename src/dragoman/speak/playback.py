"""What the loudspeaker is playing, as far as the one who made the sound can tell."""

import time
from collections import deque
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, utils

EASY_BACKLOG_S = 1.5
HURRY_PER_S = 0.04
MOST_HURRY = 1.3
ECHO_LIKENESS = 70  # out of 100
ECHO_DELAY_S = 1.0  # from handing sound over to hearing its end come back, at most
SHORT_CHARACTERS = 12
REMEMBERED = 8


@dataclass(frozen=True)
class _Said:
    text: str
    language: str
    ends_at: float


class Playback:
    """Assumes that speech is played as soon as it is handed over, each piece after the last."""

    def __init__(self) -> None:
        self._ahead_s = 0.0
        self._said: deque[_Said] = deque(maxlen=REMEMBERED)

    @property
    def now(self) -> float:
        return time.monotonic() + self._ahead_s

    def keep_up(self, now: float) -> None:
        """A recording is read faster than the clock runs, and then its time is the one that counts."""
        self._ahead_s += max(0.0, now - self.now)

    @property
    def backlog_s(self) -> float:
        return max(0.0, self._said[-1].ends_at - self.now) if self._said else 0.0

    @property
    def hurry(self) -> float:
        """A speed that lets speech catch up without skipping any."""
        return min(MOST_HURRY, 1 + HURRY_PER_S * max(0.0, self.backlog_s - EASY_BACKLOG_S))

    def add(self, text: str, language: str, duration_s: float) -> None:
        """Note one more piece of the sound of `text`."""
        said = _Said(text, language, self.now + self.backlog_s + duration_s)
        if self._said and self._said[-1].text == text:
            self._said[-1] = said
        else:
            self._said.append(said)

    def stop(self) -> None:
        stopped = [replace(said, ends_at=min(said.ends_at, self.now)) for said in list(self._said)]
        self._said = deque(stopped, REMEMBERED)

    def is_echo(self, heard: str, language: str, start: float, end: float) -> bool:
        """Whether words heard between two times are the loudspeaker's own. A person who repeats them is not."""
        playing = [said for said in list(self._said) if said.language == language and said.ends_at > start]
        if not playing or end > playing[-1].ends_at + ECHO_DELAY_S:
            return False
        heard, played = map(utils.default_process, (heard, " ".join(said.text for said in playing)))
        if len(heard) < SHORT_CHARACTERS:  # "no" resembles some part of anything
            return f" {heard} " in f" {played} "
        likeness = fuzz.partial_ratio if len(heard) < len(played) else fuzz.ratio
        return likeness(heard, played) >= ECHO_LIKENESS
