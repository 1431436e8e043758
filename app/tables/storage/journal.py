"""The journal of edits, in SQLite.

An edit names its fact by content, never by position, so the journal holds for any build of the graph.
It is only ever appended to: a correction is a removal and an addition under one id.
"""

import os
import secrets
import sqlite3
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from app.errors import ModelError
from app.tables.storage.manifest import flush

JOURNAL = "edits.sqlite"


class Edit(NamedTuple):
    fact_id: str
    holds: bool  # whether the fact is added or removed
    subject_id: str
    subject: str
    relation_id: str
    relation: str
    kind: str
    object_id: str
    object: str
    start_first: int
    start_last: int
    end_first: int
    end_last: int


class Mark(NamedTuple):
    """A place in one journal. The token is random, so a restored or replaced journal is noticed."""

    number: int = 0
    token: str = ""


_COLUMNS = ", ".join(Edit._fields)
_SCHEMA = f"""CREATE TABLE IF NOT EXISTS edits (
    number INTEGER PRIMARY KEY, token TEXT NOT NULL, made TEXT DEFAULT CURRENT_TIMESTAMP, {_COLUMNS})"""


class Journal:
    def __init__(self, directory: Path) -> None:
        self.path = directory.absolute() / JOURNAL
        self._lock = threading.Lock()
        self._reader: sqlite3.Connection | None = None
        self._inode = 0

    def end(self) -> Mark:
        last = self._select("SELECT number, token FROM edits ORDER BY number DESC LIMIT 1")
        return Mark(*last[0]) if last else Mark()

    def since(self, mark: Mark) -> tuple[list[Edit], Mark] | None:
        """The edits after `mark` and the new end, or None if `mark` is not of this journal."""
        query = f"SELECT number, token, {_COLUMNS} FROM edits WHERE number >= ? ORDER BY number"
        rows = self._select(query, mark.number)
        if mark.number and (not rows or rows.pop(0)[:2] != mark):
            return None
        return [Edit(*row[2:]) for row in rows], Mark(*rows[-1][:2]) if rows else mark

    def append(self, edits: Sequence[Edit]) -> None:
        """All of `edits` or none, and on disk when it returns. The caller holds the directory's lock."""
        token = secrets.token_hex(8)
        insert = f"INSERT INTO edits (token, {_COLUMNS}) VALUES (?{', ?' * len(Edit._fields)})"
        try:
            if not self.path.exists():
                self._create()
            with closing(self._connect()) as connection, connection:
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.executemany(insert, [(token, *edit) for edit in edits])
        except sqlite3.Error as error:
            raise ModelError(f"{self.path} cannot be written: {error}. Nothing was changed.") from error

    def _create(self) -> None:
        draft = self.path.with_suffix(".new")  # readers must never find a journal without its table
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute(_SCHEMA)
        draft.replace(self.path)
        flush(self.path.parent)

    def _connect(self) -> sqlite3.Connection:
        # SQLite's default rollback journal, because a write-ahead log cannot be read on a read-only mount.
        return sqlite3.connect(f"{self.path.as_uri()}?mode=rw", uri=True, timeout=30, check_same_thread=False)

    def _select(self, query: str, *values: int) -> list[Any]:
        try:
            inode = os.stat(self.path).st_ino  # noqa: PTH116  (runs before every batch of questions)
            with self._lock:
                if self._reader is None or inode != self._inode:  # a replica's copy arrives as a new file
                    self._close_reader()
                    self._reader, self._inode = self._connect(), inode
                return self._reader.execute(query, values).fetchall()
        except FileNotFoundError:
            return []
        except (OSError, sqlite3.Error) as error:
            raise ModelError(
                f"{self.path} cannot be read: {error}. Restore a copy, or move it away to drop the edits."
            ) from error

    def _close_reader(self) -> None:
        if self._reader is not None:
            self._reader.close()
            self._reader = None

    def __del__(self) -> None:
        self._close_reader()
