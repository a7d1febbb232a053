"""The pack's phrases.tsv: a row for each answered phrase, beside the rows that someone else has put there."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from dragoman.errors import InputError
from dragoman.packs import Pack, Shelf
from dragoman.tables import write_table
from dragoman.teach.curriculum import blanks
from dragoman.teach.curriculum.answers import Answers
from dragoman.teach.curriculum.marks import mark
from dragoman.teach.curriculum.prompt import PHRASE, PLURAL
from dragoman.teach.curriculum.syllabus import Syllabus, tokens
from dragoman.teach.lessons import RECORDINGS, Lessons
from dragoman.teach.records import Recording
from dragoman.translate.phrasebook import Wording, sheet, template
from dragoman.translate.phrasebook.book import PACK_FILE
from dragoman.translate.phrasebook.entry import LABEL_ID
from dragoman.translate.phrasebook.realisation import validate

MARK = "published"
"""The column that tells a sentence which came from an answer, and is unchanged, from anyone else's."""
Cells = dict[str, str]


def held_phrases(pack: Pack) -> Mapping[str, str]:
    """By id, the sentences that the pack has from elsewhere than the answers."""
    path = pack.folder / PACK_FILE
    return _held(pack, path.stat().st_mtime_ns) if path.is_file() else {}


def answered_phrases(syllabus: Syllabus, answers: Answers, tag: str) -> Iterator[tuple[str, Wording]]:
    """By the phrasebook's id, each answer that the book would take."""
    for id, entry in syllabus.book.rows.items():
        if not (pair := answers.best(PHRASE + id)):
            continue
        wording = Wording(pair.target, reviewer=pair.reviewer)
        plural = answers.best(PHRASE + id + PLURAL)
        if id in syllabus.book:
            original = entry.wordings[syllabus.source.tag].text
            wording = replace(wording, text=blanks.as_template(pair.target, original))
        elif plural and plural.target != pair.target:  # by value, since CLDR may lack the language
            text = f"{pair.target}; 1={pair.target}; 1/2={pair.target}; other={plural.target}"
            wording = Wording(text, reviewer=pair.reviewer if plural.reviewer else "")
        try:
            validate(replace(entry, wordings={**entry.wordings, tag: wording}), syllabus.book.choices)
        except InputError:
            continue
        yield id, wording


def write_phrases(lessons: Lessons, syllabus: Syllabus, answers: Answers) -> tuple[int, int]:
    """Returns how many phrases have an answer, and how many have a recording."""
    pack, path = lessons.pack, lessons.pack.folder / PACK_FILE
    names = sheet.columns_of(pack.tag)
    text, others, familiar, recording, reviewer, seal = names
    before, takes = _rows(pack), _takes(lessons)
    answered = dict(answered_phrases(syllabus, answers, pack.tag))
    rows: dict[str, Cells] = {}
    for id in {**before, **answered}:
        row, wording = before.get(id, {"id": id}), answered.get(id, Wording())
        own = not _is_held(row, pack.tag)
        if own and row.get(text, "") != wording.text:  # the rest went with the old sentence
            row = {name: cell for name, cell in row.items() if name not in (*names, MARK)}
            row |= {text: wording.text, MARK: mark(wording.text)} if wording.text else {}
        row = row | {recording: _recording(id, row.get(text, ""), row.get(recording, ""), takes, pack)}
        if own and wording.reviewer and not (row.get(others) or row.get(familiar)):
            sound = pack.folder / row[recording] if row.get(recording) else None
            row |= {reviewer: wording.reviewer, seal: sheet.seal(replace(wording, recording=sound))}
        if len(row := {name: cell for name, cell in row.items() if cell}) > 1:
            rows[id] = row
    if rows != before:
        used = dict.fromkeys(name for row in rows.values() for name in row)
        first = ["id", text, *(name for name in names[1:] if name in used)]
        write_table(path, [*first, *(name for name in used if name not in first)], rows.values())
    return len(answered), sum(recording in row for row in rows.values())


def _takes(lessons: Lessons) -> dict[str, list[Recording]]:
    takes: dict[str, list[Recording]] = {}
    for take in lessons.recordings():
        takes.setdefault(take.prompt, []).append(take)
    return takes


def _recording(id: str, text: str, cell: str, takes: Mapping[str, list[Recording]], pack: Pack) -> str:
    """The latest take that says this very text, unless someone has named another file that is still there."""
    own = {f"{RECORDINGS}/{take.path.name}": take for take in takes.get(PHRASE + id, ())}
    if cell and cell not in own and (not cell.startswith(RECORDINGS) or (pack.folder / cell).is_file()):
        return cell
    said = tokens(template.label_forms(text)[""] if LABEL_ID.fullmatch(id) else text)
    fitting = [name for name, take in own.items() if tokens(take.text) == said and take.path.is_file()]
    return fitting[-1] if fitting and said and "{" not in text else ""


def _is_held(row: Cells, tag: str) -> bool:
    text, _, _, recording, _, _ = sheet.columns_of(tag)
    return bool(row.get(text) or row.get(recording)) and row.get(MARK) != mark(row.get(text, ""))


def _rows(pack: Pack) -> dict[str, Cells]:
    """The cells that are filled, under each column's usual name."""
    path, rows = pack.folder / PACK_FILE, {}
    for line in sheet.read_sheet(path, Shelf([pack.folder])) if path.is_file() else ():
        cells = {name: line.row[name] for name in ("id", *line.neutral, *line.ignored)}
        for tag, parts in line.languages.items():
            cells |= {
                name: parts.get(part, "")
                for name, part in zip(sheet.columns_of(tag), sheet.PARTS, strict=True)
            }
        rows[line.id] = {name: cell for name, cell in cells.items() if cell}
    return rows


@lru_cache(maxsize=4)
def _held(pack: Pack, version: int) -> dict[str, str]:
    text = sheet.columns_of(pack.tag)[0]
    return {id: row.get(text, "") for id, row in _rows(pack).items() if _is_held(row, pack.tag)}
