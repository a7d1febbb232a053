"""The one reader and writer of users' tables: CSV, tab-separated text and Excel workbooks."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from dragoman.errors import InputError
from dragoman.storage import replacing

MAX_BYTES = 100_000_000  # of the file, and of a workbook once unpacked
MAX_ROWS = 500_000
MAX_COLUMNS = 200
MAX_CELL_CHARACTERS = 32_767  # Excel's own limit
HEADER_WITHIN_ROWS = 30

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1256"]
_SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"['\s]*[=+\-@]")  # apostrophes count, so that guarding a cell can be undone
_QUOTED = re.compile(r'(?<![^\t\r\n])"((?:[^"]++|"")*+)"(?![^\t\r\n])')
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_Record = tuple[int, list[str]]  # a line number and that line's cells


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
class _Wanted:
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

    def header(self, records: Iterable[_Record]) -> _Record | None:
        """The first row that has what is wanted. A lone cell above wider rows is a title."""
        head = [record for record in islice(records, HEADER_WITHIN_ROWS) if self._fits(record[1])]
        if not self.columns and not self.min_languages:
            head = [record for record in head if _filled(record[1]) > 1] or head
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
    path, wanted = Path(path), _Wanted(columns, language, min_languages)
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _too_large(path)
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(path, data, wanted)
    return _read_text(path, data, wanted)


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
            _write_workbook(draft, grid)
        else:
            _write_text(draft, grid, "," if suffix == ".csv" else "\t")


def _table(path: Path, header: _Record, records: Iterable[_Record], wanted: _Wanted) -> Table:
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


def _read_text(path: Path, data: bytes, wanted: _Wanted) -> Table:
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

    def head(separator: str) -> list[_Record]:
        return list(islice(_records(path, text, separator, strict=False), HEADER_WITHIN_ROWS))

    separators = ",\t;|" if path.suffix.lower() == ".csv" else _SEPARATORS
    headers = {separator: found for separator in separators if (found := wanted.header(head(separator)))}
    if not headers:
        firsts = (cells for separator in separators for _, cells in head(separator)[:1])
        raise wanted.not_found(path, max(firsts, key=_filled, default=[]))
    separator = min(
        headers, key=lambda s: (_filled(headers[s][1]) < 2, headers[s][0], -_filled(headers[s][1]))
    )
    return _table(path, headers[separator], _records(path, text, separator, strict=True), wanted)


def _records(path: Path, text: str, separator: str, *, strict: bool) -> Iterator[_Record]:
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


def _read_workbook(path: Path, data: bytes, wanted: _Wanted) -> Table:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _too_large(path)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tables: dict[str, Table] = {}
            first: list[str] = []
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                records = _sheet_records(path, sheet)
                head = list(islice(records, HEADER_WITHIN_ROWS))
                first = first or (head[0][1] if head else [])
                if header := wanted.header(head):
                    under = ((line, cells[: len(header[1])]) for line, cells in chain(head, records))
                    tables[sheet.title] = _table(path, header, under, wanted)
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


def _sheet_records(path: Path, sheet: Any) -> Iterator[_Record]:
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


def _write_text(path: Path, grid: list[list[str]], separator: str) -> None:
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


def _write_workbook(path: Path, grid: list[list[str]]) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for line, cells in enumerate(grid, 1):
        for place, text in enumerate(cells, 1):
            cell = sheet.cell(line, place, text)
            cell.data_type, cell.number_format = "s", "@"  # text, and still text once someone edits it
    book.save(path)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _plain(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading).replace("\ufeff", "").casefold().split())


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _too_large(path: Path) -> InputError:
    return InputError(f"{path} holds over {MAX_BYTES // 1_000_000} MB; split it")
