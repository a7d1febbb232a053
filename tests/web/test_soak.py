import gc
import time

from benchmarks.soak import Mix, soak
from dragoman.conversation import Entry
from dragoman.web.connection import Connection


def alive(*kinds):
    gc.collect()
    return sum(type(each) in kinds for each in gc.get_objects())


def test_no_turn_is_lost_or_crosses_rooms_and_nothing_is_kept_of_ended_visits(server, engines):
    before = alive(Entry, Connection)
    tally = soak(server.addresses, engines, 45, 3, Mix(typed=0.15, spoken=0.03, dropped=0.3))
    assert not tally.faults
    assert all(tally.counts[kind] for kind in ("typed", "spoken", "cut off", "dropped while working"))
    for _ in range(20):  # the server may not have seen the last sockets close
        if alive(Entry, Connection) <= before:
            break
        time.sleep(0.2)
    assert alive(Entry, Connection) <= before
