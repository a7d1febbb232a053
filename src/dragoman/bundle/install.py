"""Install Dragoman and its languages from this folder, with no network: python3 install.py [FOLDER]"""

# This file is copied into each bundle and runs alone there. Any Python 3 must get far enough to say which is needed.

from __future__ import annotations

import argparse
import hashlib
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import Any

WINDOWS = sys.platform == "win32"
SCRIPTS = "Scripts" if WINDOWS else "bin"
VERSIONS = "program-"


class Failure(Exception):
    pass


def install(bundle: Path, folder: Path) -> int:
    """An earlier installation goes on working until this one is whole. Returns the status of its check-up."""
    print("Checking the files...", flush=True)
    verify(bundle)
    manifest = json.loads((bundle / "bundle.json").read_text(encoding="utf-8"))
    target = choose(manifest["targets"])
    if target["python"] != "{}.{}".format(*sys.version_info):
        return subprocess.call([*other_python(target["python"]), str(bundle / "install.py"), str(folder)])

    folder.mkdir(parents=True, exist_ok=True)
    program = Path(tempfile.mkdtemp(prefix=f"{VERSIONS}{manifest['version']}-", dir=folder))
    dragoman, options = str(program / SCRIPTS / "dragoman"), manifest["options"]
    try:
        print("Installing the program...", flush=True)
        install_wheels(program, [bundle / name for name in target["wheels"]])
        if subprocess.call([dragoman, "--help"], stdout=subprocess.DEVNULL):
            raise Failure("the program does not start on this computer")
    except BaseException:
        shutil.rmtree(program, ignore_errors=True)
        raise
    write_script(folder / ("dragoman.cmd" if WINDOWS else "dragoman"), [dragoman])
    start = folder / {"win32": "start.cmd", "darwin": "start.command"}.get(sys.platform, "start.sh")
    write_script(start, [dragoman, "serve", *options])
    for earlier in folder.glob(f"{VERSIONS}*"):
        if earlier != program and (earlier / "pyvenv.cfg").is_file():
            shutil.rmtree(earlier, ignore_errors=True)

    print("Installing the languages...", flush=True)
    languages = manifest["languages"]
    sources = [str(bundle / each["pack"]) if "pack" in each else each["tag"] for each in languages]
    adding = [dragoman, "languages", "add", *sources, "--models", str(bundle / "models"), *options]
    added = subprocess.run(adding, capture_output=True, encoding="utf-8", errors="replace")
    if added.returncode:  # otherwise the check-up says all that matters
        print(added.stderr, file=sys.stderr, flush=True)
    print("Trying it out...", flush=True)
    checked = subprocess.call([dragoman, "doctor", *(each["tag"] for each in languages), *options])
    faults = ", with the faults above" if added.returncode or checked else ""
    print(f"Dragoman is installed{faults}. To begin, open {start}")
    return checked or added.returncode


def verify(bundle: Path) -> None:
    for line in (bundle / "SHA256SUMS").read_text(encoding="utf-8", errors="replace").splitlines():
        expected, _, name = line.partition("  ")
        digest = hashlib.sha256()
        if (bundle / name).is_file():
            with (bundle / name).open("rb") as file:
                for block in iter(lambda: file.read(2**20), b""):
                    digest.update(block)
        if digest.hexdigest() != expected:
            raise Failure(
                f"{name or 'SHA256SUMS'} is missing or damaged; copy the bundle again, to another stick"
            )


def choose(targets: list[dict[str, Any]]) -> dict[str, Any]:
    """The one for this Python, or else for another that this computer has."""
    running = "{}.{}".format(*sys.version_info)
    here = [
        each for each in targets if (each["system"], each["machine"]) == (sys.platform, platform.machine())
    ]
    for target in sorted(here, key=lambda each: each["python"] != running):
        if target["python"] == running or other_python(target["python"]):
            return target
    raise Failure(
        f"this bundle is for {' or '.join(each['name'] for each in targets)}, and this is Python {running} on "
        f"{platform.system()} {platform.machine()}; "
        "install such a Python, or make the bundle with --system and --python"
    )


def other_python(version: str) -> list[str]:
    """The command that starts it; empty if there is none."""
    command = ["py", f"-{version}"] if WINDOWS else [f"python{version}"]
    probe = [*command, "-c", "import sys; print('%d.%d' % sys.version_info[:2])"]
    found = (
        shutil.which(command[0])
        and subprocess.run(probe, capture_output=True).stdout.strip() == version.encode()
    )
    return command if found else []


def install_wheels(program: Path, wheels: list[Path]) -> None:
    """pip runs from its own wheel, since some systems' Python comes without it."""
    venv.create(program, symlinks=not WINDOWS)
    pip = next(wheel for wheel in wheels if wheel.name.startswith("pip-")) / "pip"
    flags = [
        "--no-index",
        "--no-deps",
        "--no-compile",
        "--no-cache-dir",
        "--disable-pip-version-check",
        "--quiet",
    ]
    command = [str(program / SCRIPTS / "python"), "-I", str(pip), "--isolated", "install", *flags]
    if subprocess.call([*command, *map(str, wheels)], env={**os.environ, "PIP_CONFIG_FILE": os.devnull}):
        raise Failure("the program could not be installed; the line above says why")


def write_script(path: Path, command: list[str]) -> None:
    if WINDOWS:
        quoted = " ".join('"{}"'.format(word.replace("%", "%%")) for word in command)
        text = f"@chcp 65001 >nul\n@{quoted} %*\n"
    else:
        text = f'#!/bin/sh\nexec {" ".join(map(shlex.quote, command))} "$@"\n'
    draft = path.with_name(f".{path.name}.partial")
    draft.write_text(text, encoding="utf-8")
    draft.chmod(0o755)
    draft.replace(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: Dragoman, in your home folder")
    folder = parser.parse_args().folder
    try:
        return install(Path(__file__).resolve().parent, (folder or Path.home() / "Dragoman").resolve())
    except (Failure, OSError) as error:
        print(f"Dragoman was not installed: {error}", file=sys.stderr)
        return 2
    finally:
        if WINDOWS and not folder and sys.stdin.isatty():  # a window that a double click opened would vanish
            input("Press Enter to close this window.")


if __name__ == "__main__":
    sys.exit(main())
