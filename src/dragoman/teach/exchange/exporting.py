"""The lessons as files that other programs read, and that `import_file` takes back unchanged."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from dragoman.errors import InputError
from dragoman.storage import replacing
from dragoman.tables import write_table
from dragoman.teach.exchange.archive import TABLES
from dragoman.teach.exchange.clips import AUDIO, PROMPT, SPEAKER
from dragoman.teach.exchange.tmx import KIND, write_tmx
from dragoman.teach.lessons import Lessons
from dragoman.teach.records import Pair

WHAT = ("pairs", "words", "pronunciations", "recordings", "texts")


def export_file(lessons: Lessons, path: Path | str, what: str = "pairs") -> int:
    """Write one of `WHAT` in the format that the name ends in, and return how many rows there were.

    Recordings go in a folder beside their table, or in one `.zip` with it.
    """
    path, tags = Path(path), (lessons.pack.source, lessons.pack.tag)
    if what not in WHAT:
        raise InputError(f"there are no {what!r} to export; choose from {', '.join(WHAT)}")
    paired, suffix = what in ("pairs", "words"), path.suffix.lower()
    suffixes = [each for each in (*TABLES, ".zip") if paired or each != ".tmx"]
    if suffix not in suffixes:
        raise InputError(f"{path}: the name of a file of {what} must end in one of {', '.join(suffixes)}")
    if suffix == ".zip":
        with replacing(path) as draft, tempfile.TemporaryDirectory(dir=draft.parent) as folder:
            count = export_file(lessons, Path(folder) / f"{what}.csv", what)
            Path(shutil.make_archive(str(draft.with_suffix("")), "zip", folder)).replace(draft)
        return count
    if what == "recordings":
        return _export_recordings(lessons, path)

    if paired:
        rows = [{tags[0]: p.source, tags[1]: p.target, KIND: p.kind} for p in pairs_of(lessons, what)]
        columns = [*tags, KIND]
    elif what == "texts":
        rows, columns = [{tags[1]: text} for text in lessons.texts()], [tags[1]]
    else:
        rows = [
            {"word": w, "pronunciation": " ".join(sounds)} for w, sounds in lessons.pronunciations().items()
        ]
        columns = ["word", "pronunciation"]
    if suffix == ".tmx":
        write_tmx(path, tags, rows)
    else:
        write_table(path, columns, rows)
    return len(rows)


def pairs_of(lessons: Lessons, what: str) -> Iterator[Pair]:
    """The `pairs` or the `words` that may be passed on."""
    kinds = ("word",) if what == "words" else ("sentence", "correction")
    withdrawn = {person.name for person in lessons.people() if person.words == "withdrawn"}
    return (pair for pair in lessons.pairs() if pair.kind in kinds and pair.author not in withdrawn)


def _export_recordings(lessons: Lessons, path: Path) -> int:
    agreed = {person.name for person in lessons.people() if person.voice in ("given", "imported")}
    recordings = [recording for recording in lessons.recordings() if recording.speaker in agreed]
    folder = path.with_name(f"{path.stem}-audio")
    for recording in recordings:
        with replacing(folder / recording.path.name) as draft:
            shutil.copyfile(recording.path, draft)
    columns = (AUDIO, SPEAKER, lessons.pack.tag, lessons.pack.source, PROMPT)
    cells = ((f"{folder.name}/{r.path.name}", r.speaker, r.text, r.translation, r.prompt) for r in recordings)
    write_table(path, columns, (dict(zip(columns, each, strict=True)) for each in cells))
    return len(recordings)
