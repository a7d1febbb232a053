"""Putting a bundle together. It suits FAT32: no links, no permissions, and no file of 4 GB."""

import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from dragoman.bundle.targets import Target
from dragoman.bundle.wheels import PROGRAM, gather
from dragoman.engines import Engines
from dragoman.errors import InputError, Unavailable
from dragoman.languages import export_pack, install, models_in_use
from dragoman.models import checksums
from dragoman.models.catalogue import PIVOT, Model
from dragoman.packs import Pack
from dragoman.packs.archive import SUFFIX
from dragoman.packs.pack import BUILT_IN
from dragoman.storage import replacing, sweep

MANIFEST = "bundle.json"
LARGEST_BYTES = 2**32 - 1
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Bundle:
    folder: Path
    languages: tuple[str, ...]
    models: tuple[str, ...]
    targets: tuple[str, ...]
    size_mb: int
    lacking: tuple[str, ...]
    """What these languages could use, and the bundle does not hold."""


def write_bundle(
    place: Path,
    engines: Engines,
    packs: Sequence[Pack],
    targets: Sequence[Target],
    *,
    extras: Sequence[str] = (),
    options: Sequence[str] = (),
) -> Bundle:
    """Fetches what the languages lack. The installed Dragoman is started with `options`, such as --small."""
    folder = folder_in(place)
    sources = (engines.shelf.get(tag) for tag in (*(pack.source for pack in packs), PIVOT) if tag)
    packs = list({pack.tag: pack for pack in (*packs, *filter(None, sources))}.values())
    lacking = install(engines, packs)
    if lacking and not engines.chooser.standing(engines.chooser.recognisers(PIVOT)).model:
        raise Unavailable(lacking[-1])
    used = models_in_use(engines, packs)
    models = [model for model in used if model.repo]
    lacking += [f"{model.name} is not in the bundle; {model.remedy} there" for model in used if model.remedy]
    sweep(folder)
    _require_room(folder, engines, models)
    with replacing(folder) as draft:
        for part in ("wheels", "models", "packs"):
            (draft / part).mkdir(parents=True)
        manifest = {
            "format": 1,
            "version": version(PROGRAM),
            "languages": [_add_pack(pack, draft) for pack in packs],
            "options": list(options),
            "targets": [_add_wheels(target, draft, extras) for target in targets],
        }
        for model in models:
            engines.store.copy(engines.store.path(model), draft / "models" / model.name)
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")
        shutil.copyfile(HERE / "install.py", draft / "install.py")
        (draft / "README.txt").write_text(_instructions(packs, targets, models), "utf-8", newline="\r\n")
        sizes = {path: path.stat().st_size for path in draft.rglob("*") if path.is_file()}
        if large := [path.name for path, size in sizes.items() if size > LARGEST_BYTES]:
            raise InputError(f"{large[0]} is over 4 GB, which a FAT32 stick cannot hold; leave it out")
        checksums.seal(draft)
    return Bundle(
        folder,
        tuple(pack.tag for pack in packs),
        tuple(model.name for model in models),
        tuple(map(str, targets)),
        sum(sizes.values()) // 10**6,
        tuple(lacking),
    )


def folder_in(place: Path) -> Path:
    """The place itself or, if that is a stick's root or holds other things, `dragoman` in it."""
    place = place.resolve()
    if place.exists() and not place.is_dir():
        raise InputError(f"{place} is a file; give a folder")
    for folder in (place, place / PROGRAM):
        if not folder.exists() or (_may_replace(folder) and not Path.cwd().is_relative_to(folder)):
            return folder
    raise InputError(f"{place / PROGRAM} holds other files than a bundle's; give a new folder")


def _may_replace(folder: Path) -> bool:
    """It is empty, or holds an earlier bundle and nothing that anyone has added."""
    if not folder.is_dir() or os.path.ismount(folder):
        return False
    if not ((folder / MANIFEST).is_file() and checksums.is_sealed(folder)):
        return not any(folder.iterdir())
    own = {*checksums.listed(folder), checksums.SUMS}
    files = (
        path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(("._", ".DS_"))
    )
    return all(path.relative_to(folder).as_posix() in own for path in files)


def _require_room(folder: Path, engines: Engines, models: Sequence[Model]) -> None:
    """So that a stick which is far too small is refused at once."""
    needed = sum(path.stat().st_size for model in models for path in engines.store.path(model).rglob("*"))
    free = shutil.disk_usage(next(parent for parent in folder.parents if parent.exists())).free
    if needed > free:
        raise InputError(
            f"the models alone need {needed // 10**6:,} MB, and {folder.parent} has {free // 10**6:,} free"
        )


def _add_pack(pack: Pack, draft: Path) -> dict[str, str]:
    if pack.folder.parent == BUILT_IN:
        return {"tag": pack.tag}
    export_pack(pack, draft / (file := f"packs/{pack.tag}{SUFFIX}"))
    return {"tag": pack.tag, "pack": file}


def _add_wheels(target: Target, draft: Path, extras: Sequence[str]) -> dict[str, object]:
    return {
        "name": str(target),
        "system": target.system,
        "machine": target.machine,
        "python": target.version,
        "wheels": [f"wheels/{wheel.name}" for wheel in gather(target, draft / "wheels", extras)],
    }


def _instructions(packs: Sequence[Pack], targets: Sequence[Target], models: Sequence[Model]) -> str:
    return (
        (HERE / "README.txt")
        .read_text(encoding="utf-8")
        .format(
            version=version(PROGRAM),
            languages=", ".join(pack.name for pack in packs),
            targets="\n".join(f"    {target}" for target in targets),
            models="\n".join(f"    {model.name} ({model.repo}): {model.licence}" for model in models),
        )
    )
