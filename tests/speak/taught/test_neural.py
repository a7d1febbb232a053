import numpy as np
import pytest

from dragoman import InputError, transcribe
from dragoman.audio import resample
from dragoman.speak.speaker import Speaker
from dragoman.speak.spoken import SpokenForm
from dragoman.speak.taught import open_voice, say_sounds, voice_names
from dragoman.speak.taught.phonetics import chart


@pytest.fixture
def speaker(pack, engines):
    return Speaker(pack, open_voice(pack, "borrowed", engines.lender), SpokenForm(pack))


def test_a_language_speaks_on_its_first_day(pack, speaker, engines):
    assert voice_names(pack) == ["borrowed"]
    parts = list(speaker.speak("Pliz si ðə dɔktə."))  # English, in a spelling of its own
    samples = resample(np.concatenate([part.samples for part in parts]), parts[0].rate)
    [heard] = transcribe([samples], "en", engines)
    assert "doctor" in heard.transcript.text.lower()


def test_its_script_need_not_be_that_of_its_name(speaker):
    assert sum(part.duration_s for part in speaker.speak("ሰላም ነው።")) > 0.6


def test_every_sound_of_the_phonetic_alphabet_can_be_borrowed(speaker):
    speaker.check(" ".join(f"[[{letter}]]" for letter in chart()))
    with pytest.raises(InputError, match="37"):
        speaker.check("pran 37")


def test_a_guess_can_be_heard(engines):
    speech = say_sounds(["ɓ", "áː", "l", "a"], engines.lender())
    assert 0.2 < speech.duration_s < 1.5 and speech.samples.std() > 0.02
    with pytest.raises(InputError, match="no sounds"):
        say_sounds(["ˈ"], engines.lender())
