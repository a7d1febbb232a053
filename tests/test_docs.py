"""The examples in the manual run."""

import re
import shlex
from pathlib import Path

import pytest

from dragoman import Speech, write_wav
from dragoman.audio import RATE_HZ
from dragoman.cli import main

ROOT = Path(__file__).parents[1]
INTERFACES = (ROOT / "docs" / "interfaces.md").read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path, monkeypatch, say, engines):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dragoman.cli.options.engines", lambda args: engines)
    write_wav("visit.wav", [Speech(say("My brother works in the garden."), RATE_HZ)])
    return tmp_path


def test_the_library_example(folder, capsys):
    exec(re.search(r"```python\n(.*?)```", INTERFACES, re.DOTALL)[1], {})
    assert "speak My brother" in capsys.readouterr().out
    assert (folder / "question.wav").is_file()


@pytest.mark.parametrize("command", re.findall(r"^dragoman (.*)", INTERFACES, re.MULTILINE))
def test_a_command(folder, command):
    assert main(shlex.split(command)) == 0


def test_every_link_leads_to_a_file():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
