import numpy as np
import pytest

from dragoman.audio import RATE_HZ
from dragoman.teach.lessons import Lessons
from dragoman.teach.workshop import new_pack


@pytest.fixture
def lessons(tmp_path):
    lessons = Lessons(new_pack(tmp_path / "pack", "qaa", "en", name="Testish"))
    for name in ("Ama", "Bo"):
        lessons.consent(name, voice="given")
    return lessons


@pytest.fixture
def record(lessons):
    """A take that is one note, so that a test can tell which takes were played."""

    def record(text, pitch_hz, speaker="Ama", level=0.1):
        note = level * np.sin(2 * np.pi * pitch_hz * np.arange(RATE_HZ // 2) / RATE_HZ)
        samples = np.pad(note, RATE_HZ).astype(np.float32)
        samples[800:900] = 0.5  # the button's click
        lessons.add_recording(samples, speaker, text)

    return record
