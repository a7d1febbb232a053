"""Making a wheel again from what it installed. That needs no network, no source and no registry."""

import base64
import csv
import hashlib
import io
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution
from pathlib import Path, PurePosixPath

from packaging.tags import Tag, parse_tag
from packaging.utils import canonicalize_name

import dragoman
from dragoman.errors import InputError

# An installer's own notes. direct_url.json says where it came from, sometimes with a password.
INSTALLERS_NOTES = {"RECORD", "INSTALLER", "REQUESTED", "direct_url.json", "uv_cache.json", "uv_build.json"}


def wheel_tags(installed: Distribution) -> frozenset[Tag]:
    """Empty if it cannot be packed again, as when a system's package manager installed it."""
    if not installed.read_text("RECORD"):
        return frozenset()
    lines = (installed.read_text("WHEEL") or "").splitlines()
    return frozenset(tag for line in lines if line.startswith("Tag: ") for tag in parse_tag(line[5:].strip()))


def repack(installed: Distribution, folder: Path) -> Path:
    tags = wheel_tags(installed)
    parts = (
        ".".join(sorted({getattr(tag, part) for tag in tags})) for part in ("interpreter", "abi", "platform")
    )
    name = canonicalize_name(installed.name).replace("-", "_")
    path = folder / f"{name}-{installed.version}-{'-'.join(parts)}.whl"
    if path.exists():  # for another target
        return path
    files, record = dict(_files(installed)), io.StringIO()
    info = next(inside for inside in files if inside.name == "WHEEL" and len(inside.parts) == 2).parent
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as wheel:
        for inside, file in files.items():
            if not file.is_file():
                raise InputError(f"{file} is missing; install {installed.name} again")
            wheel.write(file, str(inside))
            with file.open("rb") as content:
                digest = base64.urlsafe_b64encode(hashlib.file_digest(content, "sha256").digest())
            rows.writerow([inside, f"sha256={digest.decode().rstrip('=')}", file.stat().st_size])
        rows.writerow([info / "RECORD", "", ""])
        wheel.writestr(str(info / "RECORD"), record.getvalue())
    return path


def _files(installed: Distribution) -> Iterator[tuple[PurePosixPath, Path]]:
    """Commands are left out: the installer makes them anew from the entry points."""
    own = installed.name == dragoman.__name__
    for entry in installed.files or ():
        in_info = entry.parts[0].endswith(".dist-info")
        outside = entry.parts[0] == ".." or entry.is_absolute()
        if entry.name not in INSTALLERS_NOTES if in_info else not (own or outside or entry.suffix == ".pyc"):
            yield PurePosixPath(entry), Path(entry.locate())
    if own:  # an editable installation lists only a pointer to its source
        root = Path(dragoman.__file__).parent
        for file in sorted(root.rglob("*")):
            inside = PurePosixPath(file.relative_to(root.parent).as_posix())
            if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in inside.parts):
                yield inside, file
