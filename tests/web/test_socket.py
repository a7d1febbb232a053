import contextlib
import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed

from dragoman import InputError, Interpreter
from dragoman.web import limits
from dragoman.web.messages import parse

SENTENCE = "The bus to the city leaves from the market."


def test_speech_gives_its_turn_and_then_its_sound(clinician, say):
    clinician.send("talk", role="clinician")
    clinician.stream(say(SENTENCE))
    clinician.send("release")
    number, rate_hz = struct.unpack_from("<II", clinician.until("sound")["data"])
    entry = clinician.all("entry")[-1]
    assert (entry["number"], entry["state"]) == (number, "said") and rate_hz >= 16_000
    assert "market" in entry["turn"]["heard"] and "marché" in entry["turn"]["translation"]


def test_hands_free_needs_no_release(clinician, say):
    clinician.send("talk", role=None)
    clinician.stream(say(SENTENCE, 3))
    assert clinician.until("entry")["turn"]["source"] == "en"


def test_speech_that_a_dropped_connection_cut_off_is_not_interpreted(host, say):
    seat = host.open_room()
    with host.join(seat) as before:
        before.send("phrase", id="instruct.dont-move")
        before.until("done")
        before.send("talk", role="clinician")
        before.stream(say("Drink the water"))
    with host.join(seat) as after:
        after.until("beat")
        assert [entry["turn"]["heard"] for entry in after.all("entry")] == ["Don't move."]
        assert not after.all("sound")


def test_overload_is_a_queue_and_a_tapped_phrase_does_not_wait_in_it(server, host, clinician, monkeypatch):
    monkeypatch.setattr(server.app.state.clinic.queue, "at_once", 1)
    with host.join(host.open_room()) as other:
        clinician.send("talk", role="clinician")
        clinician.until("stop")
        other.send("say", role="clinician", text=SENTENCE)
        assert other.until("queue")["place"] == 1
        other.send("phrase", id="instruct.dont-move")
        assert other.until("entry")["turn"]["heard"] == "Don't move."
        clinician.send("cancel")
        assert other.until("queue")["place"] == 0
        other.until("entry", lambda entry: entry["turn"]["heard"] == SENTENCE)


def test_an_idle_room_is_cleared(host, clinician, monkeypatch):
    clinician.send("phrase", id="instruct.dont-move")
    clinician.until("done")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "IDLE_S", 0.5)
        clinician.until("room", lambda room: room["visit"] != clinician.room["visit"])
    clinician.send("replay", number=1)
    assert "no turn 1" in clinician.until("error")["message"]


def test_a_page_that_is_left_open_does_not_load_its_models_again(clinician, monkeypatch):
    prepared = []
    monkeypatch.setattr(Interpreter, "prepare", prepared.append)
    monkeypatch.setattr(limits, "IDLE_S", 0.5)
    cleared = clinician.until(
        "room", lambda room: room["visit"] != clinician.room["visit"] and room["abilities"]
    )
    assert cleared["abilities"] == clinician.room["abilities"] and not prepared


@pytest.mark.parametrize(
    ("text", "matter"),
    [
        ("I am afraid that it is cancer.", "bad-news"),
        ("Do you CONSENT to this?", "consent"),
        (SENTENCE, None),
    ],
)
def test_sensitive_matters_are_noticed_in_free_text(clinician, text, matter):
    clinician.send("say", role="clinician", text=text)
    assert clinician.until("entry")["sensitive"] == matter


def test_bad_commands_get_an_error_and_the_conversation_goes_on(clinician):
    for command, cause in [
        ({"type": "say", "role": "clinician", "text": "a" * (limits.TEXT_CHARACTERS + 1)}, "2000"),
        ({"type": "dance"}, "dance"),
        ({"type": "phrase", "id": "no.such"}, "no.such"),
        ({"type": "phrase", "id": "answer.pain-score", "values": {"score": 11}}, "0 to 10"),
        ({"type": "settings", "settings": {"speed": 9}}, "speed"),
        ({"type": "settings", "settings": {"voices": {"patient": "nobody"}}}, "voice"),
        ({"type": "next", "languages": {"clinician": "en", "patient": "en"}}, "two different"),
    ]:
        clinician.send(**command)
        assert cause in clinician.until("error")["message"]
    clinician.send("phrase", id="instruct.dont-move")
    clinician.until("sound")


def test_a_turn_that_is_too_long_is_refused_whole(clinician, monkeypatch):
    monkeypatch.setattr(limits, "TALK_S", 1)
    clinician.send("talk", role="clinician")
    clinician.stream(np.zeros(48_000, np.float32))
    assert "limited" in clinician.until("error")["message"]
    assert not clinician.all("entry")


@pytest.mark.parametrize("messages", [[bytes(limits.MESSAGE_BYTES + 2)], ['{"type": "stop"}'] * 300])
def test_a_connection_is_closed_past_the_limits_of_size_and_rate(clinician, messages):
    with pytest.raises(ConnectionClosed):
        for message in messages:
            clinician.socket.send(message)
        clinician.until("entry")


def test_an_unexpected_error_logs_no_words(clinician, monkeypatch, caplog):
    monkeypatch.setattr(Interpreter, "translate", lambda self, text, source: int(text))
    clinician.send("say", role="clinician", text=SENTENCE)
    assert "went wrong" in clinician.until("error")["message"]
    assert "ValueError" in caplog.text and "market" not in caplog.text


FIELDS = st.sampled_from(["type", "role", "text", "id", "values", "number", "settings", "languages", "seat"])
WORDS = st.sampled_from(["say", "talk", "phrase", "settings", "next", "correct", "patient"])
JSON = st.recursive(WORDS | st.none() | st.floats() | st.text(), lambda inner: st.dictionaries(FIELDS, inner))


@given(JSON.map(json.dumps) | st.text())
def test_any_message_is_a_command_or_a_clear_error(text):
    with contextlib.suppress(InputError):
        assert parse(text).type == json.loads(text)["type"]
