"""Teaching from the command line, in a made-up language whose adjectives follow their nouns."""

import io
import itertools
import json
from pathlib import Path

import pytest

from dragoman.cli import main
from dragoman.tables import write_table

NOUNS = {"dog": "wawa", "house": "kasi", "cup": "tomo", "bed": "lala", "door": "pita"}
ADJECTIVES = {"red": "ruma", "big": "gando", "old": "veli"}


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*arguments, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        assert main([*arguments, "--json"]) == status, capsys.readouterr().err
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture
def tolu(own_home, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    rows = [
        {
            "English": f"I see the {adjective} {noun}.",
            "qaa": f"Mi mira {NOUNS[noun]} {ADJECTIVES[adjective]}.",
        }
        for adjective, noun in itertools.product(ADJECTIVES, NOUNS)
    ]
    write_table("pairs.xlsx", ["English", "qaa"], [*rows, {"English": "bag", "qaa": "sako"}])
    run("teach", "new", "tolu", "--lang", "qaa", "--from", "en", "--name", "Tolu")
    run("teach", "add", "tolu", "pairs.xlsx")


def translated(run, text, *more, source="en", target="qaa"):
    (turn,) = run("translate", text, "--from", source, "--to", target, *more, status=3)
    return turn["translation"], {finding["kind"] for finding in turn["findings"]}, turn["method"]


def test_from_a_table_to_an_installed_language_that_says_how_weak_it_is(tolu, run):
    assert [(part["part"], part["state"]) for part in run("teach", "build", "tolu")] == [("rules", "built")]
    assert run("teach", "build", "tolu")[0]["state"] == "unchanged"
    run("languages", "export", "tolu", "tolu.dragoman")
    (listed,) = run("languages", "add", "tolu.dragoman")
    assert (listed["phrasebook_only"], listed["voice"]["model"]) == (["en>qaa", "qaa>en"], "borrowed")
    assert translated(run, "I see the red bag.") == ("Mi mira sako ruma.", {"weak"}, "taught rules")
    text, kinds, _ = translated(run, "I see the red zebra.")
    assert "zebra" in text
    assert "unknown" in kinds
    text, kinds, method = translated(run, "Mi mira kasi ruma.", source="qaa", target="fr")
    assert ("maison rouge" in text, "weak" in kinds, "through English" in method) == (True, True, True)


def test_a_correction_holds_at_once_and_after_the_next_build(tolu, run):
    correct = (
        "teach",
        "correct",
        "tolu",
        "I see the old cup.",
        "Mi mira kopo veli.",
        "--from",
        "en",
        "--by",
        "One",
    )
    run("teach", "build", "tolu")
    run(*correct, status=2)
    run("teach", "consent", "tolu", "--by", "One")
    run(*correct)
    for _ in range(2):
        assert translated(run, "I see the old cup.", "--pack", "tolu")[0] == "Mi mira kopo veli."
        run("teach", "build", "tolu", "--force")
    assert run("teach", "explain", "tolu", "I see the big bag.", "--from", "English")[0]["steps"]


def test_one_volunteer_answers_and_another_approves_and_the_phrase_is_spoken(tolu, run):
    for name in ("One", "Two"):
        run("teach", "consent", "tolu", "--by", name)
    run("teach", "ask", "tolu", "--by", "One", typed="Ayuda mi!\n")
    run("teach", "review", "tolu", "--by", "Two", typed="help\ny\n")
    run("teach", "build", "tolu")
    run("teach", "export", "tolu", "out.tsv")
    source = Path("out.tsv").read_text("utf-8-sig").splitlines()[-1].split("\t")[0]
    (turn,) = run("translate", source, "--from", "en", "--to", "qaa", "--pack", "tolu")
    assert (turn["translation"], "Two" in turn["method"]) == ("Ayuda mi!", True)
    assert [person["name"] for person in run("teach", "status", "tolu")[0]["people"]] == ["One", "Two"]


def test_words_are_pronounced_as_taught(tolu, run):
    Path("words.tsv").write_text(
        "word\tpronunciation\nsako\tʃ a k o\nkasi\tk a ʃ i\nsiko\tʃ i k o\n", "utf-8"
    )
    run("teach", "add", "tolu", "words.tsv")
    run("teach", "build", "tolu", "--only", "pronunciation")
    assert run("teach", "pronounce", "tolu", typed="sako\r\n\nkosa\n") == [
        {"word": "sako", "pronunciation": "ʃ a k o"},
        {"word": "kosa", "pronunciation": "k o ʃ a"},
    ]


def test_a_bad_file_or_too_little_to_learn_from_is_bad_input_and_the_rest_is_done(tolu, run):
    Path("more.csv").write_text("en;qaa\nwater;nem\n")
    assert run("teach", "add", "tolu", "missing.csv", "more.csv", status=2)[0]["file"] == "more.csv"
    run("teach", "build", "tolu", "--only", "recogniser", status=2)
    run("teach", "build", "nowhere", status=2)
