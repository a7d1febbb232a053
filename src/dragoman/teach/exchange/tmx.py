"""Translation memories (TMX 1.1 to 1.4), read as a table with a column for each language."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from lxml import etree

from dragoman.errors import InputError
from dragoman.storage import replacing
from dragoman.tables import Row, Scan
from dragoman.tables.table import SCANNED, refuse

TMX = (".tmx", ".xml")
KIND = "kind"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CODES = {"bpt": "", "ept": "", "it": "", "ut": "", "ph": " "}
"""Inline elements that hold the original file's formatting, and what each leaves in the text."""


def scan_tmx(
    path: Path,
    tags: Sequence[str],
    language: Callable[[str], str | None],
    bad_row: Callable[[InputError], None] = refuse,
) -> Scan:
    """`language` gives one of `tags` for a segment's own, or None."""
    SCANNED.check_size(path, path.stat().st_size)
    return Scan(path, (*tags, KIND), tuple(tags), _rows(path, tags, lru_cache(100)(language), bad_row))


def write_tmx(path: Path, tags: Sequence[str], rows: Iterable[Mapping[str, str]]) -> None:
    header = {"creationtool": "Dragoman", "creationtoolversion": version("dragoman"), "o-tmf": "Dragoman"}
    header |= {"segtype": "sentence", "adminlang": "en", "srclang": tags[0], "datatype": "plaintext"}
    with replacing(path) as draft, etree.xmlfile(str(draft), encoding="utf-8") as file:
        file.write_declaration()
        with file.element("tmx", version="1.4"):
            file.write(etree.Element("header", header), pretty_print=True)
            with file.element("body"):
                for row in rows:
                    unit = etree.Element("tu")
                    etree.SubElement(unit, "prop", type=f"x-{KIND}").text = row[KIND]
                    for tag in tags:
                        segment = etree.SubElement(etree.SubElement(unit, "tuv", {_LANG: tag}), "seg")
                        try:
                            segment.text = row[tag]
                        except ValueError as error:
                            raise InputError(f"XML cannot hold a character of {row[tag]!r}") from error
                    file.write(unit, pretty_print=True)


def _rows(
    path: Path,
    tags: Sequence[str],
    language: Callable[[str], str | None],
    bad_row: Callable[[InputError], None],
) -> Iterator[Row]:
    seen: set[str] = set()
    for count, unit in enumerate(_units(path), 1):
        SCANNED.check_rows(path, count)
        row = Row(path, unit.sourceline or 0, dict.fromkeys((*tags, KIND), ""))
        if entity := next((each.text for each in unit.iter(etree.Entity)), None):
            bad_row(row.error(f"{entity} is an entity, and none is expanded; write its text in its place"))
            continue
        for part in unit.iterchildren("{*}tuv", "{*}prop"):
            if part.get("type") == f"x-{KIND}":
                row.cells[KIND] = part.text or ""
            elif code := part.get(_LANG) or part.get("lang"):
                tag = language(code)
                seen.add(tag or code[:20])
                if tag and (not row.cells[tag] or code.lower() == tag.lower()):
                    row.cells[tag] = "".join(map(_text, part.iterchildren("{*}seg"))).strip()
        if any(row.cells.values()):
            yield row
    if not seen.issuperset(tags):
        found = ", ".join(sorted(seen)[:8]) or "no language"
        raise InputError(f"{path} needs segments in {' and '.join(tags)}; it has them in {found}")


def _units(path: Path) -> Iterator[etree._Element]:
    with path.open("rb") as file:
        events = etree.iterparse(file, ("start", "end"), resolve_entities=False, no_network=True)
        try:
            if _name(next(events)[1]) != "tmx":
                raise InputError(f"{path} is XML, but not a TMX file")
            for event, element in events:
                if event == "end" and _name(element) == "tu" and (body := element.getparent()) is not None:
                    yield element
                    del body[: body.index(element)]  # keeps memory flat
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path} is damaged or not a TMX file ({error.msg}); export it again") from error


def _text(element: etree._Element) -> str:
    if not isinstance(element.tag, str):  # a comment
        return ""
    if (name := _name(element)) in _CODES:
        return _CODES[name]
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]
