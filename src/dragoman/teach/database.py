"""SQLite with a rollback journal.

What is written is on the disk when the call returns, several processes may write at once, and a pack stays one
folder that can be copied.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dragoman.errors import InputError

BUSY_S = 120


class Database:
    def __init__(self, path: Path, schema: Path, version: int) -> None:
        self._path = path
        self._thread = threading.local()  # its open transaction, as `db`
        stored = self._rows("PRAGMA user_version")[0][0]
        if stored > version:
            raise InputError(f"{path} is from a later Dragoman; update this one")
        if not stored:
            with self._connection() as db:
                db.executescript(
                    f"BEGIN IMMEDIATE; {schema.read_text('utf-8')} PRAGMA user_version = {version}; COMMIT;"
                )

    @contextmanager
    def together(self) -> Iterator[sqlite3.Connection]:
        """What this thread stores inside the block is stored whole or not at all. Other writers wait."""
        with self._connection() as db:
            if db.in_transaction:
                yield db
                return
            db.execute("BEGIN IMMEDIATE")
            self._thread.db = db
            try:
                with db:
                    yield db
            finally:
                self._thread.db = None

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if db := getattr(self._thread, "db", None):
            yield db
            return
        try:
            with closing(sqlite3.connect(self._path, timeout=BUSY_S, isolation_level=None)) as db:
                db.executescript(
                    "PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON"
                )
                yield db
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path} cannot be used: {error}. What was stored before is unchanged"
            ) from error

    def _rows(self, sql: str, *values: object) -> list[Any]:
        with self._connection() as db:
            return db.execute(sql, values).fetchall()

    def _write(self, sql: str, *values: object) -> int:
        with self.together() as db:
            return db.execute(sql, values).rowcount
