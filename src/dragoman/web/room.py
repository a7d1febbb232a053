"""One consulting room: its current visit, its seats, and who is told what."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, get_args

from dragoman.conversation import Conversation, Entry, Sound, Update
from dragoman.errors import InputError
from dragoman.languages import survey
from dragoman.turn import Caption
from dragoman.web import limits, records
from dragoman.web.devices import Device
from dragoman.web.faults import explain
from dragoman.web.interpreters import VisitInterpreter
from dragoman.web.messages import EarlierEntry, Languages, Resumed, Role, Settings
from dragoman.web.records import Record
from dragoman.web.sensitive import SensitiveMatters

ROLES: tuple[Role, ...] = get_args(Role)
GIVEN = ("said", "shown", "interrupted")


@dataclass(frozen=True)
class Seat:
    """Whoever holds `key` on `device` takes part. The clinician's seat may also act for the patient."""

    role: Role
    device: Device
    key: str


class Client(Protocol):
    seat: Seat

    def send(self, message: Record | bytes) -> None: ...

    def end(self, reason: str) -> None: ...


class Visit:
    """Everything that holds a patient's words. "Next patient" puts a new one in its place."""

    def __init__(
        self,
        interpreter: VisitInterpreter,
        tell: Callable[["Visit", Update], None],
        resumes: Resumed | None = None,
    ) -> None:
        self.id = resumes.visit if resumes else secrets.token_hex(16)
        self.interpreter = interpreter
        self.packs = dict(zip(ROLES, self.interpreter.languages, strict=True))
        self.conversation = Conversation(
            interpreter, lambda update: tell(self, update), after=resumes.last if resumes else 0
        )
        self.sensitive = SensitiveMatters(self.interpreter)
        self.abilities: dict[Role, Record] | None = None
        self.suggestions: list[str] = []

    def prepare(self) -> None:
        self.interpreter.engines.phrasebook()
        self.abilities = self.abilities or dict(zip(ROLES, self.interpreter.abilities(), strict=True))

    def restore(self, earlier: Sequence[EarlierEntry]) -> None:
        entries, book = list(map(records.entry_from, earlier)), self.interpreter.engines.phrasebook()
        for entry in entries:
            turn, tags = entry.turn, {pack.tag for pack in self.packs.values()}
            known = all(part.phrase in book for part in turn.parts if part.phrase)
            if (
                {turn.source, turn.target} != tags
                or not known
                or (turn.verdict != "repeat" and not turn.parts)
            ):
                raise InputError(f"entry {entry.number} is not of this visit")
        self.conversation.restore(entries)

    def tag(self, role: Role) -> str:
        return self.packs[role].tag

    def role(self, tag: str) -> Role:
        return next(role for role, pack in self.packs.items() if pack.tag == tag)


class Room:
    """Used only from the event loop."""

    def __init__(self, interpreter: VisitInterpreter, run: str, resumes: Resumed | None = None) -> None:
        self._run = run
        self.seats: dict[str, Seat] = {}
        self.clients: list[Client] = []
        self.jobs: set[asyncio.Task[None]] = set()
        self._loop = asyncio.get_running_loop()
        self._begin(Visit(interpreter, self._from_thread, resumes))
        if resumes:  # "text only" above all must outlast a restart
            with contextlib.suppress(InputError):
                self.configure(resumes.settings.model_copy(update={"voices": {}}))
                self.configure(resumes.settings)

    @property
    def languages(self) -> Languages:
        return Languages(clinician=self.visit.tag("clinician"), patient=self.visit.tag("patient"))

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self.active_s > limits.IDLE_S

    def seat(self, role: Role, device: Device) -> Seat:
        if len(self.seats) >= limits.SEATS_IN_ROOM:
            raise InputError(
                f"a room has {limits.SEATS_IN_ROOM} seats; disconnect the patient's devices first"
            )
        seat = Seat(role, device, f"{self._run}.{secrets.token_urlsafe(24)}")
        self.seats[seat.key] = seat
        return seat

    def unseat(self, leaves: Callable[[Seat], bool], reason: str) -> None:
        self.seats = {key: seat for key, seat in self.seats.items() if not leaves(seat)}
        for client in [client for client in self.clients if leaves(client.seat)]:
            self.leave(client)
            client.end(reason)

    def enter(self, client: Client) -> None:
        """The client gets the texts so far, and none of their sound. It takes over from any in its seat."""
        for earlier in [other for other in self.clients if other.seat == client.seat]:
            self.leave(earlier)
            earlier.end("replaced")
        self.clients.append(client)
        self.announce()
        for entry in self.visit.conversation.entries:
            self._deliver(self.visit, entry, [client])

    def leave(self, client: Client) -> None:
        if client in self.clients:
            self.clients.remove(client)
            self.visit.conversation.stop()  # its sound may not have been heard, and is not kept for later
            self.announce()

    def next_visit(self, interpreter: VisitInterpreter) -> None:
        visit = Visit(interpreter, self._from_thread)
        if self.is_idle:  # or a page left open would load its models again and again, and push others out
            visit.abilities = self.visit.abilities
        self.forget()
        self.unseat(lambda seat: seat.role == "patient" and seat.device.kind == "guest", "ended")
        self._begin(visit)

    def forget(self) -> None:
        self.visit.conversation.close()
        self.visit.interpreter.close()

    def configure(self, settings: Settings) -> None:
        visit = self.visit
        for role, voice in settings.voices.items():
            if voice not in survey(visit.interpreter.engines, visit.packs[role]).voices:
                raise InputError(f"{visit.packs[role].name} has no such voice installed")
        visit.interpreter.speed, visit.conversation.silent = settings.speed, settings.silent
        visit.interpreter.voices = {visit.tag(role): voice for role, voice in settings.voices.items()}
        visit.interpreter.genders.clear()
        visit.interpreter.genders.update(
            {visit.tag(role): gender for role, gender in settings.genders.items()}
        )
        if settings.silent:
            visit.conversation.interrupt()
        self.settings = settings
        self.announce()

    def announce(self) -> None:
        for client in self.clients:
            client.send(
                {
                    "type": "room",
                    "visit": self.visit.id,
                    "role": client.seat.role,
                    "languages": {role: records.language_record(p) for role, p in self.visit.packs.items()},
                    "abilities": self.visit.abilities,
                    "settings": self.settings.model_dump(),
                    "present": sorted({other.seat.role for other in self.clients}),
                    "idle_s": limits.IDLE_S,
                }
            )

    def tell_all(self, message: Record) -> None:
        for client in self.clients:
            client.send(message)

    def _begin(self, visit: Visit) -> None:
        self.visit, self.settings, self.active_s = visit, Settings(), time.monotonic()
        self.ready = asyncio.create_task(self._prepare(visit))
        self.announce()

    async def _prepare(self, visit: Visit) -> None:
        try:
            await asyncio.to_thread(visit.prepare)
        except Exception as error:
            self.tell_all({"type": "error", "message": explain(error)})
        self.announce()

    def _from_thread(self, visit: Visit, update: Update) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._deliver, visit, update, self.clients)

    def _deliver(self, visit: Visit, update: Update, clients: list[Client]) -> None:
        if visit is not self.visit:
            return
        if isinstance(update, Sound):
            own = [client for client in clients if client.seat.role == visit.role(update.language)]
            frame = records.sound_frame(update)
            for client in own or [client for client in clients if client.seat.role == "clinician"]:
                client.send(frame)
        elif isinstance(update, Entry):
            self._deliver_entry(update, clients)
        elif isinstance(update, Caption):
            role = visit.role(update.language)
            for client in (client for client in clients if client.seat.role in ("clinician", role)):
                client.send({"type": "caption", "role": role, "text": update.text})
        else:
            self.tell_all({"type": "stop"})

    def _deliver_entry(self, entry: Entry, clients: list[Client]) -> None:
        record = records.entry_record(entry, self.visit.sensitive.of(entry.turn))
        if entry.turn.heard:  # in hands-free mode no command shows that the room is in use
            self.active_s = time.monotonic()
        for client in clients:
            seen = self.shows(entry, client.seat.role)
            client.send(record if seen else {"type": "hidden", "number": entry.number})

    def shows(self, entry: Entry, role: Role) -> bool:
        """The patient's device never gets a translation that was held back from her."""
        return role in ("clinician", self.visit.role(entry.turn.source)) or entry.state in GIVEN
