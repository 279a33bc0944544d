"""Brings the index up to date with the lesson, project and conflict files."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable
from typing import NamedTuple

from pitfall.records.conflict import Conflict
from pitfall.records.errors import Unreadable
from pitfall.records.ids import sha256
from pitfall.records.lesson import MAX_LESSON_BYTES, Lesson
from pitfall.records.phrases import as_data
from pitfall.records.project import Project
from pitfall.records.sameness import fingerprint, topic_key
from pitfall.store.disk import atomic, documents
from pitfall.store.index import tokens
from pitfall.store.index.database import Database
from pitfall.store.index.packing import pack

PROJECTS, CONFLICTS = "projects", "conflicts"

_BATCH = 100
_COARSEST_CLOCK_NS = 2_000_000_000
# From the logs alone, what is likely to be told: by turns the written and the most frequent.
_PLACES = """
SELECT path, row_number() OVER (
    PARTITION BY id IN (SELECT about FROM changes WHERE who != 'hook')
    ORDER BY (SELECT total(sessions) FROM counts WHERE lesson = heads.id) DESC, time DESC
) FROM heads WHERE path >= ?1 AND path < ?1 || char(1114111)
"""


class _Reading(NamedTuple):
    path: str
    stamp: str = ""
    version: str = ""  # empty when the file is gone or unreadable
    document: Lesson | Project | Conflict | None = (
        None  # None when its content is as the index has it
    )
    problem: Unreadable | None = None


def index_folder(database: Database, root: str, folder: str, deadline: float | None = None) -> bool:
    """Indexes PROJECTS, CONFLICTS or "lessons/<project>". False if the deadline came first."""
    known = dict(database.rows("SELECT path, stamp FROM files WHERE folder = ?", [folder]))
    found = _stamps(root, folder)
    changed = [path for path, stamp in found.items() if not stamp or known.get(path) != stamp]
    if deadline is not None and len(changed) > _BATCH:
        places = dict(database.rows(_PLACES, [f"{folder}/"]))
        changed.sort(key=lambda path: (path in known, places.get(path, len(places))))
    paths = [*(known.keys() - found.keys()), *changed]
    for start in range(0, len(paths), _BATCH):
        if start and deadline is not None and time.monotonic() > deadline:
            return False
        index_paths(database, root, paths[start : start + _BATCH])
    return True


def lesson_folders(database: Database, root: str) -> list[str]:
    """The folders of lessons that are on disk, or that the index remembers."""
    on_disk = {f"lessons/{name}" for name in atomic.names_in(os.path.join(root, "lessons"))}
    remembered = {folder for (folder,) in database.rows("SELECT DISTINCT folder FROM files")}
    return sorted((on_disk | remembered) - {PROJECTS, CONFLICTS})


def index_paths(database: Database, root: str, paths: list[str]) -> None:
    # Files are parsed outside the transaction, so that other processes get their turn.
    for start in range(0, len(paths), _BATCH):
        batch = {path: _state(root, path) for path in paths[start : start + _BATCH]}
        readings = [r for path in batch if (r := _read(database, root, path, batch[path]))]
        if readings:
            with database.writing() as connection:
                # A writer may have replaced a file since, and must not be set back.
                current = (
                    reading
                    if state == batch[reading.path]
                    else _read(database, root, reading.path, state)
                    for reading in readings
                    for state in [_state(root, reading.path)]
                )
                _keep(connection, list(filter(None, current)))


def is_document(path: str) -> bool:
    """Whether a path of the store holds a record, rather than an editor's scratch."""
    parts = path.split("/")
    name = parts[-1]
    if any(not part or part[0] in ".~#" or "\\" in part for part in parts):
        return False
    if not path.isprintable():
        return False
    if parts[0] == "lessons" and len(parts) == 3:
        return name == "project.yaml" or name.lower().endswith(".md")
    stem = name.removesuffix(".yaml")
    return parts[0] == CONFLICTS and len(parts) == 2 and stem != name and stem.isalnum()


def _folder_of(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return PROJECTS if name == "project.yaml" else folder


def _stamps(root: str, folder: str) -> dict[str, str]:
    paths: Iterable[str]
    if folder == PROJECTS:
        names = atomic.names_in(os.path.join(root, "lessons"))
        paths = (f"lessons/{name}/project.yaml" for name in names)
    else:
        names = atomic.names_in(os.path.join(root, folder))
        paths = (f"{folder}/{name}" for name in names if name != "project.yaml")
    return {path: _stamp(state) for path in paths if (state := _state(root, path)) is not None}


def _state(root: str, path: str) -> tuple[int, ...] | None:
    """A file's times, size and inode. None for no file, and empty if it cannot be examined."""
    try:
        status = os.stat(f"{root}/{path}")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _stamp(state: tuple[int, ...] | None) -> str:
    # A file this young could change again within the same tick of the file system's clock.
    if not state or abs(time.time_ns() - state[0]) < _COARSEST_CLOCK_NS:
        return ""
    return f"{state[0]}:{state[1]}:{state[2]}"


def _read(
    database: Database, root: str, path: str, state: tuple[int, ...] | None
) -> _Reading | None:
    """What the index must learn of a file, or None if it is right already."""
    if not is_document(path):
        return None
    rows = database.rows("SELECT stamp, version FROM files WHERE path = ?", [path])
    stamp = _stamp(state)
    try:
        data = atomic.read(f"{root}/{path}", MAX_LESSON_BYTES + 1)
    except OSError as error:
        return _Reading(path, stamp, problem=Unreadable(path, 1, str(error.strerror).lower()))
    if data is None:
        return _Reading(path) if rows else None
    version = sha256(data)
    if rows and rows[0][1] == version:
        return _Reading(path, stamp, version) if rows[0][0] != stamp else None

    try:
        return _Reading(path, stamp, version, documents.parse(path, data))
    except Unreadable as problem:
        return _Reading(path, stamp, version, problem=problem)


def _keep(connection: sqlite3.Connection, readings: list[_Reading]) -> None:
    ids = {key for reading in readings for key in _keep_file(connection, reading)}
    lessons = [reading.document for reading in readings if isinstance(reading.document, Lesson)]
    searchable = [_keep_lesson(connection, lesson) for lesson in lessons]
    # All in a row, since FTS5 flushes whenever another statement comes between.
    if searchable:
        connection.executemany(
            "INSERT INTO words (rowid, heading, body) VALUES (?,?,?)", searchable
        )
    for lesson_id in ids.union(lesson.id for lesson in lessons):
        _mark_copies(connection, lesson_id)


def _keep_file(connection: sqlite3.Connection, reading: _Reading) -> list[str]:
    """Returns the id of the lesson that the file held until now, if it held one."""
    path, stamp, version, document, problem = reading
    if version and not document and not problem:
        sql = "UPDATE files SET stamp = ? WHERE path = ? AND version = ?"
        connection.execute(sql, [stamp, path, version])
        return []
    ids = []
    if connection.execute("DELETE FROM files WHERE path = ?", [path]).rowcount:
        ids = [
            key for (key,) in connection.execute("SELECT id FROM lessons WHERE path = ?", [path])
        ]
        connection.execute("DELETE FROM lessons WHERE path = ?", [path])
    if document or problem:
        data = pack(document) if document and not isinstance(document, Lesson) else ""
        if problem:
            data = json.dumps(as_data(problem.cause))
        place = (path, _folder_of(path), document.id if document else "", stamp, version)
        cause = (problem.cause, problem.line) if problem else ("", 0)
        connection.execute("INSERT INTO files VALUES (?,?,?,?,?,?,?,?)", [*place, *cause, data])
    return ids


def _keep_lesson(connection: sqlite3.Connection, lesson: Lesson) -> tuple[int | None, str, str]:
    """Indexes a lesson, and returns its row for the table of words."""
    is_answered = any(fix.is_an_answer or fix.state == "held" for fix in lesson.fixes)
    only_learned = lesson.author == "hook" and not (lesson.content or is_answered)
    number = connection.execute(
        "INSERT INTO lessons (path, id, project, kind, status, source, topic, fingerprint, origin,"
        " merged_into, importance, created, category, has_words, forbids, of_machine,"
        " only_learned, shuns)"
        " VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
        [
            *(lesson.path, lesson.id, lesson.project, lesson.kind, lesson.status, lesson.source),
            *(topic_key(lesson.topic), fingerprint(lesson), lesson.origin, lesson.merged_into),
            *(lesson.importance, lesson.created, lesson.category),
            *(lesson.has_words, bool(lesson.forbids), lesson.machine_cause, only_learned),
            bool(lesson.shunned),
        ],
    ).lastrowid
    connection.execute("INSERT INTO lesson_data VALUES (?, ?)", [number, pack(lesson)])
    connection.executemany(
        "INSERT OR IGNORE INTO signatures VALUES (?, ?)",
        [(signature, number) for signature in lesson.signatures],
    )
    heading = (lesson.title, lesson.topic, *lesson.tags)
    body = (
        *(lesson.content, lesson.context, lesson.symptom, lesson.category, lesson.root_cause),
        *(fix.text for fix in lesson.fixes),
        lesson.example.command[:200] if lesson.example else "",
    )
    return number, tokens.indexed(" ".join(heading)), tokens.indexed(" ".join(body))


def _mark_copies(connection: sqlite3.Connection, lesson_id: str) -> None:
    """Of the files with one id, all but the most plainly named are a sync tool's copies."""
    connection.execute(
        "UPDATE lessons SET is_copy = number != (SELECT number FROM lessons WHERE id = ?1"
        " ORDER BY path NOT LIKE '%/' || id || '.md', length(path), path LIMIT 1) WHERE id = ?1",
        [lesson_id],
    )
