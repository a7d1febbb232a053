import io
import json

import pytest

from dragoman.cli import main


@pytest.fixture
def phrases(own_home, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        assert main(["phrases", *arguments, "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_match_gives_one_object_for_each_line_from_a_book_of_one_column(phrases, tmp_path, monkeypatch):
    (tmp_path / "b.tsv").write_text("id\ten\n1\tIs your neck stiff?\na=b\tSit down.\n")
    lines = b"Any neck stiffness?\nIs your neck rigid?\n\nDo you smoke?\nSit down. Is your neck stiff?\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
    results = phrases("match", "--lang", "en", "--book", "b.tsv")
    assert [result["match"] for result in results[:4]] == ["same", "offer", "none", "none"]
    assert results[0]["candidates"] == [{"id": "1", "text": "Is your neck stiff?", "values": {}}]
    assert results[4]["match"] != "same"
    assert [part["candidates"][0]["id"] for part in results[4]["sentences"]] == ["a=b", "1"]


def test_a_coordinator_adds_reviews_finds_and_exports_a_phrase(phrases, tmp_path):
    (tmp_path / "new.csv").write_text(
        "ID;Topic;English;French\ngate;camp;The gate is shut.;Le portail est fermé.\n"
    )
    assert phrases("import", "new.csv")[0]["added"] == ["gate"]
    phrases("review", "--topic", "camp", "--lang", "French", "--by", "Awa")
    assert [row["review"] for row in phrases("search", "portail", "--lang", "fr")] == ["reviewed by Awa"]
    assert [row["review"] for row in phrases("list", "--topic", "camp")] == ["not reviewed"]
    assert phrases("export", "out.xlsx", "--topic", "camp", "--lang", "en", "--lang", "so")[0]["rows"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["list", "--topic", "cooking"], "choose from"),
        (["match", "hi", "--lang", "ps"], "no phrases in Pashto"),
        (["review", "nothing", "--lang", "es", "--by", "Ana"], "no phrase has the id"),
        (["review", "ask.fever", "--lang", "es", "--by", " "], "name"),
        (["import", "missing.csv"], "missing.csv"),
    ],
)
def test_bad_input_is_named(own_home, capsys, arguments, cause):
    assert main(["phrases", *arguments]) == 2
    assert cause in capsys.readouterr().err
