"""A few heavy jobs run at once. The rest wait their turn, and are told their place."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field


@dataclass(eq=False)
class _Ticket:
    tell: Callable[[int], None]
    place: int = 0
    admitted: asyncio.Event = field(default_factory=asyncio.Event)


class Queue:
    def __init__(self, at_once: int) -> None:
        self.at_once = at_once
        self._tickets: list[_Ticket] = []

    @property
    def waiting(self) -> int:
        return max(0, len(self._tickets) - self.at_once)

    @contextlib.asynccontextmanager
    async def turn(self, tell: Callable[[int], None]) -> AsyncIterator[None]:
        """`tell` gets each new place in the queue, from 1, and 0 when the wait is over."""
        self._tickets.append(ticket := _Ticket(tell))
        try:
            self._move_up()
            await ticket.admitted.wait()
            yield
        finally:
            self._tickets.remove(ticket)
            self._move_up()

    def _move_up(self) -> None:
        for position, ticket in enumerate(self._tickets, 1):
            if (place := max(0, position - self.at_once)) != ticket.place:
                ticket.place = place
                ticket.tell(place)
            if not place:
                ticket.admitted.set()
