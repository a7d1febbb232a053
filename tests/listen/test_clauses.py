import pytest

from dragoman.listen.clauses import (
    SENTENCE_PAUSE_S,
    TURN_PAUSE_S,
    WAITING_PAUSE_S,
    clause_ends,
    pause_needed_s,
    without_false_stops,
)
from dragoman.turn import Transcript, Word


def heard(text):
    return Transcript(text, "en", words=tuple(Word(f" {word}", 0, 1) for word in text.split()))


@pytest.fixture
def reader(engines):
    return engines.reader(engines.shelf.find("en"))


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ("Please sit down. The doctor", ["Please sit down."]),
        ("When you get home today, rest your", ["When you get home today,"]),
        ("Well, rest your leg", []),
        ("You should wait for two. Hours before", []),
        ("Go to room four. Then wait", ["Go to room four."]),
        ("Please come back on Monday, sorry, Tuesday morning", []),
        ("You must take ten tablets, and then", []),
        ("She is allergic to penicillin, and also", []),
    ],
)
def test_what_is_safe_to_say_while_the_speaker_goes_on(reader, text, settled):
    counts = clause_ends(heard(text), heard(text), reader)
    assert [" ".join(text.split()[:count]) for count in counts] == settled


def test_a_clause_that_has_just_changed_is_not_settled(reader):
    assert not list(clause_ends(heard("Please sit down. The doctor"), heard("Please lie down."), reader))


@pytest.mark.parametrize(
    ("text", "simultaneous", "pause_s"),
    [
        ("Please sit down.", True, SENTENCE_PAUSE_S),
        ("Please sit down.", False, TURN_PAUSE_S),
        ("Take two.", False, WAITING_PAUSE_S),
        ("Put it on the", True, WAITING_PAUSE_S),
        ("Take ten tablets.", True, WAITING_PAUSE_S),
    ],
)
def test_the_words_decide_how_long_a_pause_must_be(reader, text, simultaneous, pause_s):
    assert pause_needed_s(heard(text), reader, simultaneous=simultaneous) == pause_s


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("Take two. Tablets every morning.", "Take two tablets every morning."),
        ("Wait for three... Hours.", "Wait for three hours."),
        ("Go to room four. Tablets are there.", "Go to room four. Tablets are there."),
        ("Take two. Come back tomorrow.", "Take two. Come back tomorrow."),
    ],
)
def test_a_full_stop_between_an_amount_and_its_unit_is_removed(reader, text, mended):
    assert without_false_stops(text, reader) == mended
