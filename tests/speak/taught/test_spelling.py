import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import InputError
from dragoman.speak.taught import Pronouncer, words
from dragoman.speak.taught.alignment import align, unlikeness
from dragoman.speak.taught.phonetics import chart, nearest
from dragoman.speak.taught.transcription import speakable


@pytest.mark.parametrize(
    ("word", "sounds"),
    [
        ("Chakula", "t͡ʃ a k u l a"),
        ("nyámá", "ɲ á m á"),
        ("nya\u0301ma", "ɲ á m a"),
        ("ɓɛŋ", "ɓ ɛ ŋ"),
        ("шум", "ʃ u m"),
        ("ሰላም", "s e l a m"),
        ("나무", "n a m u"),
    ],
)
def test_the_first_guess_follows_the_spelling_in_any_script(word, sounds):
    assert " ".join(Pronouncer().pronounce(word)) == sounds


def test_a_related_language_gives_the_first_guess():
    assert Pronouncer(related="fr").pronounce("chaud") == ("ʃ", "o")


@pytest.mark.parametrize("name", ["zzz", "Some Language"])
def test_an_unknown_related_language_is_named(name):
    with pytest.raises(InputError, match=name):
        Pronouncer(related=name).pronounce("word")


def test_an_apostrophe_is_a_letter_unless_it_quotes():
    assert words("Ng’ombe t'ant'a, 'ama' K'") == ["ng'ombe", "t'ant'a", "ama", "k'"]


def test_sounds_may_be_typed_as_they_are_spelled():
    assert speakable(["sh", "а", "˥", "kʷ"]) == ("ʃ", "a", "kʷ")


@pytest.mark.parametrize(("sound", "near"), [("ɓ", "b"), ("q", "k"), ("áː", "a"), ("t͡s", "t s"), ("˥", "")])
def test_a_missing_sound_is_replaced_by_its_nearest(sound, near):
    assert " ".join(nearest(sound, {*"abiknstu"})) == near


SOUNDS = st.lists(st.sampled_from(sorted(chart())), max_size=9).map(tuple)


@given(st.lists(SOUNDS.map(lambda sounds: sounds[:2]), min_size=1, max_size=6), SOUNDS)
def test_alignment_gives_every_sound_to_one_letter_in_order(hints, sounds):
    shares = align(hints, sounds, unlikeness)
    assert len(shares) == len(hints)
    assert sum(shares, ()) == sounds


@given(st.text(max_size=12))
def test_any_spelling_gives_only_sounds_that_a_voice_can_place(word):
    assert all(nearest(sound, {"a", "t"}) for sound in Pronouncer().pronounce(word))
