"""OpenCode keeps all sessions in one SQLite file. Each is a log, named `<file>#<session>`.

Version 2 has tables of its own. It copies version 1's sessions there, and leaves the old tables.
"""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pitfall.harnesses import fields
from pitfall.harnesses.fields import Json

_ROW_BYTES = 1000  # a guess: adding up the lengths would read the whole file
# By version's table of sessions, the table with a row for each step.
_STEPS = {"session": "part", "session_v2": "session_message"}
_SESSIONS = (
    "SELECT id, time_updated, (SELECT count(*) FROM {steps} WHERE session_id = s.id) FROM {table} s"
)
_SESSION = "SELECT time_updated, parent_id, directory, title, time_created FROM {} WHERE id = ?"


def sessions(path: str) -> list[tuple[str, int, float]]:
    """Each session's log, its rough size and when it changed. A file that fails is one log."""
    try:
        with _opened(path) as database:
            queries = (_SESSIONS.format(table=x, steps=_STEPS[x]) for x in _tables(database))
            found = [row for query in queries for row in database.execute(query).fetchall()]
        newest = {key: (time, steps) for key, time, steps in sorted(found)}
        return [(f"{path}#{key}", n * _ROW_BYTES, time / 1000) for key, (time, n) in newest.items()]
    except (OSError, TypeError):
        status = os.stat(path)
        return [(f"{path}#", status.st_size, status.st_mtime)]  # reading it names the cause


def rows(log: str) -> Iterator[Json]:
    """The session's header, then its messages and their parts. Raises OSError."""
    path, _, session = log.rpartition("#")
    with _opened(path) as database:
        copies = [
            (row, table)
            for table in _tables(database)
            for row in database.execute(_SESSION.format(table), [session]).fetchall()
        ]
        if copies:
            (_, parent, folder, title, time), table = max(copies, key=lambda x: x[0][0] or 0)
            header = {"id": session, "parent": parent, "directory": folder, "title": title}
            yield {"type": "session", "created": time, **header}
            yield from (_version_1 if table == "session" else _version_2)(database, session)


def _tables(database: sqlite3.Connection) -> list[str]:
    names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    if names.isdisjoint(_STEPS):
        raise sqlite3.OperationalError("it has no table of sessions that this release knows")
    return [table for table in _STEPS if table in names]


# Both fetch whole results, so that OpenCode is not held up while a row is being learned from.
def _version_1(database: sqlite3.Connection, session: str) -> Iterator[Json]:
    listing = "SELECT id, time_created FROM message WHERE session_id = ? ORDER BY time_created, id"
    for key, time in database.execute(listing, [session]).fetchall():
        for message in _data(database, "SELECT data FROM message WHERE id = ?", key):
            began = fields.at(message, "time", "created") or time  # which a fork keeps
            shared = {"created": began, "is_summary": message.get("summary") is True}
            parts = _data(database, "SELECT data FROM part WHERE message_id = ? ORDER BY id", key)
            yield from (part | shared for part in parts)
            yield {"type": "message", "error": message.get("error"), **shared}


def _version_2(database: sqlite3.Connection, session: str) -> Iterator[Json]:
    """Rows in version 1's shape, but for a tool's `state`."""
    listing = "SELECT id, type, time_created FROM session_message WHERE session_id = ? ORDER BY seq"
    for key, kind, time in database.execute(listing, [session]).fetchall():
        for message in _data(database, "SELECT data FROM session_message WHERE id = ?", key):
            shared = {"created": fields.at(message, "time", "created") or time}
            if kind in ("user", "compaction"):
                said = message.get("text") or message.get("summary")
                yield {"type": "text", "text": said, "is_summary": kind != "user", **shared}
            for part in fields.mappings(message, "content") if kind == "assistant" else ():
                yield part | shared | {"callID": part.get("id"), "tool": part.get("name")}
            yield {"type": "message", "error": message.get("error"), **shared}


def _data(database: sqlite3.Connection, query: str, key: str) -> list[Json]:
    return [fields.parse_or_empty(str(data)) for (data,) in database.execute(query, [key])]


@contextmanager
def _opened(path: str) -> Iterator[sqlite3.Connection]:
    try:
        uri = f"{Path(path).as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, timeout=1, check_same_thread=False)) as opened:
            opened.text_factory = lambda data: data.decode("utf-8", "replace")
            yield opened
    except sqlite3.Error as error:
        raise OSError(errno.EIO, str(error)) from error
