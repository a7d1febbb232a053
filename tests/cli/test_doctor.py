import json
import shutil
import socket
from types import SimpleNamespace

import pytest

from dragoman.cli import main
from dragoman.languages import install
from dragoman.models import checksums
from dragoman.models.catalogue import catalogue
from dragoman.models.notes import Missed, Note


@pytest.fixture
def doctor(capsys, monkeypatch):
    def run(*languages):
        with monkeypatch.context() as patch:
            patch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it opened a connection"))
            status = main(["doctor", "--json", *languages])
        rows = map(json.loads, capsys.readouterr().out.splitlines())
        return status, {row["check"]: row for row in rows}

    return run


@pytest.fixture
def bare_home(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path))
    return tmp_path


def test_a_sound_installation_interprets_a_turn(doctor, engines, monkeypatch):
    install(engines, [engines.shelf.find("fr")])
    monkeypatch.setattr("dragoman.cli.options.engines", lambda args, store: engines)
    status, rows = doctor("fr")
    assert status == 0 and "jardin" in rows["a turn into French"]["found"]
    assert {"disk", "memory", "microphone", "loudspeaker", "whisper-small"} <= set(rows)


def test_with_nothing_installed_it_says_what_to_run_and_fetches_nothing(doctor, bare_home):
    status, rows = doctor("fr")
    assert status == 3 and "languages add fr" in rows["French, hearing"]["remedy"]
    assert not list(bare_home.iterdir())


@pytest.mark.parametrize("sealed", [True, False])
def test_a_damaged_model_is_named(doctor, engines, bare_home, sealed):
    install(engines, [engines.shelf.find("fr")])
    (models := bare_home / "models").mkdir()
    for path in engines.store.folder.glob("[!.]*"):
        (models / path.name).symlink_to(path)
    name = engines.chooser.standing(engines.chooser.recognisers("en")).model
    (folder := models / name).unlink()
    shutil.copytree(engines.store.folder / name, folder, copy_function=lambda _, to: open(to, "w").close())  # noqa: PTH123
    checksums.seal(folder)
    (folder / "model.bin").write_text("damaged")
    if not sealed:
        (folder / checksums.SUMS).unlink()
    status, rows = doctor("fr")
    (fault,) = (row for row in rows.values() if row["status"] == "fault")
    assert status == 3 and f"delete {folder if sealed else models}," in fault["remedy"]


def test_a_better_model_that_an_outage_kept_away_is_worth_another_try(doctor, bare_home):
    for name in catalogue().language("fr").voices[:-1]:
        Note(bare_home / "models", name).write(Missed("the hub answered 503"))
    row = doctor("fr")[1]["French, speaking"]
    assert row["status"] == "advice" and "siwis-medium is better" in row["found"]


def test_a_full_disk_is_a_fault(doctor, bare_home, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert doctor()[1]["disk"]["status"] == "fault"


def test_an_unknown_language_is_bad_input(doctor):
    assert doctor("klingon") == (2, {})
