"""A table, and how its header is found among the rows of a file."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from dragoman.errors import InputError

MAX_COLUMNS = 200
MAX_TERM_CHARACTERS = 200
HEADER_WITHIN_ROWS = 30

Record = tuple[int, list[str]]  # a line number and that line's cells
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:total(?:s|e|es)?|totaux|sum|suma|somme)(?: général| general)?\b")


@dataclass(frozen=True)
class Limits:
    bytes: int
    """Of the file, and of a workbook once unpacked."""
    rows: int

    def check_size(self, path: Path, size: int) -> None:
        if size > self.bytes:
            raise InputError(f"{path} holds over {self.bytes // 1_000_000} MB; split it")

    def check_rows(self, path: Path, count: int) -> None:
        if count > self.rows:
            raise InputError(f"{path} has over {self.rows:,} rows; split it")


KEPT = Limits(100_000_000, 500_000)
"""For a table whose rows are all kept in memory."""
SCANNED = Limits(500_000_000, 2_000_000)


@dataclass(frozen=True, eq=False, slots=True)
class Row(Mapping[str, str]):
    """A row's cells by column name. Every column is there; an empty cell is ""."""

    path: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def term(self, column: str) -> str:
        """A cell that holds one word or name, on one line; "" if it has only a dash or the like."""
        text = " ".join(self.cells[column].split())
        if len(text) > MAX_TERM_CHARACTERS or any(unicodedata.category(letter) == "Cc" for letter in text):
            raise self.error(
                f"{column!r} has a control code or over {MAX_TERM_CHARACTERS} characters; retype it"
            )
        return text if any(letter.isalnum() for letter in text) else ""

    def error(self, cause: str) -> InputError:
        """An error that names this row."""
        return InputError(f"{self.path}, line {self.line}: {cause}")


@dataclass(frozen=True)
class Table:
    path: Path
    columns: tuple[str, ...]
    """In the file's order: a required name as it was asked for, a language's tag, else in lower case."""
    languages: tuple[str, ...]
    """The columns that name a language."""
    rows: tuple[Row, ...]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Scan:
    """Like a `Table`, but each row is read as it is asked for, once."""

    path: Path
    columns: tuple[str, ...]
    languages: tuple[str, ...]
    rows: Iterator[Row]


def refuse(error: InputError) -> None:
    raise error


@dataclass(frozen=True)
class Wanted:
    """What makes a row the header, and what becomes of the rows under it."""

    layouts: Sequence[Sequence[str]]
    """Sets of columns, of which the header needs one. The first that any row has decides."""
    language: Callable[[str], str | None] | None
    min_languages: int
    limits: Limits
    bad_row: Callable[[InputError], None] = refuse

    def tag(self, heading: str) -> str | None:
        plain = _plain(heading)
        if not self.language or not plain or plain == "id":  # in a table `id` is the key, not Indonesian
            return None
        return self.language(plain)

    def name(self, heading: str) -> str:
        required = (column for column in chain(*self.layouts) if _plain(column) == _plain(heading))
        return next(required, None) or self.tag(heading) or _plain(heading)

    def header(self, records: Iterable[Record]) -> Record | None:
        """The first row that has what is wanted. A lone cell above wider rows is a title."""
        head = [
            record for record in islice(records, HEADER_WITHIN_ROWS) if self.layout(record[1]) is not None
        ]
        if not any(self.layouts) and not self.min_languages:
            head = [record for record in head if filled(record[1]) > 1] or head
        return min(head, key=lambda record: self.layout(record[1]) or 0, default=None)

    def layout(self, cells: list[str]) -> int | None:
        """The number of the first layout that these cells would be a header for."""
        cells = cells[:MAX_COLUMNS]
        if not any(cells) or sum(1 for cell in cells if self.tag(cell)) < self.min_languages:
            return None
        names = set(map(self.name, cells))
        return next((number for number, columns in enumerate(self.layouts) if names >= set(columns)), None)

    def not_found(self, path: Path, first: list[str]) -> InputError:
        if not first:
            return InputError(f"{path} is empty")
        needs = [", or ".join(" and ".join(map(repr, columns)) for columns in self.layouts)]
        if self.min_languages:
            needs.append(f"{self.min_languages} or more languages (such as 'en' or 'French')")
        found = ", ".join(repr(cell[:40]) for cell in first[:8] if cell)
        return InputError(
            f"{path} needs a header row that names {' and '.join(filter(None, needs))}; it begins with {found}"
        )


def assemble(path: Path, header: Record, records: Iterable[Record], wanted: Wanted) -> Scan:
    header_line, headings = header
    names = {place: wanted.name(heading) for place, heading in enumerate(headings) if _plain(heading)}
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{path} has over {MAX_COLUMNS} columns; remove those that are not needed")
    columns = tuple(names.values())
    if twice := [name for name in columns if columns.count(name) > 1]:
        raise InputError(
            f"{path}, line {header_line}: two columns are both {twice[0]!r}; rename or remove one"
        )

    def rows() -> Iterator[Row]:
        data = (record for record in records if record[0] > header_line and record[1] != headings)
        for count, (line, cells) in enumerate(_without_totals(data), 1):
            wanted.limits.check_rows(path, count)
            row = Row(path, line, {name: cells[at] if at < len(cells) else "" for at, name in names.items()})
            if len(cells) > len(headings) and any(cells[max(names) + 1 :]):
                cause = f"{len(cells)} cells under a header of {len(headings)}"
                remedy = (
                    "name the extra column, or put quotation marks around a cell that holds the separator"
                )
                wanted.bad_row(row.error(f"{cause}; {remedy}"))
            elif any(row.cells.values()):
                yield row

    languages = tuple(name for at, name in names.items() if wanted.tag(headings[at]))
    return Scan(path, columns, languages, rows())


def _without_totals(records: Iterator[Record]) -> Iterator[Record]:
    """A last row that says "Total" and has no other word is a spreadsheet's, not part of the data."""
    if (last := next(records, None)) is None:
        return
    for record in records:
        yield last
        last = record
    text = _plain(" ".join(last[1]))
    label = _TOTAL.match(text)
    if not label or any(map(str.isalpha, text[label.end() :])) or len(last[1]) == 1:
        yield last


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).replace("\ufeff", "").casefold().split())
