"""Thousands of turns in several rooms of one server, with connections that drop: python -m benchmarks.soak

Each turn carries a mark of its own. When a visit ends, the transcript that the server gives must hold every turn
that it had taken, once, and no other. Speech that a drop cut off must not be in it.
"""

import argparse
import contextlib
import logging
import random
import socket
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from benchmarks.clients import Device, serving
from dragoman import Engines
from dragoman.audio import resample
from dragoman.web import limits

THINGS = ("garden", "market", "kitchen", "station", "village", "library", "mountain", "hospital")
CUT_OFF = "Drink the water"


@dataclass(frozen=True)
class Mix:
    """Shares of the turns; the rest are tapped phrases."""

    typed: float = 0.15
    spoken: float = 0.02
    dropped: float = 0.06
    visit_turns: int = 100


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def count(self, *kinds):
        with self.lock:
            self.counts.update(kinds)


class Room:
    """One clinician. Her recording has a word that no other room's has."""

    def __init__(self, host, number, recordings, mix, tally):
        self.host, self.number, self.recordings, self.mix, self.tally = host, number, recordings, mix, tally
        self.random, self.seat = random.Random(number), host.open_room()
        self.taken, self.unsure = Counter(), Counter()
        self.link = contextlib.ExitStack()

    def run(self, turns, after_turn):
        with self.link:
            self.seated = self.link.enter_context(self.host.join(self.seat))
            for turn in range(1, turns + 1):
                due_s = time.monotonic() + 1 / limits.COMMANDS_PER_S
                self.take(f"{self.number + 1}{turn:04}")
                time.sleep(max(0, due_s - time.monotonic()))
                after_turn()
                if turn % self.mix.visit_turns == 0 or turn == turns:
                    self.end_visit()

    def take(self, mark):
        kind, drops = self.random.random(), self.random.random() < self.mix.dropped
        if drops and self.random.random() < 0.2:
            self.seated.send("talk", role="clinician")
            self.seated.stream(self.recordings[CUT_OFF])
            self.drop("cut off")
            drops = False
        if kind < self.mix.spoken:
            mark = THINGS[self.number]
            self.seated.send("talk", role="clinician")
            self.seated.stream(self.recordings[mark])
            self.seated.send("release")
            self.tally.count("spoken")
        elif kind < self.mix.spoken + self.mix.typed:
            self.seated.send("say", role="clinician", text=f"Go to room {mark}.")
            self.tally.count("typed")
        else:
            self.seated.send("phrase", id="tell.staff-name", values={"name": f"Nurse {mark}"})
            self.tally.count("tapped")
        if drops and self.random.random() < 0.5:  # before it is known whether the server has the turn
            self.unsure[mark] += 1
            return self.drop("dropped blind")
        self.taken[mark] += 1
        if not drops:
            return self.seated.until("done")
        self.seated.send(
            "read_back", number=-1
        )  # commands are read in order, so its error shows the turn was
        self.seated.until("error", lambda error: "no turn -1" in error["message"])
        return self.drop("dropped while working")

    def drop(self, how):
        """With no goodbye, as when a tablet leaves the network."""
        self.note_errors()
        self.seated.socket.socket.shutdown(socket.SHUT_RDWR)
        self.link.close()
        self.seated = self.link.enter_context(self.host.join(self.seat))
        self.tally.count(how)

    def note_errors(self):
        errors = (error["message"] for error in self.seated.all("error"))
        self.tally.faults += [f"error: {message}" for message in errors if "no turn -1" not in message]

    def end_visit(self):
        self.drop("rejoined for the transcript")
        for _ in range(60):  # work from a dropped connection may still be going on
            self.seated.until("beat")
            heard = {entry["number"]: entry["turn"]["heard"] for entry in self.seated.all("entry")}
            known = self.taken + self.unsure
            found = Counter(next((mark for mark in known if mark in text), text) for text in heard.values())
            if not self.taken - found:
                break
        self.tally.faults += [f"lost: {mark}" for mark in (self.taken - found).elements()]
        self.tally.faults += [f"crossed, doubled or cut off: {text}" for text in (found - known).elements()]
        self.tally.count(*["never arrived"] * (known - found).total(), *["in transcripts"] * len(heard))
        self.taken, self.unsure = Counter(), Counter()
        visit = self.seated.room["visit"]
        self.seated.send("next")
        self.seated.room = self.seated.until(
            "room", lambda room: room["visit"] != visit and room["abilities"]
        )


def recordings(engines, rooms):
    def said(text):
        pieces = list(engines.speaker(engines.shelf.find("en")).speak(text))
        return resample(np.concatenate([piece.samples for piece in pieces]), pieces[0].rate)

    return {CUT_OFF: said(CUT_OFF)} | {
        thing: said(f"My brother works in the {thing}.") for thing in THINGS[:rooms]
    }


def soak(addresses, engines, turns, rooms, mix, after_turn=lambda: None):
    tally, sounds = Tally(), recordings(engines, rooms)
    clinicians = [Room(Device(addresses), number, sounds, mix, tally) for number in range(rooms)]
    with ThreadPoolExecutor(rooms) as pool:
        list(pool.map(lambda room: room.run(turns // rooms, after_turn), clinicians))
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to `dragoman serve`.")
    parser.add_argument("--turns", type=int, default=2000)
    parser.add_argument("--rooms", type=int, default=5, choices=range(1, len(THINGS) + 1))
    args, more = parser.parse_known_args()
    logging.getLogger("websockets.client").setLevel(logging.CRITICAL)  # it objects to the drops
    samples = []
    with serving(*more) as server:

        def measure():
            samples.append(
                (server.memory_info().rss / 2**20, server.num_threads(), len(server.net_connections()))
            )

        tally = soak(server, Engines(), args.turns, args.rooms, Mix(), measure)
    print(", ".join(f"{count} {kind}" for kind, count in tally.counts.most_common()))
    print("turns\tmedian MB\tmost MB\tthreads\tsockets")
    for start in range(0, len(samples), step := max(1, len(samples) // 8)):
        memory, threads, sockets = zip(*samples[start : start + step], strict=True)
        middle = (f"{statistics.median(column):.0f}" for column in (threads, sockets))
        print(
            start + len(memory), f"{statistics.median(memory):.0f}", f"{max(memory):.0f}", *middle, sep="\t"
        )
    print(f"{len(tally.faults)} faults", *tally.faults, sep="\n")
    raise SystemExit(bool(tally.faults))


if __name__ == "__main__":
    main()
