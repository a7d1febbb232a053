"""One language's folder."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

from dragoman.errors import InputError
from dragoman.storage import settled

FORMAT = 1
MANIFEST = "pack.toml"
LEARNED, SCORES = "learned", "scores.json"
BUILT_IN = Path(__file__).parent / "builtin"
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")


@dataclass(frozen=True)
class Pack:
    """A language. Each stage reads its own files from `folder`; only the manifest must be there."""

    folder: Path
    tag: str
    name: str
    own_name: str
    right_to_left: bool = False
    source: str = ""
    """The tag of the language that it is taught from; empty if it is not a taught one."""
    _files: dict[str, dict[str, Any]] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def open(cls, folder: Path) -> Self:
        path = folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{folder} is not a language pack: it has no {MANIFEST}")
        manifest = _read_toml(path)
        if manifest.get("format") != FORMAT:
            raise InputError(f"{path}: this Dragoman reads format = {FORMAT}; a later one needs an update")
        tag, name = manifest.get("tag"), manifest.get("name")
        if not isinstance(tag, str) or not LANGUAGE_TAG.fullmatch(tag) or not isinstance(name, str):
            raise InputError(f'{path} needs a language tag and a name, such as tag = "so", name = "Somali"')
        own_name = str(manifest.get("own_name", name))
        source = str(manifest.get("source", ""))
        return cls(folder, tag, name, own_name, manifest.get("right_to_left") is True, source)

    def learned(self, part: str) -> Path | None:
        """The folder of a part that has been built: rules, neural, pronunciation, recogniser or voice."""
        folder = settled(self.folder / LEARNED / part)
        return folder if folder.is_dir() else None

    def scores(self, part: str) -> dict[str, Any]:
        """What a learned part measured of itself; nothing if it has not been built."""
        if not (folder := self.learned(part)) or not (folder / SCORES).is_file():
            return {}
        try:
            return dict(json.loads((folder / SCORES).read_bytes()))
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{folder / SCORES} is damaged; delete it and build again") from error

    def version(self, learned: Path) -> int:
        """Changes when a learned part is built or installed again."""
        return scores.stat().st_mtime_ns if (scores := learned / SCORES).is_file() else 0

    def data(self, name: str) -> dict[str, Any]:
        """The contents of `NAME.toml`, or nothing if the pack has no such file."""
        if name not in self._files:
            path = self.folder / f"{name}.toml"
            self._files[name] = _read_toml(path) if path.is_file() else {}
        return self._files[name]

    def wordings(self, name: str) -> dict[str, Any]:
        """The texts of `NAME.toml`, in English where this language has not given its own."""
        return _fallback().data(name) | self.data(name)

    def message(self, name: str, key: str, /, **values: object) -> str:
        """One of the `wordings`, with its `{placeholders}` filled."""
        wording = str(self.wordings(name)[key])
        return re.sub(r"\{(\w+)\}", lambda slot: str(values.get(slot[1], slot[0])), wording)


@cache
def _fallback() -> Pack:
    return Pack.open(BUILT_IN / "en")


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
