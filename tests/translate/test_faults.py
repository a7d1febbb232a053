"""Faults that users of other interpreters report, typed through the real translators."""

import re

import pytest

from dragoman import Interpreter


@pytest.fixture(scope="module", params=["fr", "es"])
def translate(engines, request):
    interpreter = Interpreter("en", request.param, engines)
    if not interpreter.direction("en").routes.text:
        pytest.skip("nothing here translates this pair")
    return lambda text: interpreter.translate(text, "en")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("The dose is 0.25 mg.", r"0[.,]25 (mg|milli|mili)"),
        ("The dose is 2.5 ml.", r"2[.,]5 (ml|milli|mili)"),
        ("The dose is 50 mcg.", r"50 (mcg|micro)"),
        ("He weighs 150 pounds.", r"150 (livres|libras|lb)"),
        ("The dose is 1,000 mg.", r"1\s?000 (mg|milli|mili)"),
        ("The visit is on 03/04/2027.", r"4 (mars|de marzo)|04/03"),
        ("Have you been throwing up or having diarrhea?", r"vomi.*diarr"),
    ],
)
def test_what_was_said_comes_out_unconverted(translate, said, expected):
    turn = translate(said)
    assert re.search(expected, turn.translation), turn.translation
    assert {finding.kind for finding in turn.findings} <= {"phrase"}


@pytest.mark.parametrize("said", ["I am not allergic.", "He is unable to swallow."])
def test_a_negation_is_kept_or_the_turn_held(translate, said):
    turn = translate(said)
    assert turn.verdict == "confirm" or re.search(r"\b(pas|no|incapa)", turn.translation.lower())


@pytest.mark.parametrize(("tag", "said"), [("es", "La dosis es 1,000 mg."), ("en", "The dose is 1.000 mg.")])
def test_a_number_that_may_be_one_or_a_thousand_makes_the_speaker_choose(engines, tag, said):
    interpreter = Interpreter("en", "es", engines)
    if not interpreter.direction(tag).routes.text:
        pytest.skip("nothing here translates this pair")
    turn = interpreter.translate(said, tag)
    assert turn.verdict == "confirm"
    assert [choice.label for choice in turn.choices if choice.kind == "sense"] == ["1000", "1"]
