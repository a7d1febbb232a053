"""Lessons in from files, and out to them. An import cannot be undone and an export holds voices, so: the host only."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse

from dragoman.errors import InputError
from dragoman.languages import export_pack
from dragoman.packs.archive import SUFFIX
from dragoman.teach import exchange, voice
from dragoman.teach.curriculum import publish
from dragoman.teach.exchange import Imported
from dragoman.teach.field import SavedTurns
from dragoman.web.clinic import HOST_ONLY, TheClinic
from dragoman.web.messages import Name
from dragoman.web.workbench import desk
from dragoman.web.workbench.desk import TheLessons
from dragoman.web.workbench.transfer import TheUpload, Upload, download, own_name

router = APIRouter(tags=["files"], dependencies=HOST_ONLY)


@router.put("/import")
def import_file(upload: TheUpload, lessons: TheLessons) -> Imported:
    """A table, a TMX file, or a zip of tables with their recordings."""
    return _told(exchange.import_file(lessons, upload.path, confined=True), upload)


@router.put("/import/documents")
def import_documents(upload: TheUpload, lessons: TheLessons) -> Imported:
    """A document in the language taught from, and then its translation."""
    return _told(exchange.import_documents(lessons, *_two(upload)), upload)


@router.post("/import/saved-turns")
def import_saved_turns(lessons: TheLessons) -> Imported:
    """Move this computer's saved turns, of this language, into what volunteers are asked first."""
    return Imported({"requests": SavedTurns().hand_over(lessons)})


@router.get("/export")
def export(
    what: Name, lessons: TheLessons, format: Literal["xlsx", "csv", "tsv", "tmx", "zip"] = "zip"
) -> FileResponse:
    """`what` is pairs, words, pronunciations, recordings, texts or documents."""
    pack = lessons.pack
    if what == "documents":
        names = (f"{pack.source}.txt", f"{pack.tag}.txt")
        return _zipped(
            f"{pack.tag}-{what}",
            lambda folder: exchange.export_documents(lessons, *(folder / name for name in names)),
        )
    if what not in exchange.WHAT:
        raise InputError(f"choose what to export from {', '.join(exchange.WHAT)} and documents")
    suffix = "zip" if what == "recordings" else format
    return download(f"{pack.tag}-{what}.{suffix}", lambda path: exchange.export_file(lessons, path, what))


@router.get("/pack")
def export_whole(lessons: TheLessons) -> FileResponse:
    """The pack as one file, to install or to go on teaching elsewhere."""
    publish(lessons)
    return download(lessons.pack.tag + SUFFIX, lambda path: export_pack(lessons.pack, path))


@router.get("/piper")
def export_for_piper(speaker: Name, lessons: TheLessons) -> FileResponse:
    """One speaker's recordings, in the layout that Piper trains from."""
    return _zipped(
        f"{lessons.pack.tag}-piper", lambda folder: voice.export_for_piper(lessons, speaker, folder)
    )


@router.put("/piper", status_code=204)
def import_piper(upload: TheUpload, lessons: TheLessons, clinic: TheClinic) -> None:
    """A Piper voice's .onnx file, and then its .json file."""
    model, settings = _two(upload)
    settings.rename(f"{model}.json")
    voice.import_piper(lessons.pack, model)
    desk.changed(clinic, lessons.pack)


def _told(found: Imported, upload: Upload) -> Imported:
    problems, notes = (
        tuple(own_name(line, upload.folder) for line in lines) for lines in (found.problems, found.notes)
    )
    return replace(found, problems=problems, notes=notes)


def _two(upload: Upload) -> tuple[Path, Path]:
    if len(upload.paths) != 2:
        raise InputError("give two files")
    return upload.paths[0], upload.paths[1]


def _zipped(name: str, write: Callable[[Path], object]) -> FileResponse:
    def archive(path: Path) -> None:
        write(folder := path.with_name("files"))
        shutil.make_archive(str(path.with_suffix("")), "zip", folder)

    return download(f"{name}.zip", archive)
