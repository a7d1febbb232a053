"""One file into the lessons. Its columns say what it holds."""

from itertools import chain, islice
from pathlib import Path

from dragoman.errors import InputError
from dragoman.tables import Row, Scan, scan_table
from dragoman.teach import field
from dragoman.teach.exchange import archive, words
from dragoman.teach.exchange.clips import AUDIO, Clips, add_recordings
from dragoman.teach.exchange.headings import Headings
from dragoman.teach.exchange.tally import Imported, Tally
from dragoman.teach.exchange.tmx import TMX, scan_tmx
from dragoman.teach.lessons import Lessons

SAMPLE_ROWS = 50


def import_file(lessons: Lessons, path: Path | str, *, author: str = "", confined: bool = False) -> Imported:
    """Add a table, a TMX file, or a zip of these with their recordings: every good row of it, or nothing.

    A bad row is named in the result; a file that cannot be read raises. An `author` must have consented. Set
    `confined` for a file that someone else has sent: its table may then name no recording outside its folder.
    """
    path, tally = Path(path), Tally()
    if path.suffix.lower() == ".zip":
        with archive.unpacked(path) as folder:
            _import_whole(lessons, archive.tables_in(folder), folder, author, tally)
        tally.problems = [problem.replace(str(folder), str(path)) for problem in tally.problems]
    else:
        _import_whole(lessons, [path], path.parent if confined else None, author, tally)
    if not (tally.added.total() or tally.known or tally.problems or "requests" in tally.added):
        raise InputError(f"{path} has no rows under its header")
    return tally.result()


def _import_whole(
    lessons: Lessons, paths: list[Path], within: Path | None, author: str, tally: Tally
) -> None:
    try:
        with lessons.together():
            for path in paths:
                _import_table(lessons, path, Clips(path.parent, within), author, tally)
    finally:
        if "recordings" in tally.added:
            lessons.delete_recordings([])  # any sound that this import, or a killed one, left without a row


def _import_table(lessons: Lessons, path: Path, clips: Clips, author: str, tally: Tally) -> None:
    source, tag = lessons.pack.source, lessons.pack.tag
    headings = Headings([source, tag], [lessons.pack])
    # Saved turns come first, since each of their rows names both languages and would pass for a header.
    layouts = [tuple(field.COLUMNS[:2]), (AUDIO, tag), (source, tag), ("word", "pronunciation"), (tag,)]
    if path.suffix.lower() == ".docx":
        raise InputError(f"{path} is a document, not a table; import it together with its translation")
    if path.suffix.lower() in TMX:
        scan = scan_tmx(path, (source, tag), headings, tally.refuse)
    else:
        scan = scan_table(path, layouts, language=headings, bad_row=tally.refuse)
    saved, clipped, paired, pronounced, _ = (set(layout) <= set(scan.columns) for layout in layouts)

    if clipped:
        add_recordings(lessons, scan.rows, clips, author, tally)
    elif paired:
        words.add_pairs(lessons, words.pairs_in(scan.rows, source, tag, author, tally), tally)
    elif pronounced:
        words.add_pronunciations(lessons, scan.rows, tally)
    elif saved:
        tally.added["requests"], problems = field.import_saved_turns(lessons, path)
        tally.problems += problems
    else:
        sample = list(islice(scan.rows, SAMPLE_ROWS))
        _refuse_lost_translations(lessons, scan, sample, headings)
        words.add_texts(lessons, chain(sample, scan.rows), tally)


def _refuse_lost_translations(lessons: Lessons, scan: Scan, sample: list[Row], headings: Headings) -> None:
    """A misnamed column would otherwise turn a table of pairs into untranslated text without a word."""
    pack = lessons.pack
    for column in (column for column in scan.columns if column != pack.tag):
        sentences = {row[column] for row in sample if " " in row[column]}
        if headings.names_a_language(column) or 2 * len(sentences) > len(sample):
            raise InputError(
                f"{scan.path} has {column!r} beside {pack.tag!r}, and {pack.name} is taught from "
                f"{pack.source!r}; head that column {pack.source!r} if it is that language, or else remove it"
            )
