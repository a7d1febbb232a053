"""Bundles of a tiny stand-in program, so that the logic is tested without packing a gigabyte."""

import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import partial
from importlib import metadata

import pytest

from dragoman import InputError
from dragoman.bundle import wheels, writing
from dragoman.bundle.repacking import repack
from dragoman.bundle.targets import Target
from dragoman.models import checksums

PROGRAM = "import sys\ndef main():\n    print('ran', *sys.argv[1:], file=open(sys.prefix + '/runs', 'a'))\n"


def pretend_installed(site, name, *requires, tag="py3-none-any", version="1.0", files=None):
    info = f"{name}-{version}.dist-info"
    lines = [f"Name: {name}", f"Version: {version}", "Provides-Extra: more"]
    files = {
        f"{name}.py": PROGRAM,
        f"{info}/METADATA": "\n".join(
            ["Metadata-Version: 2.1", *lines, *(f"Requires-Dist: {r}" for r in requires)]
        ),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/direct_url.json": '{"url": "https://user:secret@host.invalid/"}',
        **{f"{info}/{key}": text for key, text in (files or {}).items()},
    }
    (site / info).mkdir(parents=True)
    for path, text in files.items():
        (site / path).write_text(text)
    (site / info / "RECORD").write_text("".join(f"{path},,\n" for path in [*files, f"../../bin/{name}"]))
    return metadata.PathDistribution(site / info)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """pip looks in `site/index` and nowhere else."""
    (index := tmp_path / "site" / "index").mkdir(parents=True)
    monkeypatch.syspath_prepend(index.parent)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    return index.parent


def test_each_system_gets_the_wheels_that_its_conditions_ask_for(site, tmp_path):
    pretend_installed(
        site, "demo", "core[more]", "winonly; sys_platform == 'win32'", "unasked; extra == 'more'"
    )
    pretend_installed(site, "core", "leaf; extra == 'more'", tag="cp311-abi3-manylinux2014_x86_64")
    pretend_installed(site, "leaf")
    for name, version in [("core", "1.0"), ("core", "2.0"), ("winonly", "3.0")]:
        other = pretend_installed(tmp_path / "other", name, tag="cp311-abi3-win_amd64", version=version)
        repack(other, site / "index")

    def gathered(system):
        found = wheels.gather(Target.of(system, "3.12"), tmp_path, program="demo")
        return {wheel.name for wheel in found if not wheel.name.startswith(("pip-", "demo-"))}

    assert gathered("linux") == {"core-1.0-cp311-abi3-manylinux2014_x86_64.whl", "leaf-1.0-py3-none-any.whl"}
    assert gathered("windows") == {
        "core-1.0-cp311-abi3-win_amd64.whl",
        "winonly-3.0-cp311-abi3-win_amd64.whl",
    }
    with pytest.raises(InputError, match=r"no wheel of core for Python 3\.12 on macOS arm64"):
        gathered("macos")


def test_the_program_is_packed_from_its_installation_without_saying_where_that_came_from(tmp_path):
    names = zipfile.ZipFile(repack(metadata.distribution("dragoman"), tmp_path)).namelist()
    assert {"dragoman/web/static/index.html", "dragoman/bundle/install.py"} <= set(names)
    assert not [name for name in names if name.endswith((".pth", ".pyc", "direct_url.json"))]


@pytest.mark.parametrize(("system", "python"), [("amiga", None), (None, "3.9"), (None, "three")])
def test_an_impossible_target_is_refused(system, python):
    with pytest.raises(InputError, match=system or python):
        Target.of(system, python)


@pytest.fixture
def write(site, engines, monkeypatch):
    """The stand-in's command is named dragoman, and its one model is a voice."""
    pretend_installed(site, "demo", files={"entry_points.txt": "[console_scripts]\ndragoman = demo:main\n"})
    monkeypatch.setattr(writing, "gather", partial(wheels.gather, program="demo"))
    used = writing.models_in_use
    monkeypatch.setattr(
        writing, "models_in_use", lambda *of: [m for m in used(*of) if m.family == "piper"][:1]
    )
    french = engines.shelf.find("fr")
    return lambda place, target=None: writing.write_bundle(
        place, engines, [french], [target or Target.of()], options=["--small"]
    )


def install(bundle, folder):
    command = [sys.executable, str(bundle.folder / "install.py"), str(folder)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.skipif(os.name != "posix", reason="it starts the shell script")
def test_a_bundle_installs_in_one_step_unless_it_is_damaged(write, tmp_path):
    (stick := tmp_path / "my stick").mkdir()
    (stick / "holiday.jpg").write_text("kept")
    bundle = write(stick)
    assert bundle.folder == stick / "dragoman" and bundle.languages == ("fr", "en")
    assert not any(path.is_symlink() for path in stick.rglob("*")) and not checksums.damaged(bundle.folder)

    done = install(bundle, folder := tmp_path / "Clínica's copy")
    assert done.returncode == 0, done.stderr
    (runs,) = folder.glob("*/runs")
    assert (
        f"languages add fr en --models {bundle.folder / 'models'} --small\nran doctor fr en"
        in runs.read_text()
    )
    (start,) = folder.glob("start.*")

    os.truncate(next(bundle.folder.glob("models/*/*.onnx")), 1000)
    refused = install(bundle, folder)
    assert refused.returncode == 2 and ".onnx is missing or damaged" in refused.stderr
    subprocess.check_call([start, "--lan"])
    assert runs.read_text().endswith("ran serve --small --lan\n")

    assert not checksums.damaged(write(stick).folder)  # written over the earlier one
    (bundle.folder / "notes.txt").write_text("mine")
    assert writing.folder_in(bundle.folder) != bundle.folder
    with pytest.raises(InputError, match="other files"):
        write(stick)


def test_another_kind_of_computer_is_told_what_the_bundle_is_for(write, tmp_path):
    bundle = write(tmp_path / "stick", replace(Target.of(), machine="vax"))
    assert json.loads((bundle.folder / "bundle.json").read_text())["targets"][0]["machine"] == "vax"
    refused = install(bundle, tmp_path / "copy")
    assert refused.returncode == 2 and "vax, and this is Python 3." in refused.stderr
    assert not (tmp_path / "copy").exists()


def test_a_file_too_large_for_fat32_leaves_nothing(write, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "LARGEST_BYTES", 10**7)
    with pytest.raises(InputError, match="FAT32"):
        write(tmp_path / "stick" / "bundle")
    assert not list((tmp_path / "stick").iterdir())
