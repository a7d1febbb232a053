"""Telling what was written from the answers from what a person has written or changed since."""

import hashlib
from collections.abc import Mapping, MutableMapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from dragoman.errors import InputError
from dragoman.storage import replacing

_OPENING = "# From volunteers' answers. An entry that you add or change is kept; to drop one, empty it.\n"
Tables = Mapping[str, Mapping[str, str]]


def mark(text: str, digits: int = 6) -> str:
    """It begins with a letter, so that a spreadsheet leaves it as it is."""
    return f"p{hashlib.sha256(text.encode()).hexdigest()[:digits]}"


def read_toml(path: Path) -> tomlkit.TOMLDocument:
    """The file with its comments, or a new one."""
    try:
        return tomlkit.parse(path.read_text("utf-8-sig") if path.is_file() else _OPENING)
    except (TOMLKitError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def merge(document: MutableMapping[str, Any], tables: Tables) -> None:
    """Make the marked entries those of `tables`. An entry that lacks its mark is a person's, and stays."""
    for name in {**document, **tables}:
        wanted = tables.get(name, {})
        table = document.setdefault(name, tomlkit.table()) if wanted else document.get(name)
        if not isinstance(table, MutableMapping):
            continue
        merge_table(table, wanted)
        if not table:
            del document[name]


def merge_table(table: MutableMapping[str, Any], wanted: Mapping[str, str]) -> None:
    for key in [key for key, item in table.items() if _is_marked(item) and wanted.get(key) != item]:
        del table[key]
    for key, text in wanted.items():
        if key not in table:
            table[key] = tomlkit.item(text).comment(mark(text))


def unmarked(path: Path) -> frozenset[str]:
    """The keys at the top of a file that are a person's."""
    return _unmarked(path, path.stat().st_mtime_ns) if path.is_file() else frozenset()


@lru_cache(maxsize=8)
def _unmarked(path: Path, version: int) -> frozenset[str]:
    return frozenset(key for key, item in read_toml(path).items() if not _is_marked(item))


def write_toml(path: Path, document: tomlkit.TOMLDocument) -> None:
    text = tomlkit.dumps(document)
    if not path.is_file() or path.read_text("utf-8-sig") != text:
        with replacing(path) as draft:
            draft.write_text(text, "utf-8")


def _is_marked(item: object) -> bool:
    return isinstance(item, tomlkit.items.String) and item.trivia.comment == f"# {mark(item)}"
