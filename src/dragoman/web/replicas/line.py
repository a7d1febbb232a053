"""The server's end of one visit's request to a replica."""

import contextlib
import itertools
import queue
import secrets
import threading
from concurrent.futures import Future
from dataclasses import replace
from functools import cache
from typing import Any

import ray

from dragoman.turn import BackTranslation, Turn
from dragoman.web.interpreters import Lost
from dragoman.web.messages import Languages
from dragoman.web.replicas.wire import Assembler, Call, Travelling, frames

ANSWER_S = 60  # for a replica to take the visit, which includes starting one if none is left
LOST = "the computer that was interpreting has stopped; please try again"


class Line:
    """Once it is lost or closed, every call raises `Lost`."""

    def __init__(self, deployment: Any, switchboard: Any, languages: Languages, edition: int) -> None:
        self.is_open = True
        self._id, self._switchboard = secrets.token_hex(16), switchboard
        self._outbox: queue.SimpleQueue[Call | None] = queue.SimpleQueue()
        self._waiting: dict[int, Future[Any]] = {}
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        threading.Thread(target=self._write, args=(deployment, languages, edition), daemon=True).start()

    def tell(self, method: str, *arguments: object) -> None:
        """Never waits."""
        if self.is_open:
            self._outbox.put(Call(None, method, arguments))

    def call(self, method: str, *arguments: object, timeout_s: float | None = None) -> Any:
        with self._lock:
            if not self.is_open:
                raise Lost(LOST)
            reply = self._waiting[number := next(self._numbers)] = Future()
        self._outbox.put(Call(number, method, arguments))
        try:
            value = reply.result(timeout_s)
        except TimeoutError:
            self.close()
            raise Lost(LOST) from None
        return self._arrived(value) if isinstance(value, Travelling) else value

    def close(self) -> None:
        with self._lock:
            self.is_open = False
            while self._waiting:
                self._waiting.popitem()[1].set_exception(Lost(LOST))
        self._outbox.put(None)

    def _arrived(self, travelling: Travelling) -> Turn:
        def back() -> BackTranslation | None:
            with contextlib.suppress(Lost):
                made: BackTranslation | None = self.call("back", travelling.ticket)
                return made
            return None

        return replace(travelling.turn, back=cache(back))

    def _write(self, deployment: Any, languages: Languages, edition: int) -> None:
        with contextlib.suppress(Exception):  # Ray and Serve report a death in many ways
            try:
                ray.get(self._switchboard.open.remote(self._id))
                response = deployment.remote(self._switchboard, self._id, languages, edition)
                threading.Thread(target=self._read, args=(response,), daemon=True).start()
                while call := self._outbox.get():
                    for frame in frames(call):
                        ray.get(self._switchboard.put.remote(self._id, frame))
            finally:
                self.close()
                if ray.is_initialized():  # or else the call would start it anew
                    self._switchboard.close.remote(self._id)

    def _read(self, response: Any) -> None:
        replies = Assembler()
        with contextlib.suppress(Exception):
            for reply in filter(None, map(replies.push, response)):
                with self._lock:
                    waiting = self._waiting.pop(reply.number, None)
                if waiting and reply.error:
                    waiting.set_exception(reply.error)
                elif waiting:
                    waiting.set_result(reply.value)
        self.close()
