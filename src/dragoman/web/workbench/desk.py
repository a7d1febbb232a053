"""The packs being taught: those begun on the page, and any taught one given with `--pack`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import Depends
from pydantic import Field

from dragoman.engines import Engines
from dragoman.errors import InputError
from dragoman.packs import Pack, installing
from dragoman.packs.pack import LANGUAGE_TAG
from dragoman.storage import home
from dragoman.teach.lessons import Lessons
from dragoman.web.clinic import Clinic, TheClinic
from dragoman.web.limits import Refused
from dragoman.web.messages import Name, Strict, Text

Loaded = TypeVar("Loaded")


class Named(Strict):
    name: Name


class Skipped(Strict):
    skip: list[Text] = Field(default_factory=list, max_length=1000)


def teaching() -> Path:
    return home() / "teaching"


def folders(engines: Engines) -> dict[str, Path]:
    """By tag, in lower case."""
    given = (pack for pack in engines.shelf if pack.source and pack.folder != installing.installed(pack.tag))
    own = (folder for folder in sorted(teaching().glob("[!.]*")) if folder.is_dir())
    return {folder.name.lower(): folder for folder in own} | {pack.tag.lower(): pack.folder for pack in given}


def vacant(engines: Engines, tag: str) -> Path:
    """The folder for a language that is not being taught yet."""
    if not LANGUAGE_TAG.fullmatch(tag):
        raise InputError(
            f"{tag!r} is not a language's code; give its two or three letters, such as ay or mdw"
        )
    if tag.lower() in folders(engines):
        raise InputError(
            f"{tag} is being taught here already; open it from the list, or give a dialect a code of its own, "
            f"such as {tag}-x-north"
        )
    return teaching() / tag.lower()


def changed(clinic: Clinic, pack: Pack) -> None:
    """Conversations use a `--pack` folder itself, so they take up what has been learned."""
    if any(other.folder == pack.folder for other in clinic.installer.engines.shelf):
        clinic.installer.renew()


def resident(engines: Engines, pack: Pack, part: str, load: Callable[[Path], Loaded]) -> Loaded | None:
    """A learned part, kept loaded within the server's memory budget until it is built again."""
    if not (folder := pack.learned(part)):
        return None
    return engines.residents.get(("workbench", folder), folder, lambda: load(folder), pack.version(folder))


async def _engines(clinic: TheClinic) -> Engines:
    return clinic.installer.engines


TheEngines = Annotated[Engines, Depends(_engines)]


def _lessons(tag: str, engines: TheEngines) -> Lessons:
    if not (folder := folders(engines).get(tag.lower())):
        raise Refused(404, f"{tag} is not being taught on this computer")
    return Lessons(Pack.open(folder))


TheLessons = Annotated[Lessons, Depends(_lessons)]
