"""Building a pack, measuring it on a table, and putting it to use."""

import shutil
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from dragoman.errors import InputError
from dragoman.languages import install_pack, restore_pack
from dragoman.storage import replacing
from dragoman.teach import building
from dragoman.teach.curriculum import publish
from dragoman.web.clinic import HOST_ONLY, Staff, TheClinic
from dragoman.web.installer import require_installed
from dragoman.web.limits import Refused
from dragoman.web.messages import Name, Strict, Text
from dragoman.web.records import Record
from dragoman.web.workbench import desk
from dragoman.web.workbench.desk import TheEngines, TheLessons
from dragoman.web.workbench.runs import Child, Run, Runs
from dragoman.web.workbench.transfer import TheUpload, new_folder, own_name

router = APIRouter(tags=["building"])

UNFINISHED = ".unfinished.json"  # the order of a build that has not ended, to be given again
MOST_MINUTES = 7 * 24 * 60
Task = Literal["build", "evaluate"]

_runs = Runs()


class Order(Strict):
    only: Name | None = None
    minutes: Annotated[float, Field(gt=0, le=MOST_MINUTES)] | None = None
    start_from: Text | None = None


@router.post("/build", status_code=202)
def start_build(order: Order, lessons: TheLessons, clinic: TheClinic, device: Staff) -> Run:
    """As `dragoman teach build`. `start_from` may name a folder or a download, so only the host may give it."""
    if order.start_from and device.kind != "host":
        raise Refused(403, "a model to start from can only be chosen on the computer that runs Dragoman")
    pack, note = lessons.pack, lessons.pack.folder / UNFINISHED

    def ended(run: Run, state: str) -> None:
        if state != "stopped":
            note.unlink(missing_ok=True)
        desk.changed(clinic, pack)

    def begin() -> Child:
        with replacing(note) as draft:
            draft.write_text(order.model_dump_json(), "utf-8")
        return Child(pack, Run("build"), order.model_dump(), ended)

    return _runs.start(begin)


@router.get("/scores")
def scores(lessons: TheLessons, engines: TheEngines) -> Record:
    """What each part measured of itself, the order of an `unfinished` build, and `translators` to start from."""
    try:
        unfinished = Order.model_validate_json((lessons.pack.folder / UNFINISHED).read_bytes())
    except (FileNotFoundError, ValueError):
        unfinished = None
    tags = lessons.pack.source, lessons.pack.tag
    models = (model for way in (tags, tags[::-1]) for model in engines.chooser.text_translators(*way))
    translators = list(dict.fromkeys(model.name for model in models if model.repo))
    return {"scores": building.scores(lessons.pack), "unfinished": unfinished, "translators": translators}


@router.put("/evaluate", status_code=202, dependencies=HOST_ONLY)
def start_evaluation(upload: TheUpload, source: Name, lessons: TheLessons, engines: TheEngines) -> Run:
    """Score the direction from `source` on a table."""
    if source not in (lessons.pack.tag, lessons.pack.source):
        raise InputError(f"choose {lessons.pack.source} or {lessons.pack.tag} to translate from")
    require_installed(engines, [engines.shelf.find(lessons.pack.source)])

    def begin() -> Child:
        def ended(run: Run, state: str) -> None:
            run.error, *run.remarks = (own_name(line, folder) for line in (run.error, *run.remarks))
            shutil.rmtree(folder, ignore_errors=True)

        publish(lessons)
        table = upload.path.rename((folder := new_folder()) / upload.path.name)
        return Child(lessons.pack, Run("evaluate"), {"table": str(table), "source": source}, ended)

    return _runs.start(begin)


@router.get("/evaluate/page", dependencies=HOST_ONLY)
def evaluation_page(lessons: TheLessons) -> Response:
    """The latest evaluation, with its plots and worst examples."""
    if not (child := _runs.latest(lessons.pack, "evaluate")) or not child.page:
        raise Refused(404, "nothing has been measured since Dragoman started")
    disposition = f'attachment; filename="{lessons.pack.tag}-evaluation.html"'
    return Response(child.page, media_type="text/html", headers={"Content-Disposition": disposition})


@router.get("/runs/{task}")
def follow(task: Task, lessons: TheLessons) -> Run | None:
    """How the latest build or evaluation stands."""
    return child.run if (child := _runs.latest(lessons.pack, task)) else None


@router.delete("/runs/{task}", status_code=204)
def stop(task: Task, lessons: TheLessons) -> None:
    """A build that is given again goes on from where it was stopped."""
    if child := _runs.latest(lessons.pack, task):
        child.stop()


@router.post("/install", dependencies=HOST_ONLY)
def install(lessons: TheLessons, clinic: TheClinic) -> list[str]:
    """Use the pack, as it is now, in conversations. Returns notes on answers that could not be used."""
    notes = publish(lessons).notes
    install_pack(lessons.pack.folder)
    clinic.installer.renew()
    return list(notes)


@router.post("/restore", status_code=204, dependencies=HOST_ONLY)
def restore(lessons: TheLessons, clinic: TheClinic) -> None:
    """Swap the installed version with the one before it. The lessons being taught stay as they are."""
    restore_pack(lessons.pack.tag)
    clinic.installer.renew()
