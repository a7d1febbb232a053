"""The models on this machine: a folder for each, which is either whole or not there."""

import errno
import logging
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from dragoman.errors import InputError, ModelError, Unavailable
from dragoman.models.catalogue import Model, catalogue
from dragoman.storage import home, replacing

log = logging.getLogger(__name__)

OFFLINE_S = 60  # after the hub gave no answer, other models do not each wait for it too
FULL_BYTES = 1_000_000


class Store:
    """Models come from `source`, a folder with a subfolder named like each repository, or else from the hub.

    A model that could not be had is noted, so that a machine which has made do without it stays offline.
    With `retry`, each such model is tried once more.
    """

    def __init__(
        self,
        source: Path | None = None,
        *,
        retry: bool = False,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        if source and not source.is_dir():
            raise InputError(f"there is no folder of models at {source}")
        self.folder = home() / "models"
        self._source, self._progress = source, progress
        self._tried: set[str] = set()
        self._offline: tuple[float, str] = (0, "")  # until when, and why
        self.retry = retry

    def path(self, model: Model) -> Path:
        if model.family == "apertium" and (program := shutil.which("apertium")):
            return Path(program).resolve().parents[1] / "share/apertium/modes" / f"{model.code}.mode"
        return self.folder / model.name

    def has(self, model: Model) -> bool:
        if model.family == "apertium":
            return self.path(model).is_file()
        if model.needs and not self.has(catalogue().model(model.needs)):
            return False
        return not model.repo or self.path(model).is_dir()

    def refusal(self, model: Model) -> str | None:
        """Why the model could not be had when it was last tried."""
        note = self._note(model)
        return note.read_text(encoding="utf-8") if note.is_file() else None

    def obtain(self, model: Model, *, insist: bool = False) -> bool:
        """Make the model ready if it can be. One that was refused before is tried only if we `insist`."""
        if self.has(model):
            return True
        if (
            not model.repo
            or model.name in self._tried
            or (self.refusal(model) and not (insist or self.retry))
        ):
            return False
        try:
            return self._obtain(model)
        except OSError as error:
            raise ModelError(
                f"{model.name} cannot be saved in {self.folder} ({error.strerror or error}); "
                "make room or set DRAGOMAN_HOME to another folder, and run this again"
            ) from error

    def remove(self, model: Model) -> None:
        self._note(model).unlink(missing_ok=True)
        if model.repo and self.path(model).is_dir():
            # Moved first, so that an interruption leaves no half of a model under its name.
            self._sweep(model)
            shutil.rmtree(self.path(model).rename(self.folder / f".{model.name}.removed.partial"))
        shutil.rmtree(self.folder / ".downloads" / model.name, ignore_errors=True)

    def _note(self, model: Model) -> Path:
        return self.folder / f"{model.name}.unavailable"

    def _obtain(self, model: Model) -> bool:
        try:
            self._install(model)
            if model.needs:
                self._install(catalogue().model(model.needs))
        except Unavailable as error:
            self._tried.add(model.name)
            with replacing(self._note(model)) as note:
                note.write_text(str(error), encoding="utf-8")
            return False
        self._note(model).unlink(missing_ok=True)
        return True

    def _install(self, model: Model) -> None:
        downloads = self.folder / ".downloads" / model.name
        downloads.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(downloads.parent / f"{model.name}.lock"):
            if self.path(model).is_dir():  # another process was first
                return
            self._sweep(model)
            if self._source:
                files = _find_in(self._source, model)
            else:
                self._download(model, files := downloads)
            log.info("preparing %s", model.name)
            try:
                with replacing(self.path(model)) as target:
                    _convert(model, files, target, "copy them again" if self._source else "run this again")
            except ModelError:
                shutil.rmtree(downloads, ignore_errors=True)
                raise
            shutil.rmtree(downloads, ignore_errors=True)

    def _download(self, model: Model, folder: Path) -> None:
        from dragoman.models.download import NoConnection, download

        until, reason = self._offline
        if time.monotonic() < until and not folder.is_dir():
            raise Unavailable(reason)
        try:
            download(model, folder, self._progress)
        except NoConnection as error:
            self._offline = (time.monotonic() + OFFLINE_S, str(error))
            raise

    def _sweep(self, model: Model) -> None:
        """Delete what a killed process left."""
        for leftover in self.folder.glob(f".{model.name}.*.partial"):
            if ".unavailable." not in leftover.name:  # a note is written outside the lock
                shutil.rmtree(leftover)


def _find_in(source: Path, model: Model) -> Path:
    for folder in (source / model.repo, source / model.repo.rpartition("/")[2]):
        if (folder / model.files[0]).is_file():
            return folder
    raise Unavailable(f"it is not in {source}")


def _convert(model: Model, source: Path, target: Path, remedy: str) -> None:
    from dragoman.models import convert, piper_graph, whisper_graph

    converters = {
        "whisper": whisper_graph.convert_whisper,
        "marian": convert.convert_marian,
        "m2m100": convert.convert_m2m100,
        "t5": convert.convert_t5,
        "bert": convert.convert_bert,
    }
    target.mkdir()
    try:
        if model.family in converters:
            converters[model.family](source, target)
        elif model.family == "piper":
            piper_graph.convert_piper(source / model.files[-1], target)
        else:
            for name in model.files:
                shutil.copyfile(source / name, target / Path(name).name)
    except ModelError as error:
        raise ModelError(f"{model.name} cannot be used: {error}") from error
    except MemoryError as error:
        raise ModelError(
            f"there is too little memory to prepare {model.name}; close other programs"
        ) from error
    except Exception as error:  # five parsers read these files, and each fails in its own ways
        if shutil.disk_usage(target).free < FULL_BYTES:  # not every writer says so
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)) from error
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        cause = " ".join(str(error).split())
        raise ModelError(f"the files of {model.name} are damaged ({cause}); {remedy}") from error
