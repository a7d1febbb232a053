"""Moving packs in and out of the data folder."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from dragoman.errors import DragomanError, InputError
from dragoman.packs.archive import SUFFIX, copy_folder, read_archive, write_archive
from dragoman.packs.pack import Pack
from dragoman.storage import delete, home, lock, replacing, settled, sweep


def installed(tag: str) -> Path:
    return home() / "packs" / tag


def previous(tag: str) -> Path:
    """The version that the last installation replaced."""
    return home() / "previous" / tag


def install(path: Path, try_out: Callable[[Pack], None]) -> Pack:
    """From a pack's file or folder. Nothing changes unless all of it is sound, and `try_out` raises nothing."""
    incoming = home() / "incoming"
    with lock(incoming):
        sweep(incoming)
        with TemporaryDirectory(".partial", ".incoming.", incoming.parent) as scratch:
            tag = _fetch(path, copy := Path(scratch, "pack"), try_out).tag
            sweep(installed(tag))
            with replacing(installed(tag), keep=previous(tag)) as draft:
                copy.rename(draft)
    return Pack.open(installed(tag))


def unpack(path: Path, folder: Path, try_out: Callable[[Pack], None]) -> Pack:
    """Like `install`, into a new folder."""
    if folder.exists():
        raise InputError(f"{folder} exists already; give a new folder")
    with replacing(folder) as draft:
        _fetch(path, draft, try_out)
    return Pack.open(folder)


def export(pack: Pack, path: Path) -> None:
    """As one file if it is a taught pack or `path` ends in .dragoman, else as a folder to edit."""
    if path.exists():
        raise InputError(f"{path} exists already; give a new name")
    if path.resolve().is_relative_to(pack.folder.resolve()):
        raise InputError(f"{path} is inside the pack; give a place outside it")
    with replacing(path) as draft:
        if pack.source or path.suffix.lower() == SUFFIX:
            copy_folder(pack.folder, copy := draft.with_name(".copy"))
            write_archive(copy, draft)
        else:
            copy_folder(pack.folder, draft)


def uninstall(tag: str) -> None:
    for folder in (previous(tag), installed(tag)):
        delete(folder)


def restorable(tag: str) -> Path:
    if not (folder := settled(previous(tag))).is_dir():
        raise InputError(
            f"no earlier version of the {tag} pack is kept; `languages remove` takes this one out"
        )
    return folder


def _fetch(path: Path, copy: Path, try_out: Callable[[Pack], None]) -> Pack:
    if path.is_dir():
        copy_folder(Pack.open(path).folder, copy)
    else:
        read_archive(path, copy)
    try:
        pack = Pack.open(copy)
        for file in copy.glob("*.toml"):
            pack.data(file.stem)  # a file that cannot be read is refused now, not in a conversation
        try_out(pack)
    except DragomanError as error:
        raise InputError(str(error).replace(str(copy), str(path))) from error
    return pack
