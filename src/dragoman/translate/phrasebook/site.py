"""The site's own phrases: import, export and review."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from dragoman.errors import InputError
from dragoman.packs import Shelf
from dragoman.storage import lock, replacing
from dragoman.tables import read_table, write_table
from dragoman.translate.phrasebook import sheet
from dragoman.translate.phrasebook.book import Phrasebook, site_table
from dragoman.translate.phrasebook.entry import Entry, Wording

MAX_RECORDING_BYTES = 50_000_000


@dataclass(frozen=True)
class Imported:
    """The ids that an import added and changed, and those of them that lost a review or a recording."""

    added: tuple[str, ...]
    changed: tuple[str, ...]
    unreviewed: tuple[str, ...]
    unrecorded: tuple[str, ...]
    ignored_columns: tuple[str, ...]


def import_phrases(path: Path, shelf: Shelf) -> Imported:
    """Lay a table over the site's book. Nothing is stored unless every row is good."""
    lines = sheet.read_sheet(path, shelf)
    with lock(site_table()):
        old = Phrasebook.load(shelf)
        new = old.overlaid(lines)
        edited = []
        for line in lines:
            before, after = old.rows.get(line.id), new.rows[line.id]
            if before and _row(before) == _row(after):
                continue
            if not before and not after.wordings:
                raise line.row.error("a new phrase needs a sentence or a recording")
            if unknown := [id for id in after.next if id not in new]:
                raise line.row.error(f"next names {unknown[0]!r}, which is no phrase's id")
            _check_recordings(after, line)
            edited.append(_without_stale(before, after) if before else after)
        _store(edited, shelf)
    changed = [(old.rows[entry.id], entry) for entry in edited if entry.id in old.rows]

    def lost(part: str) -> tuple[str, ...]:
        had = ((b, a, tag) for b, a in changed for tag, said in b.wordings.items() if getattr(said, part))
        gone = (a.id for _, a, tag in had if not getattr(a.wordings.get(tag, Wording()), part))
        return tuple(dict.fromkeys(gone))

    added = tuple(entry.id for entry in edited if entry.id not in old.rows)
    ignored = lines[0].ignored if lines else ()
    return Imported(
        added, tuple(entry.id for _, entry in changed), lost("reviewer"), lost("recording"), ignored
    )


def export_phrases(
    book: Phrasebook, path: Path, languages: Iterable[str] = (), topic: str | None = None
) -> int:
    """Write the book as a table, with its recordings in a folder beside it. Returns the number of rows.

    A language that has no phrases yet gets empty columns to fill in.
    """
    tags = list(languages) or book.languages
    entries = (
        [row for row in book.rows.values() if row.wordings] if topic is None else book.entries(topic=topic)
    )
    entries = [replace(e, wordings={t: w for t, w in e.wordings.items() if t in tags}) for e in entries]
    rows = [
        sheet.cells(e, lambda file: _keep(file, path.with_name(f"{path.stem}-recordings"))) for e in entries
    ]
    sheet.write_sheet(path, rows, tags)
    return len(rows)


def review_phrases(ids: Iterable[str], language: str, reviewer: str, shelf: Shelf) -> None:
    """Record that a named person has checked these rows in a language. An empty name takes the review back."""
    with lock(site_table()):
        book, signed = Phrasebook.load(shelf), []
        for id in ids:
            entry = book.rows.get(id) or book[id]
            if language not in entry.wordings:
                raise InputError(f"the phrase {id!r} is not in the book in {language!r}")
            said = replace(entry.wordings[language], reviewer=" ".join(reviewer.split()))
            signed.append(replace(entry, wordings={**entry.wordings, language: said}))
        _store(signed, shelf)


def _without_stale(before: Entry, after: Entry) -> Entry:
    """A changed sentence may mean something new, so no earlier review stands, nor what went with the old one."""
    rewritten = {
        tag
        for tag, said in before.wordings.items()
        if said.text and tag in after.wordings and after.wordings[tag].text != said.text
    }
    wordings = dict(after.wordings)
    for tag in wordings.keys() & before.wordings.keys() if rewritten else ():
        old, new = before.wordings[tag], wordings[tag]
        if tag not in rewritten and new.reviewer == old.reviewer:
            wordings[tag] = replace(new, reviewer="")
        elif tag in rewritten:
            rerecorded = not (new.recording and old.recording) or _name(new.recording) != _name(old.recording)
            wordings[tag] = replace(
                new,
                recording=new.recording if rerecorded else None,
                others=new.others if new.others != old.others else (),
                familiar=new.familiar if new.familiar != old.familiar else "",
            )
    return replace(after, wordings=wordings)


def _check_recordings(entry: Entry, line: sheet.Line) -> None:
    from dragoman.audio import read_audio

    for path in filter(None, (said.recording for said in entry.wordings.values())):
        if path.stat().st_size > MAX_RECORDING_BYTES:
            raise line.row.error(f"{path.name} is over {MAX_RECORDING_BYTES // 1_000_000} MB; shorten it")
        try:
            if not sum(map(len, read_audio(path))):
                raise InputError(f"{path.name} holds no sound")
        except InputError as error:
            raise line.row.error(str(error)) from error


def _store(entries: list[Entry], shelf: Shelf) -> None:
    """Rewrite these entries' rows. The cells of a language whose pack is away stay as they are."""
    if not entries:
        return
    path = site_table()
    table = read_table(path, ["id"]) if path.is_file() else None
    rows = {row["id"]: dict(row) for row in table or ()}
    columns = dict.fromkeys(table.columns if table else ())
    shipped = Phrasebook.load(shelf, site=False)
    at_hand = {name.lower() for pack in shelf for name in sheet.columns_of(pack.tag)}
    for entry in entries:
        base = shipped.rows.get(entry.id, Entry(entry.id))
        cells = sheet.changed_cells(entry, base, lambda file: _keep(file, path.parent / "recordings"))
        cells = {name.lower(): cell for name, cell in cells.items()}
        rows[entry.id] = {
            name: cell for name, cell in rows.get(entry.id, {}).items() if name not in at_hand
        } | cells
        columns |= dict.fromkeys(cells)
    write_table(path, list(columns), rows.values())


def _row(entry: Entry) -> dict[str, str]:
    return sheet.cells(entry, _name)


def _name(recording: Path) -> str:
    return sheet.fingerprint(recording)


def _keep(recording: Path, folder: Path) -> str:
    """Copy a recording into a folder under a name made from its contents. Returns its path from beside it."""
    copy = folder / (_name(recording) + recording.suffix.lower())
    if not copy.is_file():
        with replacing(copy) as draft:
            shutil.copyfile(recording, draft)
    return f"{folder.name}/{copy.name}"
