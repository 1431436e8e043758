"""The journal of edits, in SQLite. It is only ever appended to, and holds for any build of the facts."""

import os
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast

import orjson

from app.errors import ModelError
from app.tables.storage.format_1 import read_edits
from app.tables.storage.manifest import flush
from app.tables.storage.statements import Alias, Change, Entry, Teaching, restored

JOURNAL = "edits.sqlite"

# An alias has an empty `fact_id`.
_SCHEMA = """CREATE TABLE changes (
    number INTEGER PRIMARY KEY, token TEXT NOT NULL, made TEXT NOT NULL, author TEXT,
    fact_id TEXT NOT NULL, before TEXT, after TEXT, undoes INTEGER)"""
_INSERT = "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)"


class Mark(NamedTuple):
    """A place in one journal. The token is random, so a restored or replaced journal is noticed."""

    number: int = 0
    token: str = ""


class Journal:
    def __init__(self, directory: Path) -> None:
        self.path = directory.absolute() / JOURNAL
        self._rollback = self.path.with_name(f"{JOURNAL}-journal")  # SQLite's, during a commit
        self._lock = threading.Lock()
        self._reader: sqlite3.Connection | None = None
        self._inode = 0
        self._copied: object = None  # the state of the files, if the reader is a copy in memory
        self._copied_format_1 = False

    def end(self) -> Mark:
        last = self._select("SELECT number, token FROM changes ORDER BY number DESC LIMIT 1")
        return Mark(*last[0]) if last else Mark()

    def has(self, mark: Mark) -> bool:
        query = "SELECT 1 FROM changes WHERE number = ? AND token = ?"
        return not mark.number or bool(self._select(query, *mark))

    def since(self, mark: Mark) -> tuple[Iterator[Entry], Mark] | None:
        """The edits after `mark` and the new end, or None if `mark` is not of this journal."""
        rows = self._select("SELECT * FROM changes WHERE number >= ? ORDER BY number", mark.number)
        if mark.number and (not rows or rows.pop(0)[:2] != mark):
            return None
        return map(self._entry, rows), Mark(*rows[-1][:2]) if rows else mark

    def newest(
        self, fact_id: str | None, author: str | None, offset: int, limit: int
    ) -> tuple[int, list[Entry]]:
        """How many edits fit, and a page of them."""
        fitting = "FROM changes WHERE (?1 IS NULL OR fact_id = ?1) AND (?2 IS NULL OR author = ?2)"
        counts = self._select(f"SELECT count(*) {fitting}", fact_id, author)
        page = f"SELECT * {fitting} ORDER BY number DESC LIMIT ?3 OFFSET ?4"
        rows = self._select(page, fact_id, author, limit, offset)
        return sum(count for (count,) in counts), [*map(self._entry, rows)]

    def alike_from(self, number: int) -> list[Entry]:
        """That edit, then the later ones to the same fact; after an alias, the later aliases."""
        alike = "fact_id = (SELECT fact_id FROM changes WHERE number = ?1) AND number >= ?1"
        rows = self._select(f"SELECT * FROM changes WHERE {alike} ORDER BY number", number)
        return [*map(self._entry, rows)]

    def undoings(self) -> list[tuple[int, int]]:
        """Newest first: the number of each edit that takes another back, and that one's."""
        return self._select("SELECT number, undoes FROM changes WHERE undoes ORDER BY number DESC")

    def append(
        self, changes: Sequence[Change | Teaching], author: str | None = None, undoes: int | None = None
    ) -> None:
        """All of `changes` or none, and on disk when it returns. The caller holds the directory's lock."""
        token, made = secrets.token_hex(8), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        with self._explaining_write_errors():
            if not self.path.exists():
                self._replace([])
            with closing(self._connect()) as connection, connection:
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.executemany(_INSERT, [_row(None, token, made, author, c, undoes) for c in changes])

    def is_format_1(self) -> bool:
        return self.path.exists() and bool(self._select("SELECT 1")) and self._copied_format_1

    def migrate(self, revised: Callable[[Change], Change]) -> None:
        """Writes a journal of format 1 anew, with the same marks. The caller holds the directory's lock."""
        entries = map(self._entry, self._select("SELECT * FROM changes ORDER BY number"))
        with self._explaining_write_errors():
            self._replace(_row(*e._replace(change=revised(cast(Change, e.change)))) for e in entries)

    @contextmanager
    def _explaining_write_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise ModelError(f"{self.path} cannot be written: {error}. Nothing was changed.") from error

    def _replace(self, rows: Iterable[tuple[Any, ...]]) -> None:
        draft = self.path.with_suffix(".new")  # readers must never find half a journal
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as connection:
            connection.execute("PRAGMA journal_mode = OFF")
            _fill(connection, rows)
        if self.path.exists():
            shutil.copymode(self.path, draft)
        flush(draft)
        draft.replace(self.path)
        flush(self.path.parent)

    def _connect(self) -> sqlite3.Connection:
        # SQLite's default rollback journal, because a write-ahead log cannot be read on a read-only mount.
        return sqlite3.connect(f"{self.path.as_uri()}?mode=rw", uri=True, timeout=30, check_same_thread=False)

    def _select(self, query: str, *values: object) -> list[Any]:
        try:
            inode = os.stat(self.path).st_ino  # noqa: PTH116  (runs before every batch of questions)
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise self._unreadable(error) from error
        try:
            with self._lock:
                is_replaced = inode != self._inode  # a replica's copy arrives as a new file
                if not self._reader or is_replaced or (self._copied and self._copied != self._state()):
                    self._reader = self._open(inode)
                try:
                    return self._reader.execute(query, values).fetchall()
                except sqlite3.OperationalError:  # a writer may have died since it was opened
                    self._reader = self._open(inode)
                    return self._reader.execute(query, values).fetchall()
        except (OSError, sqlite3.Error) as error:
            raise self._unreadable(error) from error

    def _open(self, inode: int) -> sqlite3.Connection:
        self._close_reader()
        state, reader, copied = self._state(), self._connect(), False
        try:
            is_old = _is_format_1(reader)
        except sqlite3.Error:
            reader.close()
            if not self._rollback.exists():
                raise
            reader, copied = self._rolled_back(), True
            if state != self._state():  # the writer came back meanwhile
                reader.close()
                return self._open(inode)
            is_old = _is_format_1(reader)
        if is_old:
            with closing(reader) as old:
                reader, copied = _in_memory(), True
                _fill(reader, (_row(*entry) for entry in read_edits(old)))
        self._inode, self._copied, self._copied_format_1 = inode, state if copied else None, is_old
        return reader

    def _rolled_back(self) -> sqlite3.Connection:
        """A writer died in a commit, and this process may not undo it where it lies. It undoes a copy."""
        memory = _in_memory()
        with TemporaryDirectory(prefix="tsqa-") as folder:
            for path in (self.path, self._rollback):
                shutil.copyfile(path, Path(folder, path.name))
            with closing(sqlite3.connect(Path(folder, JOURNAL))) as copy:
                copy.execute("SELECT * FROM sqlite_master").fetchall()
                copy.backup(memory)
        return memory

    def _state(self) -> object:
        statuses = [path.stat() for path in (self.path, self._rollback) if path.exists()]
        return [(status.st_ino, status.st_mtime_ns, status.st_size) for status in statuses]

    def _entry(self, row: tuple[Any, ...]) -> Entry:
        number, token, made, author, fact_id, before, after, undoes = row
        try:
            change = (
                Change(fact_id, before and restored(before), after and restored(after))
                if fact_id
                else Teaching(*(side and Alias(*orjson.loads(side)) for side in (before, after)))
            )
            return Entry(number, token, made, author, change, undoes)
        except (ValueError, TypeError, AttributeError) as error:
            raise self._unreadable(f"edit {number} is damaged") from error

    def _unreadable(self, cause: object) -> ModelError:
        if isinstance(cause, OSError) or self._rollback.exists():
            fix = "Start tsqa once where it may read and write the directory; no edit is lost."
        else:
            fix = "Restore a copy, or move it away to drop the edits."
        return ModelError(f"{self.path} cannot be read: {cause}. {fix}")

    def _close_reader(self) -> None:
        if self._reader is not None:
            self._reader.close()
            self._reader = None

    def __del__(self) -> None:
        self._close_reader()


def _row(
    number: int | None,
    token: str,
    made: str,
    author: str | None,
    change: Change | Teaching,
    undoes: int | None,
) -> tuple[Any, ...]:
    sides = (side and orjson.dumps(side, default=list).decode() for side in (change.before, change.after))
    return number, token, made, author, change.fact_id if isinstance(change, Change) else "", *sides, undoes


def _fill(connection: sqlite3.Connection, rows: Iterable[tuple[Any, ...]]) -> None:
    with connection:
        connection.execute(_SCHEMA)
        connection.executemany(_INSERT, rows)


def _in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", check_same_thread=False)


def _is_format_1(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'edits'").fetchall())
