"""A working tree's `.pitfall-memory/`. Links are never followed. Light enough for the hook."""

import os
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from pitfall.records.errors import Unreadable
from pitfall.records.ids import digest
from pitfall.store.disk import atomic

if TYPE_CHECKING:
    from pitfall.memory.team.shared_file import Shared

FOLDER = ".pitfall-memory"
MAX_FILES = 300


class Contents(NamedTuple):
    lessons: dict[str, "Shared"]  # by path
    problems: list[Unreadable]


def folder_in(top: str) -> str:
    """Raises Unreadable if something else has its name."""
    folder = os.path.join(os.path.realpath(top), FOLDER)
    is_link = os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder)
    if os.path.lexists(folder) and (is_link or not os.path.isdir(folder)):
        raise Unreadable(folder, 1, "it is a link or a file, and must be a folder")
    return folder


def stamp(top: str) -> str:
    """Changes whenever the files may have."""
    try:
        found = [(path, os.lstat(path)) for path in _paths(top)[: MAX_FILES + 1]]
    except (Unreadable, OSError):
        return ""
    return digest(*(f"{path} {x.st_mtime_ns} {x.st_ctime_ns} {x.st_size}" for path, x in found))


def read(top: str) -> Contents:
    """Each file is either a lesson or a problem."""
    seen = stamp(top)
    return _contents(top, seen) if seen else _contents.__wrapped__(top, seen)


@lru_cache(maxsize=64)
def _contents(top: str, _stamp: str) -> Contents:
    try:
        paths = _paths(top)
    except Unreadable as problem:
        return Contents({}, [problem])
    contents, ids = Contents({}, []), set()
    for path in paths[:MAX_FILES]:
        try:
            shared = _read(path)
            if shared.id in ids:
                raise Unreadable(path, 2, "another file has the same `id`")
        except Unreadable as problem:
            contents.problems.append(problem)
        else:
            ids.add(shared.id)
            contents.lessons[path] = shared
    for path in paths[MAX_FILES : MAX_FILES + 1]:
        contents.problems.append(
            Unreadable(path, 1, "only the first {most} files are read", most=MAX_FILES)
        )
    return contents


def _paths(top: str) -> list[str]:
    folder = folder_in(top)
    try:
        names = [(name, name.lower()) for name in atomic.names_in(folder)]
    except OSError as error:
        raise Unreadable(folder, 1, "it cannot be read ({reason})", reason=error.strerror) from None
    return [
        os.path.join(folder, name)
        for name, lowered in names
        if lowered.endswith(".md") and lowered != "readme.md" and name[0] != "."
    ]


def _read(path: str) -> "Shared":
    from pitfall.memory.team import shared_file

    if os.path.islink(path) or not os.path.isfile(path):
        raise Unreadable(path, 1, "it is a link, or not a plain file")
    try:
        data = atomic.read(path, shared_file.MAX_BYTES + 1) or b""
    except OSError as error:
        raise Unreadable(path, 1, "it cannot be read ({reason})", reason=error.strerror) from None
    return shared_file.parse(path, data)
