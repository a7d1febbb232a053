"""A zip of tables with their recordings, which is how a browser sends and takes them."""

import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from dragoman.errors import InputError

MAX_BYTES, MAX_FILES, MAX_DEPTH = 4_000_000_000, 60_000, 20
MAX_SHRINKAGE = 100  # speech shrinks by half at most, and a table to about a tenth
TABLES = (".csv", ".tsv", ".xlsx", ".tmx")
_UTF8_NAME = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeDecodeError)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A temporary folder with the zip's ordinary files, less those that an operating system slips in."""
    with tempfile.TemporaryDirectory(prefix="dragoman-") as scratch:
        folder = Path(scratch) / "zip"
        folder.mkdir()
        try:
            with zipfile.ZipFile(path) as archive:
                _extract(path, archive, folder)
        except (*_DAMAGE, OSError) as error:
            if getattr(error, "errno", None):  # the disk's fault; bzip2's errors have no number
                raise
            raise InputError(
                f"{path} is damaged, has a password or is not a zip; zip the folder again"
            ) from error
        try:
            yield folder
        except InputError as error:
            raise InputError(str(error).replace(str(folder), str(path))) from error


def tables_in(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    tables = [path for path in files if path.suffix.lower() in TABLES]
    if not (tables := tables or [path for path in files if path.suffix.lower() == ".txt"]):
        raise InputError(f"{folder} holds no table; put a .csv, .tsv, .xlsx or .tmx file in it")
    return tables


def _extract(path: Path, archive: zipfile.ZipFile, folder: Path) -> None:
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    size = sum(member.file_size for member in members)
    if len(members) > MAX_FILES or size > MAX_BYTES:
        raise InputError(f"{path} holds over {MAX_FILES:,} files or {MAX_BYTES // 10**9} GB; split it")
    if size > MAX_SHRINKAGE * max(path.stat().st_size, 1_000_000):
        raise InputError(f"{path} unpacks to over {MAX_SHRINKAGE} times its size, as no table or speech does")
    for member in members:
        if member.header_offset < 0:
            raise zipfile.BadZipFile(member.filename)
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = PurePosixPath(name.replace("\\", "/")).parts
        target = folder.joinpath(*parts)
        if not 0 < len(parts) <= MAX_DEPTH or not target.resolve().is_relative_to(folder.resolve()):
            raise InputError(
                f"{path} has a file outside its own folder or far too deep in it: {name[:100]!r}"
            )
        if any(part.startswith((".", "~$", "__MACOSX")) for part in parts):
            continue
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, target.open("xb") as file:
                shutil.copyfileobj(packed, file)
        except (FileExistsError, NotADirectoryError) as error:
            raise InputError(f"{path} has two files named {name[:100]!r}; zip the folder again") from error
