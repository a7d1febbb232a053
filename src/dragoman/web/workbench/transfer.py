"""Files on their way in and out. Each lies in a folder of its own, and only while it is needed."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from dragoman.errors import InputError
from dragoman.storage import home
from dragoman.web import limits
from dragoman.web.limits import Refused

ABANDONED_S = 24 * 3600
SPARE_BYTES = 200 * 2**20  # so that an answer can still be stored
NAME_BYTES = 200


def new_folder() -> Path:
    """In the data folder, since a temporary one may be in memory. What a killed server left is cleared away."""
    (root := home() / "transfers").mkdir(parents=True, exist_ok=True)
    for left in root.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - left.stat().st_mtime > ABANDONED_S:
                shutil.rmtree(left, ignore_errors=True)
    return Path(tempfile.mkdtemp(dir=root))


def own_name(message: str, folder: Path) -> str:
    """A message that calls the files of `folder` by the names that their user knows."""
    return re.sub(rf"{re.escape(f'{folder}{os.sep}')}(\d{re.escape(os.sep)})?", "", message)


@dataclass(frozen=True)
class Upload:
    folder: Path
    paths: list[Path]

    @property
    def path(self) -> Path:
        return self.paths[0]


async def _upload(
    request: Request,
    name: Annotated[list[str], Query(min_length=1, max_length=2, description="Of each file in the body")],
    first_bytes: Annotated[int | None, Query(ge=0, description="Where a second file begins")] = None,
) -> AsyncIterator[Upload]:
    size = int(request.headers.get("content-length", 0))
    if size > limits.DEVICE_UPLOAD_BYTES and request.state.device.kind != "host":
        raise Refused(413, f"a file from this device is limited to {limits.DEVICE_UPLOAD_BYTES >> 20} MB")
    with _scratch() as folder:
        if size + SPARE_BYTES > shutil.disk_usage(folder).free:
            raise Refused(507, "the disk is too full for this file; make room on it")
        paths = [folder / str(place) / _safe(each) for place, each in enumerate(name)]
        for path in paths:
            path.parent.mkdir()
            path.touch()
        room = first_bytes if len(paths) > 1 else None
        try:
            async for chunk in request.stream():
                head = chunk[:room]
                room = None if room is None else room - len(head)
                await run_in_threadpool(_append, {paths[-1]: chunk[len(head) :]} | {paths[0]: head})
        except ClientDisconnect:
            raise Refused(400, "the file did not arrive whole; send it again") from None
        yield Upload(folder, paths)


TheUpload = Annotated[Upload, Depends(_upload, scope="function")]


def download(name: str, write: Callable[[Path], object]) -> FileResponse:
    """`name` is of plain letters."""
    with _scratch(keep=True) as folder:
        write(folder / name)
        return _Passing(folder / name, filename=name)


class _Passing(FileResponse):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            shutil.rmtree(Path(self.path).parent, ignore_errors=True)


@contextmanager
def _scratch(*, keep: bool = False) -> Iterator[Path]:
    folder, whole = new_folder(), False
    try:
        yield folder
        whole = True
    except InputError as error:
        raise InputError(own_name(str(error), folder)) from error
    finally:
        if not (keep and whole):
            shutil.rmtree(folder, ignore_errors=True)


def _append(pieces: dict[Path, bytes]) -> None:
    for path, piece in pieces.items():
        with path.open("ab") as file:
            file.write(piece)


def _safe(name: str) -> str:
    """Its end is kept, since that tells a file's kind."""
    plain = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name).encode()[-NAME_BYTES:].decode(errors="ignore")
    return plain.strip(". ") or "file"
