"""Brings the index up to date with the journal and the audit log, from where it last stopped."""

import os
import sqlite3
import time
from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate
from operator import itemgetter
from typing import Any

from pitfall.records.journal import Entry
from pitfall.store.disk import atomic, audit, ndjson
from pitfall.store.index.database import Database
from pitfall.store.index.packing import pack
from pitfall.store.index.schema import FROM_THE_LOGS

_BATCH_BYTES = 512 * 1024
_TAIL_BYTES = 200
_MAX_TIMES = 2**40
_ENTRY_DEFAULTS = {"id": "", "kind": "", "time": "", **Entry._field_defaults, "told": []}
_ENTRY_TYPES = [type(value) for value in _ENTRY_DEFAULTS.values()]
_in_entry_order = itemgetter(*_ENTRY_DEFAULTS)

_STATED_AGAIN = """
SELECT old.log, id FROM entries AS new NOT INDEXED CROSS JOIN entries AS old USING (id)
WHERE new.rowid > ? AND old.rowid < new.rowid ORDER BY +old.rowid DESC
"""
_COUNT = """
INSERT INTO counts
SELECT lesson, kind, iif(kind = 'failure', environment, fix), sum(times), sum(NOT EXISTS (
    SELECT 1 FROM entries INDEXED BY entries_by_lesson
    WHERE lesson = new.lesson AND session = new.session AND rowid < new.rowid AND kind = new.kind
)), min(time), max(time), sum(size)
FROM entries AS new NOT INDEXED WHERE rowid > ? AND lesson != '' GROUP BY 1, 2, 3
ON CONFLICT (lesson, kind, detail) DO UPDATE SET
    times = times + excluded.times, sessions = sessions + excluded.sessions,
    first = min(first, excluded.first), last = max(last, excluded.last), size = size + excluded.size
"""


class _Rewritten(Exception):
    """Logs only grow, so this one was restored or checked out anew."""


def index_all(database: Database, root: str, deadline: float | None = None) -> bool:
    """False if the deadline came first. What was read by then is kept."""
    positions = dict(database.rows("SELECT path, position FROM logs"))
    on_disk = [
        f"{folder}/{name}"
        for folder in ("audit", "journal")
        for name in atomic.names_in(os.path.join(root, folder))
        if name.endswith(".ndjson") and name.isprintable()
    ]
    try:
        return all(
            _catch_up(database, root, path, deadline)
            for path in sorted({*on_disk, *positions})
            if _size(root, path) != positions.get(path, 0)
        )
    except _Rewritten:
        _start_over(database)
        return index_all(database, root, deadline)


def index_log(database: Database, root: str, path: str) -> None:
    try:
        _catch_up(database, root, path, None)
    except _Rewritten:
        _start_over(database)


def _start_over(database: Database) -> None:
    with database.writing() as connection:
        for table in FROM_THE_LOGS:
            connection.execute(f"DELETE FROM {table}")
        connection.execute("DELETE FROM indexed WHERE scope = 'logs'")
    database.scopes.discard("logs")


def _catch_up(database: Database, root: str, path: str, deadline: float | None) -> bool:
    keep = _keep_changes if path.startswith("audit/") else _keep_entries
    while lines := _lines_after(f"{root}/{path}", *(start := _progress(database, path))):
        if deadline is not None and time.monotonic() > deadline:
            return False
        found = list(filter(None, map(ndjson.row, lines)))
        reached = (start[0] + sum(map(len, lines)), lines[-1][-_TAIL_BYTES:])
        with database.writing() as connection:
            if _progress(database, path) == start:  # else another process was quicker
                keep(connection, path, found)
                connection.execute("INSERT OR REPLACE INTO logs VALUES (?,?,?)", [path, *reached])
    return True


def _progress(database: Database, path: str) -> tuple[int, bytes]:
    """How far the log has been read, and the last bytes before that."""
    rows = database.rows("SELECT position, tail FROM logs WHERE path = ?", [path])
    return rows[0] if rows else (0, b"")


def _lines_after(path: str, position: int, tail: bytes) -> list[bytes]:
    try:
        with open(path, "rb") as file:
            file.seek(position - len(tail))
            found, lines = file.read(len(tail)), file.readlines(_BATCH_BYTES)
    except FileNotFoundError:
        found, lines = b"", []
    if found != tail:
        raise _Rewritten
    if lines and not lines[-1].endswith(b"\n") and ndjson.row(lines[-1]) is None:
        lines.pop()  # still being written, or torn
    return lines


def _size(root: str, path: str) -> int:
    try:
        return os.path.getsize(f"{root}/{path}")
    except FileNotFoundError:
        return 0


def _keep_entries(connection: sqlite3.Connection, path: str, rows: list[dict[str, Any]]) -> None:
    (last,) = connection.execute("SELECT coalesce(max(rowid), 0) FROM entries").fetchone()
    connection.executemany(
        f"INSERT OR IGNORE INTO entries VALUES ({'?,' * len(Entry._fields)}?)",
        _entry_values(path.removeprefix("journal/"), rows),
    )
    # A failure that is stated again with a lesson keeps the log that its evidence is filed under.
    for log, entry_id in connection.execute(_STATED_AGAIN, [last]).fetchall():
        connection.execute("UPDATE entries SET log = ? WHERE id = ?", [log, entry_id])
        connection.execute("DELETE FROM entries WHERE id = ? AND +lesson = ''", [entry_id])
    connection.execute(_COUNT, [last])


def _entry_values(log: str, rows: list[dict[str, Any]]) -> Iterable[list[Any]]:
    for row in rows:
        values = list(_in_entry_order(_ENTRY_DEFAULTS | row))
        if list(map(type, values)) == _ENTRY_TYPES and all(values[:3]) and _is_sane(row):
            values[-1] = " ".join(map(str, values[-1]))
            yield [*values, log]


def _is_sane(row: dict[str, Any]) -> bool:
    try:
        year = datetime.fromisoformat(row["time"]).year
    except ValueError:
        return False
    numbers = (row.get("times", 1), row.get("size", 0))
    return 1970 <= year < 3000 and min(numbers) >= 0 and max(numbers) < _MAX_TIMES


def _keep_changes(connection: sqlite3.Connection, path: str, rows: list[dict[str, Any]]) -> None:
    writer = audit.writer_of(path)
    changes = list(filter(None, map(audit.change_from, rows)))
    # A record's place is the latest time in its chain so far, so no clock reorders a chain.
    sql = "SELECT place FROM changes WHERE writer = ? ORDER BY place DESC LIMIT 1"
    (latest,) = connection.execute(sql, [writer]).fetchone() or ("",)
    places = list(accumulate((change.time for change in changes), max, initial=latest))[1:]
    connection.executemany(
        "INSERT OR IGNORE INTO changes VALUES (?,?,?,?,?,?,?,?,?,?,?)",
        [
            (c.id, writer, c.seq, c.time, c.op, c.who, c.batch, c.about, c.undoes, pack(c), place)
            for c, place in zip(changes, places, strict=True)
        ],
    )
    touched = [(change, file) for change in changes for file in change.files]
    connection.executemany(
        "INSERT OR IGNORE INTO touched VALUES (?, ?)",
        [(file.id, change.id) for change, file in touched] + [(c.about, c.id) for c in changes],
    )
    connection.executemany(
        "INSERT INTO heads VALUES (?,?,?,?,?,?) ON CONFLICT (path, writer) DO UPDATE"
        " SET id = excluded.id, seq = excluded.seq, time = excluded.time,"
        " version = excluded.version WHERE excluded.seq >= seq",
        [(file.path, writer, file.id, c.seq, c.time, file.after) for c, file in touched],
    )
    connection.executemany(
        "INSERT OR IGNORE INTO hand_edited VALUES (?)",
        [(file.id,) for change, file in touched if change.who == "file" and file.after],
    )
    connection.executemany(
        "INSERT INTO tombstones VALUES (?, ?) ON CONFLICT (tombstone) DO UPDATE"
        " SET time = max(time, excluded.time)",
        [(tombstone, change.time) for change in changes for tombstone in change.tombstones],
    )
