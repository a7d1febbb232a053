"""Installing a language from the page, one at a time, while conversations go on."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from dragoman.engines import Engines
from dragoman.errors import InputError
from dragoman.languages import install, survey
from dragoman.models.store import Store
from dragoman.packs import Pack
from dragoman.web.faults import explain
from dragoman.web.limits import Refused

MakeEngines = Callable[[Store | None], Engines]


@dataclass
class Installation:
    tag: str
    running: bool = True
    model: str = ""
    received: int = 0
    size: int = 0
    """In bytes, of the file that is coming now."""
    problems: list[str] = field(default_factory=list)


class Installer:
    def __init__(self, make_engines: MakeEngines) -> None:
        self._make_engines = make_engines
        self.engines = make_engines(None)
        self.latest: Installation | None = None
        self.edition = 0

    def renew(self) -> None:
        """Let new visits take up what has been installed or changed."""
        self.engines.reload()
        self.edition += 1

    def start(self, pack: Pack) -> Installation:
        if self.latest and self.latest.running:
            raise Refused(409, "another language is being installed; wait for it to finish")
        self.latest = Installation(pack.tag)
        threading.Thread(target=self._install, args=(pack, self.latest), daemon=True).start()
        return self.latest

    def _install(self, pack: Pack, state: Installation) -> None:
        def progress(model: str, received: int, size: int) -> None:
            state.model, state.received, state.size = model, received, size

        try:
            state.problems = install(self._make_engines(Store(retry=True, progress=progress)), [pack])
            self.renew()
        except Exception as error:
            state.problems = [explain(error)]
        state.running = False


def require_installed(engines: Engines, packs: Iterable[Pack]) -> None:
    """So that no download starts unasked and unseen."""
    for pack in packs:
        if survey(engines, pack).download_mb:
            raise InputError(f"{pack.name} is not installed yet; install it first")
