"""Carrying out one client's commands. The models' work runs on threads; stopping never waits for it."""

import asyncio
import contextlib
import math
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Literal

from anyio import CapacityLimiter, to_thread

from dragoman.conversation import Entry
from dragoman.errors import InputError
from dragoman.turn import Turn
from dragoman.web import limits, prepared
from dragoman.web import messages as m
from dragoman.web.clinic import Clinic
from dragoman.web.faults import explain
from dragoman.web.interpreters import Lost
from dragoman.web.microphone import Abandoned, Microphone
from dragoman.web.room import Client, Room, Visit

Lane = Literal["speech", "text", "taps", "urgent"]
"""Jobs in one lane run in order. Taps are light, so they never queue behind other rooms."""

FOLLOW_UP = "ask.pain-score"  # comes after her answer to the one before, and must not cut it off
SAY_AGAIN = "say-again"
PROMPTS = ("tell.device", "ask.pain-where", FOLLOW_UP, SAY_AGAIN)


class Commands:
    def __init__(self, clinic: Clinic, room: Room, client: Client) -> None:
        self._clinic, self._room, self._client = clinic, room, client
        self._lanes: dict[Lane, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._microphone: Microphone | None = None
        self._threads = CapacityLimiter(math.inf)  # the lanes and the clinic's queue are the limit

    def hear(self, pcm: bytes) -> None:
        if self._microphone:
            self._microphone.push(pcm)

    def abandon(self) -> None:
        if self._microphone:
            self._microphone.close(Abandoned())

    def obey(self, command: m.Command) -> None:
        room, visit, asked_s = self._room, self._room.visit, time.monotonic()
        conversation = visit.conversation
        room.active_s = asked_s
        match command:
            case m.Signal(type="stop"):
                conversation.stop()
            case m.Signal(type="cancel"):
                self.abandon()
            case m.Signal() if self._microphone:
                self._microphone.close()
            case m.Talk():
                self._talk(visit, command, asked_s)
            case m.Say(role=role, text=text):
                source = self._as(role)
                self._start(
                    "text", lambda: self._add(visit, visit.interpreter.translate(text, source), asked_s)
                )
            case m.Tap():
                self._tap(visit, command, asked_s)
            case m.Medication(values=values):
                source = self._as("clinician")
                self._start(
                    "taps",
                    lambda: self._add(visit, prepared.prescribed(visit.interpreter, source, values), asked_s),
                )
            case m.OnEntry():
                self._on_entry(visit, command, asked_s)
            case m.Correct(number=number, text=text):
                self._as(visit.role(conversation.entry(number).turn.source))
                self._start("text", lambda: conversation.correct(number, text, asked_s))
            case m.Configure(settings=settings):
                self._as("clinician")
                room.configure(settings)
            case m.NextPatient(languages=languages):
                self._as("clinician")
                self._clinic.next_visit(room, languages)
                self.abandon()
            case m.Restore(entries=entries):
                self._as("clinician")
                visit.restore(entries)

    def _talk(self, visit: Visit, talk: m.Talk, asked_s: float) -> None:
        self._as(talk.role or "clinician")
        source = visit.tag(talk.role) if talk.role else None
        microphone = Microphone(continuous=talk.simultaneous or not source)

        def ask_if_held(entry: Entry) -> None:
            self._clinic.metrics.turns.labels(entry.turn.verdict).inc()
            if entry.state == "held" and visit.role(entry.turn.source) == "patient":
                self._read_back(visit, entry, asked_s if source else None)

        def listen() -> None:
            try:
                visit.conversation.listen(
                    microphone, source, simultaneous=talk.simultaneous, asked_s=asked_s, on_entry=ask_if_held
                )
            except Lost:
                if talk.role == "patient":  # she may not be able to read the notice
                    visit.conversation.aside(prepared.say_again(visit.packs["patient"]), asked_s)
                raise Lost(visit.packs[self._client.seat.role].message("labels", "say_again")) from None
            finally:
                microphone.close()

        self._start("speech", listen, microphone)
        self.abandon()
        self._microphone = microphone
        visit.conversation.interrupt()

    def _tap(self, visit: Visit, tap: m.Tap, asked_s: float) -> None:
        conversation, prompt = visit.conversation, tap.type == "prompt"
        if prompt and tap.id not in PROMPTS:
            raise InputError(f"a prompt is one of {', '.join(PROMPTS)}")
        source = visit.tag("clinician") if prompt else self._as(tap.role)
        if tap.urgent or (prompt and tap.id != FOLLOW_UP):
            conversation.interrupt()

        def say() -> None:
            if prompt and tap.id == SAY_AGAIN:
                return conversation.aside(prepared.say_again(visit.packs["patient"]), asked_s)
            turn = prepared.tapped(visit.interpreter, tap.id, source, tap.values)
            if prompt:
                return conversation.aside(turn, asked_s)
            if tap.role == "patient":  # she may not be able to read what she has tapped
                conversation.aside(prepared.words(turn.heard, source), asked_s)
            return self._add(visit, turn, asked_s)

        self._start("urgent" if tap.urgent else "taps", say)

    def _add(self, visit: Visit, turn: Turn, asked_s: float) -> None:
        self._clinic.metrics.turns.labels(turn.verdict).inc()
        visit.conversation.add(turn, asked_s)

    def _on_entry(self, visit: Visit, command: m.OnEntry, asked_s: float) -> None:
        conversation, number = visit.conversation, command.number
        entry = conversation.entry(number)
        replay = command.type in ("replay", "slower")
        if not (replay and self._room.shows(entry, self._client.seat.role)):
            self._as(visit.role(entry.turn.source))
        if replay or not entry.run:  # a read-back may still be sounding; earlier clauses are left to finish
            conversation.interrupt()
        if replay:
            slower = command.type == "slower"
            self._start("taps", lambda: conversation.replay(number, slower=slower, asked_s=asked_s))
        elif command.type == "accept":
            self._start("taps", lambda: conversation.accept(number, asked_s))
        elif command.type == "drop":
            self._start("taps", lambda: conversation.drop(number))
        else:
            self._start("taps", lambda: self._read_back(visit, entry, asked_s))

    def _read_back(self, visit: Visit, entry: Entry, asked_s: float | None) -> None:
        visit.conversation.aside(
            prepared.read_back(entry.turn, visit.packs[visit.role(entry.turn.source)]), asked_s
        )

    def _as(self, role: m.Role) -> str:
        """The language of a role, if this client may act in it."""
        if self._client.seat.role not in ("clinician", role):
            raise InputError("only the clinician's device can do this")
        return self._room.visit.tag(role)

    def _start(self, lane: Lane, work: Callable[[], object], microphone: Microphone | None = None) -> None:
        metrics, asked_s = self._clinic.metrics, time.monotonic()
        room, client, visit = self._room, self._client, self._room.visit
        if len(room.jobs) >= limits.JOBS_IN_ROOM:
            raise InputError("too much is waiting to be interpreted; wait a moment, then say it again")

        def tell_place(place: int) -> None:
            client.send({"type": "queue", "place": place})

        def work_and_suggest() -> None:
            work()
            visit.suggestions = [entry.id for entry in visit.interpreter.suggestions("clinician")]
            metrics.job_s.labels(lane).observe(
                time.monotonic() - ((microphone and microphone.closed_s) or asked_s)
            )

        async def run() -> None:
            queue = (
                self._clinic.queue.turn(tell_place)
                if lane in ("speech", "text")
                else contextlib.nullcontext()
            )
            try:
                await asyncio.shield(room.ready)
                async with self._lanes[lane], queue:
                    if visit is room.visit:
                        await to_thread.run_sync(work_and_suggest, limiter=self._threads)
            except Abandoned:
                pass
            except Exception as error:
                if visit is room.visit:  # or the message might quote the last patient to the next
                    client.send({"type": "error", "message": explain(error), "lane": lane})
                    metrics.failures.labels(lane).inc()
            if visit is not room.visit:
                visit.interpreter.close()
            client.send({"type": "done", "lane": lane, "suggestions": room.visit.suggestions})

        room.jobs.add(job := asyncio.create_task(run()))
        job.add_done_callback(room.jobs.discard)
