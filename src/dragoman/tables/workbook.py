"""Tables as Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from dragoman.errors import InputError
from dragoman.tables.table import HEADER_WITHIN_ROWS, MAX_BYTES, Record, Table, Wanted, assemble, too_large


def read_workbook(path: Path, data: bytes, wanted: Wanted) -> Table:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise too_large(path)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tables: dict[str, Table] = {}
            first: list[str] = []
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                records = _sheet_records(path, sheet)
                head = list(islice(records, HEADER_WITHIN_ROWS))
                first = first or (head[0][1] if head else [])
                if header := wanted.header(head):
                    under = ((line, cells[: len(header[1])]) for line, cells in chain(head, records))
                    tables[sheet.title] = assemble(path, header, under, wanted)
    except InputError:
        raise
    except Exception as error:  # openpyxl lets every kind of error out of a damaged file
        raise InputError(
            f"{path} is damaged or not an Excel workbook; save it as .xlsx or as CSV UTF-8"
        ) from error
    if not tables:
        raise wanted.not_found(path, first)
    filled = [title for title, table in tables.items() if table.rows] or list(tables)[:1]
    if len(filled) > 1:
        raise InputError(
            f"{path} has a table on both {filled[0]!r} and {filled[1]!r}; save each sheet by itself"
        )
    return tables[filled[0]]


def write_workbook(path: Path, grid: list[list[str]]) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for line, cells in enumerate(grid, 1):
        for place, text in enumerate(cells, 1):
            cell = sheet.cell(line, place, text)
            cell.data_type, cell.number_format = "s", "@"  # text, and still text once someone edits it
    book.save(path)


def _sheet_records(path: Path, sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs store wrong ones
    for line, row in enumerate(sheet.iter_rows(), 1):
        if line > 2**20:
            raise InputError(f"{path} has more rows than a worksheet can hold")
        if broken := [cell for cell in row if cell.data_type == "e"]:
            raise InputError(
                f"{path}, line {line}: cell {broken[0].coordinate} shows {broken[0].value}; retype it"
            )
        cells = [_shown(cell).strip() for cell in row]
        if any(cells):
            yield line, cells


def _shown(cell: Any) -> str:
    """A workbook's cell as text: numbers with a decimal point, dates and times as in ISO 8601."""
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case int(value) | float(value):
            if "%" in cell.number_format:
                return f"{value * 100:.13g}%"
            return f"{value:.15g}".zfill(len(cell.number_format) if not cell.number_format.strip("0") else 0)
        case datetime() as value:
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00").removesuffix(":00")
        case time() as value:
            return value.isoformat("seconds").removesuffix(":00")
        case value:
            return re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))
