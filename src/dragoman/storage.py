"""Where Dragoman keeps things, and how it writes them so that a crash leaves nothing half done."""

import glob
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from dragoman.errors import InputError


def home() -> Path:
    """The data folder: `models/`, installed `packs/`, and the `site/`'s own tables."""
    return Path(os.environ.get("DRAGOMAN_HOME") or platformdirs.user_data_dir("dragoman", appauthor=False))


def lock(path: Path) -> FileLock:
    """Held while a file is read, changed and written, so that two writers do not each keep only their own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(f".{path.name}.lock"))


def digest(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def settled(folder: Path) -> Path:
    """The folder, or its last whole version if `replacing` is between its two renames or was killed there."""
    return _aside(folder) if not folder.exists() and _aside(folder).is_dir() else folder


@contextmanager
def replacing(path: Path, keep: Path | None = None) -> Iterator[Path]:
    """Give a path to write a file or a new folder at. It becomes `path` only if the block succeeds.

    A folder that it replaces is deleted, or moved to `keep`.
    """
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is not an ordinary file; give a file's name")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", suffix=".partial", dir=path.parent))
    try:
        draft = scratch / path.name
        yield draft
        for written in [draft, *draft.rglob("*")]:
            _flush(written)
        if draft.is_dir():
            _swap(draft, path, keep)
        else:
            draft.replace(path)
        _flush(path.parent)
    except OSError as error:
        if error.errno and (not error.filename or str(error.filename).startswith(str(scratch))):
            error.filename, error.filename2 = str(path), None  # the name that the user knows
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def delete(folder: Path) -> None:
    """Delete a folder so that no half of it is ever found under its name."""
    for version in (_aside(folder), folder):
        if version.is_dir():
            scratch = tempfile.mkdtemp(prefix=f".{folder.name}.", suffix=".partial", dir=folder.parent)
            version.rename(Path(scratch, "deleted"))
            shutil.rmtree(scratch)


def sweep(path: Path) -> None:
    """Delete the drafts of `path` that killed processes left. Hold a lock that its writers hold."""
    for scratch in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
        shutil.rmtree(scratch, ignore_errors=True)


def _swap(draft: Path, path: Path, keep: Path | None) -> None:
    aside = _aside(path)
    if path.is_dir():
        if aside.is_dir():
            aside.rename(draft.with_name(".stale"))
        path.rename(aside)
    draft.replace(path)
    if aside.is_dir():
        if keep:
            delete(keep)
            keep.parent.mkdir(parents=True, exist_ok=True)
        aside.rename(keep or draft.with_name(".replaced"))


def _aside(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.replaced")


def _flush(path: Path) -> None:
    if path.is_file():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot flush one
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
