import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.listen.taught import language_model
from dragoman.listen.taught.language_model import LanguageModel, NGrams
from dragoman.listen.taught.spelling import spelled, within

TEXTS = ["wa adí poo", "wa adí kaá", "ngá adí poo"]
CHARACTERS = "".join({*"".join(TEXTS), *map(chr, range(0x400, 0x440))})


@pytest.mark.parametrize("most", [40, 1000])
@given(before=st.text("wadípo ", max_size=9))
def test_probabilities_add_up_to_one_even_when_pruned(most, before):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(language_model, "MOST_GRAMS", most)
        patch.setattr(language_model, "ANY_CHARACTER", 1 / len(CHARACTERS))
        model = NGrams.learn(TEXTS, 5)
        assert sum(model.probability(f" {before}", each) for each in CHARACTERS) == pytest.approx(1, 2e-3)


def test_a_known_word_is_likelier_than_a_new_one_and_that_than_a_foreign_one():
    known, new, foreign = LanguageModel.learn(TEXTS).measures(["wa poo", "wa koo", "wa xyz"])
    assert known[1] > new[1] > foreign[1] > -100


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ma’ jach’a, NGA\u0301!", "ma' jach'a ngá"),
        ("Pran 2 grenn.", "pran de grenn"),
        ("Pran 2.5 ml", ""),
        ("Pran 22", ""),
        ("Tounen nan {days}", ""),
        ("दर्द है।", "दर्द है"),
    ],
)
def test_text_is_spelled_as_it_is_said_or_not_at_all(text, said):
    assert spelled(text, {"2": "De", "5": "senk"}) == said


def test_a_letter_that_was_never_recorded_becomes_the_nearest():
    assert within("bà x bá", "_ abá") == "ba bá"
