"""A pack as one file: a zip archive of its folder, with a checksum for each member."""

import itertools
import json
import os
import re
import shutil
import sqlite3
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from dragoman.errors import InputError
from dragoman.storage import digest

SUFFIX = ".dragoman"
CHECKSUMS = "checksums.json"
MAX_BYTES = 4 * 2**30
MAX_FILES = 100_000
MAX_CHECKSUM_BYTES = 400 * MAX_FILES
MAX_DEPTH = 12
MAX_RATIO, ANY_RATIO_BYTES = 50, 50 * 2**20  # text and models shrink about fourfold; a bomb, a thousandfold
# What leaves its folder, is hidden, or is no file's name on some system.
_UNSAFE_NAME = re.compile(
    r'|\..*|.*[\x00-\x1f\\:*?"<>|].*|.*[. ]|(con|prn|aux|nul|com\d|lpt\d)(\..*)?', re.I | re.S
)


def copy_folder(folder: Path, target: Path) -> None:
    """Copy a pack that may be in use. Names that begin with a dot belong to this machine, and stay behind."""
    paths = list(itertools.islice(_files(folder), MAX_FILES + 1))
    _within_limits(folder, len(paths), sum(path.stat().st_size for path in paths))
    for path in paths:
        copy = target / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".sqlite":
            _copy_database(path, copy)
        else:
            shutil.copyfile(path, copy)


def write_archive(folder: Path, file: Path) -> None:
    """`folder` is a copy that nobody else is writing to."""
    names = {path.relative_to(folder).as_posix(): path for path in _files(folder)}
    names.pop(CHECKSUMS, None)
    for name in names:
        _check_name(folder, name)
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        archive.writestr(
            CHECKSUMS, json.dumps({name: digest(path) for name, path in names.items()}, indent=0)
        )
        for name, path in names.items():
            archive.write(path, name)


def read_archive(file: Path, target: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_members(file, members)
            checksums = json.loads(archive.read(CHECKSUMS))
            names = {member.filename for member in members} - {CHECKSUMS}
            if odd := names.symmetric_difference(checksums.keys()):
                raise InputError(f"{file} is damaged: its files and checksums differ at {min(odd)!r}")
            for name in sorted(names):
                if digest(Path(archive.extract(name, target))) != checksums[name]:
                    raise InputError(f"{file} is damaged: {name} has been changed; copy the pack again")
    except InputError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
        *(ValueError, KeyError, AttributeError, NotADirectoryError, FileExistsError),
    ) as error:
        raise InputError(f"{file} is not a language pack, or is damaged ({error}); copy it again") from error


def _check_members(file: Path, members: list[zipfile.ZipInfo]) -> None:
    size = sum(member.file_size for member in members)
    _within_limits(file, len(members), size)
    if size > max(ANY_RATIO_BYTES, MAX_RATIO * file.stat().st_size):
        raise InputError(f"{file} would unpack to over {MAX_RATIO} times its size, which no pack does")
    seen = set()
    for member in members:
        _check_name(file, member.orig_filename)
        folded = unicodedata.normalize("NFC", member.filename).casefold()
        if folded in seen or stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
            raise InputError(f"{file}: {member.filename!r} is there twice, or is not an ordinary file")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.header_offset < 0:
            raise InputError(f"{file} is damaged: {member.filename!r} is not packed as a pack's files are")
        if member.filename == CHECKSUMS and member.file_size > MAX_CHECKSUM_BYTES:
            raise InputError(f"{file} is damaged: its checksums are over {MAX_CHECKSUM_BYTES:,} bytes")
        seen.add(folded)


def _check_name(pack: Path, name: str) -> None:
    parts = name.split("/")
    if len(parts) > MAX_DEPTH or any(map(_UNSAFE_NAME.fullmatch, parts)):
        raise InputError(f"{pack}: {name[:200]!r} is not a safe name for a file inside a pack")


def _within_limits(pack: Path, count: int, size: int) -> None:
    if count > MAX_FILES or size > MAX_BYTES:
        raise InputError(f"{pack} is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 30} GB")


def _files(folder: Path) -> Iterator[Path]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name.endswith(".sqlite-journal"):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files(Path(entry))
        elif entry.is_file(follow_symlinks=False):
            yield Path(entry)
        else:
            raise InputError(f"{entry.path} is not an ordinary file; a pack holds no links")


def _copy_database(path: Path, copy: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as database, closing(sqlite3.connect(copy)) as snapshot:
            database.backup(snapshot)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} cannot be copied: {error}") from error
