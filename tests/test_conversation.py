import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import Caption, Finding, InputError, ModelError, Speech, Stop, Turn
from dragoman.conversation import Conversation, Entry, Sound
from dragoman.speak.playback import Playback
from dragoman.turn import BackTranslation, Part


@pytest.fixture
def told():
    return []


@pytest.fixture
def conversation(interpreter, told):
    return Conversation(interpreter, told.append)


def turn(text, verdict="speak", **more):
    findings = (Finding("dose", "Please confirm."),) if verdict == "confirm" else ()
    return Turn("en", "fr", text, text, "test", verdict, findings, parts=(Part(text, text, "test"),), **more)


def spoken(told):
    return list(dict.fromkeys(update.number for update in told if isinstance(update, Sound)))


def seconds(told):
    return sum(update.speech.duration_s for update in told if isinstance(update, Sound))


def test_speech_that_a_failure_cut_short_is_stopped_and_not_said(conversation, told, monkeypatch):
    def speak(turn, **options):
        yield Speech(np.zeros(16_000, np.float32), 16_000)
        raise ModelError("the voice has gone")

    monkeypatch.setattr(conversation.interpreter, "speak", speak)
    with pytest.raises(ModelError):
        conversation.add(turn("Do not drink it."))
    assert conversation.entries[0].state == "stopped" and Stop() in told


def test_a_spoken_dose_is_held_until_it_is_accepted(conversation, told, say):
    conversation.listen([say("Take two tablets twice a day.")], "en")
    (entry,) = conversation.entries
    assert (entry.state, spoken(told)) == ("held", [])
    with pytest.raises(InputError, match="held"):
        conversation.replay(entry.number)
    assert conversation.accept(entry.number).state == "said"
    assert spoken(told) == [entry.number]
    with pytest.raises(InputError, match="not held"):
        conversation.accept(entry.number)


def test_correcting_a_held_turn_keeps_its_place(conversation):
    held = conversation.add(turn("Ouvrez les yeux.", "confirm"))
    conversation.add(turn("Merci."))
    conversation.correct(held.number, "Open your mouth.")
    assert [(entry.turn.heard, entry.state) for entry in conversation.entries] == [
        ("Open your mouth.", "said"),
        ("Merci.", "said"),
    ]


def test_correcting_what_was_said_tells_the_listener_so(conversation):
    said = conversation.add(turn("Ouvrez les yeux."))
    correction = conversation.correct(said.number, "Open your mouth.")
    assert [entry.number for entry in conversation.entries] == [said.number, correction.number]
    assert correction.corrects == said.number
    assert correction.turn.parts[0].translation.startswith("Correction")


def test_the_back_translation_is_made_after_the_sound(conversation, told):
    def back():
        assert spoken(told)
        return BackTranslation("Hello.", ())

    assert conversation.add(turn("Bonjour.", back=back)).back.text == "Hello."


def test_stop_ends_the_sound_in_the_middle_of_a_turn(interpreter, told):
    def stop_at_the_first_sound(update):
        told.append(update)
        if isinstance(update, Sound):
            conversation.stop()

    conversation = Conversation(interpreter, stop_at_the_first_sound)
    entry = conversation.add(turn("Bonjour. Asseyez-vous. Ouvrez la bouche."))
    assert [type(update) for update in told if not isinstance(update, Entry)] == [Sound, Stop]
    assert entry.state == "stopped"


def test_stop_silences_what_was_asked_for_before_it_and_an_interruption_does_not(conversation, told):
    asked_s = time.monotonic() - 1
    conversation.interrupt()
    first = conversation.add(turn("Bonjour."), asked_s)
    conversation.stop()
    second = conversation.add(turn("Merci."), asked_s)
    assert (first.state, second.state, spoken(told)) == ("said", "stopped", [first.number])


def test_a_slower_replay_is_longer(conversation, told):
    entry = conversation.add(turn("Ouvrez la bouche."))
    usual_s = seconds(told)
    told.clear()
    conversation.replay(entry.number, slower=True)
    assert seconds(told) > 1.1 * usual_s


@pytest.mark.parametrize(("silent", "text"), [(True, "Bonjour."), (False, "你好")])
def test_a_turn_with_no_sound_says_that_it_was_only_shown(conversation, told, silent, text):
    conversation.silent = silent
    assert (conversation.add(turn(text)).state, spoken(told)) == ("shown", [])


def test_a_closed_conversation_keeps_and_tells_nothing(conversation, told):
    conversation.add(turn("Bonjour."))
    conversation.close()
    told.clear()
    conversation.add(turn("Merci."))
    assert (conversation.entries, told) == ([], [])


class Scripted:
    """An interpreter that hears what it is given, so that many orders of events can be tried quickly."""

    def __init__(self):
        self.playback = Playback()

    def hear(self, events, source, simultaneous):
        return events

    def accept(self, held):
        return turn(held.heard)

    def speak(self, turn, speed, hurry):
        yield Speech(np.zeros(1, np.float32), 16_000)


@given(st.lists(st.sampled_from(["speak", "confirm"]), max_size=8), st.randoms(use_true_random=False))
def test_simultaneous_clauses_never_overtake_a_held_one(verdicts, random):
    told = []
    conversation = Conversation(Scripted(), told.append)
    events = [event for verdict in verdicts for event in (Caption("…", "en"), turn("clause", verdict))]
    conversation.listen(events, "en", simultaneous=True)
    assert len(spoken(told)) == [*verdicts, "confirm"].index("confirm")
    assert sum(isinstance(update, Caption) for update in told) == len(verdicts)

    held = [entry.number for entry in conversation.entries if entry.state == "held"]
    dropped = [number for number in held if random.random() < 0.3]
    for number in random.sample(held, len(held)):
        (conversation.drop if number in dropped else conversation.accept)(number)
    assert spoken(told) == [entry.number for entry in conversation.entries if entry.number not in dropped]


def test_a_tapped_phrase_does_not_wait_behind_a_held_clause():
    conversation = Conversation(Scripted(), lambda update: None)
    conversation.listen([turn("one", "confirm"), turn("two")], "en", simultaneous=True)
    conversation.add(turn("Ne bougez pas."))
    assert [entry.state for entry in conversation.entries] == ["held", "waiting", "said"]
