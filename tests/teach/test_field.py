import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dragoman import InputError
from dragoman.teach.field import SavedTurn, SavedTurns, import_saved_turns
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.workshop import new_pack

COUGH = SavedTurn("en", "Does the cough wake you?", "qaa", "Tosa wake?", "“wake” was left in English")


@pytest.fixture
def lessons(own_home, tmp_path):
    return Lessons(new_pack(tmp_path / "pack", "qaa", "en", name="Tolu"))


def requests(lessons):
    return [(each.language, each.heard, each.translation, each.note) for each in lessons.requests()]


def test_a_turn_is_kept_once_and_deleting_it_leaves_no_word(own_home):
    turns = SavedTurns()
    id = turns.save(COUGH)
    assert turns.save(COUGH) == id and SavedTurns().all() == {id: COUGH}
    turns.delete(id)
    assert not any(b"cough" in path.read_bytes() for path in own_home.iterdir() if path.is_file())


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_saved_turns_travel_as_a_table_and_are_taken_once(lessons, tmp_path, suffix):
    SavedTurns().save(COUGH)
    SavedTurns().save(SavedTurn("qaa", "=Mi tosa", "fr", "Je tousse"))
    SavedTurns().export(table := tmp_path / f"turns{suffix}")
    assert import_saved_turns(lessons, table) == (2, [])
    assert import_saved_turns(lessons, table) == (0, [])
    assert requests(lessons) == [
        ("en", COUGH.heard, COUGH.translation, COUGH.note),
        ("qaa", "=Mi tosa", "", ""),
    ]


def test_rows_that_volunteers_cannot_take_up_are_named(lessons, tmp_path):
    (table := tmp_path / "turns.csv").write_text(
        "Language;Heard;Into\nEnglish;Sit down.;Tolu\nen;Stand up.;fr\nes;Siéntese.;qaa\nen;;qaa\n", "utf-8"
    )
    added, problems = import_saved_turns(lessons, table)
    assert added == 1 and [problem.split(", ")[1][:6] for problem in problems] == [
        "line 3",
        "line 4",
        "line 5",
    ]


def test_handing_over_moves_only_the_turns_of_that_language(lessons):
    turns = SavedTurns()
    turns.save(COUGH)
    turns.save(french := SavedTurn("en", "Sit down.", "fr"))
    assert turns.hand_over(lessons) == 1
    assert list(turns.all().values()) == [french] and requests(lessons)[0][1] == COUGH.heard


def test_a_damaged_list_is_not_overwritten(own_home):
    (path := own_home / "saved-turns.json").write_text("[1", "utf-8")
    with pytest.raises(InputError, match="damaged"):
        SavedTurns().save(COUGH)
    assert path.read_text("utf-8") == "[1"


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("aé ,;\t\n\"'=+@ش", max_size=12).filter(str.strip))
def test_any_words_survive_the_journey(lessons, tmp_path, heard):
    turns = SavedTurns()
    id = turns.save(SavedTurn("en", heard, "qaa"))
    turns.export(table := tmp_path / "turns.csv")
    turns.delete(id)
    import_saved_turns(lessons, table)
    assert ("en", tidy(heard), "", "") in requests(lessons)
