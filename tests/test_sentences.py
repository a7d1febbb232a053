import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.sentences import in_breaths, split_sentences

texts = st.text(st.sampled_from(list('ab D1 2 .,;:?!\n"()。，好é')), max_size=120)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Roy is here. Take 0.5 mg. twice a day.", ["Dr. Roy is here.", "Take 0.5 mg. twice a day."]),
        ("sit down. breathe in\nhold it", ["sit down.", "breathe in", "hold it"]),
    ],
)
def test_sentences(text, expected):
    assert split_sentences(text, "en") == expected


def test_a_part_never_ends_inside_a_number():
    assert in_breaths("À 8:30, prenez 2,5 ml", 15) == ["À 8:30,", "prenez 2,5 ml"]


@given(texts, st.sampled_from(["en", "fr", "zh", "mdw"]))
def test_no_way_of_cutting_loses_a_character(text, tag):
    for parts in (split_sentences(text, tag), in_breaths(text, 10)):
        assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(len(part) <= 10 for part in in_breaths(text, 10))
