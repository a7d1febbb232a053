"""A server with a data folder of its own, and Tolu: a made-up language whose adjectives follow their nouns."""

import copy
import itertools
from ipaddress import IPv4Address

import pytest

from benchmarks.clients import Device, running
from dragoman.languages import install
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair
from dragoman.teach.workshop import new_pack
from dragoman.web.server import Server

NOUNS = {"dog": "wawa", "house": "kasi", "cup": "tomo", "bed": "lala", "door": "pita", "bag": "sako"}
ADJECTIVES = {"red": "ruma", "big": "gando", "old": "veli", "small": "miki"}
VERBS = {"see": "mira", "want": "keri"}


@pytest.fixture(scope="session")
def sentences():
    return {
        f"I {verb} the {adjective} {noun}.": f"Mi {VERBS[verb]} {NOUNS[noun]} {ADJECTIVES[adjective]}."
        for verb, adjective, noun in itertools.product(VERBS, ADJECTIVES, NOUNS)
    }


@pytest.fixture
def server(engines, own_home):
    install(engines, [])
    own = copy.copy(engines)  # with the same loaded models
    own.reload()
    with running(Server(lambda store: own, 0, IPv4Address("127.0.0.1"))) as started:
        yield started


@pytest.fixture
def tolu(own_home, sentences):
    """Being taught by the volunteer One, with the sentences imported."""
    lessons = Lessons(new_pack(own_home / "teaching/qaa", "qaa", "en", name="Tolu", own_name="Tolu"))
    lessons.consent("One", words="given", voice="given")
    lessons.add_pairs(itertools.starmap(Pair, sentences.items()))
    return lessons


@pytest.fixture
def staff(server, host):
    device = Device(server.addresses, secure=True)
    device.post("/api/pair", {"code": host.post("/api/devices/invite", {"name": "Phone"}).json["code"]})
    return device
