"""The SQLite file behind the index. It may vanish or rot at any moment, and is then begun anew."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from json import JSONDecodeError
from typing import Any, TypeVar

from pitfall.records.change import Change
from pitfall.records.conflict import Conflict, Side
from pitfall.records.errors import Busy
from pitfall.records.ids import digest
from pitfall.records.lesson import Example, Fix, Lesson
from pitfall.records.project import Alias, Project
from pitfall.store.disk import atomic, lock
from pitfall.store.disk.volumes import is_on_network
from pitfall.store.index.schema import SCHEMA

Result = TypeVar("Result")

_PACKED = (Lesson, Fix, Example, Project, Alias, Conflict, Side, Change)
# Named after its layout, so that two releases can share a store without sharing an index.
_LAYOUT = digest(SCHEMA, *(f for r in _PACKED for f in r._fields))
_CROWDED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
_SIGNS_OF_DAMAGE = (sqlite3.DatabaseError, MemoryError, UnicodeDecodeError, JSONDecodeError)
_SIDE_FILES = ("-wal", "-shm", "-journal")
_TRIES = 3


class Database:
    def __init__(self, root: str, wait: float) -> None:
        self._path = os.path.join(root, "cache", f"index-{_LAYOUT[:8]}.sqlite")
        self._wait = wait
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._in_memory = False
        self._attempting = False
        self.openings = 0
        self.cache_kb = 64_000  # for rebuilding; a process that stays open wants less
        self.scopes: set[str] = set()  # known to be indexed; forgotten with the connection

    def attempt(self, work: Callable[[], Result]) -> Result:
        """Runs `work`, and runs it again from the start on an empty index if this one is broken."""
        if self._attempting:
            return work()
        self._attempting = True
        try:
            for tries_left in reversed(range(_TRIES)):
                try:
                    self._connect()
                    return work()
                except _SIGNS_OF_DAMAGE as error:
                    if not tries_left or isinstance(error, sqlite3.ProgrammingError):
                        raise
                    self._recover(error, last_chance=tries_left == 1)
            raise AssertionError
        finally:
            self._attempting = False

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Runs a statement and returns its rows. Call it only inside `attempt`."""
        assert self._connection
        return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that may write. Open it only inside `attempt`."""
        assert self._connection
        with self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def back_to_disk(self) -> None:
        """Gives the file another chance: only there do other processes' changes show."""
        if self._in_memory:
            self.close()
            self._in_memory = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        self.scopes.clear()

    def scrub(self) -> None:
        """Leaves no trace of deleted rows, nor an index of another release that may hold them."""

        def work() -> None:
            self.rows("INSERT INTO words (words) VALUES ('rebuild')")
            self.rows("VACUUM")
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

        self.attempt(work)
        folder, own = os.path.split(self._path)
        for name in atomic.names_in(folder):
            if name.startswith("index-") and (self._in_memory or not name.startswith(own)):
                with suppress(PermissionError):
                    atomic.remove(os.path.join(folder, name))

    def _recover(self, error: Exception, last_chance: bool) -> None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _CROWDED:
            raise Busy("Another process is updating the store's index. Try again.") from None
        self.close()
        self._in_memory = last_chance or code in _NO_ROOM
        if not self._in_memory and self._inode == self._current_inode():
            with suppress(OSError):
                self._remove(*_SIDE_FILES, "")

    def _remove(self, *suffixes: str) -> None:
        for suffix in suffixes:
            atomic.remove(self._path + suffix)

    def _current_inode(self) -> int | None:
        try:
            return os.stat(self._path).st_ino
        except OSError:
            return None

    def _connect(self) -> None:
        if self._connection and (self._in_memory or self._inode == self._current_inode()):
            return
        self.close()
        try:
            if not self._in_memory and self._current_inode() is None:
                self._create_file()
        except OSError:
            self._in_memory = True
        self._inode = self._current_inode()
        target = ":memory:" if self._in_memory else self._path
        self._connection = sqlite3.connect(target, timeout=self._wait, isolation_level=None)
        self.openings += 1
        self.rows("PRAGMA synchronous = OFF")
        self.rows(f"PRAGMA cache_size = -{self.cache_kb}")
        self.rows("PRAGMA temp_store = MEMORY")
        if self._in_memory:
            self._connection.executescript(SCHEMA)

    def _create_file(self) -> None:
        """Made aside and moved in whole, so that processes that start together cannot collide."""
        # WAL needs shared memory, which a network file system does not give.
        journal = "DELETE" if is_on_network(self._path) else "WAL"
        draft = f"{self._path}.{os.urandom(4).hex()}.tmp"
        os.close(atomic.open_private(draft, os.O_WRONLY))
        try:
            connection = sqlite3.connect(draft, isolation_level=None)
            try:
                connection.executescript(f"PRAGMA synchronous = OFF; BEGIN; {SCHEMA} COMMIT;")
                connection.execute(f"PRAGMA journal_mode = {journal}").fetchall()
            finally:
                connection.close()
            with lock.held(self._path + ".lock", self._wait):
                if self._current_inode() is None:
                    self._remove(*_SIDE_FILES)
                    os.replace(draft, self._path)
        finally:
            atomic.remove(draft)
