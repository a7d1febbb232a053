"""A replica's side: the models, and an interpreter for each visit that is sent to it."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from dragoman.errors import DragomanError, ModelError
from dragoman.models.store import Store
from dragoman.turn import BackTranslation, Turn
from dragoman.web import limits
from dragoman.web.faults import explain
from dragoman.web.installer import MakeEngines, require_installed
from dragoman.web.interpreters import VisitInterpreter
from dragoman.web.messages import Languages
from dragoman.web.microphone import Abandoned, Microphone
from dragoman.web.replicas.cluster import confine_replica
from dragoman.web.replicas.wire import Assembler, Call, Reply, Travelling, frames, packed

KEPT_BACKS = 64  # each is asked for as soon as its turn has been said, or never
IN_ORDER = (
    "configure",
    "listen",
    "feed",
    "release",
    "speak",
    "end",
    "hush",
)  # none of them waits for a model


class Replica:
    def __init__(self, make_engines: MakeEngines) -> None:
        confine_replica()
        self._engines, self._edition = make_engines(Store(offline=True)), 0

    async def attend(
        self, switchboard: Any, line: str, languages: Languages, edition: int
    ) -> AsyncIterator[bytes]:
        """Answer one visit's calls until its line is closed. `edition` counts the server's installations."""
        if edition != self._edition:
            self._engines.reload()
            self._edition = edition
        loop, replies = asyncio.get_running_loop(), asyncio.Queue[Reply | None]()
        session = Session(lambda: VisitInterpreter(languages.clinician, languages.patient, self._engines))
        threads = ThreadPoolExecutor(limits.JOBS_IN_ROOM)

        def answer(call: Call) -> None:
            if reply := session.answer(call):
                loop.call_soon_threadsafe(replies.put_nowait, reply)

        async def read() -> None:
            calls = Assembler()
            try:
                while frame := await switchboard.take.remote(line):
                    if (call := calls.push(frame)) and call.method in IN_ORDER:
                        answer(call)
                    elif call:
                        threads.submit(answer, call)
            finally:
                replies.put_nowait(None)

        reading = asyncio.create_task(read())
        try:
            while reply := await replies.get():
                for frame in frames(reply):
                    yield frame
        finally:
            reading.cancel()
            session.close()
            threads.shutdown(wait=False, cancel_futures=True)


class Session:
    """What a `RemoteInterpreter` may call. A stream is begun under a number, and read with `next`."""

    def __init__(self, make: Callable[[], VisitInterpreter]) -> None:
        self._make = make
        self._streams: dict[int, Iterator[object]] = {}
        self._microphones: dict[int, Microphone] = {}
        self._turns: dict[int, Turn] = {}
        self._tickets = itertools.count()

    @cached_property
    def _interpreter(self) -> VisitInterpreter:
        """Made within the first call, so that a language which this machine lacks is that call's error."""
        interpreter = self._make()
        require_installed(interpreter.engines, interpreter.languages)
        return interpreter

    def answer(self, call: Call) -> Reply | None:
        """No exception gets as far as Ray, which would log its message."""
        value, error = None, None
        try:
            value = getattr(self, call.method)(*call.arguments)
        except (DragomanError, Abandoned) as raised:
            error = raised
        except Exception as raised:
            error = ModelError(explain(raised))
        if call.number is None:
            return None
        return Reply(call.number, self._send_off(value) if isinstance(value, Turn) else value, error)

    def configure(self, speed: float, voices: dict[str, str], genders: dict[str, str]) -> None:
        self._interpreter.speed, self._interpreter.voices = speed, voices
        if self._interpreter.genders != genders:
            self._interpreter.genders.clear()
            self._interpreter.genders.update(genders)

    def ask(self, method: str, *arguments: object) -> object:
        return getattr(self._interpreter, method)(*arguments)

    def back(self, ticket: int) -> BackTranslation | None:
        return turn.back() if (turn := self._turns.pop(ticket, None)) else None

    def listen(self, stream: int, source: str | None, simultaneous: bool) -> None:
        microphone = self._microphones[stream] = Microphone(continuous=True)

        def events() -> Iterator[object]:
            yield from self._interpreter.hear(microphone, source, simultaneous=simultaneous)

        self._streams[stream] = events()

    def feed(self, stream: int, pcm: bytes) -> None:
        if microphone := self._microphones.get(stream):
            microphone.push(pcm)

    def release(self, stream: int, error: Exception | None) -> None:
        if microphone := self._microphones.pop(stream, None):
            microphone.close(error)

    def speak(self, stream: int, turn: Turn, speed: float | None, hurry: bool) -> None:
        self._streams[stream] = self._interpreter.speak(turn, speed=speed, hurry=hurry)

    def next(self, stream: int) -> object:
        return next(self._streams[stream], None)

    def end(self, stream: int) -> None:
        self.release(stream, Abandoned())
        self._streams.pop(stream, None)

    def hush(self) -> None:
        self._interpreter.playback.stop()

    def close(self) -> None:
        for stream in list(self._streams):
            self.end(stream)
        self._turns.clear()

    def _send_off(self, turn: Turn) -> Travelling:
        self._turns[ticket := next(self._tickets)] = turn
        self._turns.pop(ticket - KEPT_BACKS, None)
        return Travelling(packed(turn), ticket)
