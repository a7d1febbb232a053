import wave

import pytest

from dragoman.errors import InputError
from dragoman.packs import Shelf
from dragoman.tables import read_table, write_table
from dragoman.translate.phrasebook import Phrasebook, export_phrases, import_phrases, review_phrases


@pytest.fixture
def imported(own_home, tmp_path):
    def run(text):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        return import_phrases(tmp_path / "in.csv", Shelf())

    return run


def record(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(range(200)) * 40)


def edit(path, id, **cells):
    table = read_table(path, ["id"])
    cells = {name.replace("_", " "): cell for name, cell in cells.items()}
    write_table(path, table.columns, [{**row, **cells} if row["id"] == id else row for row in table])


@pytest.mark.parametrize("name", ["book.csv", "book.xlsx"])
def test_out_and_into_another_site_without_loss(imported, tmp_path, monkeypatch, name):
    record(tmp_path / "a.wav")
    imported('id,topic,English,so,so recording,so reviewer\n007,mine,"=1+1, ""two""",Haa,a.wav,Hodan\n')
    export_phrases(Phrasebook.load(), tmp_path / name)
    assert import_phrases(tmp_path / name, Shelf()).changed == ()
    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path / "elsewhere"))
    assert import_phrases(tmp_path / name, Shelf()).added == ("007",)
    book = Phrasebook.load()
    somali = book.render("007", "so")
    assert (book.render("007", "en").text, somali.review) == ('=1+1, "two"', "reviewed by Hodan")
    assert somali.recording.read_bytes() == (tmp_path / "a.wav").read_bytes()


def test_a_language_may_have_a_recording_and_no_writing(imported, tmp_path):
    record(tmp_path / "a.wav")
    imported("id,ps recording\nask.fever,a.wav\n")
    (tmp_path / "a.wav").unlink()
    phrase = Phrasebook.load().render("ask.fever", "ps")
    assert phrase.text == "" and phrase.recording.is_file()


@pytest.mark.parametrize(
    ("cells", "reviewer"),
    [
        ({"picture": "pain"}, "Ana"),
        ({"es": "¿Tiene frío?"}, ""),
        ({"en": "Are you cold?"}, ""),
        ({"es_wordings": "¿Fiebre?"}, ""),
        ({"es": "¿Hay fiebre?", "es_reviewer": "Luz"}, "Luz"),
    ],
)
def test_an_edit_clears_the_review_unless_someone_else_signs_it(own_home, tmp_path, cells, reviewer):
    review_phrases(["ask.fever"], "es", "Ana", Shelf())
    export_phrases(Phrasebook.load(), tmp_path / "b.csv", topic="symptoms")
    edit(tmp_path / "b.csv", "ask.fever", **cells)
    import_phrases(tmp_path / "b.csv", Shelf())
    assert Phrasebook.load().render("ask.fever", "es").reviewer == reviewer


def test_a_new_sentence_does_not_keep_the_old_one_s_wordings_or_recording(imported, tmp_path):
    record(tmp_path / "a.wav")
    imported("id,es recording\nask.fever,a.wav\n")
    assert imported("id,es\nask.fever,¿Tiene frío?\n").unrecorded == ("ask.fever",)
    assert Phrasebook.load()["ask.fever"].wordings["es"].texts == ("¿Tiene frío?",)


def test_a_phrase_is_reviewed_only_with_its_labels(own_home):
    review_phrases(["ask.pain-in", "{place}=chest"], "fr", "Awa", Shelf())
    book = Phrasebook.load()
    assert [book.render("ask.pain-in", "fr", {"place": p}).reviewer for p in ("chest", "back")] == ["Awa", ""]


def test_an_empty_cell_keeps_a_phrase_and_a_dash_removes_it(imported):
    imported("id,es,fr\nask.fever,,-\n")
    imported("id,es\nask.cough,¿Tose?\n")
    assert set(Phrasebook.load()["ask.fever"].wordings) == {"en", "es"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("good,Again.,,,", "also on line 2"),
        (",Nameless.,,,", "id is empty"),
        ("x,In {days} days.,Mañana.,,", "same slots"),
        ("x,In {dais} days.,,,", "not a slot"),
        ("x,In {days,,,", "never closed"),
        ("x,In {days: one=day; other=days}.,,,", "never said"),
        ("x,Hi.,,loud,", "manner"),
        ("x,Hi.,,,gone.wav", "not a file"),
        ("x,Hi.,,,../outside.wav", "not a file"),
        ("x,Hi.,,,in.csv", "in.csv"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(imported, row, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        imported(f"id,en,es,manner,es recording\ngood,Fine.,Bien.,,\n{row}\n")
    assert "good" not in Phrasebook.load()


def test_phrases_outlast_the_absence_of_their_pack(imported, tmp_path):
    (tmp_path / "pack.toml").write_text('format = 1\ntag = "mdw"\nname = "Mboshi"\n')
    (tmp_path / "m.csv").write_text("id,mdw\nanswer.yes,Ee\n")
    import_phrases(tmp_path / "m.csv", Shelf([tmp_path]))
    imported("id,es\nanswer.yes,Claro.\n")
    assert Phrasebook.load(Shelf([tmp_path])).render("answer.yes", "mdw").text == "Ee"
