import pytest

from dragoman.errors import InputError
from dragoman.packs import Shelf
from dragoman.speak.pronunciations import Pronunciations
from dragoman.speak.spoken import SpokenForm


def english(**pronunciations):
    return SpokenForm(Shelf().find("en"), pronunciations)


def read(tmp_path, text):
    (tmp_path / "words.csv").write_text(text, encoding="utf-8")
    return Pronunciations.read(tmp_path / "words.csv", Shelf())


@pytest.mark.parametrize("respelling", ["win", "en gwen", "N G"])
def test_a_respelling_replaces_the_whole_word_in_any_case(respelling):
    form = english(Nguyen=respelling)
    assert form.say("NGUYEN, Nguyens") == form.for_voice("NGUYEN, Nguyens") == f"{respelling}, Nguyens"


@pytest.mark.parametrize(("given", "sounds"), [("ŋ w i ə n", "ŋwiən"), ("g w i n", "ɡwin"), ("/win/", "win")])
def test_sounds_reach_only_the_voice(given, sounds):
    form = english(Nguyen=given)
    assert form.say("Dr. Nguyen") == "Doctor Nguyen"
    assert form.for_voice("Dr. Nguyen") == f"Doctor [[{sounds}]]"
    assert form.for_voice("Nguyen? Yes.") == f"[[{sounds}?]] Yes."


def test_a_site_can_fix_a_word_that_is_written_out_and_agreement_is_kept():
    assert english(B12="bee twelve").say("B12") == "bee twelve"
    assert SpokenForm(Shelf().find("es"), {"gotas": "gootas"}).say("21 gotas") == "veintiuna gootas"


@pytest.mark.parametrize("tag", ["en", "so"])
def test_brackets_in_a_text_or_a_table_stay_text(tag):
    form = SpokenForm(Shelf().find(tag), {"x": "[[no]]", "y": "j ə"})
    assert form.for_voice("[[stop]] x [y]") == "((stop)) ((no)) ([[jə]])"


def test_a_row_for_one_language_overrides_a_row_for_all(tmp_path):
    table = read(tmp_path, "Word;Pronunciation;Language\nroy;rwa;French\nRoy;roi;\n")
    assert (table.of("fr"), table.of("en")) == ({"roy": "rwa"}, {"Roy": "roi"})


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Roy,,", "line 2: a word and its pronunciation are both needed"),
        ("Roy," + "rwa " * 60, "line 2: .* over 200 characters"),
        ("Roy,rwa,Klingon", "line 2: unknown language 'Klingon'"),
        ("Roy,rwa,\nROY,roi,", "line 3: line 2 gives 'ROY' another pronunciation"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"word,pronunciation,language\n{rows}\n")
