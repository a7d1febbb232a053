"""All that one server keeps: its models, rooms and devices."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from dragoman.web import limits
from dragoman.web.addresses import Addresses
from dragoman.web.devices import Device, Devices
from dragoman.web.installer import Installer, MakeEngines, require_installed
from dragoman.web.interpreters import InProcess, Interpreters, VisitInterpreter
from dragoman.web.limits import RateLimit, Refused
from dragoman.web.messages import Languages, Resumed
from dragoman.web.metrics import Metrics
from dragoman.web.queueing import Queue
from dragoman.web.room import Room, Seat


class Clinic:
    def __init__(self, make_engines: MakeEngines, addresses: Addresses) -> None:
        self.addresses = addresses
        self.installer = Installer(make_engines)
        self.devices = Devices()
        self.queue = Queue(limits.JOBS_AT_ONCE)
        self.pairing_rate = RateLimit(limits.PAIRING_TRIES_PER_S, limits.PAIRING_BURST)
        self.rooms: list[Room] = []
        self.interpreters: Interpreters = InProcess()
        self.metrics = Metrics()
        self._run = secrets.token_hex(4)  # begins each seat's key

    def use(self, interpreters: Interpreters) -> None:
        self.interpreters = interpreters
        self.queue.at_once = limits.JOBS_AT_ONCE * interpreters.count

    def open_room(self, languages: Languages, device: Device, resumes: Resumed | None = None) -> Seat:
        if resumes and any(room.visit.id == resumes.visit for room in self.rooms):
            raise Refused(409, "this visit is going on in another room")
        if len(self.rooms) >= limits.ROOMS:
            raise Refused(503, f"all {limits.ROOMS} rooms are in use; one that is left closes when idle")
        self._require(languages)
        self.rooms.append(room := Room(self._interpreter(languages), self._run, resumes))
        self._watch(room)
        return room.seat("clinician", device)

    def find(self, key: str, device: Device) -> tuple[Room, Seat]:
        for room in self.rooms:
            if (seat := room.seats.get(key)) and seat.device.id == device.id:
                return room, seat
        raise Refused(404, "this conversation has ended")

    def has_forgotten(self, key: str) -> bool:
        """Whether a seat was given before the server was restarted."""
        run, dot, _ = key.partition(".")
        return bool(dot) and run != self._run

    def next_visit(self, room: Room, languages: Languages | None = None) -> None:
        if languages:
            self._require(languages)
        self._releasing_guests(room, lambda: room.next_visit(self._interpreter(languages or room.languages)))

    def unpair(self, device_id: str) -> None:
        self.devices.unpair(device_id)
        for room in self.rooms:
            room.unseat(lambda seat: seat.device.id == device_id, "unpaired")

    def dismiss_patients(self, room: Room) -> None:
        self._releasing_guests(room, lambda: room.unseat(lambda seat: seat.role == "patient", "ended"))

    def _interpreter(self, languages: Languages) -> VisitInterpreter:
        return self.interpreters.new(languages, self.installer)

    def _require(self, languages: Languages) -> None:
        engines = self.installer.engines
        require_installed(engines, map(engines.shelf.find, (languages.clinician, languages.patient)))

    def _releasing_guests(self, room: Room, change: Callable[[], None]) -> None:
        guests = [seat.device for seat in room.seats.values() if seat.device.kind == "guest"]
        change()
        for guest in guests:
            self.unpair(guest.id)

    def _watch(self, room: Room) -> None:
        """Clear a room that is idle, and close it if nobody is there."""
        if room.is_idle and not room.clients:
            self.dismiss_patients(room)
            room.forget()
            self.rooms.remove(room)
            return
        asyncio.get_running_loop().call_later(limits.BEAT_S, self._watch, room)
        if room.is_idle:
            self.next_visit(room)


async def _clinic(request: HTTPConnection) -> Clinic:
    clinic: Clinic = request.app.state.clinic
    return clinic


async def _staff(request: HTTPConnection) -> Device:
    device: Device = request.state.device
    if device.kind == "guest":
        raise Refused(403, "a patient's device can only take part in her visit")
    return device


async def _host(request: HTTPConnection) -> None:
    if request.state.device.kind != "host":
        raise Refused(403, "this can only be done on the computer that runs Dragoman")


TheClinic = Annotated[Clinic, Depends(_clinic)]
Staff = Annotated[Device, Depends(_staff)]
STAFF_ONLY, HOST_ONLY = [Depends(_staff)], [Depends(_host)]
