"""Tables as Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from dragoman.errors import InputError
from dragoman.tables.table import HEADER_WITHIN_ROWS, Record, Scan, Wanted, assemble

SHEET_ROWS = 2**20


def scan_workbook(path: Path, data: bytes, wanted: Wanted) -> Scan:
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions that it skips
    with _reading(path), zipfile.ZipFile(io.BytesIO(data)) as archive:
        wanted.limits.check_size(path, sum(member.file_size for member in archive.infolist()))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    empty: list[Scan] = []
    filled: dict[str, Scan] = {}
    first: list[str] = []
    for sheet in sheets:
        records = _sheet_records(path, sheet, wanted)
        head = list(islice(records, HEADER_WITHIN_ROWS))
        first = first or (head[0][1] if head else [])
        if header := wanted.header(head):
            scan = assemble(path, header, _within(len(header[1]), chain(head, records)), wanted)
            if row := next(scan.rows, None):
                filled[sheet.title] = replace(scan, rows=chain([row], scan.rows))
            else:
                empty.append(scan)
    if len(filled) > 1:
        one, other, *_ = filled
        raise InputError(f"{path} has a table on both {one!r} and {other!r}; save each sheet by itself")
    if not (filled or empty):
        raise wanted.not_found(path, first)
    return [*filled.values(), *empty][0]


def write_workbook(path: Path, grid: list[list[str]]) -> None:
    import openpyxl

    if len(grid) > SHEET_ROWS:
        raise InputError(f"{len(grid):,} rows are more than a worksheet can hold; write .csv or .tsv")
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for line, cells in enumerate(grid, 1):
        for place, text in enumerate(cells, 1):
            cell = sheet.cell(line, place, text)
            cell.data_type, cell.number_format = "s", "@"  # text, and still text once someone edits it
    book.save(path)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets every kind of error out of a damaged file
        raise InputError(
            f"{path} is damaged or not an Excel workbook; save it as .xlsx or as CSV UTF-8"
        ) from error


def _within(width: int, records: Iterator[Record]) -> Iterator[Record]:
    return ((line, cells[:width] + [""] * (width - len(cells))) for line, cells in records)


def _sheet_records(path: Path, sheet: Any, wanted: Wanted) -> Iterator[Record]:
    with _reading(path):
        sheet.reset_dimensions()  # some programs store wrong ones
        for line, row in enumerate(sheet.iter_rows(), 1):
            if line > SHEET_ROWS:
                raise InputError(f"{path} has more rows than a worksheet can hold")
            if broken := next((cell for cell in row if cell.data_type == "e"), None):
                wanted.bad_row(
                    InputError(
                        f"{path}, line {line}: cell {broken.coordinate} shows {broken.value}; retype it"
                    )
                )
            elif any(cells := [_shown(cell).strip() for cell in row]):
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
