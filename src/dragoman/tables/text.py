"""Tables as text: CSV and tab-separated files."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from dragoman.errors import InputError
from dragoman.tables.table import HEADER_WITHIN_ROWS, Record, Table, Wanted, assemble, filled

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1256"]
_SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"['\s]*[=+\-@]")  # apostrophes count, so that guarding a cell can be undone
_QUOTED = re.compile(r'(?<![^\t\r\n])"((?:[^"]++|"")*+)"(?![^\t\r\n])')


def read_text(path: Path, data: bytes, wanted: Wanted) -> Table:
    import chardet

    if not data.strip():
        raise wanted.not_found(path, [])
    try:
        text = data.decode(
            chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data))["encoding"] or ""
        )
    except (LookupError, UnicodeDecodeError):
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not a table that can be read; save it as .xlsx or as CSV UTF-8")
    text = text.removeprefix("\ufeff").rstrip("\x1a")

    def head(separator: str) -> list[Record]:
        return list(islice(_records(path, text, separator, strict=False), HEADER_WITHIN_ROWS))

    separators = ",\t;|" if path.suffix.lower() == ".csv" else _SEPARATORS
    headers = {separator: found for separator in separators if (found := wanted.header(head(separator)))}
    if not headers:
        firsts = (cells for separator in separators for _, cells in head(separator)[:1])
        raise wanted.not_found(path, max(firsts, key=filled, default=[]))
    separator = min(headers, key=lambda s: (filled(headers[s][1]) < 2, headers[s][0], -filled(headers[s][1])))
    return assemble(path, headers[separator], _records(path, text, separator, strict=True), wanted)


def write_text(path: Path, grid: list[list[str]], separator: str) -> None:
    # Quoting every cell tells a reader that `"` is not just a character, and keeps a spreadsheet that splits
    # at another separator from finding a formula in the middle of a cell.
    special = re.compile(r'["\t\r\n]|[,;]\s*[=+\-@]')
    quote_all = any(special.search(cell) for cells in grid for cell in cells) or len(grid[0]) == 1
    encoding = "utf-8-sig" if separator == "," else "utf-8"  # Excel needs the mark to read a CSV as UTF-8
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(
            file, delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
        )
        writer.writerows(["'" + cell if _FORMULA.match(cell) else cell for cell in cells] for cells in grid)


def _records(path: Path, text: str, separator: str, *, strict: bool) -> Iterator[Record]:
    literal = separator == "\t" and not _has_quoted_cells(text)
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for raw in reader:
            cells = [_unguarded(cell).strip() for cell in raw]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"{path}, line {line}: a cell opens with a quotation mark but does not end with one, or is "
                'far too long; enclose the whole cell in quotation marks and write "" for each one inside it'
            ) from error


def _has_quoted_cells(text: str) -> bool:
    """Whether tab-separated text is quoted as spreadsheets do it, rather than `"` being just a character."""
    if text.startswith('"') and _QUOTED.match(text) and '"' not in _QUOTED.sub("", text):
        return True
    cells = _QUOTED.findall(text)
    return (
        any(re.search(r'["\t\n,;]', cell) for cell in cells)  # what a spreadsheet quotes for
        and not any("\t" in cell and "\n" in cell for cell in cells)  # a quotation that runs over rows
        and '"' not in _QUOTED.sub("", text)
    )


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
