"""A table, and how its header is found among the rows of a file."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from dragoman.errors import InputError

MAX_BYTES = 100_000_000  # of the file, and of a workbook once unpacked
MAX_ROWS = 500_000
MAX_COLUMNS = 200
MAX_TERM_CHARACTERS = 200
HEADER_WITHIN_ROWS = 30

Record = tuple[int, list[str]]  # a line number and that line's cells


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
class Wanted:
    """What makes a row the header."""

    columns: Sequence[str]
    language: Callable[[str], str | None] | None
    min_languages: int

    def tag(self, heading: str) -> str | None:
        plain = _plain(heading)
        if not self.language or not plain or plain == "id":  # in a table `id` is the key, not Indonesian
            return None
        return self.language(plain)

    def name(self, heading: str) -> str:
        required = (column for column in self.columns if _plain(column) == _plain(heading))
        return next(required, None) or self.tag(heading) or _plain(heading)

    def header(self, records: Iterable[Record]) -> Record | None:
        """The first row that has what is wanted. A lone cell above wider rows is a title."""
        head = [record for record in islice(records, HEADER_WITHIN_ROWS) if self._fits(record[1])]
        if not self.columns and not self.min_languages:
            head = [record for record in head if filled(record[1]) > 1] or head
        return head[0] if head else None

    def _fits(self, cells: list[str]) -> bool:
        cells = cells[:MAX_COLUMNS]
        return (
            any(cells)
            and set(self.columns) <= set(map(self.name, cells))
            and sum(1 for cell in cells if self.tag(cell)) >= self.min_languages
        )

    def not_found(self, path: Path, first: list[str]) -> InputError:
        if not first:
            return InputError(f"{path} is empty")
        needs = [repr(column) for column in self.columns]
        if self.min_languages:
            needs.append(f"{self.min_languages} or more languages (such as 'en' or 'French')")
        found = ", ".join(repr(cell[:40]) for cell in first[:8] if cell)
        return InputError(
            f"{path} needs a header row that names {' and '.join(needs)}; it begins with {found}"
        )


def assemble(path: Path, header: Record, records: Iterable[Record], wanted: Wanted) -> Table:
    header_line, headings = header
    names = {place: wanted.name(heading) for place, heading in enumerate(headings) if _plain(heading)}
    if len(names) > MAX_COLUMNS:
        raise InputError(f"{path} has over {MAX_COLUMNS} columns; remove those that are not needed")
    columns = tuple(names.values())
    if twice := [name for name in columns if columns.count(name) > 1]:
        raise InputError(
            f"{path}, line {header_line}: two columns are both {twice[0]!r}; rename or remove one"
        )
    rows = []
    for line, cells in records:
        if line <= header_line or cells == headings:
            continue
        row = Row(path, line, {name: cells[at] if at < len(cells) else "" for at, name in names.items()})
        if len(cells) > len(headings) and any(cells[max(names) + 1 :]):
            raise row.error(
                f"{len(cells)} cells under a header of {len(headings)}; "
                "name the extra column, or put quotation marks around a cell that holds the separator"
            )
        if any(row.cells.values()):
            rows.append(row)
        if len(rows) > MAX_ROWS:
            raise InputError(f"{path} has over {MAX_ROWS:,} rows; split it")
    languages = tuple(name for at, name in names.items() if wanted.tag(headings[at]))
    return Table(path, columns, languages, tuple(rows))


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def too_large(path: Path) -> InputError:
    return InputError(f"{path} holds over {MAX_BYTES // 1_000_000} MB; split it")


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).replace("\ufeff", "").casefold().split())
