"""The ASGI application."""

import mimetypes
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from dragoman.errors import DragomanError, InputError
from dragoman.web.addresses import Addresses
from dragoman.web.api import announcements, languages, monitoring, pairing, phrases
from dragoman.web.clinic import Clinic
from dragoman.web.connection import converse
from dragoman.web.guard import Guard
from dragoman.web.installer import MakeEngines
from dragoman.web.limits import Refused
from dragoman.web.workbench import Workbench

STATIC = Path(__file__).parent / "static"


def create_app(make_engines: MakeEngines, addresses: Addresses) -> FastAPI:
    app = FastAPI(
        title="Dragoman",
        version=version("dragoman"),
        summary="Conversations run over the WebSocket at /api/socket, which docs/http.md describes.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # those pages load their scripts from another site
        redoc_url=None,
    )
    app.state.clinic = clinic = Clinic(make_engines, addresses)
    app.add_middleware(Guard, addresses=addresses, devices=clinic.devices)
    for module in (languages, monitoring, pairing, phrases, announcements):
        app.include_router(module.router, prefix="/api")
    app.mount("/api/teach", Workbench())
    app.add_api_websocket_route("/api/socket", converse)
    for kind in (DragomanError, Refused):
        app.add_exception_handler(kind, _one_line)
    mimetypes.add_type(
        "text/javascript", ".js"
    )  # Windows's registry may say otherwise, and modules then fail
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


async def _one_line(request: Request, error: Exception) -> JSONResponse:
    status = error.status if isinstance(error, Refused) else 400 if isinstance(error, InputError) else 409
    return JSONResponse({"detail": str(error)}, status)
