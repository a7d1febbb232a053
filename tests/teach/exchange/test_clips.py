import zipfile

import numpy as np
import pytest

from dragoman.audio import RATE_HZ, read_samples, write_wav
from dragoman.errors import InputError
from dragoman.teach.exchange import export_file, import_file
from dragoman.turn import Speech

TABLE = "audio,speaker,ht,en\nclips/a.wav,Ana,Mwen byen.,I am well.\nCLIPS\\É.WAV,Bo,Mèsi.,\n"


@pytest.fixture
def clips(tmp_path):
    for number, (name, seconds) in enumerate(
        {"a": 0.5, "é": 0.6, "c": 0.7, "long": 61, "silent": 0.5}.items()
    ):
        tone = 0.3 * (name != "silent") * np.sin(np.arange(seconds * RATE_HZ) / (3 + number))
        write_wav(tmp_path / "clips" / f"{name}.wav", [Speech(tone.astype(np.float32), RATE_HZ)])
    return tmp_path / "clips"


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def described(lessons):
    return [(r.speaker, r.text, r.translation, r.duration_s) for r in lessons.recordings()]


def test_recordings_come_with_their_speakers_and_translations(lessons, saved, clips):
    lessons.consent("Bo", voice="given")
    assert import_file(lessons, saved(TABLE)).added == {"recordings": 2, "pairs": 1}
    assert described(lessons) == [("Ana", "Mwen byen.", "I am well.", 0.5), ("Bo", "Mèsi.", "", 0.6)]
    assert [person.voice for person in lessons.people()] == ["imported", "given"]
    assert import_file(lessons, saved(TABLE)).summary() == "added nothing; 2 there already"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("clips/c.wav,Cy,,Yes.", "has no transcript"),
        ("clips/none.wav,Cy,Wi.,Yes.", "there is no file"),
        ("table.csv,Cy,Wi.,Yes.", "not audio"),
        ("clips/long.wav,Cy,Wi.,Yes.", "over 60 seconds"),
        ("clips/silent.wav,Cy,Wi.,Yes.", "silent"),
        ("clips/a.wav,Cy,Wi.,Yes.", "line 2 gives clips/a.wav another transcript"),
        ("clips/c.wav,DEE,Wi.,Yes.", "Dee has withdrawn"),
    ],
)
def test_a_bad_row_is_named_and_leaves_no_trace(lessons, saved, clips, row, message):
    lessons.consent("Dee", voice="withdrawn")
    imported = import_file(lessons, saved(TABLE + row))
    assert imported.added == {"recordings": 2, "pairs": 1}
    assert [", line 4: " in problem and message in problem for problem in imported.problems] == [True]
    assert {p.name: p.voice for p in lessons.people()} == {
        "Ana": "imported",
        "Bo": "imported",
        "Dee": "withdrawn",
    }


def test_a_failed_import_leaves_no_sound_behind(lessons, saved, clips):
    with pytest.raises(InputError, match="has not agreed"):
        import_file(lessons, saved(TABLE), author="Stranger")
    assert (lessons.recordings(), lessons.people()) == ([], [])
    assert not list(lessons.pack.folder.rglob("*.flac"))


def test_a_zip_as_a_mac_makes_it(lessons, tmp_path, clips):
    files = {"Day 1/table.csv": TABLE, "__MACOSX/Day 1/._table.csv": "\0\5"}
    files["Day 1/clips/e\u0301.wav"] = (clips / "é.wav").read_bytes()
    imported = import_file(lessons, zipped(tmp_path / "day.zip", files))
    assert imported.added == {"recordings": 1}
    assert imported.problems[0].startswith(f"{tmp_path / 'day.zip' / 'Day 1' / 'table.csv'}, line 2")


def test_a_table_that_was_sent_reads_no_sound_from_elsewhere(lessons, tmp_path, saved, clips):
    (tmp_path / "sent").mkdir()
    text = f"audio,ht\n{clips / 'a.wav'},Wi.\n../clips/c.wav,Non."
    for path in (saved(text, "sent/t.csv"), zipped(tmp_path / "sent.zip", {"t.csv": text})):
        assert len(import_file(lessons, path, confined=True).problems) == 2
    assert import_file(lessons, tmp_path / "sent" / "t.csv").added == {"recordings": 2}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../t.csv": TABLE}, "outside its own folder"),
        ({"a.wav": ""}, r"bad\.zip holds no table"),
        ({"t.csv": "a" * 2000}, "split it"),
    ],
)
def test_a_bad_zip_is_refused(lessons, tmp_path, monkeypatch, files, message):
    monkeypatch.setattr("dragoman.teach.exchange.archive.MAX_BYTES", 1000)
    with pytest.raises(InputError, match=message):
        import_file(lessons, zipped(tmp_path / "bad.zip", files))


@pytest.mark.parametrize("name", ["out.zip", "out.xlsx"])
def test_exported_recordings_import_again_equal(new_lessons, tmp_path, saved, clips, name):
    here, there = new_lessons(), new_lessons()
    import_file(here, saved(TABLE))
    assert export_file(here, tmp_path / name, "recordings") == 2
    assert not import_file(there, tmp_path / name).problems
    assert described(there) == described(here)
    sounds = [read_samples(lessons.recordings()[0].path) for lessons in (here, there)]
    np.testing.assert_allclose(*sounds, atol=1e-4)
    assert import_file(here, tmp_path / name).known == 2
