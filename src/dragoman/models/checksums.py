"""A folder's list of SHA-256 sums, in the format of `sha256sum`. Weights with a flipped bit still load."""

from pathlib import Path

from dragoman.storage import digest

SUMS = "SHA256SUMS"


def seal(folder: Path) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / SUMS)
    lines = (f"{digest(path)}  {path.relative_to(folder).as_posix()}\n" for path in files)
    (folder / SUMS).write_text("".join(lines), encoding="utf-8", newline="\n")


def is_sealed(folder: Path) -> bool:
    return (folder / SUMS).is_file()


def listed(folder: Path) -> dict[str, str]:
    """Each file's sum, by its path in the folder."""
    lines = (folder / SUMS).read_text(encoding="utf-8", errors="replace").splitlines()
    return {name: expected for expected, _, name in (line.partition("  ") for line in lines)}


def damaged(folder: Path) -> list[str]:
    """The files that are missing, or not as they were when the folder was sealed."""
    sums = listed(folder)
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    found = [name or SUMS for name in sums if name not in present or digest(folder / name) != sums[name]]
    return found if sums else [SUMS]
