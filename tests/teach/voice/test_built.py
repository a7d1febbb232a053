"""A speaker whose every sound is a note of its own, so that where each begins is known exactly."""

import itertools
import random
import shutil

import numpy as np
import pytest

from dragoman import ModelError
from dragoman.audio import RATE_HZ
from dragoman.packs import Pack
from dragoman.speak.taught import open_voice, voice_names
from dragoman.teach.building import build
from dragoman.teach.lessons import Lessons
from dragoman.teach.voice.acoustics import HOP, cepstra, log_pitch
from dragoman.teach.voice.forced_alignment import Utterance, force_align
from dragoman.teach.workshop import new_pack

NOTES_HZ = {"a": 700, "i": 300, "u": 1100, "m": 1700, "s": 5000, "t": 3500, "l": 2400}


def utterance(seed):
    draw = random.Random(seed)
    words = [
        "".join(draw.choice("mstl") + draw.choice("aiu") for _ in range(draw.randint(1, 3))) for _ in range(6)
    ]
    frames = [draw.randint(6, 16) for _ in "".join(words)]
    notes = np.repeat([NOTES_HZ[letter] for letter in "".join(words)], HOP * np.array(frames))
    samples = np.pad(0.2 * np.sin(2 * np.pi * np.cumsum(notes) / RATE_HZ), 20 * HOP)
    noise = np.random.default_rng(seed).normal(0, 0.001, len(samples))
    return words, 20 + np.cumsum(frames), (samples + noise).astype(np.float32)


def heard(samples):
    frames = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
    peaks_hz = 100 * np.abs(np.fft.rfft(frames[frames.std(1) > 0.03])).argmax(1)
    letters = (min(NOTES_HZ, key=lambda letter: abs(NOTES_HZ[letter] - peak)) for peak in peaks_hz)
    steady = (letter for letter, run in itertools.groupby(letters) if len(list(run)) > 2)
    return "".join(letter for letter, _ in itertools.groupby(steady))


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    lessons = Lessons(new_pack(tmp_path_factory.mktemp("voice") / "pack", "qaa", "en"))
    lessons.consent("Ama", voice="given")
    with lessons.together():
        for seed in range(70):
            words, _, samples = utterance(seed)
            lessons.add_recording(samples, "Ama", " ".join(words if seed else utterance(99)[0]))
    list(build(lessons.pack, "voice"))
    return lessons.pack


def test_alignment_finds_each_sound_from_a_flat_start():
    made = [utterance(seed) for seed in range(25)]
    found = force_align([Utterance(list(map(tuple, w)), cepstra(s)) for w, _, s in made], lambda _: True)
    misses = np.concatenate([each.spans[:, 1] - ends for each, (_, ends, _) in zip(found, made, strict=True)])
    assert np.mean(np.abs(misses) <= 4) > 0.95


def test_pitch_is_found():
    phases = 2 * np.pi * 140 * np.arange(RATE_HZ // 2) / RATE_HZ
    samples = sum(np.sin(n * phases) / n for n in range(1, 9)).astype(np.float32)
    assert np.exp(np.median(log_pitch(samples))) == pytest.approx(140, rel=0.02)


def test_the_voice_says_sentences_that_nobody_recorded(pack):
    assert voice_names(pack) == ["recorded", "built", "borrowed"]
    voice = open_voice(pack, "built", None)
    assert heard(np.concatenate(list(voice.synthesise("Sulami tasimulu, lita?", 1)))) == "sulamitasimululita"


def test_a_sound_that_was_never_recorded_takes_the_nearest(pack):
    assert heard(next(open_voice(pack, "built", None).synthesise("zodi", 1))) == "suti"


def test_a_take_that_does_not_say_its_text_is_left_out(pack):
    assert 1 <= pack.scores("voice")["left_out"] <= 4


def test_damaged_units_are_named(pack, tmp_path):
    copy = Pack.open(shutil.copytree(pack.folder, tmp_path / "pack"))
    (copy.learned("voice") / "sounds.json").write_text('["", "a"]')
    with pytest.raises(ModelError, match="damaged"):
        open_voice(copy, "built", None)
