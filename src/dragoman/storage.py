"""Where Dragoman keeps things, and how it writes them so that a crash leaves nothing half done."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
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


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write a file or a new folder at. It becomes `path` only if the block succeeds."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is not an ordinary file; give a file's name")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", suffix=".partial", dir=path.parent))
    try:
        draft = scratch / path.name
        yield draft
        for written in [draft, *draft.rglob("*")]:
            if written.is_file():
                with written.open("r+b") as file:
                    os.fsync(file.fileno())
        if draft.is_dir() and path.is_dir():
            path.rename(scratch / f"{path.name}.replaced")
        draft.replace(path)
    except OSError as error:
        if error.errno and (not error.filename or str(error.filename).startswith(str(scratch))):
            error.filename, error.filename2 = str(path), None  # the name that the user knows
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
