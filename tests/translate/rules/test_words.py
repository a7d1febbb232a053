import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.translate.rules.words import Spelling, fold, tokenise, word_spans


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("¿Don't take 2,5 ml?", "¿|Don't|take|2,5|ml|?"),
        ("jach’a k'ux ja' ", "jach’a|k'ux|ja'"),
        ("he said 'no more' twice", "he|said|'|no|more|'|twice"),
        ("uñt ’ ata", "uñt ’ ata"),
        ("COVID-19-ka avez-vous", "COVID-19|-|ka|avez-vous"),
        ("मुझे दर्द है।", "मुझे|दर्द|है|।"),
        ("می‌خواهم آب", "می‌خواهم|آب"),
        ("ọ̀rẹ́ mi", "ọ̀rẹ́|mi"),
        ("吃2片。น้ำ", "吃|2|片|。|น้|ำ"),
    ],
)
def test_words_in_any_script(text, tokens):
    assert tokenise(text) == tokens.split("|")


def test_spellings_of_one_word_fold_together():
    assert fold("Uñt ’ ata") == fold("un\u0303t'ata") == fold("UÑTʼATA")


def test_word_spans_leave_out_marks():
    assert word_spans("¿Sí, 2 ml?") == [(1, 3), (5, 6), (7, 9)]


def test_two_numbers_never_run_together():
    assert Spelling({}, {",": [False, False]}, False).write(["2", ",", "5", "ml"]) == "2, 5 ml"


@given(st.text())
def test_no_letter_or_digit_is_lost(text):
    assert [c for c in "".join(tokenise(text)) if c.isalnum()] == [c for c in text if c.isalnum()]
