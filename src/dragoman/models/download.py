"""Fetching a model's files from Hugging Face. Nothing else in Dragoman opens a connection."""

import errno
import logging
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import HfFileMetadata, constants
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from dragoman.errors import ModelError, Unavailable
from dragoman.models.catalogue import Model
from dragoman.models.checkpoint import WEIGHT_FILES
from dragoman.models.notes import Missed
from dragoman.storage import digest

LARGE_BYTES = 10_000_000  # the hub names every larger file by its SHA-256
_REFUSALS = (401, 403, 404, 410, 451)  # any other status is an outage

Progress = Callable[[str, int, int], None]
"""Told a model's name, the bytes of its current file that have come, and that file's size."""


class NoConnection(Missed):
    """The hub gave no answer at all, so other models are not worth asking for either."""


def download(model: Model, folder: Path, progress: Progress | None = None) -> None:
    """Only whole files are put in `folder`, and those already there are kept, so a second try goes on."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = (
        True  # plain HTTPS passes more firewalls, and keeps no cache or log of its own
    )
    endpoint = os.environ.get("HF_ENDPOINT", constants.ENDPOINT).rstrip("/")
    choices = [WEIGHT_FILES if wanted == "WEIGHTS" else (wanted,) for wanted in model.files]
    missing = [names for names in choices if not any((folder / name).is_file() for name in names)]
    # All are asked after before any is fetched, so a model that the hub only half has costs nothing.
    files = dict(_locate(model.repo, names, endpoint) for names in missing)
    incoming = folder / ".incoming"
    shutil.rmtree(incoming, ignore_errors=True)  # what a killed process left
    incoming.mkdir(parents=True)
    try:
        _fetch(model, files, incoming, endpoint, progress)
    finally:
        shutil.rmtree(incoming, ignore_errors=True)


def _fetch(
    model: Model, files: dict[str, HfFileMetadata], incoming: Path, endpoint: str, progress: Progress | None
) -> None:
    folder = incoming.parent
    if sum(facts.size or 0 for facts in files.values()) > shutil.disk_usage(incoming).free:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    for name, facts in files.items():
        try:
            huggingface_hub.hf_hub_download(
                model.repo,
                name,
                revision=facts.commit_hash,
                local_dir=incoming,
                endpoint=endpoint,
                token=False,
                tqdm_class=_bar(model.name, progress),
            )
        except Exception as error:  # the hub's client and its HTTP library share no base class
            if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
                raise  # a full disk is not the model's fault, and a lesser model is no answer to it
            if (status := _status(error)) in _REFUSALS:
                raise Unavailable(f"the hub answered {status}") from error
            raise ModelError(f"the download of {model.name} broke off; run this again") from error
        if not _is_intact(incoming / name, facts):
            raise ModelError(f"the files of {model.name} arrived damaged ({name}); run this again")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (incoming / name).replace(folder / name)


def _locate(repo: str, names: tuple[str, ...], endpoint: str) -> tuple[str, HfFileMetadata]:
    """The first of these that the hub has. It is asked once: a download would retry for half a minute."""
    url = huggingface_hub.hf_hub_url(repo, names[0], endpoint=endpoint)
    try:
        facts = huggingface_hub.get_hf_file_metadata(url, token=False, endpoint=endpoint)
    except Exception as error:
        if not (status := _status(error)):
            raise NoConnection("no connection") from error
        if status in _REFUSALS and names[1:]:
            return _locate(repo, names[1:], endpoint)
        raise (Unavailable if status in _REFUSALS else Missed)(f"the hub answered {status}") from error
    if not facts.commit_hash:
        raise NoConnection("something other than the hub answered, such as a network's sign-in page")
    return names[0], facts


def _is_intact(path: Path, facts: HfFileMetadata) -> bool:
    """The hub's client checks only a file's length."""
    if path.stat().st_size <= LARGE_BYTES or not re.fullmatch("[0-9a-f]{64}", facts.etag or ""):
        return True
    return digest(path) == facts.etag


def _bar(name: str, progress: Progress | None) -> Any:
    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, **options: Any) -> None:
            self.received, self.size = options.get("initial") or 0, options.get("total") or 0
            small = self.size <= LARGE_BYTES
            super().__init__(
                desc=name, total=self.size, initial=self.received, unit="B", unit_scale=True, disable=small
            )

        def update(self, n: float | None = 1) -> bool | None:
            self.received += int(n or 0)
            if progress:
                progress(name, self.received, self.size)
            return super().update(n or 0)

    return Bar


def _status(error: BaseException | None) -> int | None:
    if isinstance(error, HfHubHTTPError):
        return error.response.status_code
    return _status(error.__cause__) if error else None
