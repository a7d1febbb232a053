"""All of the workbench's routes. A patient's device gets none of them."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter
from fastapi.openapi.utils import get_openapi

from dragoman.web.clinic import STAFF_ONLY
from dragoman.web.guard import WORKBENCH
from dragoman.web.workbench import builds, files, packs, prompts, recordings, saved_turns, trial, voices

router = APIRouter(dependencies=STAFF_ONLY)
for module in (packs, saved_turns):
    router.include_router(module.router)
for module in (prompts, trial, recordings, voices, files, builds):
    router.include_router(module.router, prefix="/packs/{tag}")


@router.get("/openapi.json", include_in_schema=False)
def schema() -> dict[str, Any]:
    return get_openapi(
        title="Dragoman's workbench",
        version=version("dragoman"),
        routes=router.routes,
        servers=[{"url": WORKBENCH.rstrip("/")}],
    )
