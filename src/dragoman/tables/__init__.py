"""The one reader and writer of users' tables: CSV, tab-separated text and Excel workbooks."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from dragoman.errors import InputError
from dragoman.storage import replacing
from dragoman.tables.table import MAX_BYTES, Row, Table, Wanted, too_large
from dragoman.tables.text import read_text, write_text
from dragoman.tables.workbook import read_workbook, write_workbook

__all__ = ["Row", "Table", "read_table", "write_table"]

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
    path, wanted = Path(path), Wanted(columns, language, min_languages)
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large(path)
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(path, data, wanted)
    return read_text(path, data, wanted)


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
