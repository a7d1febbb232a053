"""One visit: its turns in order, the ones that are held, and stopping."""

import itertools
import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from numpy.typing import ArrayLike

from dragoman.errors import InputError, ModelError
from dragoman.interpreter import Interpreter
from dragoman.speak.speaker import SLOWEST
from dragoman.turn import BackTranslation, Caption, Part, Speech, Stop, Turn

MAX_ENTRIES = 2000  # a long consultation has a few hundred; past this the oldest are forgotten
SLOWER = 0.75

State = Literal["held", "waiting", "said", "shown", "interrupted", "stopped", "dropped"]


@dataclass(frozen=True)
class Entry:
    """A turn, and what has become of it.

    `held`: its speaker must accept, correct or drop it. `waiting`: for the voice, or behind a held clause.
    `shown`: given as text alone. `interrupted`: talked over. `stopped`: cut off, or never begun, by `stop`.
    """

    number: int
    turn: Turn
    state: State
    run: int | None = None
    """Shared by the clauses of one simultaneous stream, which never overtake each other."""
    corrects: int | None = None
    """The number of an entry that had been said already when it was corrected."""
    back: BackTranslation | None = None
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class Sound:
    """A piece of speech in `language`, to be played now."""

    number: int
    language: str
    speech: Speech


Update = Caption | Entry | Sound | Stop


class Conversation:
    """Every change goes to `tell`, in order; it must not block. Methods may be called from any thread.

    Those that may speak return when all the sound has been told. They take `asked_s`, the `time.monotonic()`
    at which the user asked, so that a `stop` also silences work that was still queued.
    """

    def __init__(self, interpreter: Interpreter, tell: Callable[[Update], None], *, after: int = 0) -> None:
        """A conversation that goes on from an earlier one numbers its entries `after` that one's."""
        self.interpreter = interpreter
        self.silent = False
        """Text only, for private matters."""
        self._tell = tell
        self._entries: dict[int, Entry] = {}
        self._numbers = itertools.count(after + 1)
        self._after = after
        self._sounding: dict[int, float] = {}  # when the sound of each entry ends
        self._stopped_s = -math.inf
        self._interruptions = 0
        self._closed = False
        self._lock = threading.RLock()  # never held over a model's work, so that stopping is instant
        self._voice = threading.Lock()

    @property
    def entries(self) -> list[Entry]:
        with self._lock:
            return list(self._entries.values())

    def entry(self, number: int) -> Entry:
        if not (entry := self._entries.get(number)):
            raise InputError(f"this conversation has no turn {number}")
        return entry

    def restore(self, entries: Iterable[Entry]) -> None:
        """Take back entries of the conversation that this one goes on from. None of them is spoken now."""
        with self._lock:
            for entry in entries:
                if self._closed or not 0 < entry.number <= self._after or entry.number in self._entries:
                    continue
                if entry.turn.verdict != "speak" and entry.state != "dropped":
                    entry = replace(entry, state="held")
                elif entry.state == "waiting":
                    entry = replace(entry, state="stopped")
                self._entries[entry.number] = entry
                self._tell(entry)
            self._entries = dict(sorted(self._entries.items())[-MAX_ENTRIES:])

    def listen(
        self,
        chunks: Iterable[ArrayLike],
        source: str | None,
        *,
        simultaneous: bool = False,
        asked_s: float | None = None,
        on_entry: Callable[[Entry], None] = lambda entry: None,
    ) -> None:
        """Interpret a stream, as `Interpreter.hear` does. Hands-free listening goes on after a `stop`."""
        asked_s = asked_s or time.monotonic()
        run = next(self._numbers) if simultaneous else None
        for event in self.interpreter.hear(chunks, source, simultaneous=simultaneous):
            if self._closed:
                return
            if isinstance(event, Turn):
                on_entry(
                    self._put(Entry(next(self._numbers), event, "held", run), asked_s if source else None)
                )
            elif isinstance(event, Stop):
                self.interrupt()
            else:
                self._tell(event)

    def add(self, turn: Turn, asked_s: float | None = None) -> Entry:
        """A turn that was typed or tapped."""
        return self._put(Entry(next(self._numbers), turn, "held"), asked_s)

    def accept(self, number: int, asked_s: float | None = None) -> Entry:
        entry = self._held(number)
        return self._put(replace(entry, turn=self.interpreter.accept(entry.turn)), asked_s)

    def correct(self, number: int, text: str, asked_s: float | None = None) -> Entry:
        """Redo a turn from other words. One that was said already stays, and is followed by its correction."""
        asked_s = asked_s or time.monotonic()
        turn = self.interpreter.translate(text, self.entry(number).turn.source)
        entry = self.entry(number)
        if entry.state in ("held", "waiting"):
            return self._put(replace(entry, turn=turn, back=None), asked_s)
        target = next(pack for pack in self.interpreter.languages if pack.tag == turn.target)
        if word := target.data("turns").get("correction"):
            turn = replace(turn, parts=(Part("", word, ""), *turn.parts))
        return self._put(Entry(next(self._numbers), turn, "held", corrects=number), asked_s)

    def drop(self, number: int) -> None:
        """Give up a held turn, to say it again. The clauses behind it go on."""
        self._change(self._held(number).number, state="dropped")
        self._advance()

    def replay(self, number: int, *, slower: bool = False, asked_s: float | None = None) -> None:
        entry = self.entry(number)
        if entry.state in ("held", "waiting", "dropped"):
            raise InputError("a held turn is not spoken; accept it or correct it first")
        with self._voice:
            if not self._is_stale(asked_s):
                self._say(entry, max(SLOWEST, self.interpreter.speed * SLOWER) if slower else None)

    def aside(self, turn: Turn, asked_s: float | None = None) -> None:
        """Say something of the machine's own, such as a read-back. It is not kept, and its sounds have number 0."""
        with self._voice:
            if not self._is_stale(asked_s):
                self._sound(0, turn)

    def interrupt(self) -> None:
        """Someone talks over the voice: end its sound. Turns that are still being made will be said."""
        self._hush("interrupted")

    def stop(self) -> None:
        """End the sound, and say nothing that was asked for before now."""
        with self._lock:
            self._stopped_s = time.monotonic()
            while entry := self._next():
                self._change(entry.number, state="stopped")
            self._hush("stopped")

    def close(self) -> None:
        """Forget every word. Work that is under way tells nothing more."""
        with self._lock:
            self._closed, self._tell = True, lambda update: None
            self.stop()
            self._entries.clear()

    def _put(self, entry: Entry, asked_s: float | None) -> Entry:
        released: State = "stopped" if self._is_stale(asked_s) else "waiting"
        entry = replace(entry, state=released if entry.turn.verdict == "speak" else "held")
        with self._lock:
            if self._closed:
                return entry
            self._entries[entry.number] = entry
            if len(self._entries) > MAX_ENTRIES:
                del self._entries[next(iter(self._entries))]
            self._tell(entry)
        self._advance()
        if back := entry.turn.back():  # only now, so that it never delays the sound
            with self._lock:
                if self._entries.get(entry.number, entry).turn is entry.turn:
                    self._change(entry.number, back=back)
        return self._entries.get(entry.number, entry)

    def _advance(self) -> None:
        with self._voice:
            while entry := self._next():
                self._say(entry)

    def _next(self) -> Entry | None:
        blocked: set[int | None] = set()
        for entry in self.entries:
            if entry.state == "held" and entry.run:
                blocked.add(entry.run)
            elif entry.state == "waiting" and entry.run not in blocked:
                return entry
        return None

    def _say(self, entry: Entry, speed: float | None = None) -> None:
        with self._lock:
            if self._entries.get(entry.number, entry).state != entry.state:  # stopped since it was chosen
                return
            self._change(entry.number, state="shown" if self.silent else "said")
            interruptions = self._interruptions
            self._sounding[entry.number] = math.inf
        voiced = False
        try:
            voiced = self._sound(entry.number, entry.turn, speed, entry.run is not None, interruptions)
        finally:
            with self._lock:
                if interruptions == self._interruptions:
                    self._sounding[entry.number] = time.monotonic() + self.interpreter.playback.backlog_s
                    if not voiced:
                        del self._sounding[entry.number]
                        self._change(entry.number, state="shown")

    def _sound(
        self,
        number: int,
        turn: Turn,
        speed: float | None = None,
        hurry: bool = False,
        since: int | None = None,
    ) -> bool:
        """Tell the sound of a turn until the next interruption after `since`. False if it has none."""
        since = self._interruptions if since is None else since
        voiced = False
        try:
            for speech in () if self.silent else self.interpreter.speak(turn, speed=speed, hurry=hurry):
                with self._lock:
                    if since != self._interruptions:
                        self.interpreter.playback.stop()
                        break
                    self._tell(Sound(number, turn.target, speech))
                voiced = True
        except InputError:  # its speaker accepted words that the voice has no sounds for
            return False
        except ModelError:
            if voiced:  # half of it must not pass for the whole
                self._hush("stopped")
            raise
        return voiced

    def _hush(self, state: State) -> None:
        with self._lock:
            self._interruptions += 1
            self.interpreter.playback.stop()
            self._tell(Stop())
            for number, ends_s in self._sounding.items():
                if ends_s > time.monotonic():
                    self._change(number, state=state)
            self._sounding.clear()

    def _held(self, number: int) -> Entry:
        if (entry := self.entry(number)).state != "held":
            raise InputError(f"turn {number} is not held")
        return entry

    def _is_stale(self, asked_s: float | None) -> bool:
        return self._closed or (asked_s is not None and asked_s < self._stopped_s)

    def _change(self, number: int, **changes: Any) -> None:
        with self._lock:
            if entry := self._entries.get(number):
                self._entries[number] = entry = replace(entry, **changes)
                self._tell(entry)
