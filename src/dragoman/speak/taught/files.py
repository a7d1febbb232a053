"""Reading what was learned. A pack may come from anywhere, so nothing in it is trusted to be whole."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dragoman.errors import ModelError


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        zipfile.BadZipFile,
    ) as error:
        raise ModelError(
            f"{folder} is damaged; build that part again, or install the pack again ({error})"
        ) from error
