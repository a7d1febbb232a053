import json

import pytest

from dragoman.cli import main
from dragoman.models.catalogue import catalogue


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def listed(capsys):
    capsys.readouterr()
    assert main(["languages", "list", "--json"]) == 0
    return {row["tag"]: row for row in map(json.loads, capsys.readouterr().out.splitlines())}


def test_the_list_says_what_each_language_cannot_do(home, capsys):
    rows = listed(capsys)
    assert len(rows) == 20
    assert (rows["so"]["hearing_quality"], rows["so"]["voice"]["state"]) == ("no usable recogniser", "none")
    assert (rows["es"]["hearing_quality"], rows["es"]["installed"]) == ("good", False)


def test_a_model_that_is_not_in_the_folder_is_named_with_the_remedy(home, tmp_path, capsys):
    assert main(["languages", "add", "fr", "--models", str(tmp_path)]) == 2
    assert "opus-mt-en-fr" in listed(capsys)["fr"]["from_english"]["unavailable"]


def test_removing_a_language_keeps_what_another_uses(home):
    for name in (
        "whisper-small",
        "m2m100",
        "opus-mt-en-fr",
        "opus-mt-fr-en",
        "fr_FR-siwis-medium",
        "en_US-ljspeech-medium",
    ):
        (home / "models" / catalogue().model(name).name).mkdir(parents=True)
    assert main(["languages", "remove", "fr"]) == 0
    assert {path.name for path in (home / "models").glob("[!.]*")} == {
        "whisper-small",
        "m2m100",
        "en_US-ljspeech-medium",
    }


def test_a_pack_goes_out_to_a_folder_and_comes_back_as_another_language(own_home, tmp_path, capsys):
    folder = tmp_path / "pack"
    assert main(["languages", "export", "so", str(folder)]) == 0
    (folder / "pack.toml").write_text('format = 1\ntag = "mdw"\nname = "Mboshi"\n')
    assert main(["languages", "export", "so", str(folder)]) == 2
    assert main(["languages", "add", str(folder)]) == 0
    assert listed(capsys)["mdw"]["name"] == "Mboshi"
    assert main(["languages", "remove", "mdw"]) == 0
    assert "mdw" not in listed(capsys)


def test_a_pack_with_a_link_is_refused(home, tmp_path):
    (folder := tmp_path / "pack").mkdir()
    (folder / "pack.toml").write_text('format = 1\ntag = "mdw"\nname = "Mboshi"\n')
    (folder / "words.tsv").symlink_to(__file__)
    assert main(["languages", "add", str(folder)]) == 2
    assert not (home / "packs").exists()
