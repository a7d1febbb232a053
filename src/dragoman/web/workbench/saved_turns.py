"""The turns that users chose to keep. They come from every room, so only the host may read them."""

from fastapi import APIRouter
from fastapi.responses import FileResponse

from dragoman.teach.field import SavedTurn, SavedTurns
from dragoman.web.clinic import HOST_ONLY
from dragoman.web.messages import Name, Strict, Text
from dragoman.web.workbench.desk import TheEngines
from dragoman.web.workbench.transfer import download

router = APIRouter(prefix="/saved-turns", tags=["saved turns"])


class Flagged(Strict):
    language: Name
    heard: Text
    into: Name
    translation: Text = ""
    note: Text = ""


@router.post("", status_code=201)
def save_turn(turn: Flagged, engines: TheEngines) -> str:
    """Keep exactly these words. Returns an id with which whoever saved them can delete them."""
    language, into = (engines.shelf.find(tag).tag for tag in (turn.language, turn.into))
    return SavedTurns().save(SavedTurn(language, turn.heard, into, turn.translation, turn.note))


@router.get("", dependencies=HOST_ONLY)
def list_turns() -> dict[str, SavedTurn]:
    return SavedTurns().all()


@router.get("/table", dependencies=HOST_ONLY)
def download_turns() -> FileResponse:
    """The table that a workbench imports."""
    return download("saved-turns.csv", SavedTurns().export)


@router.delete("/{id}", status_code=204)
def delete_turn(id: str) -> None:
    SavedTurns().delete(id)


@router.delete("", status_code=204, dependencies=HOST_ONLY)
def delete_turns() -> None:
    turns = SavedTurns()
    turns.delete(*turns.all())
