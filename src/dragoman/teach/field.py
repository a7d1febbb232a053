"""The field loop: turns that a user chose to keep from conversations, and their way into a pack's lessons."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from dragoman.errors import InputError
from dragoman.packs import Pack, Shelf
from dragoman.storage import home, lock, replacing
from dragoman.tables import read_table, write_table
from dragoman.teach.lessons import Lessons, tidy
from dragoman.teach.records import Request

COLUMNS = ("language", "heard", "into", "translation", "note")
MAX_TURNS = 5000


@dataclass(frozen=True)
class SavedTurn:
    """All that is kept of a turn: no sound, time, room or device."""

    language: str
    heard: str
    into: str
    translation: str = ""
    note: str = ""


class SavedTurns:
    """This computer's saved turns, by id, oldest first. With none saved there is no file."""

    def __init__(self) -> None:
        self._path = home() / "saved-turns.json"

    def all(self) -> dict[str, SavedTurn]:
        try:
            return {id: SavedTurn(**turn) for id, turn in json.loads(self._path.read_bytes()).items()}
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{self._path} is damaged; move it away to start a new list") from error

    def save(self, turn: SavedTurn) -> str:
        """Returns its id, which is the earlier one if the very same turn is there."""
        turn = SavedTurn(**{name: tidy(text) for name, text in asdict(turn).items()})
        if not turn.heard:
            raise InputError("a saved turn needs the words that were said")
        with self._changing() as turns:
            id = next((id for id, other in turns.items() if other == turn), secrets.token_hex(8))
            turns[id] = turn
            if len(turns) > MAX_TURNS:
                raise InputError(f"{MAX_TURNS:,} turns are saved already; download and delete them first")
        return id

    def delete(self, *ids: str) -> None:
        with self._changing() as turns:
            for id in ids:
                turns.pop(id, None)

    def export(self, path: Path) -> None:
        write_table(path, COLUMNS, map(asdict, self.all().values()))

    def hand_over(self, lessons: Lessons) -> int:
        """Move to a pack the turns that its volunteers can take up. Returns how many were new to it."""
        with self._changing() as turns:
            taken = {}
            for id, turn in turns.items():
                with suppress(InputError):
                    taken[id] = _request(lessons.pack, turn)
            added = lessons.add_requests(taken.values())
            for id in taken:
                del turns[id]
        return added

    @contextmanager
    def _changing(self) -> Iterator[dict[str, SavedTurn]]:
        with lock(self._path):
            yield (turns := self.all())
            if not turns:
                self._path.unlink(missing_ok=True)
                return
            with replacing(self._path) as draft:
                draft.touch(mode=0o600)
                draft.write_text(json.dumps({id: asdict(turn) for id, turn in turns.items()}), "utf-8")


def import_saved_turns(lessons: Lessons, path: Path) -> tuple[int, list[str]]:
    """Make requests of a table's turns. Returns how many were new, and a line for each row that was left out."""
    pack, requests, problems = lessons.pack, [], []
    shelf = Shelf([pack.folder])

    def tag(language: str) -> str:
        return known.tag if (known := shelf.get(language)) else language

    for row in read_table(path, COLUMNS[:2]):
        language, heard, into, translation, note = (row.get(column, "") for column in COLUMNS)
        try:
            requests.append(_request(pack, SavedTurn(tag(language), heard, tag(into), translation, note)))
        except InputError as error:
            problems.append(str(row.error(str(error))))
    return lessons.add_requests(requests), problems


def _request(pack: Pack, turn: SavedTurn) -> Request:
    if turn.into and pack.tag not in (turn.language, turn.into):
        raise InputError(f"this turn is from {turn.language} into {turn.into}, and not about {pack.name}")
    if turn.language not in (pack.tag, pack.source):
        raise InputError(
            f"{pack.name} is taught from {pack.source}, and this is in {turn.language or 'no named language'}; "
            f"put it into {pack.source} in the table"
        )
    if not (heard := tidy(turn.heard)):
        raise InputError("nothing is under 'heard'")
    readable = turn.into in ("", pack.tag, pack.source)
    return Request(turn.language, heard, tidy(turn.translation) if readable else "", tidy(turn.note))
