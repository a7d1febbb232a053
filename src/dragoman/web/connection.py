"""One WebSocket: reading it, and writing to it without ever waiting."""

import asyncio
import contextlib
import json
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from dragoman.errors import DragomanError, InputError
from dragoman.web import limits
from dragoman.web.clinic import Clinic, TheClinic
from dragoman.web.commands import Commands
from dragoman.web.limits import RateLimit, Refused
from dragoman.web.messages import Join, parse
from dragoman.web.records import Record
from dragoman.web.room import Room, Seat

JOIN_S = 10
ENDED, OVERRUN, RESTARTED = 4000, 4001, 4002  # close codes; only after OVERRUN is the seat still there


async def converse(socket: WebSocket, clinic: TheClinic) -> None:
    await socket.accept()
    key = ""
    try:
        join = parse((await asyncio.wait_for(socket.receive(), JOIN_S)).get("text") or "")
        key = join.seat if isinstance(join, Join) else ""
        room, seat = clinic.find(key, socket.state.device)
    except (DragomanError, Refused, TimeoutError):
        with contextlib.suppress(RuntimeError, WebSocketDisconnect):  # it may have gone already
            await socket.close(*(RESTARTED, "restarted") if clinic.has_forgotten(key) else (ENDED, "ended"))
        return
    await Connection(socket, seat).run(clinic, room)


class Connection:
    def __init__(self, socket: WebSocket, seat: Seat) -> None:
        self.seat, self._socket = seat, socket
        self._outbox: list[str | bytes] = []
        self._unsent = 0
        self._news = asyncio.Event()
        self._ending: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()

    def send(self, message: Record | bytes) -> None:
        if isinstance(message, dict) and message["type"] == "stop":  # it overtakes the sound that waits
            self._outbox = [unsent for unsent in self._outbox if isinstance(unsent, str)]
            self._unsent = sum(map(len, self._outbox))
        self._outbox.append(message if isinstance(message, bytes) else json.dumps(message))
        self._unsent += len(self._outbox[-1])
        self._news.set()
        if self._unsent > limits.UNSENT_BYTES:
            self.end("too slow", OVERRUN)

    def end(self, reason: str, code: int = ENDED) -> None:
        if not self._ending.done():
            self._ending.set_result((code, reason))

    async def run(self, clinic: Clinic, room: Room) -> None:
        commands = Commands(clinic, room, self)
        room.enter(self)
        tasks = asyncio.create_task(self._read(commands)), asyncio.create_task(self._write())
        ends: list[asyncio.Future[Any]] = [*tasks, self._ending]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            commands.abandon()
            room.leave(self)
        for task in tasks:
            with contextlib.suppress(asyncio.CancelledError, WebSocketDisconnect):
                await task
        if self._ending.done():
            await self._socket.close(*self._ending.result())

    async def _read(self, commands: Commands) -> None:
        rate = RateLimit(limits.COMMANDS_PER_S, limits.COMMAND_BURST)
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            if self._ending.done():
                return
            if message.get("text") is None:
                commands.hear(message["bytes"])
                continue
            try:
                rate.spend()
                commands.obey(parse(message["text"]))
            except InputError as error:
                self.send({"type": "error", "message": str(error)})
            except Refused as error:
                self.end(str(error), OVERRUN)

    async def _write(self) -> None:
        """A beat in each silence lets the client tell a stalled connection from a quiet room."""
        while True:
            try:
                async with asyncio.timeout(limits.BEAT_S):
                    await self._news.wait()
            except TimeoutError:
                self.send({"type": "beat"})
            self._news.clear()
            while self._outbox:
                self._unsent -= len(message := self._outbox.pop(0))
                await self._socket.send(
                    {"type": "websocket.send", "text" if isinstance(message, str) else "bytes": message}
                )
                await asyncio.sleep(
                    0
                )  # or a long transcript would hold up other rooms, and miss a dead socket
