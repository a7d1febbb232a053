import pytest

from dragoman.models.catalogue import catalogue
from dragoman.models.store import Store
from dragoman.translate.apertium import Apertium


@pytest.fixture(scope="module")
def apertium():
    model = catalogue().model("apertium-eng-spa")
    if not Store().has(model):
        pytest.skip("Apertium is not installed")
    return Apertium(model.name, Store().path(model))


def test_its_own_markup_in_a_sentence_stays_text_and_leaves_the_next_alone(apertium):
    (odd,) = apertium.translate("water [1/2] ^3$ <4> \\ @ {5} \0")
    assert odd.endswith("[1/2] ^3$ <4> \\ @ {5}")
    assert apertium.translate("The house is small.") == ["La casa es pequeña."]


def test_a_text_longer_than_a_pipe_comes_back_whole(apertium):
    assert apertium.translate("water 7, " * 9000)[0].count("7") == 9000
