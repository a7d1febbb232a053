"""The examples in the manual run."""

import re
import shlex
from pathlib import Path

import pytest

from dragoman import Speech, write_wav
from dragoman.audio import RATE_HZ
from dragoman.cli import command_line, main, options
from dragoman.tables import write_table

ROOT = Path(__file__).parents[1]
# They never end, write a gigabyte or change the models that all tests share. Each has tests of its own.
ONLY_PARSED = ("serve", "bundle", "languages add fr", "languages remove")
INTERFACES = (ROOT / "docs" / "interfaces.md").read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path, monkeypatch, say, engines):
    monkeypatch.chdir(tmp_path)
    own = options.engines
    monkeypatch.setattr(
        options, "engines", lambda args, *store: own(args, *store) if args.pack or store else engines
    )
    write_wav("visit.wav", [Speech(say("My brother works in the garden."), RATE_HZ)])
    return tmp_path


def test_the_library_example(folder, capsys):
    exec(re.search(r"```python\n(.*?)```", INTERFACES, re.DOTALL)[1], {})
    assert "speak My brother" in capsys.readouterr().out
    assert (folder / "question.wav").is_file()


def commands(page):
    lines = re.findall(r"^(?:\$ )?dragoman (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize(
    "page", sorted(filter(commands, (ROOT / "docs").glob("*.md"))), ids=lambda page: page.name
)
def test_a_pages_commands_in_order(folder, own_home, page):
    sentences = {
        "I see the red dog.": "Mwen wè chen wouj la.",
        "I see the red house.": "Mwen wè kay wouj la.",
    }
    write_table("pairs.xlsx", ["en", "ht"], [{"en": en, "ht": ht} for en, ht in sentences.items()])
    write_table("sentences.xlsx", ["en", "fr"], [{"en": "The bus is late.", "fr": "Le bus est en retard."}])
    write_table("terms.xlsx", ["en", "fr"], [{"en": "rash", "fr": "éruption"}])
    write_table(
        "leaflet.csv", ["source", "translation"], [{"source": "Take 2.", "translation": "Prenez-en 3."}]
    )
    write_table("words.csv", ["word", "pronunciation"], [{"word": "ORS", "pronunciation": "oh are ess"}])
    for command in commands(page):
        command_line().parse_args(command)
        if not any(" ".join(command).startswith(start) for start in ONLY_PARSED):
            assert main(command) in (0, 3), command


def test_every_link_leads_to_a_file():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
