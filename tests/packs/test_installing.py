import hashlib
import json
import stat
import subprocess
import sys
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.languages import export_pack, install_pack, restore_pack
from dragoman.packs import Shelf, installing
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair, Request
from dragoman.teach.workshop import describe, new_pack

MANIFEST = b'format = 1\ntag = "qaa"\nname = "Changed"\n'


@pytest.fixture
def pack(own_home, tmp_path):
    pack = new_pack(tmp_path / "pack", "qaa", "en", name="First")
    Lessons(pack).add_pairs([Pair("water", "nem")])
    export_pack(pack, tmp_path / "first.dragoman")
    installing.install(tmp_path / "first.dragoman", lambda pack: None)
    return pack


def stored(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"}


def archive(path, members, checksums=None):
    named = {
        getattr(name, "filename", name): hashlib.sha256(data).hexdigest() for name, data in members.items()
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("checksums.json", json.dumps(named if checksums is None else checksums))
        for name, data in members.items():
            file.writestr(name, data)
    return path


def test_a_pack_travels_whole_as_one_file_but_for_saved_turns(pack, tmp_path):
    Lessons(pack).add_requests([Request("en", "a patient's words")])
    export_pack(pack, file := tmp_path / "next.dragoman")
    arrived = Lessons(install_pack(file))
    assert [pair.target for pair in arrived.pairs()] == ["nem"]
    assert not any(b"patient's words" in data for data in stored(arrived.pack.folder).values())


def test_the_previous_version_can_be_restored_and_that_undone(pack):
    with pytest.raises(InputError, match="no earlier version"):
        restore_pack("qaa")
    install_pack(describe(pack, name="Second").folder)
    assert [restore_pack("qaa").name, restore_pack("qaa").name] == ["First", "Second"]


LINK = zipfile.ZipInfo("link")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


@pytest.mark.parametrize(
    ("members", "checksums", "cause"),
    [
        *(
            ({name: b"x"}, None, "not a safe name")
            for name in ("../out", "/out", "a\\..\\out", "C:out", "a/NUL.txt")
        ),
        ({LINK: b"/etc"}, None, "not an ordinary file"),
        ({"PACK.toml": b"x"}, None, "twice"),
        ({"a": b"x", "a/b": b"x"}, None, "damaged"),
        ({"zeros": bytes(60 * 2**20)}, None, "times its size"),
        ({}, {"pack.toml": "0"}, "has been changed"),
        ({}, {}, "files and checksums differ"),
        ({}, [], "damaged"),
        ({"pack.toml": MANIFEST.replace(b"1", b"2")}, None, "needs an update"),
        ({"pack.toml": MANIFEST.replace(b"qaa", b"../qaa")}, None, "needs a language tag"),
        ({"facts.toml": b"a = " + b"[" * 5000}, None, "cannot be read"),
        ({"phrases.tsv": b"id\tqaa\nask.fever\t{open\n"}, None, r"bad\.dragoman.phrases\.tsv, line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_hostile_or_damaged_file_changes_nothing(pack, own_home, tmp_path, members, checksums, cause):
    before = stored(own_home)
    with pytest.raises(InputError, match=cause):
        install_pack(archive(tmp_path / "bad.dragoman", {"pack.toml": MANIFEST} | members, checksums))
    assert stored(own_home) == before


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0, 1, exclude_max=True), st.binary(max_size=4), st.booleans())
def test_any_damage_to_the_file_is_refused_or_harmless(pack, tmp_path, where, noise, cut):
    data = (tmp_path / "first.dragoman").read_bytes()
    at = int(where * len(data))
    (file := tmp_path / "worn.dragoman").write_bytes(
        data[:at] + noise + (b"" if cut else data[at + len(noise) :])
    )
    before = stored(installing.installed("qaa"))
    try:
        installing.install(file, lambda pack: None)
    except InputError as error:
        assert "worn.dragoman" in str(error)
    assert stored(installing.installed("qaa")) == before


@pytest.mark.parametrize("renames", range(1, 6))
def test_a_kill_at_any_step_of_an_installation_leaves_a_whole_pack(pack, own_home, renames):
    script = f"""
import os, sys
from pathlib import Path
from dragoman.packs import installing
left = {renames}
def count(event, _):
    global left
    left -= event == "os.rename"
    if not left:
        os._exit(9)
sys.addaudithook(count)
installing.install(Path({str(describe(pack, name="Second").folder)!r}), lambda pack: None)
"""
    subprocess.run([sys.executable, "-c", script], check=False)
    found = Shelf().find("qaa")
    assert found.name == ("First" if renames <= 3 else "Second")
    assert [pair.target for pair in Lessons(found).pairs()] == ["nem"]
    installing.install(pack.folder, lambda pack: None)
    assert [path.name for path in (own_home / "packs").iterdir()] == ["qaa"]
    assert not list(own_home.glob("*.partial"))
