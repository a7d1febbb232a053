import pytest

from dragoman import InputError
from dragoman.speak.playback import MOST_HURRY, Playback


@pytest.fixture
def speaker(engines):
    return engines.speaker(engines.shelf.find("fr"))


@pytest.mark.parametrize("text", ["你好", "Prenez таблетки", "...", ""])
def test_text_with_no_sounds_is_an_error_never_silence(speaker, text):
    with pytest.raises(InputError):
        list(speaker.speak(text))


def test_speed_is_adjustable_within_limits(speaker):
    slow, fast = (
        sum(s.duration_s for s in speaker.speak("Respirez lentement.", speed)) for speed in (0.7, 1.4)
    )
    assert slow > 1.5 * fast
    with pytest.raises(InputError, match="speed"):
        list(speaker.speak("Respirez.", 0))


def test_speech_hurries_a_little_only_when_it_is_behind():
    playback = Playback()
    assert playback.hurry == 1
    playback.add("Bonjour", "fr", 600)
    assert playback.hurry == MOST_HURRY
    playback.stop()
    assert playback.backlog_s == 0


def test_a_person_who_repeats_the_words_afterwards_is_no_echo():
    playback, text = Playback(), "Prenez deux comprimés le soir."
    playback.add(text, "fr", 2)
    now = playback.now
    assert playback.is_echo("prenez de comprimé le soir", "fr", now + 0.2, now + 2.2)
    assert not playback.is_echo(text, "fr", now + 2.3, now + 4)
    assert not playback.is_echo("Attendez, j'ai une question", "fr", now + 0.5, now + 2)
