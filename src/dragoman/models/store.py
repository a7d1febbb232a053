"""The models on this machine: a folder for each, which is either whole or not there."""

import errno
import logging
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from dragoman.errors import InputError, ModelError, Unavailable
from dragoman.models import checksums
from dragoman.models.catalogue import Model, catalogue
from dragoman.models.notes import Missed, Note
from dragoman.storage import delete, home, replacing, sweep

log = logging.getLogger(__name__)

OFFLINE_S = 60  # after the hub gave no answer, other models do not each wait for it too
RESUME_S = 7 * 24 * 3600  # for so long, an unfinished download is kept to go on from
FULL_BYTES = 1_000_000


class Store:
    """Models come from `source`, or else from the hub; if `offline`, from nowhere.

    `source` has a subfolder named like each repository, or is another store's folder, as in a bundle.
    A model that could not be had is noted, so that a machine which has made do without it stays offline.
    With `retry`, each such model is tried once more.
    """

    def __init__(
        self,
        source: Path | None = None,
        *,
        retry: bool = False,
        offline: bool = False,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        if source and not source.is_dir():
            raise InputError(f"there is no folder of models at {source}")
        self.folder = home() / "models"
        self._downloads = self.folder / ".downloads"
        self._source, self._offline, self._progress = source, offline, progress
        self._tried: set[str] = set()
        self._outage: tuple[float, str] = (0, "")  # until when, and why
        self.retry = retry
        self._tidy()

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
        return self._note(model).reason

    def was_missed(self, model: Model) -> bool:
        """It could not be had, but was not refused, so it is worth another try."""
        return self._note(model).is_missed

    def obtain(self, model: Model, *, insist: bool = False) -> bool:
        """Make the model ready if it can be. One that could not be had before is tried only if we `insist`."""
        if self.has(model):
            return True
        if self._offline or not model.repo or model.name in self._tried:
            return False
        if self.refusal(model) and not (insist or self.retry):
            return False
        try:
            with self._lock(model):
                return self._obtain(model)
        except OSError as error:
            raise ModelError(
                f"{model.name} cannot be saved in {self.folder} ({error.strerror or error}); "
                "make room or set DRAGOMAN_HOME to another folder, and run this again"
            ) from error

    def remove(self, model: Model) -> None:
        if model.repo and self.folder.is_dir():
            with self._lock(model):
                self._note(model).erase()
                sweep(self.path(model))
                delete(self.path(model))
                shutil.rmtree(self._downloads / model.name, ignore_errors=True)

    def _note(self, model: Model) -> Note:
        return Note(self.folder, model.name)

    def _lock(self, model: Model) -> FileLock:
        self._downloads.mkdir(parents=True, exist_ok=True)
        return FileLock(self._downloads / f"{model.name}.lock")

    def _obtain(self, model: Model) -> bool:
        try:
            self._install(model)
            if model.needs:
                with self._lock(shared := catalogue().model(model.needs)):
                    self._install(shared)
        except Unavailable as error:
            self._tried.add(model.name)
            self._note(model).write(error)
            return False
        self._note(model).erase()
        return True

    def _install(self, model: Model) -> None:
        if self.path(model).is_dir():  # another process was first
            return
        sweep(self.path(model))
        if self._source and checksums.is_sealed(self._source / model.name):
            with replacing(self.path(model)) as target:
                self.copy(self._source / model.name, target)
            return
        downloads = self._downloads / model.name
        if self._source:
            files = _find_in(self._source, model)
        else:
            self._download(model, files := downloads)
        log.info("preparing %s", model.name)
        try:
            with replacing(self.path(model)) as target:
                _convert(model, files, target, "copy them again" if self._source else "run this again")
                checksums.seal(target)
        except ModelError:
            shutil.rmtree(downloads, ignore_errors=True)
            raise
        shutil.rmtree(downloads, ignore_errors=True)

    @staticmethod
    def copy(folder: Path, target: Path) -> None:
        """Copy a model that is ready to use, and see that the copy is intact."""
        target.mkdir(parents=True)
        for path in sorted(folder.rglob("[!.]*")):  # a Mac leaves hidden files on a stick
            if path.is_dir():
                (target / path.relative_to(folder)).mkdir()
            else:
                shutil.copyfile(path, target / path.relative_to(folder))
        if not checksums.is_sealed(target):
            checksums.seal(target)
        elif damaged := checksums.damaged(target):
            raise ModelError(f"{folder / damaged[0]} is damaged; get {folder.name} again from where it came")

    def _download(self, model: Model, folder: Path) -> None:
        from dragoman.models.download import NoConnection, download

        until, reason = self._outage
        if time.monotonic() < until and not folder.is_dir():
            raise Missed(reason)
        try:
            download(model, folder, self._progress)
        except NoConnection as error:
            self._outage = (time.monotonic() + OFFLINE_S, str(error))
            raise

    def _tidy(self) -> None:
        """Delete what killed processes left, but for the whole files of a recent download."""
        names = {draft.name.split(".")[1] for draft in self.folder.glob(".*.partial")}
        names |= {path.name for path in self._downloads.glob("*") if path.suffix != ".lock"}
        for name in names:
            # A lock that is held means that the work goes on. A store that cannot be written can still be used.
            with (
                suppress(OSError, InputError),
                self._lock(model := catalogue().model(name)).acquire(timeout=0),
            ):
                sweep(self.path(model))
                downloads = self._downloads / name
                times = (path.stat().st_mtime for path in downloads.rglob("*") if path.is_file())
                spent = self.path(model).is_dir() or time.time() - max(times, default=0) > RESUME_S
                shutil.rmtree(downloads if spent else downloads / ".incoming", ignore_errors=True)


def _find_in(source: Path, model: Model) -> Path:
    for folder in (source / model.repo, source / model.repo.rpartition("/")[2]):
        if (folder / model.files[0]).is_file():
            return folder
    raise Missed(f"it is not in {source}")


def _convert(model: Model, source: Path, target: Path, remedy: str) -> None:
    from dragoman.models import convert, piper_graph, pruning, whisper_graph

    converters = {
        "whisper": whisper_graph.convert_whisper,
        "marian": convert.convert_marian,
        "m2m100": convert.convert_m2m100,
        "t5": convert.convert_t5,
        "bert": convert.convert_bert,
        "bert-latin": pruning.convert_bert_latin,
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
