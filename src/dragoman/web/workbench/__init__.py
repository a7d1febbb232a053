"""The workbench's API, under /api/teach. Nothing of `dragoman.teach` is imported until it is first used."""

import asyncio
from importlib import import_module

from starlette.types import ASGIApp, Receive, Scope, Send


class Workbench:
    def __init__(self) -> None:
        self._routes: ASGIApp | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._routes:  # on a thread, since conversations go on meanwhile
            self._routes = (await asyncio.to_thread(import_module, f"{__name__}.routes")).router
        await self._routes(scope, receive, send)
