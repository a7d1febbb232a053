"""Why a model could not be had. A machine that has made do without it then has no reason to go online."""

from pathlib import Path

from dragoman.errors import Unavailable
from dragoman.storage import replacing


class Missed(Unavailable):
    """Nobody refused the model: the hub was failing or out of reach, or was not asked."""


class Note:
    def __init__(self, folder: Path, name: str) -> None:
        self._refused, self._missed = folder / f"{name}.unavailable", folder / f"{name}.missed"

    @property
    def reason(self) -> str | None:
        kept = (path for path in (self._missed, self._refused) if path.is_file())
        return next((path.read_text(encoding="utf-8") for path in kept), None)

    @property
    def is_missed(self) -> bool:
        return self._missed.is_file()

    def write(self, error: Unavailable) -> None:
        missed = isinstance(error, Missed)
        with replacing(self._missed if missed else self._refused) as draft:
            draft.write_text(str(error), encoding="utf-8")
        (self._refused if missed else self._missed).unlink(missing_ok=True)

    def erase(self) -> None:
        for path in (self._missed, self._refused):
            path.unlink(missing_ok=True)
