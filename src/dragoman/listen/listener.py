"""From a stream of audio to transcripts, doing as much as it can before the speaker has finished.

The speech is cut into stretches, each frame into exactly one, and each stretch is recognised whole. While one
is still growing, drafts of it give captions and let its last recognition check most words instead of finding
them. That recognition starts at every pause, and stands if nothing more is said.
"""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from numpy.typing import ArrayLike

from dragoman.facts import FactsReader
from dragoman.listen.clauses import (
    SENTENCE_PAUSE_S,
    TURN_PAUSE_S,
    clause_ends,
    ends_alike,
    ends_sentence,
    gap_after,
    going_on,
    pause_needed_s,
)
from dragoman.listen.feed import Feed
from dragoman.listen.recogniser import Recogniser, Request
from dragoman.listen.search import Draft, Interrupted
from dragoman.listen.voice_activity import FRAME_S, Frame, SpeechBuffer, has_speech, quietest, samples_of
from dragoman.turn import Transcript

DRAFT_EVERY_S = 0.8
CLAUSE_EVERY_S = 0.5
DRAFT_GROWTH = 0.25  # a long stretch is drafted less often, since a release must wait for its encoder
LONG_S, LONG_PAUSE_S = 12, 0.45  # a stretch this long ends at a pause that long
LONGEST_S = 24
HALVED_FROM_S = 4
LAST_FRAMES = 10  # are never cut off, since a pause there may be the start of a word
UNSETTLED_S = 8  # how long a simultaneous stretch of a recording grows before a clause is looked for in it

State = Literal["draft", "paused", "final"]


@dataclass(frozen=True)
class Heard:
    transcript: Transcript
    span_s: tuple[float, float]
    now_s: float
    """How far the stream had got."""
    state: State
    """A `paused` transcript comes again as `final`, unless the speaker goes on."""
    ends_turn: bool = False
    """A stretch that was cut only for its length does not."""


class Listener:
    """Listens to one stream. `readers` has each language in `request`, and is needed only without a button."""

    def __init__(
        self,
        chunks: Iterable[ArrayLike],
        recogniser: Recogniser,
        request: Request,
        readers: Mapping[str, FactsReader] | None = None,
        *,
        simultaneous: bool = False,
    ) -> None:
        self._recogniser, self._request = recogniser, request
        self._readers, self._simultaneous = readers, simultaneous
        self._feed = Feed(chunks)
        self._buffer = SpeechBuffer()
        self._draft = Draft()
        self._latest: Transcript | None = None
        self._latest_frames: list[Frame] = []
        self._tried_s = 0.0  # the length of the stretch at the last try
        self._pause_needed_s: float | None = None
        self._bad_cuts_s: set[float] = set()

    def __iter__(self) -> Iterator[Heard]:
        buffer = self._buffer
        for frame in self._feed:
            buffer.add(frame)
            if frame.voiced:
                self._pause_needed_s = None
            if buffer.duration_s >= LONGEST_S:
                cut = quietest(buffer.speech(), round(LONG_S / FRAME_S), -LAST_FRAMES)
                yield from self._close(cut, ends_turn=self._simultaneous)
            elif buffer.paused:
                yield from self._in_pause()
            elif self._draft_is_due():
                yield from self._in_speech()
        if buffer.speech():
            yield from self._close(None, ends_turn=True)

    def _in_pause(self) -> Iterator[Heard]:
        feed, buffer = self._feed, self._buffer
        if not (frames := buffer.speech()):
            return

        def resumed() -> bool:
            return feed.last_voiced_s > frames[-1].time_s

        # Without a button, the words decide whether a pause of some length is an end.
        shortest_s = SENTENCE_PAUSE_S if self._simultaneous else TURN_PAUSE_S
        needed = self._readers is not None and buffer.silence_s >= shortest_s
        if self._pause_needed_s is None and (needed or (feed.live and not resumed())):
            with contextlib.suppress(Interrupted):
                heard = self._recognise(frames, lambda: not self._readers and resumed())
                yield from self._settle(frames, heard, None)
                if self._latest is heard:  # no clause was cut from it
                    self._pause_needed_s = self._pause_for(heard)
                    yield self._heard(heard, frames, "draft" if resumed() or heard.provisional else "paused")
        if self._pause_needed_s is not None and buffer.silence_s >= self._pause_needed_s:
            yield from self._close(None, ends_turn=True)
        elif not self._readers and buffer.duration_s >= LONG_S and buffer.silence_s >= LONG_PAUSE_S:
            yield from self._close(None, ends_turn=False)

    def _pause_for(self, heard: Transcript) -> float:
        if not self._readers:
            return math.inf
        return pause_needed_s(heard, self._readers[heard.language], simultaneous=self._simultaneous)

    def _draft_is_due(self) -> bool:
        grown_s = self._buffer.duration_s - self._tried_s
        if self._simultaneous:
            return grown_s >= UNSETTLED_S or (grown_s >= CLAUSE_EVERY_S and self._feed.idle)
        return grown_s >= max(DRAFT_EVERY_S, self._tried_s * DRAFT_GROWTH) and self._feed.idle

    def _in_speech(self) -> Iterator[Heard]:
        feed, frames, before = self._feed, self._buffer.speech(), self._latest
        if frames:
            with contextlib.suppress(Interrupted):
                heard = self._recognise(frames, lambda: feed.live and feed.resting)
                yield self._heard(heard, frames, "draft")
                yield from self._settle(frames, heard, before)

    def _settle(self, frames: list[Frame], heard: Transcript, before: Transcript | None) -> Iterator[Heard]:
        """Hand on the first words, if they are safe to say and there is a gap in the sound to cut at."""
        if not (self._simultaneous and self._readers):
            return
        for count in clause_ends(heard, before, self._readers[heard.language]):
            cut = gap_after(frames, heard, count)
            if not cut or frames[cut].time_s in self._bad_cuts_s:
                continue
            draft = self._draft.shortened(cut / len(frames))
            clause = self._recogniser.recognise(samples_of(frames[:cut]), replace(self._request, draft=draft))
            if not ends_alike(clause, heard, count):  # the gap was inside a word, such as before its "t"
                self._bad_cuts_s.add(frames[cut].time_s)
                return
            whole = ends_sentence(heard.words[count - 1].text)
            self._latest, self._latest_frames = clause if whole else going_on(clause), frames[:cut]
            yield from self._close(cut, ends_turn=True)
            return

    def _close(self, count: int | None, ends_turn: bool) -> Iterator[Heard]:
        """Hand on the first `count` frames of the speech, or all of it."""
        stretches = [self._buffer.take(count)]
        while stretches:
            frames = stretches.pop()
            halvable = len(frames) * FRAME_S >= HALVED_FROM_S
            heard = self._recognise(frames, lambda: False)
            if heard.provisional and not (halvable and heard.skipped_s is not None):
                heard = self._recogniser.recognise_in_full(samples_of(frames), self._request)
            if halvable and (heard.unusable or heard.skipped_s is not None):
                # Whisper passes over whole sentences, and loops, less when it is given fewer at once.
                cut = quietest(frames, len(frames) // 4, 3 * len(frames) // 4)
                stretches += [half for half in (frames[cut:], frames[:cut]) if has_speech(half)]
            else:
                yield self._heard(heard, frames, "final", ends_turn and not stretches)
        self._draft, self._latest, self._tried_s, self._pause_needed_s = Draft(), None, 0.0, None
        self._bad_cuts_s = set()

    def _recognise(self, frames: list[Frame], interrupted: Callable[[], bool]) -> Transcript:
        if self._latest is None or frames != self._latest_frames:
            self._tried_s = self._buffer.duration_s
            request = replace(self._request, draft=self._draft, interrupted=interrupted)
            self._latest, self._latest_frames = (
                self._recogniser.recognise(samples_of(frames), request),
                frames,
            )
        return self._latest

    def _heard(
        self, transcript: Transcript, frames: list[Frame], state: State, ends_turn: bool = False
    ) -> Heard:
        voiced = [frame for frame in frames if frame.voiced] or frames
        start_s, end_s = round(voiced[0].time_s, 3), round(voiced[-1].time_s + FRAME_S, 3)
        return Heard(transcript, (start_s, end_s), self._feed.now_s, state, ends_turn)
