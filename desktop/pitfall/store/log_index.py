"""Brings the index up to date with the journal and the audit log, from where it last stopped."""

import os
import sqlite3
import time
from collections.abc import Iterable
from typing import Any

from pitfall.records.journal import Entry
from pitfall.store import audit, files, ndjson
from pitfall.store.database import Database
from pitfall.store.packing import pack
from pitfall.store.schema import FROM_THE_LOGS

_BATCH_BYTES = 512 * 1024
_ENTRY_DEFAULTS = {"id": "", "kind": "", "time": "", **Entry._field_defaults, "told": []}
_ENTRY_TYPES = [type(value) for value in _ENTRY_DEFAULTS.values()]


def index_all(database: Database, root: str, deadline: float | None = None) -> bool:
    """False if the deadline came first. What was read by then is kept."""
    sizes = {
        f"{folder}/{name}": _size(root, f"{folder}/{name}")
        for folder in ("audit", "journal")
        for name in files.names_in(os.path.join(root, folder))
        if name.endswith(".ndjson") and name.isprintable()
    }
    positions = dict(database.rows("SELECT path, position FROM logs"))
    if any(position > sizes.get(path, 0) for path, position in positions.items()):
        # Logs only grow, so this one was restored or checked out anew.
        with database.writing() as connection:
            for table in FROM_THE_LOGS:
                connection.execute(f"DELETE FROM {table}")
            connection.execute("DELETE FROM indexed WHERE scope = 'logs'")
        database.scopes.discard("logs")
        positions = {}
    behind = [path for path, size in sizes.items() if size > positions.get(path, 0)]
    return all(index_log(database, root, path, deadline) for path in behind)


def index_log(database: Database, root: str, path: str, deadline: float | None = None) -> bool:
    rows = database.rows("SELECT position FROM logs WHERE path = ?", [path])
    position = rows[0][0] if rows else 0
    if _size(root, path) <= position:
        return True
    with open(f"{root}/{path}", "rb") as file:
        file.seek(position)
        while lines := file.readlines(_BATCH_BYTES):
            if deadline is not None and time.monotonic() > deadline:
                return False
            if not lines[-1].endswith(b"\n") and ndjson.row(lines[-1]) is None:
                lines.pop()  # still being written, or torn
                if not lines:
                    break
            position += sum(map(len, lines))
            found = list(filter(None, map(ndjson.row, lines)))
            with database.writing() as connection:
                keep = _keep_changes if path.startswith("audit/") else _keep_entries
                keep(connection, path, found)
                connection.execute("INSERT OR REPLACE INTO logs VALUES (?, ?)", [path, position])
            file.seek(position)
    return True


def _size(root: str, path: str) -> int:
    try:
        return os.path.getsize(f"{root}/{path}")
    except FileNotFoundError:
        return 0


def _keep_entries(connection: sqlite3.Connection, path: str, rows: list[dict[str, Any]]) -> None:
    # A failure that is stated again keeps the log that its evidence is filed under.
    connection.executemany(
        f"INSERT OR IGNORE INTO entries VALUES ({'?,' * len(Entry._fields)}"
        " coalesce((SELECT log FROM entries WHERE id = ?1), ?))",
        _entry_values(path.removeprefix("journal/"), rows),
    )


def _entry_values(log: str, rows: list[dict[str, Any]]) -> Iterable[list[Any]]:
    for row in rows:
        values = [row.get(name, default) for name, default in _ENTRY_DEFAULTS.items()]
        if list(map(type, values)) == _ENTRY_TYPES and all(values[:3]):
            yield [*values[:-1], " ".join(map(str, values[-1])), log]


def _keep_changes(connection: sqlite3.Connection, path: str, rows: list[dict[str, Any]]) -> None:
    writer = audit.writer_of(path)
    changes = list(filter(None, map(audit.change_from, rows)))
    connection.executemany(
        "INSERT OR IGNORE INTO changes VALUES (?,?,?,?,?,?,?,?,?,?)",
        [
            (c.id, writer, c.seq, c.time, c.op, c.who, c.batch, c.about, c.undoes, pack(c))
            for c in changes
        ],
    )
    touched = [(change, file) for change in changes for file in change.files]
    connection.executemany(
        "INSERT OR IGNORE INTO touched VALUES (?, ?)",
        [(file.id, change.id) for change, file in touched] + [(c.about, c.id) for c in changes],
    )
    connection.executemany(
        "INSERT INTO heads VALUES (?,?,?,?,?,?) ON CONFLICT DO UPDATE SET id = excluded.id,"
        " seq = excluded.seq, time = excluded.time, version = excluded.version"
        " WHERE excluded.seq >= seq",
        [(file.path, writer, file.id, c.seq, c.time, file.after) for c, file in touched],
    )
    connection.executemany(
        "INSERT OR IGNORE INTO hand_edited VALUES (?)",
        [(file.id,) for change, file in touched if change.who == "file" and file.after],
    )
    connection.executemany(
        "INSERT INTO tombstones VALUES (?, ?) ON CONFLICT DO UPDATE"
        " SET time = max(time, excluded.time)",
        [(tombstone, change.time) for change in changes for tombstone in change.tombstones],
    )
