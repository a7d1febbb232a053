"""A server that is restarted in the middle of a visit."""

import contextlib

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from benchmarks.browser import begin_visit, play, press
from benchmarks.clients import running
from dragoman.web.server import Server

SETTINGS = {"speed": 0.8, "silent": True, "voices": {}, "genders": {"patient": "female"}}


def test_the_page_carries_on_with_its_transcript_and_asks_for_the_cut_turn_again(
    server, engines, new_page, say
):
    page = new_page()
    with running(Server(lambda store: engines, 0)) as first:
        begin_visit(page, first.addresses.url, "fr")
        page.click("#emergency [data-phrase='ask.breathe']")
        expect(page.locator(".turn")).to_have_count(1)
        press(page, "patient")
        play(page, say("Oui", language="fr"))
    expect(page.locator("[data-kind=again]")).to_contain_text("say it again")
    page.mouse.up()
    before = page.evaluate("played.length")
    with running(Server(lambda store: engines, first.addresses.port)) as second:
        expect(page.locator("[data-kind=offline]")).to_have_count(0)
        expect(page.locator("body.sounding")).to_be_attached()  # she is asked aloud
        assert page.evaluate("played.length") > before
        page.click("#emergency [data-phrase='instruct.dont-move']")
        expect(page.locator(".heard")).to_have_text(["Can you breathe?", "Don't move."])
        expect(page.locator(".notice")).to_have_count(0)
        (room,) = second.app.state.clinic.rooms
        assert [entry.turn.heard for entry in room.visit.conversation.entries] == [
            "Can you breathe?",
            "Don't move.",
        ]


@pytest.fixture
def earlier(clinician):
    """An entry, as a client has it."""
    clinician.send("phrase", id="instruct.dont-move")
    clinician.until("done")
    return clinician.all("entry")[-1]


@contextlib.contextmanager
def resumed(host, visit):
    resumes = {"visit": visit * 32, "settings": SETTINGS, "last": 7}
    opened = host.post("/api/rooms", {"clinician": "en", "patient": "fr", "resumes": resumes})
    assert host.post("/api/rooms", {"clinician": "en", "patient": "fr", "resumes": resumes}).status == 409
    with host.join(opened.json["seat"]) as seated:
        yield seated


def test_a_resumed_visit_keeps_its_settings_and_what_was_held_stays_held(host, earlier):
    held = earlier | {"number": 5, "state": "waiting", "turn": earlier["turn"] | {"verdict": "confirm"}}
    with resumed(host, "a") as seated:
        assert seated.room["settings"] == SETTINGS
        seated.send("restore", entries=[held, earlier | {"number": 6, "state": "waiting"}, earlier])
        seated.send("replay", number=5)
        assert "held" in seated.until("error")["message"]
        assert [entry["state"] for entry in seated.all("entry")[:2]] == ["held", "stopped"]
        assert seated.all("entry")[2] == earlier
        seated.send("accept", number=5)
        assert seated.until("entry", lambda entry: entry["state"] == "shown")["number"] == 5
        seated.send("phrase", id="ask.breathe")
        seated.until("entry", lambda entry: entry["number"] == 8)


def test_entries_that_are_not_of_the_visit_are_refused_and_name_no_file(server, host, earlier):
    part = earlier["turn"]["parts"][0]
    with resumed(host, "b") as seated:
        for change in [
            {"target": "es"},
            {"parts": 3},
            {"parts": []},
            {"parts": [part | {"phrase": "no.such"}]},
        ]:
            seated.send("restore", entries=[earlier | {"turn": earlier["turn"] | change}])
            assert "entry 1 is not" in seated.until("error")["message"]
        naming = earlier["turn"] | {"parts": [part | {"recording": "other.wav"}]}
        seated.send("restore", entries=[earlier | {"turn": naming}])
        assert seated.until("entry")["turn"]["parts"][0]["recording"] is False


def test_only_a_seat_from_before_a_restart_is_told_to_resume(host):
    run, _, secret = host.open_room().partition(".")
    for seat, code in [(f"{run}.ended", 4000), (f"earlier.{secret}", 4002)]:
        with pytest.raises(ConnectionClosed) as closed, host.join(seat):
            pass
        assert closed.value.rcvd.code == code
