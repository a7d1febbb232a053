"""The languages, their labels, and installing one."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter

from dragoman.languages import Survey, survey
from dragoman.web.clinic import STAFF_ONLY, TheClinic
from dragoman.web.installer import Installation

router = APIRouter(tags=["languages"])


@dataclass(frozen=True)
class Labels:
    tag: str
    right_to_left: bool
    own: dict[str, Any]
    english: dict[str, Any]
    """For what the language has no label of its own."""


@router.get("/languages", dependencies=STAFF_ONLY)
def list_languages(clinic: TheClinic) -> list[Survey]:
    """What each language can do on this computer."""
    engines = clinic.installer.engines
    return [survey(engines, pack) for pack in engines.shelf]


@router.post("/languages/{tag}/install", status_code=202, dependencies=STAFF_ONLY)
async def install_language(tag: str, clinic: TheClinic) -> Installation:
    """Start to fetch a language's models."""
    return clinic.installer.start(clinic.installer.engines.shelf.find(tag))


@router.get("/installation", dependencies=STAFF_ONLY)
async def installation(clinic: TheClinic) -> Installation | None:
    """The progress of the latest installation."""
    return clinic.installer.latest


@router.get("/labels/{tag}")
def labels(tag: str, clinic: TheClinic) -> Labels:
    """The page's words. An unknown language gets English."""
    shelf = clinic.installer.engines.shelf
    english = shelf.find("en")
    pack = shelf.get(tag) or english
    return Labels(pack.tag, pack.right_to_left, pack.data("labels"), english.wordings("labels"))
