import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman import InputError
from dragoman.listen.voice_activity import PAUSE_FRAMES, Frame, SpeechBuffer, VoiceDetector


def frames_of(chunks):
    detector = VoiceDetector()
    return [frame for chunk in chunks for frame in detector.push(chunk)] + detector.flush()


@settings(max_examples=25)
@given(st.lists(st.integers(0, 20_000), max_size=12))
def test_the_frames_do_not_depend_on_the_chunks(say, cuts):
    audio = say("Good morning.")
    whole, cut = frames_of([audio]), frames_of(np.split(audio, sorted(cuts)))
    assert [frame.probability for frame in cut] == [frame.probability for frame in whole]
    assert np.array_equal(np.concatenate([frame.samples for frame in cut])[: len(audio)], audio)


@given(
    st.lists(st.tuples(st.integers(3, 30), st.integers(0, 60), st.none() | st.integers(1, 20)), max_size=8)
)
def test_each_voiced_frame_is_handed_on_once_and_in_order(runs):
    buffer, taken, voiced, clock = SpeechBuffer(), [], [], iter(range(10_000))
    for speech, silence, take in runs:
        for is_voiced in [True] * speech + [False] * silence:
            buffer.add(frame := Frame(np.zeros(1, np.float32), next(clock), 0, is_voiced))
            voiced += [frame] * is_voiced
        if take:
            taken += buffer.take(take)
    taken += buffer.take()
    assert [frame for frame in taken if frame.voiced] == voiced
    assert [frame.time_s for frame in taken] == sorted({frame.time_s for frame in taken})


def test_a_long_silence_takes_no_room():
    buffer = SpeechBuffer()
    for number, voiced in enumerate([True] * 5 + [False] * 10_000 + [True] * 5):
        buffer.add(Frame(np.zeros(1, np.float32), number, 0, voiced))
    assert len(buffer.speech()) == 10 + PAUSE_FRAMES


@pytest.mark.parametrize(
    "chunk", [np.zeros((2, 99), np.float32), np.zeros(99, np.int16), np.full(99, np.nan), b"ab"]
)
def test_what_is_not_mono_float_audio_is_refused(chunk):
    with pytest.raises(InputError, match="mono"):
        VoiceDetector().push(chunk)
