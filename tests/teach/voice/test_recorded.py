import itertools

import numpy as np
import pytest

from dragoman import InputError, ModelError
from dragoman.errors import Unavailable
from dragoman.packs import Pack
from dragoman.speak.speaker import Speaker
from dragoman.speak.spoken import SpokenForm
from dragoman.speak.taught import open_voice, voice_names
from dragoman.teach.building import build
from dragoman.teach.job import TooLittle


def no_lender():
    raise Unavailable("no English voice")


def speaker(lessons, lender=no_lender):
    list(build(lessons.pack, "voice"))
    pack = Pack.open(lessons.pack.folder)
    return Speaker(pack, open_voice(pack, "recorded", lender), SpokenForm(pack))


def sound(speaker, text, speed=1.0):
    return np.concatenate([part.samples for part in speaker.speak(text, speed)])


def notes(speaker, text, speed=1.0):
    samples, size = sound(speaker, text, speed), speaker.voice.rate_hz // 10
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    loud = frames[frames.std(1) > 0.1]
    return [10 * int(note) for note, _ in itertools.groupby(np.abs(np.fft.rfft(loud)).argmax(1))]


def test_slot_values_are_joined_in_trimmed_and_levelled(lessons, record):
    record("Tounen nan", 300, level=0.02)
    record("3", 400, level=0.6)
    record("jou", 500)
    record("Tounen nan 5 jou.", 600)
    voice = speaker(lessons)
    assert notes(voice, "tounen nan 3 jou!") == [300, 400, 500]
    assert notes(voice, "Tounen nan 5 jou") == [600]
    joined = sound(voice, "Tounen nan 3 jou.")
    assert len(joined) < 2.2 * voice.voice.rate_hz and np.abs(joined).max() < 0.2
    assert voice_names(lessons.pack) == ["recorded", "borrowed"]


def test_a_take_of_several_sentences_is_played_whole_and_the_latest_counts(lessons, record):
    record("Chita. Pa bouje.", 300)
    record("Chita. Pa bouje.", 400)
    record("Mèsi", 500)
    assert notes(speaker(lessons), "Chita. Pa bouje. Mèsi.") == [400, 500]


@pytest.mark.parametrize("text", ["Ou gen lafyèv?", "Ou pran li.", "ven, senk", "Ou gen lafyèv wi", "2.5"])
def test_no_take_stands_for_what_it_does_not_say(lessons, record, text):
    for at, taken in enumerate(["Ou gen lafyèv.", "Ou pran li?", "ven senk", "2", "5"]):
        record(taken, 300 + 50 * at)
    record("wi", 700, "Bo")
    with pytest.raises(InputError, match="nobody has recorded"):
        speaker(lessons).check(text)


def test_what_nobody_recorded_falls_to_the_next_voice(lessons, record, engines):
    record("Bonjou", 300)
    voice = speaker(lessons, engines.lender)
    assert notes(voice, "Bonjou.") == [300]
    assert len(sound(voice, "Bonjou. Chita la.")) > len(sound(voice, "Bonjou.")) + voice.voice.rate_hz / 2
    with pytest.raises(InputError, match="37"):
        voice.check("Bonjou. Pran 37.")


def test_speed_changes_the_length_and_not_the_pitch(lessons, record):
    record("Bonjou", 300)
    voice = speaker(lessons)
    assert notes(voice, "Bonjou", 0.5) == notes(voice, "Bonjou", 1.5) == [300]
    assert len(sound(voice, "Bonjou", 0.5)) > 1.8 * len(sound(voice, "Bonjou"))
    assert list(voice.speak("Bonjou", 0.5, "gentle"))


def test_the_scores_name_everyone_whose_sound_is_kept(lessons, record):
    with pytest.raises(TooLittle):
        list(build(lessons.pack, "voice"))
    record("wi", 300)
    record("non", 400, "Bo")
    [outcome] = build(lessons.pack, "voice")
    assert outcome.scores["speakers"] == ["Ama", "Bo"] and "3 minutes" in outcome.scores["note"]
    with pytest.raises(InputError, match="choose from Ama, Bo"):
        list(build(lessons.pack, "voice", start_from="Cy"))


def test_sound_that_is_cut_off_is_an_error_not_silence(lessons, record):
    record("wi", 300)
    list(build(lessons.pack, "voice"))
    (lessons.pack.learned("voice") / "sound.pcm").write_bytes(b"\0" * 100)
    with pytest.raises(ModelError, match="damaged"):
        open_voice(lessons.pack, "recorded", no_lender)
