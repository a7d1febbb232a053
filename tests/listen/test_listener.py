"""What is heard, on the real recogniser."""

import itertools
import re
import tracemalloc

import numpy as np
import pytest

from dragoman import transcribe
from dragoman.audio import RATE_HZ

SENTENCE = "The doctor will see you this afternoon."
_time_s = np.arange(5 * RATE_HZ) / RATE_HZ
_hiss = np.random.default_rng(0).normal(size=len(_time_s))
NOISES = {
    "zeros": 0 * _hiss,
    "hiss": 0.05 * _hiss,
    "hum": 0.2 * np.sin(2 * np.pi * 50 * _time_s) + 0.05 * np.sin(2 * np.pi * 150 * _time_s),
    "traffic": np.convolve(_hiss, np.ones(40) / 40, "same") * (0.6 + 0.5 * np.sin(2 * _time_s)),
}


@pytest.fixture
def words(engines):
    def heard(*chunks, language="en"):
        text = " ".join(each.transcript.text for each in transcribe(chunks, language, engines))
        return re.findall(r"\w+", text.lower())

    return heard


@pytest.mark.parametrize("language", ["en", "es", "fr", "ru"])
@pytest.mark.parametrize("noise", NOISES)
def test_noise_has_no_words(words, noise, language):
    assert words(NOISES[noise].astype(np.float32), language=language) == []


@pytest.mark.parametrize("gain_db", [-35, 20])
def test_a_sentence_that_is_faint_or_clips_is_heard_once(words, say, gain_db):
    audio = np.clip(say(SENTENCE) * np.float32(10 ** (gain_db / 20)), -1, 1)
    assert words(audio) == SENTENCE.lower()[:-1].split()


@pytest.mark.parametrize("text", ["No.", "Left.", "No, no, no."])
def test_short_words_come_out_with_nothing_added_or_lost(words, say, text):
    assert words(say(text)) == re.findall(r"\w+", text.lower())


def test_six_minutes_of_silence_cost_no_memory_and_hide_no_speech(engines, say):
    chunks = itertools.chain(itertools.repeat(np.zeros(RATE_HZ, np.float32), 360), [say(SENTENCE)])
    stretches = transcribe(chunks, "en", engines)
    tracemalloc.start()
    (heard,) = stretches
    kept_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert heard.transcript.text == SENTENCE
    assert heard.span_s[0] == pytest.approx(360.2, abs=0.2)
    assert kept_bytes < 5e6  # the silence is 23 MB


def test_speech_with_no_pause_for_longer_than_a_window_is_heard_whole(words, say):
    places = [
        "kitchen",
        "garden",
        "market",
        "station",
        "hospital",
        "school",
        "river",
        "village",
        "forest",
        "office",
        "library",
        "bridge",
        "church",
    ]
    audio = say(*(f"After that we walked slowly to the {place}" for place in places))
    assert len(audio) > 31 * RATE_HZ
    assert [word for word in words(audio) if word in places] == places


def test_an_error_in_the_audio_source_reaches_the_caller(engines):
    def unplugged():
        yield np.zeros(999, np.float32)
        raise OSError("unplugged")

    with pytest.raises(OSError, match="unplugged"):
        list(transcribe(unplugged(), "en", engines))
