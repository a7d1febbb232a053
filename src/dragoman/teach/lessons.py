"""The store of everything that volunteers have given a pack."""

import hashlib
import json
import shutil
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path

from dragoman.audio import RATE_HZ, write_flac
from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.storage import lock, replacing
from dragoman.teach.database import Database
from dragoman.teach.records import Consent, Pair, Person, Recording, Request, Review
from dragoman.turn import Samples

FILE, RECORDINGS = "lessons.sqlite", "recordings"
REQUESTS = ".requests.json"  # patients' words: its dot keeps it out of every export
VERSION = 1
MAX_CHARACTERS, MAX_NAME_CHARACTERS = 5000, 100
_STANDING = "NOT retired AND id NOT IN (SELECT pair FROM reviews WHERE NOT approved)"
_LEARNED_FROM = {
    "pairs": f"SELECT key, links, said FROM pairs WHERE {_STANDING} ORDER BY id",
    "texts": "SELECT text FROM texts ORDER BY rowid",
    "pronunciations": "SELECT word, sounds FROM pronunciations ORDER BY rowid",
    "recordings": "SELECT file, speaker, text FROM recordings ORDER BY id",
}


class Lessons(Database):
    def __init__(self, pack: Pack) -> None:
        if not pack.source:
            raise InputError(f"{pack.folder} is not a language being taught; start one with `teach new`")
        self.pack = pack
        super().__init__(pack.folder / FILE, Path(__file__).with_suffix(".sql"), VERSION)

    def people(self) -> list[Person]:
        return [Person(*row) for row in self._rows("SELECT name, words, voice, date FROM people ORDER BY 1")]

    def person(self, name: str) -> Person:
        """The one who goes by this name in any letter case, or a new one who has consented to nothing."""
        name = tidy(name, MAX_NAME_CHARACTERS)
        if not name:
            raise InputError("give a name, or a nickname")
        return next((one for one in self.people() if one.name.casefold() == name.casefold()), Person(name))

    def consent(self, name: str, *, words: Consent | None = None, voice: Consent | None = None) -> Person:
        with self.together() as db:
            known = self.person(name)
            now = Person(known.name, words or known.words, voice or known.voice, date.today().isoformat())
            db.execute("REPLACE INTO people VALUES (?, ?, ?, ?)", (now.name, now.words, now.voice, now.date))
        return now

    def add_pairs(self, pairs: Iterable[Pair]) -> int:
        """All or none. Returns how many were new. An author's new answer to a prompt retires her earlier one."""
        added, authors = 0, {"": ""}
        with self.together() as db:
            for pair in map(_checked, pairs):
                if pair.author not in authors:
                    authors[pair.author] = self._consenting(pair.author, "words")
                pair = replace(pair, author=authors[pair.author])
                key = _digest("\n".join((pair.source, pair.target, pair.kind, pair.prompt)).encode())
                added += db.execute(
                    "INSERT OR IGNORE INTO pairs (key, source, target, kind, prompt, author, links) "
                    "VALUES (?, ?, ?, ?, ?, ?, '')",
                    (key, pair.source, pair.target, pair.kind, pair.prompt, pair.author),
                ).rowcount
                if pair.author or pair.links or pair.prompt:
                    _stand_by(db, pair, key)
        return added

    def pairs(self, *, prompted: bool = False) -> Iterator[Pair]:
        """Those that stand, oldest first: neither retired nor rejected. With `prompted`, only answers to prompts."""
        only = "AND prompt != ''" if prompted else ""
        with self._connection() as db:
            approvers = dict(db.execute("SELECT pair, reviewer FROM reviews WHERE approved"))
            for id, source, target, kind, prompt, author, links in db.execute(
                f"SELECT id, source, target, kind, prompt, author, links FROM pairs WHERE {_STANDING} {only} "
                "ORDER BY coalesce(said, id)"
            ):
                joined = tuple(map(tuple, json.loads(links))) if links else ()
                yield Pair(source, target, kind, prompt, author, joined, approvers.get(id, ""), id)

    def retire(self, pair: int) -> None:
        """Stop learning from a pair. Its row is kept."""
        self._write("UPDATE pairs SET retired = 1 WHERE id = ?", pair)

    def to_review(self, name: str) -> tuple[int, str] | None:
        """The id and the translation, without its source, of the next answer that this person may review."""
        rows = self._rows(
            "SELECT id, target FROM pairs WHERE NOT retired AND author != '' "
            "AND id NOT IN (SELECT pair FROM authors WHERE name = ?) "
            "AND id NOT IN (SELECT pair FROM reviews WHERE approved IS NOT NULL) ORDER BY id LIMIT 1",
            self.person(name).name,
        )
        return (rows[0][0], rows[0][1]) if rows else None

    def read_blind(self, pair: int, name: str, meaning: str) -> str:
        """Keep what a reviewer takes a translation to mean, and only then give its source."""
        with self.together() as db:
            name = self._consenting(name, "words")
            found = self._rows("SELECT source FROM pairs WHERE id = ?", pair)
            if not found:
                raise InputError("there is no such answer")
            if self._rows("SELECT 1 FROM authors WHERE pair = ? AND name = ?", pair, name):
                raise InputError("nobody reviews their own work; ask another speaker")
            if not tidy(meaning):
                raise InputError("write what the sentence means first")
            db.execute("INSERT OR IGNORE INTO reviews VALUES (?, ?, ?, NULL)", (pair, name, tidy(meaning)))
        return str(found[0][0])

    def judge(self, pair: int, name: str, *, approved: bool) -> None:
        """After `read_blind`. A rejected answer is not learned from, so its prompt is asked again."""
        sql = "UPDATE reviews SET approved = ? WHERE pair = ? AND reviewer = ?"
        if not self._write(sql, approved, pair, self.person(name).name):
            raise InputError("write what the sentence means before judging it")

    def reviews(self) -> list[Review]:
        rows = self._rows("SELECT pair, reviewer, meaning, approved FROM reviews")
        return [Review(pair, by, meaning, ok if ok is None else bool(ok)) for pair, by, meaning, ok in rows]

    def add_texts(self, texts: Iterable[str]) -> int:
        """Sentences in the taught language that have no translation."""
        with self.together() as db:
            rows = ((text,) for text in map(tidy, texts) if text)
            return db.executemany("INSERT OR IGNORE INTO texts VALUES (?)", rows).rowcount

    def texts(self) -> list[str]:
        return [text for (text,) in self._rows("SELECT text FROM texts ORDER BY rowid")]

    def add_pronunciations(self, words: Iterable[tuple[str, Sequence[str]]]) -> int:
        """Each word with its sounds. A word given again takes the new ones."""
        with self.together() as db:
            rows = ((tidy(word), tidy(" ".join(sounds))) for word, sounds in words)
            return db.executemany("REPLACE INTO pronunciations VALUES (?, ?)", rows).rowcount

    def pronunciations(self) -> dict[str, tuple[str, ...]]:
        """In the order given."""
        rows = self._rows("SELECT word, sounds FROM pronunciations ORDER BY rowid")
        return {word: tuple(sounds.split()) for word, sounds in rows}

    def add_recording(
        self, samples: Samples, speaker: str, text: str, *, translation: str = "", prompt: str = ""
    ) -> bool:
        """Samples at `RATE_HZ`, of a speaker who has consented. False if this very sound is there already."""
        name, fields = f"{_digest(samples.tobytes()).hex()}.flac", (tidy(text), tidy(translation), prompt)
        with self.together() as db:
            speaker = self._consenting(speaker, "voice")
            if self._rows("SELECT 1 FROM recordings WHERE file = ?", name):
                return False
            write_flac(self.pack.folder / RECORDINGS / name, samples)
            db.execute(
                "INSERT INTO recordings (file, speaker, duration_s, text, translation, prompt) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (name, speaker, len(samples) / RATE_HZ, *fields),
            )
        return True

    def recordings(self) -> list[Recording]:
        rows = self._rows(
            "SELECT file, speaker, text, duration_s, translation, prompt, id FROM recordings ORDER BY id"
        )
        return [Recording(self.pack.folder / RECORDINGS / Path(file).name, *rest) for file, *rest in rows]

    def transcribe(self, recording: int, text: str) -> None:
        self._write("UPDATE recordings SET text = ? WHERE id = ?", tidy(text), recording)

    def delete_recordings(self, ids: Iterable[int]) -> None:
        """Also clears away any sound that a crash left with no row. See also `withdrawal.withdraw`."""
        with self.together() as db:
            db.executemany("DELETE FROM recordings WHERE id = ?", ((id,) for id in ids))
        with self.together():
            for path in set((self.pack.folder / RECORDINGS).glob("*.flac")) - {
                r.path for r in self.recordings()
            }:
                path.unlink()
            for draft in (self.pack.folder / RECORDINGS).glob(".*.partial"):
                shutil.rmtree(draft)

    def add_requests(self, requests: Iterable[Request]) -> int:
        texts = [[each.language, *map(tidy, (each.heard, each.translation, each.note))] for each in requests]
        with lock(self.pack.folder / REQUESTS):
            known = {request.id: request for request in self.requests()}
            ids = (int.from_bytes(_digest(json.dumps(fields).encode())[:6]) for fields in texts)
            now = known | {id: Request(a, b, c, d, id) for id, (a, b, c, d) in zip(ids, texts, strict=True)}
            self._keep_requests(now.values())
        return len(now) - len(known)

    def requests(self) -> list[Request]:
        path = self.pack.folder / REQUESTS
        return [Request(**fields) for fields in json.loads(path.read_bytes())] if path.is_file() else []

    def delete_request(self, id: int) -> None:
        with lock(self.pack.folder / REQUESTS):
            self._keep_requests([request for request in self.requests() if request.id != id])

    def _keep_requests(self, requests: Iterable[Request]) -> None:
        with replacing(self.pack.folder / REQUESTS) as draft:
            draft.write_text(json.dumps([asdict(request) for request in requests]), "utf-8")

    def rate(self, voice: str, sentence: str, name: str, score: int) -> None:
        """A listener's score for a voice, from 1 to 5."""
        if score not in range(1, 6):
            raise InputError("a score is from 1 to 5")
        self._write(
            "REPLACE INTO ratings VALUES (?, ?, ?, ?)", voice, tidy(sentence), self.person(name).name, score
        )

    def ratings(self) -> dict[str, list[int]]:
        rows = self._rows("SELECT voice, json_group_array(score) FROM ratings GROUP BY voice")
        return {voice: json.loads(scores) for voice, scores in rows}

    def stamp(self) -> tuple[float, ...]:
        """Changes when the texts, the pronunciations, or the pairs that answer no prompt do. It is quick."""
        others = "(SELECT count(*) FROM texts), (SELECT total(rowid) FROM pronunciations)"
        sql = (
            f"SELECT count(*), total(id), total(said), {others} FROM pairs WHERE prompt = '' AND {_STANDING}"
        )
        return tuple(self._rows(sql)[0])

    def fingerprint(self, what: str) -> str:
        """Changes whenever the `pairs`, `texts`, `pronunciations` or `recordings` do."""
        digest = hashlib.sha256()
        with self._connection() as db:
            for row in db.execute(_LEARNED_FROM[what]):
                digest.update(repr(row).encode())
        return digest.hexdigest()[:24]

    def _consenting(self, name: str, what: str) -> str:
        person = self.person(name)
        if getattr(person, what) not in ("given", "imported"):
            raise InputError(f"{person.name} has not agreed to their {what} being kept; record that first")
        return person.name


def tidy(text: str, limit: int = MAX_CHARACTERS) -> str:
    """Text as it is stored. Links count characters of this form."""
    if len(text) > limit:
        raise InputError(f"a text of {len(text):,} characters is over the limit of {limit:,}; split it")
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not text.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise InputError("the text has a control code in it; retype it")
    return text


def _stand_by(db: sqlite3.Connection, pair: Pair, key: bytes) -> None:
    """Make a stored pair its author's latest word. An answer that nobody stands by any more is retired."""
    (id,) = db.execute("SELECT id FROM pairs WHERE key = ?", (key,)).fetchone()
    values = {
        "id": id,
        "name": pair.author,
        "prompt": pair.prompt,
        "links": json.dumps(pair.links) * bool(pair.links),
    }
    db.execute(
        "UPDATE pairs SET retired = 0, links = iif(:links = '', links, :links), "
        "said = nullif((SELECT max(id) FROM pairs), id) + 0.5 WHERE id = :id",
        values,
    )
    db.execute("REPLACE INTO authors VALUES (:id, :name, 1)", values)
    if pair.prompt:
        earlier = "SELECT id FROM pairs WHERE prompt = :prompt AND id != :id"
        db.execute(f"UPDATE authors SET stands = 0 WHERE name = :name AND pair IN ({earlier})", values)
        db.execute(
            f"UPDATE pairs SET retired = 1 WHERE id IN ({earlier}) "
            "AND NOT EXISTS (SELECT 1 FROM authors WHERE pair = id AND stands)",
            values,
        )


def _checked(pair: Pair) -> Pair:
    source, target = tidy(pair.source), tidy(pair.target)
    if not (source and target):
        raise InputError("a pair needs words in both languages")
    if not all(0 <= a < b <= len(source) and 0 <= c < d <= len(target) for a, b, c, d in pair.links):
        raise InputError("a link points outside its sentence")
    return replace(pair, source=source, target=target)


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:12]
