"""Real models are shared by the whole run and kept between runs. Everything else in the data folder is fresh."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import platformdirs
import pytest
from hypothesis import settings
from piper import PiperConfig

from dragoman import Engines, Interpreter
from dragoman.audio import RATE_HZ, resample

if "PYTEST_XDIST_WORKER" in os.environ:  # the workers share the cores
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

MODELS = Path(os.environ.get("DRAGOMAN_TEST_MODELS") or platformdirs.user_cache_dir("dragoman-tests", False))


def new_home(folder):
    MODELS.mkdir(parents=True, exist_ok=True)
    (folder / "models").symlink_to(MODELS, target_is_directory=True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """No test sees the user's own data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DRAGOMAN_HOME", str(folder := new_home(tmp_path_factory.mktemp("home"))))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def steady_voices():
    """Piper varies each sentence at random. Without that, a test hears the same sound on every run."""
    read = PiperConfig.from_dict
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            PiperConfig, "from_dict", lambda data: replace(read(data), noise_scale=0, noise_w_scale=0)
        )
        yield


@pytest.fixture
def own_home(tmp_path_factory, monkeypatch):
    """A data folder for a test that stores something."""
    monkeypatch.setenv("DRAGOMAN_HOME", str(folder := new_home(tmp_path_factory.mktemp("home"))))
    return folder


@pytest.fixture(scope="session")
def engines(shared_home):
    return Engines()


@pytest.fixture
def interpreter(engines):
    return Interpreter("en", "fr", engines)


@pytest.fixture(scope="session")
def say(engines):
    """Speech at 16 kHz from the project's own voices, the same on every call. Numbers are pauses, in seconds."""
    made = {}

    def one(part, language):
        if not isinstance(part, str):
            return np.zeros(round(part * RATE_HZ), np.float32)
        if (part, language) not in made:
            pieces = list(engines.speaker(engines.shelf.find(language)).speak(part))[:-1]
            made[part, language] = resample(np.concatenate([p.samples for p in pieces]), pieces[0].rate)
        return made[part, language]

    return lambda *parts, language="en": np.concatenate([one(part, language) for part in (0.2, *parts, 0.3)])
