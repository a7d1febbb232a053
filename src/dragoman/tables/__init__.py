"""The one reader and writer of users' tables: CSV, tab-separated text and Excel workbooks."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from dragoman.errors import InputError
from dragoman.storage import replacing
from dragoman.tables.table import KEPT, SCANNED, Row, Scan, Table, Wanted, refuse
from dragoman.tables.text import scan_text, write_text
from dragoman.tables.workbook import scan_workbook, write_workbook

__all__ = ["Row", "Scan", "Table", "read_table", "scan_table", "write_table"]

MAX_CELL_CHARACTERS = 32_767  # Excel's own limit
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_table(
    path: Path | str,
    columns: Sequence[str] = (),
    *,
    language: Callable[[str], str | None] | None = None,
    min_languages: int = 0,
) -> Table:
    """Read the table whose header names `columns` and at least `min_languages` languages.

    `language` gives the tag for a heading that names one, else None; such a column goes by its tag, so
    `columns=["fr"]` also finds "French". Cells lose the spaces around them, and empty rows are skipped.
    """
    scan = _scan(Path(path), Wanted([columns], language, min_languages, KEPT))
    return Table(scan.path, scan.columns, scan.languages, tuple(scan.rows))


def scan_table(
    path: Path | str,
    layouts: Sequence[Sequence[str]],
    *,
    language: Callable[[str], str | None] | None = None,
    bad_row: Callable[[InputError], None] = refuse,
) -> Scan:
    """Like `read_table`, a row at a time, for a far larger table that has any one of several sets of columns.

    `bad_row` is told of each row that cannot be read. Unless it raises, that row is skipped.
    """
    return _scan(Path(path), Wanted(layouts, language, 0, SCANNED, bad_row))


def _scan(path: Path, wanted: Wanted) -> Scan:
    wanted.limits.check_size(path, path.stat().st_size)
    with path.open("rb") as file:
        data = file.read(wanted.limits.bytes + 1)  # a pipe states no size
    wanted.limits.check_size(path, len(data))
    return (scan_workbook if data.startswith(b"PK\x03\x04") else scan_text)(path, data, wanted)


def write_table(path: Path | str, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write a .csv, .tsv or .xlsx file, whole or not at all. No cell of it is taken for a formula."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"{path}: a table's name must end in .csv, .tsv or .xlsx")
    grid = [list(columns)]
    grid += (["" if row.get(column) is None else str(row[column]) for column in columns] for row in rows)
    for line, cells in enumerate(grid, 1):
        if any(len(cell) > MAX_CELL_CHARACTERS or _CONTROL.search(cell) for cell in cells):
            raise InputError(
                f"{path}, line {line}: a cell has a control code or over {MAX_CELL_CHARACTERS:,} characters"
            )
    with replacing(path) as draft:
        if suffix == ".xlsx":
            write_workbook(draft, grid)
        else:
            write_text(draft, grid, "," if suffix == ".csv" else "\t")
