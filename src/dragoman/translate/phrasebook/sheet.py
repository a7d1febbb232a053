"""A phrasebook as a table: a row for each entry, and a group of columns for each language."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dragoman import storage
from dragoman.errors import InputError
from dragoman.packs import Shelf
from dragoman.tables import Row, read_table, write_table
from dragoman.translate.phrasebook import template
from dragoman.translate.phrasebook.entry import ALLOWED, Entry, Wording

NEUTRAL = ("topic", "speaker", "manner", "sensitive", "expects", "gives", "picture", "next")
PARTS = ("", "wordings", "familiar", "recording", "reviewer", "seal")
REMOVED = "-"
"""In place of a sentence, takes it out of the book. Empty cells leave a language as it is."""
_COLUMN = re.compile(rf"(.+?)[\s_:]+({'|'.join(PARTS[1:])})")


@dataclass(frozen=True)
class Line:
    """What one row says. A column that the table lacks is not in `neutral` or `languages`."""

    id: str
    row: Row
    neutral: dict[str, Any]
    languages: dict[str, dict[str, str]]
    ignored: tuple[str, ...] = ()
    """The table's columns that mean nothing here."""

    def over(self, base: Entry | None, languages: Iterable[str] | None = None) -> Entry:
        """The entry that results when this row is laid over `base`."""
        wordings = dict(base.wordings) if base else {}
        try:
            for tag in self.languages if languages is None else languages:
                wordings[tag] = self._wording(self.languages[tag], wordings.get(tag, Wording()))
        except InputError as error:
            raise self.row.error(str(error)) from error
        said = {tag: wording for tag, wording in wordings.items() if wording.text or wording.recording}
        return replace(base or Entry(self.id), **self.neutral, wordings=said)

    def _wording(self, cells: Mapping[str, str], old: Wording) -> Wording:
        if not any(cells.values()):
            return old
        if cells.get("") == REMOVED:
            return Wording()
        text = " ".join((cells.get("") or old.text).split())
        kept = old if text == old.text or not old.text else Wording()  # the rest went with the old sentence
        new = Wording(
            text,
            _items(cells["wordings"]) if "wordings" in cells else kept.others,
            " ".join(cells.get("familiar", kept.familiar).split()),
            self._recording(cells["recording"]) if "recording" in cells else kept.recording,
        )
        if not text and new.texts:
            raise InputError("there are other wordings but no sentence; fill in the language's own column")
        if "reviewer" not in cells:
            return replace(new, reviewer=old.reviewer) if old.reviewer and same_words(new, old) else new
        reviewer, sealed = cells["reviewer"], cells.get("seal", "")
        if not reviewer:
            return new
        named_before = sealed.endswith(_digest(reviewer)) if sealed else reviewer == old.reviewer
        signed = replace(new, reviewer=reviewer)
        return new if named_before and (sealed or seal(old)) != seal(signed) else signed

    def _recording(self, cell: str) -> Path | None:
        if not cell:
            return None
        folder = self.row.path.parent.resolve()
        path = (folder / cell.replace("\\", "/")).resolve()
        if not path.is_relative_to(folder) or not path.is_file():
            raise InputError(f"the recording {cell!r} is not a file in the table's folder or below it")
        return path


def read_sheet(path: Path, shelf: Shelf, *, min_languages: int = 1, skip_unknown: bool = False) -> list[Line]:
    """With `skip_unknown`, the columns of a language whose pack is not at hand are passed over."""

    def tag(heading: str) -> str | None:
        pack = None if _COLUMN.fullmatch(heading) else shelf.get(heading)
        return _heading(pack.tag) if pack else None

    table = read_table(path, ["id"], language=tag)
    columns = {name: (shelf.find(name).tag, "") for name in table.languages}
    for name in table.columns:
        if (parts := _COLUMN.fullmatch(name)) and (language := tag(parts[1])):
            columns[name] = shelf.find(language).tag, parts[2]
        elif (
            not skip_unknown
            and name not in (*columns, "id")
            and (parts or re.fullmatch(r"[a-z]{2,3}(-\w+)*", name))
        ):
            raise InputError(f"{path}: no language here fits the column {name!r}; add its pack or rename it")
    if len(columns) < min_languages and not skip_unknown:
        raise InputError(f"{path} needs a column for a language, headed by its tag or name, such as 'en'")
    ignored = tuple(name for name in table.columns if name not in ("id", *NEUTRAL, *columns))
    lines: dict[str, Line] = {}
    for row in table:
        if not row["id"]:
            raise row.error("the id is empty; give each phrase an id of its own")
        if row["id"] in lines:
            raise row.error(f"the id {row['id']!r} is also on line {lines[row['id']].row.line}; change one")
        languages: dict[str, dict[str, str]] = {}
        for name, (language, part) in columns.items():
            languages.setdefault(language, {})[part] = (
                row[name] if part == "recording" else unicodedata.normalize("NFC", row[name])
            )
        lines[row["id"]] = Line(row["id"], row, _neutral(row), languages, ignored)
    return list(lines.values())


def cells(entry: Entry, place: Callable[[Path], str]) -> dict[str, str]:
    """An entry's row. `place` gives the name under which a recording is kept beside the table."""
    row = {"id": entry.id, **{name: getattr(entry, name) for name in NEUTRAL}, "next": " | ".join(entry.next)}
    for tag, said in entry.wordings.items():
        recording = place(said.recording) if said.recording else ""
        values = said.text, " | ".join(said.others), said.familiar, recording, said.reviewer, seal(said)
        row |= dict(zip(columns_of(tag), values, strict=True))
    return row


def changed_cells(entry: Entry, base: Entry, place: Callable[[Path], str]) -> dict[str, str]:
    """The row that turns `base` into `entry`: empty for each language in which they agree."""
    own = {tag: said for tag, said in entry.wordings.items() if said != base.wordings.get(tag)}
    removed = dict.fromkeys(base.wordings.keys() - entry.wordings.keys(), Wording(REMOVED))
    return cells(replace(entry, wordings=own | removed), place)


def columns_of(tag: str) -> list[str]:
    return [f"{_heading(tag)} {part}".strip() for part in PARTS]


def _heading(tag: str) -> str:
    """The column `id` is the key, so Indonesian goes by a longer tag."""
    return "id-id" if tag == "id" else tag


def write_sheet(path: Path, rows: Iterable[Mapping[str, str]], languages: Iterable[str]) -> None:
    write_table(path, ["id", *NEUTRAL, *(name for tag in languages for name in columns_of(tag))], rows)


def seal(wording: Wording) -> str:
    """What was reviewed and by whom, so that an edit shows wherever it was made. It is no signature."""
    return f"r{_content(wording)}-{_digest(wording.reviewer)}" if wording.reviewer else ""


def same_words(a: Wording, b: Wording) -> bool:
    return _content(a) == _content(b)


def fingerprint(recording: Path) -> str:
    return storage.digest(recording)[:16]


def _content(wording: Wording) -> str:
    return _digest(repr((wording.texts, wording.recording and fingerprint(wording.recording))))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _items(cell: str) -> tuple[str, ...]:
    parts = template.split(cell.replace("\n", "|"), "|") if cell else ()
    return tuple(" ".join(part.split()) for part in parts if part.strip())


def _neutral(row: Row) -> dict[str, Any]:
    neutral: dict[str, Any] = {name: row.cells[name] for name in NEUTRAL if name in row.cells}
    for name, allowed in ALLOWED.items():
        if value := neutral.get(name):
            neutral[name] = value.lower()
            if value.lower() not in allowed:
                raise row.error(f"{name} is {value!r}; leave it empty or choose from {', '.join(allowed)}")
    for name in neutral.keys() & {"topic", "sensitive"}:
        neutral[name] = unicodedata.normalize("NFKC", neutral[name]).lower()
    if neutral.get("sensitive") in ("no", "false", "0"):
        neutral["sensitive"] = ""
    if "next" in neutral:
        neutral["next"] = tuple(filter(None, map(str.strip, neutral["next"].split("|"))))
    return neutral
