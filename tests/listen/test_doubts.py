import pytest

from dragoman.turn import Transcript


def spoken(interpreter, *stretches):
    return interpreter.direction("en").spoken(stretches)


def test_a_rival_number_is_offered_but_another_spelling_is_not(interpreter):
    said = "She is fifteen years old."
    assert (
        spoken(interpreter, Transcript(said, "en", alternatives=("She is 15 years old",))).verdict == "speak"
    )
    turn = spoken(interpreter, Transcript(said, "en", alternatives=("She is fifty years old.",)))
    assert turn.verdict == "confirm"
    assert [choice.text for choice in turn.choices] == ["She is fifty years old."]


@pytest.mark.parametrize(("confidence", "verdict"), [(0.9, "speak"), (0.5, "confirm"), (0.2, "repeat")])
def test_doubtful_recognition_asks_again(interpreter, confidence, verdict):
    assert spoken(interpreter, Transcript("The bus is late.", "en", confidence)).verdict == verdict


def test_a_stretch_that_could_not_be_made_out_is_not_dropped_in_silence(interpreter):
    turn = spoken(interpreter, Transcript("The bus is late.", "en"), Transcript("", "en", unusable=True))
    assert (turn.verdict, [finding.kind for finding in turn.findings]) == ("confirm", ["unheard"])


def test_an_unclear_language_is_asked_about(interpreter):
    turn = spoken(interpreter, Transcript("The bus is late.", "en", language_probability=0.6))
    assert [finding.kind for finding in turn.findings] == ["language"]
