"""An interpreter whose models are on a replica."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dragoman.audio import pcm16
from dragoman.engines import Engines
from dragoman.speak.playback import Playback
from dragoman.translate.phrasebook import Entry
from dragoman.turn import Caption, Speech, Stop, Turn
from dragoman.web.interpreters import Lost, VisitInterpreter
from dragoman.web.messages import Languages
from dragoman.web.records import Record
from dragoman.web.replicas.line import ANSWER_S, LOST, Line
from dragoman.web.replicas.wire import packed

AHEAD_CHUNKS = 64  # of audio on its way to the replica


class RemoteInterpreter(VisitInterpreter):
    """When its replica dies it goes to another. Text is sent again; speech, half heard or half said, is `Lost`."""

    def __init__(self, languages: Languages, engines: Engines, dial: Callable[[], Line]) -> None:
        super().__init__(languages.clinician, languages.patient, engines)
        self.playback = _SharedPlayback(lambda: self._line.tell("hush") if self._line else None)
        self._dial, self._dialling = dial, threading.Lock()
        self._line: Line | None = None
        self._closed = False
        self._streams = itertools.count()

    def abilities(self) -> list[Record]:
        return list(self._ask("abilities"))

    def translate(self, text: str, source: str) -> Turn:
        turn: Turn = self._ask("translate", text, source)
        return turn

    def phrases(self, entries: Iterable[tuple[str, Mapping[str, object]]], source: str) -> Turn:
        turn: Turn = self._ask("phrases", [(id, dict(values)) for id, values in entries], source)
        return turn

    def suggestions(self, speaker: str | None = None) -> list[Entry]:
        with contextlib.suppress(Lost):  # not worth a wait for another replica
            return list(self._line.call("ask", "suggestions", speaker)) if self._line else []
        return []

    def hear(
        self, chunks: Iterable[ArrayLike], source: str | None, *, simultaneous: bool = False
    ) -> Iterator[Caption | Turn | Stop]:
        line, stream = self._connected(), next(self._streams)
        line.tell("listen", stream, source, simultaneous)
        threading.Thread(target=_feed, args=(line, stream, chunks), daemon=True).start()
        yield from _read(line, stream)

    def speak(self, turn: Turn, *, speed: float | None = None, hurry: bool = False) -> Iterator[Speech]:
        line, stream = self._connected(), next(self._streams)
        line.tell("speak", stream, packed(turn), speed, hurry)
        for speech in _read(line, stream):
            self.playback.add("", turn.target, speech.duration_s)
            yield speech

    def close(self) -> None:
        self._closed = True
        if self._line:
            self._line.close()

    def _ask(self, method: str, *arguments: object) -> Any:
        with contextlib.suppress(Lost):
            return self._connected().call("ask", method, *arguments)
        return self._connected().call("ask", method, *arguments)

    def _connected(self) -> Line:
        settings = self.speed, dict(self.voices), dict(self.genders)
        with self._dialling:
            if self._line and self._line.is_open:
                self._line.tell("configure", *settings)
                return self._line
            self._line = line = self._dial()
            try:
                if self._closed:
                    raise Lost(LOST)
                line.call("configure", *settings, timeout_s=ANSWER_S)
            except Exception:
                line.close()
                raise
            return line


class _SharedPlayback(Playback):
    """The replica keeps one too, to tell its own voice from a speaker's."""

    def __init__(self, on_stop: Callable[[], None]) -> None:
        super().__init__()
        self._on_stop = on_stop

    def stop(self) -> None:
        super().stop()
        self._on_stop()


def _read(line: Line, stream: int) -> Iterator[Any]:
    try:
        while (event := line.call("next", stream)) is not None:
            yield event
    finally:
        line.tell("end", stream)


def _feed(line: Line, stream: int, chunks: Iterable[ArrayLike]) -> None:
    try:
        for count, chunk in enumerate(chunks, 1):
            send = line.tell if count % AHEAD_CHUNKS else line.call
            send("feed", stream, pcm16(np.asarray(chunk, np.float32)))
        line.tell("release", stream, None)
    except Exception as error:
        line.tell("release", stream, error)
