import json

import pytest

from dragoman.cli import main
from dragoman.speak.pronunciations import Pronunciations
from dragoman.translate.glossary import Glossary


@pytest.fixture(autouse=True)
def new_site(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def imported(tmp_path):
    def run(kind, text, *options):
        (tmp_path / "table.csv").write_text(text, encoding="cp1252")
        return main([kind, "import", "table.csv", *options])

    return run


def listed(kind, capsys):
    capsys.readouterr()
    assert main([kind, "list", "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_new_site_has_empty_tables(capsys):
    assert listed("glossary", capsys) == listed("pronunciations", capsys) == []


def test_an_imported_glossary_is_the_default_and_what_was_left_out_is_said(imported, capsys):
    assert imported("glossary", "Our terms\nEnglish;Español;Notes\nkidney;riñón;ask\nliver;;\n") == 0
    notes = capsys.readouterr().err
    assert "'notes'" in notes
    assert "'liver'" in notes
    assert Glossary.load().terms("es") == ("riñón",)


def test_an_import_adds_unless_told_to_replace(imported, capsys):
    imported("glossary", "en,es\nward,sala\n")
    imported("glossary", "en,fr\nknee,genou\n")
    assert listed("glossary", capsys) == [{"en": "knee", "fr": "genou"}, {"en": "ward", "es": "sala"}]
    imported("glossary", "en,fr\n", "--replace")
    assert listed("glossary", capsys) == []


def test_a_faulty_row_leaves_the_stored_table_as_it_was(imported, capsys):
    imported("pronunciations", "word,pronunciation\nRoy,rwa\n")
    assert imported("pronunciations", "word,pronunciation\nLi,lee\nNg,\n", "--replace") == 2
    assert "table.csv, line 3" in capsys.readouterr().err
    assert Pronunciations.load().of("en") == {"Roy": "rwa"}


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("glossary", "en,es\n=ward,-sala\nkidney,riñón\n"),
        ("pronunciations", "word,pronunciation\n@home,at home\n"),
    ],
)
def test_export_and_import_lose_nothing(imported, capsys, kind, text, name):
    imported(kind, text)
    before = listed(kind, capsys)
    assert main([kind, "export", name]) == main([kind, "import", name, "--replace"]) == 0
    assert listed(kind, capsys) == before != []
