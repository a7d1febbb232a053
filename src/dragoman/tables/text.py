"""Tables as text: CSV and tab-separated files."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from dragoman.errors import InputError
from dragoman.tables.table import HEADER_WITHIN_ROWS, Record, Scan, Wanted, assemble, filled

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1256"]
_SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"['\s]*[=+\-@]")  # apostrophes count, so that guarding a cell can be undone
_MARKDOWN = re.compile(r"(?:`{3,}|~{3,})\w*|:?---[-:]*")  # a code fence, or the rule under a header
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_QUOTED = re.compile(r'(?<![^\t\r\n])"((?:[^"]++|"")*+)"(?![^\t\r\n])')


def decode(data: bytes) -> str | None:
    """A file's text; None if it is not text."""
    import chardet

    try:
        text = data.decode(
            chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"] or ""
        )
    except (LookupError, UnicodeDecodeError):
        return None
    return None if "\0" in text else text.removeprefix("\ufeff").rstrip("\x1a")


def scan_text(path: Path, data: bytes, wanted: Wanted) -> Scan:
    text = decode(data) if data else ""
    if text is None:
        raise InputError(f"{path} is not a table that can be read; save it as .xlsx or as CSV UTF-8")
    separators = ",\t;|" if path.suffix.lower() == ".csv" else _SEPARATORS
    records = partial(_records, path, text, quoted_tabs=_has_quoted_cells(text))
    heads = {each: list(islice(records(each, strict=False), HEADER_WITHIN_ROWS)) for each in separators}
    headers = {each: found for each, head in heads.items() if (found := wanted.header(head))}
    if not headers:
        raise wanted.not_found(
            path, max((head[0][1] for head in heads.values() if head), key=filled, default=[])
        )

    def doubt(separator: str) -> tuple[int | None, ...]:
        line, cells = headers[separator]
        splits_sentences = len(cells) == 1 and separator != "\t"  # in a lone column, a comma is just a comma
        return wanted.layout(cells), filled(cells) < 2, line, -filled(cells), -len(cells), splits_sentences

    separator = min(headers, key=doubt)
    return assemble(path, headers[separator], records(separator, strict=True), wanted)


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


def _records(path: Path, text: str, separator: str, *, quoted_tabs: bool, strict: bool) -> Iterator[Record]:
    literal = separator == "\t" and not quoted_tabs
    reader = csv.reader(
        (line[1] + "\n" for line in _LINE.finditer(text)),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for raw in reader:
            cells = [_unguarded(cell).strip() for cell in raw]
            if any(cells) and not _MARKDOWN.fullmatch("".join(raw).replace(" ", "")):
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
    if '"' not in text:
        return False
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
