import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dragoman import InputError
from dragoman.speak.spoken import SpokenForm
from dragoman.speak.taught import Pronouncer
from dragoman.speak.taught.transcription import Transcriber


def said(pack, text, **known):
    words = Transcriber(pack, Pronouncer(**known)).transcribe(text)
    return " ".join("".join(word.sounds) + word.mark for word in words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Pran 2 grenn.", "Pran de grenn."),
        ("2,5 ou 0.25", "de pwen senk ou zewo pwen de senk"),
        ("1/2 ou ٢", "demi ou de"),
        ("20 5", "ven, senk"),
        ("25, 1000", "ven senk, mil"),
    ],
)
def test_listed_numbers_are_written_out(pack, text, words):
    assert SpokenForm(pack).say(text) == words


@pytest.mark.parametrize(
    "text",
    [
        "250",
        "1,000",
        "1.000",
        "1 000",
        "2-5",
        "2 - 5",
        "2:20",
        "-5",
        ".5",
        "05",
        "2.7",
        "½",
        "5%",
        "20°",
        "2+2",
    ],
)
def test_a_number_that_cannot_be_said_exactly_is_refused(pack, text):
    with pytest.raises(InputError, match="has not been taught how to say"):
        said(pack, f"pran {text} grenn")


@pytest.mark.parametrize("text", ["5 mg", "5ml", "2 g"])
def test_a_unit_written_short_is_refused(pack, text):
    with pytest.raises(InputError, match="in full"):
        said(pack, text)


def test_a_unit_or_sign_is_said_once_it_has_been_taught(pack):
    taught = {"ml": tuple("mililit"), "%": tuple("pusan")}
    assert said(pack, "5ml, 2%?", given=taught) == "senk mililit, de pusan?"


def test_the_sites_own_sounds_are_kept(pack):
    text = SpokenForm(pack, {"Coartem": "k o a ʁ t ɛ m"}).for_voice("Coartem, non")
    assert said(pack, text) == "koaʁtɛm, non"


def test_a_script_that_the_language_does_not_use_is_refused(pack):
    assert said(pack, "шум", scripts=["CYRILLIC"]) == "ʃum"
    with pytest.raises(InputError, match="no sounds for Cjk"):
        said(pack, "шум 你好", scripts=["CYRILLIC"])


def test_a_faulty_list_of_numbers_is_named(pack):
    (pack.folder / "numbers.toml").write_text('[numbers]\n"1" = 1')
    with pytest.raises(InputError, match=r"numbers\.toml"):
        SpokenForm(pack)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=20) | st.text("ab2 5.,-'?[]%\u0301", max_size=12))
def test_any_text_is_said_with_sounds_for_every_word_or_refused(pack, text):
    with contextlib.suppress(InputError):
        words = Transcriber(pack, Pronouncer()).transcribe(text)
        assert words and all(word.sounds for word in words)
