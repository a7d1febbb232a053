"""The one path, on the real models."""

import itertools
import logging
import re
import threading
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman import Caption, InputError, Interpreter, ModelError, Speech, Stop, Turn
from dragoman.audio import RATE_HZ, resample
from dragoman.cli import main

FRENCH = "Merci beaucoup, je suis très contente de vous voir aujourd'hui."


def turns(events):
    return [event for event in events if isinstance(event, Turn)]


def kinds(events):
    """The order of turns and sound, with runs of sound as one."""
    names = (
        e.verdict if isinstance(e, Turn) else type(e).__name__ for e in events if not isinstance(e, Caption)
    )
    return [name for name, run in itertools.groupby(names) for _ in ([0] if name == "Speech" else run)]


def live(audio):
    for chunk in np.array_split(audio, len(audio) // 800):
        time.sleep(len(chunk) / RATE_HZ)
        yield chunk


def test_english_speech_becomes_french_speech(interpreter, say):
    events = list(interpreter.interpret([say("My brother works in the garden.")], source="en"))
    assert kinds(events) == ["speak", "Speech"]
    (turn,) = turns(events)
    assert (turn.source, turn.target, turn.heard) == ("en", "fr", "My brother works in the garden.")
    assert "frère" in turn.translation
    assert sum(event.duration_s for event in events if isinstance(event, Speech)) > 1


def test_french_speech_becomes_english_speech(interpreter, say):
    audio = say(FRENCH, language="fr")
    events = list(interpreter.interpret([audio], source="fr", on_hold=interpreter.accept))
    assert "thank you" in turns(events)[-1].translation.lower()
    assert kinds(events)[-2:] == ["speak", "Speech"]


def test_captions_come_during_speech_and_a_turn_is_ready_before_the_release(interpreter, say):
    released = threading.Event()

    def held_down():
        yield from live(say("My brother works in the garden."))
        while not released.is_set():
            yield from live(np.zeros(1600, np.float32))

    events = interpreter.interpret(held_down(), source="en")
    for event in events:
        assert isinstance(event, Caption)
        if "garden" in event.text:
            break
    released.set()
    assert kinds(events) == ["speak", "Speech"]


@pytest.mark.parametrize("chunks", [[], [np.zeros(0, np.float32)], [np.zeros(5 * RATE_HZ, np.float32)]])
def test_silence_is_a_turn_to_repeat_with_no_sound(interpreter, chunks):
    (turn,) = interpreter.interpret(chunks, source="en")
    assert (turn.verdict, turn.heard, turn.translation) == ("repeat", "", "")


@pytest.mark.parametrize("source", ["en", None])
def test_a_dose_with_a_pause_in_it_is_one_instruction_and_is_read_back(interpreter, say, source):
    (turn,) = events = turns(interpreter.interpret([say("You should take two", 1.2, "tablets.", 3)], source))
    assert re.fullmatch(r"You should take (two|2) tablets\.", turn.heard)
    assert [finding.kind for finding in turn.findings] == ["dose"]
    assert kinds(events) == ["confirm"]
    with pytest.raises(InputError, match="held"):
        next(interpreter.speak(turn))
    assert list(interpreter.speak(interpreter.accept(turn)))


def test_one_tablet_never_becomes_two(interpreter):
    turn = interpreter.translate("Take one tablet by mouth twice a day for 7 days", source="en")
    assert turn.verdict == "speak"
    assert re.search(r"\b(un|1) comprimé ", turn.translation)


@pytest.mark.parametrize("stop", [". ", ", ", " "])
def test_three_instructions_in_a_line_are_all_translated(interpreter, stop):
    turn = interpreter.translate(
        stop.join(["wash your hands", "drink some water", "come back tomorrow"]), "en"
    )
    whole = all(re.search(word, turn.translation.lower()) for word in ("mains", "eau", "rev[ei]n|retour"))
    assert (whole, turn.verdict) == (True, "speak")


def test_a_long_text_is_translated_to_its_end(interpreter):
    text = " ".join(f"Room {number} is clean." for number in range(101, 131))
    assert re.findall(r"\d+", interpreter.translate(text, "en").translation) == re.findall(r"\d+", text)


def test_a_word_with_two_senses_makes_the_speaker_choose(interpreter):
    turn = interpreter.translate("Hold the metformin.", "en")
    assert turn.verdict == "confirm"
    chosen = interpreter.translate(turn.choices[0].text, "en")
    assert "sense" not in [finding.kind for finding in chosen.findings]


def test_a_language_with_no_vocabulary_says_that_only_digits_were_checked(engines):
    turn = Interpreter("en", "de", engines).translate("The bus leaves in three hours.", "en")
    assert (turn.checked, turn.verdict) == ("digits", "speak")
    assert "3" in turn.translation


def test_the_back_translation_is_made_from_the_translation(engines):
    interpreter = Interpreter("en", "es", engines)
    if not interpreter.direction("es").routes.text:
        pytest.skip("nothing here translates Spanish text")
    turn = interpreter.translate("The house is small.", "en")
    assert "house" in turn.back_translation
    assert turn.to_json()["back_translation"] == turn.back_translation


def test_a_language_that_cannot_be_heard_says_why(interpreter):
    with pytest.raises(ModelError, match=r"no usable recogniser for Somali.*105%"):
        list(Interpreter("en", "so", interpreter.engines).interpret([], source="so"))
    with pytest.raises(InputError, match="not Spanish"):
        interpreter.translate("Hola", source="es")


def test_no_word_reaches_a_log_or_a_file(own_home, interpreter, say, caplog):
    with caplog.at_level(logging.DEBUG):
        events = list(interpreter.interpret([say("The elephant is in the garden.")], "en"))
    assert "elephant" in turns(events)[0].heard
    assert not re.search("[eé]l[eé]phant", caplog.text)
    assert not [path for path in own_home.rglob("*") if path.is_file() and b"phant" in path.read_bytes()]


STORY = (
    "The bus was late this morning.",
    0.6,
    "We walked along the river.",
    0.6,
    "My sister carried the bags.",
)


@settings(max_examples=4)
@given(st.lists(st.integers(0, 7 * RATE_HZ), max_size=40))
def test_however_a_recording_is_cut_no_word_is_lost_or_said_twice(engines, say, cuts):
    chunks = np.split(say(*STORY), sorted(cuts))
    heard = [
        turn.heard for turn in turns(Interpreter("en", "fr", engines).hear(chunks, "en", simultaneous=True))
    ]
    assert heard == list(STORY[::2])


def test_a_clause_is_spoken_while_the_speaker_goes_on(interpreter, say):
    answered = threading.Event()

    def talking():
        yield say(*STORY[:2])
        assert answered.wait(60)
        yield say(STORY[2])

    events = []
    for event in interpreter.interpret(talking(), "en", simultaneous=True):
        events.append(event)
        if isinstance(event, Speech):
            answered.set()
    assert kinds(events) == ["speak", "Speech"] * 2


def test_a_held_clause_keeps_its_place(interpreter, say):
    audio = say("Take three tablets.", 2.5, STORY[0])
    assert kinds(interpreter.interpret([audio], "en", simultaneous=True)) == ["confirm", "confirm"]
    answered = interpreter.interpret([audio], "en", simultaneous=True, on_hold=interpreter.accept)
    assert kinds(answered) == ["confirm", "speak", "Speech", "speak", "Speech"]


def test_a_dose_that_the_speaker_corrects_is_never_said(interpreter, say):
    audio = say("You should take ten,", 0.5, "sorry,", 0.4, "five tablets.")
    (turn,) = turns(interpreter.hear([audio], "en", simultaneous=True))
    assert re.search(r"cinq|5", turn.translation)
    assert not re.search(r"dix|10", turn.translation)


def test_what_overturns_a_clause_already_said_is_announced(interpreter, say):
    audio = say("The pain is on the left.", 1.0, "Sorry, on the right.")
    assert turns(interpreter.hear([audio], "en", simultaneous=True))[1].translation.startswith("Correction")


def test_hands_free_finds_each_turn_and_its_language(interpreter, say):
    audio = np.concatenate([say(STORY[0], 5), say(FRENCH, 1, language="fr")])
    assert [(turn.source, turn.target) for turn in turns(interpreter.hear([audio], None))] == [
        ("en", "fr"),
        ("fr", "en"),
    ]


def test_only_the_two_languages_of_the_conversation_compete(interpreter, say):
    for word in ("Ibuprofen.", "Okay."):
        assert [turn.source in ("en", "fr") for turn in turns(interpreter.hear([say(word)], None))] == [True]


def test_its_own_voice_is_ignored_and_a_person_stops_it(interpreter, say):
    long = interpreter.phrase("tell.device", "fr")
    sound = list(interpreter.speak(long))
    echo = resample(np.concatenate([speech.samples for speech in sound]), sound[0].rate)
    assert list(interpreter.interpret([0.3 * echo[: 4 * RATE_HZ]], None)) == []

    list(interpreter.speak(long))
    events = list(interpreter.hear([say("Wait, my brother is outside.")], None))
    assert [type(event) for event in events if not isinstance(event, Caption)] == [Stop, Turn]


def test_a_routine_sentence_gets_the_prepared_translation_and_the_rest_the_model(interpreter):
    turn = interpreter.translate("Um, where does it hurt? My brother works in the garden.", "en")
    routine, other = turn.parts
    assert (turn.verdict, routine.source, other.phrase) == ("speak", "Where does it hurt?", None)
    assert routine.translation == interpreter.phrase(routine.phrase, "en").translation
    assert "not reviewed" in turn.method


def test_a_close_sentence_is_offered_and_one_tap_takes_it(interpreter):
    turn = interpreter.translate("Who's at home with you?", "en")
    assert (turn.verdict, turn.choices[0].kind) == ("confirm", "phrase")
    assert interpreter.translate(turn.choices[0].text, "en").parts[0].phrase
    assert interpreter.accept(turn).parts[0].phrase is None


def test_the_last_phrase_suggests_the_next_until_it_is_forgotten(interpreter):
    list(interpreter.speak(interpreter.translate("Do you have a fever?", "en")))
    assert "yes-no" in {entry.gives for entry in interpreter.suggestions("patient")}
    interpreter.forget()
    assert interpreter.suggestions("patient") == []


def test_a_sites_own_term_comes_out_even_of_a_routine_sentence(own_home, tmp_path):
    (table := tmp_path / "terms.csv").write_text("en,fr\nfever,corps chaud\n")
    assert main(["glossary", "import", str(table)]) == 0
    assert "corps chaud" in Interpreter("en", "fr").translate("Do you have a fever?", "en").translation
