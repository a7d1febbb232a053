"""From what the listener hears in one stream to captions and turns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from dragoman.direction import Direction
from dragoman.listen.doubts import DOUBTFUL_CONFIDENCE
from dragoman.listen.listener import Heard
from dragoman.speak.playback import Playback
from dragoman.turn import Caption, Stop, Transcript, Turn

CAPTION_STRETCHES = 3
MISSED_S = 1  # a voice that lasts this long and gives no words is reported, not passed over as a cough


class TurnTaker:
    """Hands-free if it has both `directions`. `foresee` is given each turn that will stand if no more is said."""

    def __init__(
        self,
        directions: Mapping[str, Direction],
        playback: Playback,
        foresee: Callable[[Turn], None],
        *,
        simultaneous: bool,
    ) -> None:
        self._directions, self._playback, self._foresee = directions, playback, foresee
        self._simultaneous, self._hands_free = simultaneous, len(directions) > 1
        self._started = playback.now
        self._stretches: list[Heard] = []
        self._earlier: Turn | None = None
        self._foreseen: tuple[Transcript, Turn] | None = None

    def events(self, listener: Iterable[Heard]) -> Iterator[Caption | Turn | Stop]:
        for heard in listener:
            self._playback.keep_up(self._started + heard.now_s)
            if self._hands_free and self._is_echo(heard):
                continue
            if self._hands_free and self._talks_over(heard.transcript):
                self._playback.stop()
                yield Stop()
            yield from self._take(heard)
        if self._stretches or not (self._hands_free or self._earlier):
            yield self._turn(self._stretches)

    def _take(self, heard: Heard) -> Iterator[Caption | Turn]:
        transcript, so_far = heard.transcript, [*self._stretches, heard]
        if heard.state == "final":
            self._stretches = [] if heard.ends_turn else so_far
        if heard.ends_turn:
            lasted_s = heard.span_s[1] - so_far[0].span_s[0]
            if lasted_s >= MISSED_S or any(
                each.transcript.text or each.transcript.unusable for each in so_far
            ):
                stands = self._foreseen and self._foreseen[0] is transcript
                self._earlier = self._foreseen[1] if self._foreseen and stands else self._turn(so_far)
                yield self._earlier
            return
        if text := " ".join(each.transcript.text for each in so_far[-CAPTION_STRETCHES:]).strip():
            yield Caption(text, transcript.language)
        if heard.state == "paused" and not self._stretches:
            self._foreseen = transcript, self._turn(so_far)
            self._foresee(self._foreseen[1])

    def _turn(self, heard: list[Heard]) -> Turn:
        source = heard[0].transcript.language if heard else next(iter(self._directions))
        turn = self._directions[source].spoken(
            [each.transcript for each in heard],
            self._earlier if self._goes_on(source) else None,
            simultaneous=self._simultaneous,
        )
        return replace(turn, span_s=(heard[0].span_s[0], heard[-1].span_s[1])) if heard else turn

    def _goes_on(self, source: str) -> bool:
        """The speaker is the one whose earlier clauses have been interpreted."""
        return self._simultaneous and self._earlier is not None and self._earlier.source == source

    def _is_echo(self, heard: Heard) -> bool:
        start, end = (self._started + at_s for at_s in heard.span_s)
        return self._playback.is_echo(heard.transcript.text, heard.transcript.language, start, end)

    def _talks_over(self, heard: Transcript) -> bool:
        clear = bool(heard.text) and heard.confidence >= DOUBTFUL_CONFIDENCE
        return clear and self._playback.backlog_s > 0 and not self._goes_on(heard.language)
