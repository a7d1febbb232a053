"""What passes between the server and a replica."""

import asyncio
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from dragoman.turn import Turn

FRAME_BYTES = 64 * 1024  # Ray puts a value of 100 kB or more in its object store, which may spill to a disk


@dataclass(frozen=True)
class Call:
    """Of a `Session`'s method. One with no `number` gets no reply."""

    number: int | None
    method: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Reply:
    number: int
    value: Any = None
    error: Exception | None = None


@dataclass(frozen=True)
class Travelling:
    """A turn without its `back`, which stays on the replica under `ticket`."""

    turn: Turn
    ticket: int


def packed(turn: Turn) -> Turn:
    return replace(turn, back=_no_back)


def _no_back() -> None:
    return None


def frames(message: Call | Reply) -> Iterator[bytes]:
    """The first byte of each says whether it is the last."""
    data = pickle.dumps(message)
    for start in range(0, len(data), FRAME_BYTES):
        yield bytes([start + FRAME_BYTES >= len(data)]) + data[start : start + FRAME_BYTES]


class Assembler:
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def push(self, frame: bytes) -> Any:
        """The message that this frame completes, or None."""
        self._pieces.append(frame[1:])
        if not frame[0]:
            return None
        data, self._pieces = b"".join(self._pieces), []
        return pickle.loads(data)


class Switchboard:
    """An actor that carries frames to the replicas, since a request to Serve streams only its response."""

    def __init__(self) -> None:
        self._lines: dict[str, asyncio.Queue[bytes | None]] = {}

    async def open(self, line: str) -> None:
        self._lines[line] = asyncio.Queue()

    async def put(self, line: str, frame: bytes) -> None:
        self._lines[line].put_nowait(frame)

    async def take(self, line: str) -> bytes | None:
        """None when the line is closed."""
        return await self._lines[line].get() if line in self._lines else None

    async def close(self, line: str) -> None:
        if line in self._lines:
            self._lines.pop(line).put_nowait(None)
