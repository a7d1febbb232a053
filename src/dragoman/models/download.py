"""Fetching a model's files from Hugging Face. Nothing else in Dragoman opens a connection."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from tqdm import tqdm

from dragoman.errors import ModelError, Unavailable
from dragoman.models.catalogue import Model
from dragoman.models.checkpoint import WEIGHT_FILES

_REFUSALS = (401, 403, 404)

Progress = Callable[[str, int, int], None]
"""Told a model's name, the bytes of its current file that have come, and that file's size."""


def download(model: Model, folder: Path, progress: Progress | None = None) -> None:
    """Files that are already whole in `folder` are kept, so a second try goes on from the first."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)

    started = False

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, **options: Any) -> None:
            self.received, self.size = options.get("initial") or 0, options.get("total") or 0
            small = self.size < 1e7
            super().__init__(
                desc=model.name,
                total=self.size,
                initial=self.received,
                unit="B",
                unit_scale=True,
                disable=small,
            )

        def update(self, n: float | None = 1) -> bool | None:
            nonlocal started
            started = True
            self.received += int(n or 0)
            if progress:
                progress(model.name, self.received, self.size)
            return super().update(n)

    for wanted in model.files:
        *preferred, last = WEIGHT_FILES if wanted == "WEIGHTS" else (wanted,)
        for name in (*preferred, last):
            try:
                huggingface_hub.hf_hub_download(model.repo, name, local_dir=folder, tqdm_class=Bar)
                break
            except Exception as error:  # the hub's client and its HTTP library share no base class
                if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
                    raise  # a full disk is not the model's fault, and a lesser model is no answer to it
                status = _status(error)
                if status in _REFUSALS and name != last:
                    continue
                if started and status not in _REFUSALS:
                    raise ModelError(f"the download of {model.name} broke off; run this again") from error
                raise Unavailable(f"the hub answered {status}" if status else "no connection") from error


def _status(error: BaseException | None) -> int | None:
    if isinstance(error, LocalEntryNotFoundError):
        return _status(error.__cause__)
    return error.response.status_code if isinstance(error, HfHubHTTPError) else None
