import numpy as np
import pytest

from dragoman.audio import RATE_HZ
from dragoman.teach.takes import check_take

SENTENCE = "The doctor will see you this afternoon."


def kinds(samples, text=SENTENCE):
    return [finding.kind for finding in check_take(samples.astype(np.float32), text)]


def hiss(like, below_db):
    return np.random.default_rng(0).normal(0, like.std() / 10 ** (below_db / 20), len(like))


@pytest.mark.parametrize("text", [SENTENCE, "No.", "250"])
def test_a_good_take_has_no_findings(say, text):
    take = say(0.5, text, 0.5)
    assert kinds(take + hiss(take, 35), text) == kinds(take / np.abs(take).max(), text) == []


@pytest.mark.parametrize("seconds", [0, 0.01, 3])
def test_silence(seconds):
    assert kinds(np.zeros(round(seconds * RATE_HZ))) == ["silence"]


def test_a_faint_voice(say):
    assert kinds(say(SENTENCE) / 150) == ["silence"]


@pytest.mark.parametrize("afterwards", [1, 0.3])
def test_clipping_even_if_it_was_then_turned_down(say, afterwards):
    assert kinds(np.clip(4 * say(SENTENCE), -1, 1) * afterwards) == ["clipping"]


@pytest.mark.parametrize("zeros_s", [0, 2])
def test_noise_even_after_a_recorder_began_with_zeros(say, zeros_s):
    take = say(SENTENCE) / 2
    assert kinds(np.pad(take + hiss(take, 8), (zeros_s * RATE_HZ, 0))) == ["noise"]


def test_a_take_too_short_or_too_long_for_its_text(say):
    assert kinds(say("The doctor.")) == kinds(say(SENTENCE), "Yes.") == ["mismatch"]


def test_a_script_with_a_sign_for_each_syllable_is_not_too_slow(say):
    assert kinds(say(SENTENCE), "医生下午来看你") == []


def test_with_no_text_only_the_sound_is_checked(say):
    assert kinds(say(SENTENCE), "") == []
