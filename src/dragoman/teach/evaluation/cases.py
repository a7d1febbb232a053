"""The rows of a table to be scored on, and what about them would make the scores mislead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.tables import Row, scan_table
from dragoman.teach import lessons
from dragoman.teach.exchange.clips import AUDIO, SPEAKER, Clips
from dragoman.teach.exchange.headings import Headings
from dragoman.teach.exchange.slips import slips
from dragoman.teach.exchange.tally import Tally
from dragoman.teach.exchange.tmx import TMX, scan_tmx
from dragoman.teach.exchange.words import any_words_in, is_spacer, words_in

MAX_ROWS = 20_000


@dataclass(frozen=True)
class Case:
    row: Row
    said: str
    """The sentence, or a recording's transcript if it has one."""
    reference: str
    """The right translation. A recording may have none."""
    audio: Path | None = None
    speaker: str = ""


def read_cases(path: Path, source: Pack, target: Pack, within: Path | None, tally: Tally) -> list[Case]:
    tags = source.tag, target.tag
    headings, clips = Headings(tags, [source, target]), Clips(path.parent, within)
    if path.suffix.lower() in TMX:
        scan = scan_tmx(path, tags, headings, tally.refuse)
    else:
        layouts = [(AUDIO, source.tag), (AUDIO, target.tag), tags, ("source", "translation")]
        scan = scan_table(path, layouts, language=headings, bad_row=tally.refuse)
    columns = tags if AUDIO in scan.columns or set(tags) <= set(scan.columns) else ("source", "translation")
    cases = []
    for count, row in enumerate(scan.rows, 1):
        if count > MAX_ROWS:
            raise InputError(f"{path} has over {MAX_ROWS:,} rows; a few hundred give a narrow interval")
        with tally.trying(row):
            if AUDIO in row:
                said, reference = (any_words_in(row, column) for column in columns)
                if not (said or reference):
                    raise InputError("it has neither a transcript nor a translation to score against")
                cases.append(Case(row, said, reference, clips.find(row[AUDIO]), row.get(SPEAKER, "")))
            elif not is_spacer(row, columns):
                cases.append(Case(row, words_in(row, columns[0]), words_in(row, columns[1])))
    return cases


def cautions(cases: Sequence[Case], source: Pack, target: Pack) -> Iterator[str]:
    if taught := _taught(cases, source, target):
        yield (
            f"{taught:,} of the {len(cases):,} rows are sentences that the pack was taught. "
            "Expect lower scores on new ones."
        )
    paired = [case for case in cases if case.said and case.reference]
    for slip in slips([case.said for case in paired], [case.reference for case in paired]):
        first, last = (paired[slip.rows[end]].row.line for end in (0, -1))
        yield (
            f"In lines {first} to {last} one column has slipped against the other, so translations were "
            "scored against another row's. Mend the table, and measure again."
        )


def _taught(cases: Sequence[Case], *packs: Pack) -> int:
    asked, seen = {_form(text) for case in cases for text in (case.said, case.reference) if text}, set()
    for pack in (pack for pack in packs if pack.source and (pack.folder / lessons.FILE).is_file()):
        store = lessons.Lessons(pack)
        seen |= asked.intersection(
            _form(text) for pair in store.pairs() for text in (pair.source, pair.target)
        )
        seen |= asked.intersection(_form(recording.text) for recording in store.recordings())
    return sum(_form(case.said or case.reference) in seen for case in cases)


def _form(text: str) -> str:
    return text.casefold().strip(" .!?¡¿")
