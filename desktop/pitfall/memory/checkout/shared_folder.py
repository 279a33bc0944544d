"""A working tree's `.pitfall-memory/`. Links are never followed."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pitfall.memory.checkout import shared_file
from pitfall.memory.checkout.shared_file import Shared, as_lesson
from pitfall.records.combining import combined_fixes
from pitfall.records.errors import Unreadable
from pitfall.records.ids import digest
from pitfall.records.lesson import SHARED, Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import words_digest
from pitfall.store.disk import atomic, json_cache

FOLDER = ".pitfall-memory"
MAX_FILES = 300
# Keys of a project's file: whether its shared files are told, and lists of their versions that a
# person approved, or shared themselves.
TRUSTED, APPROVED, OWN = "trusted", "approved", "shared"
_MAX_VERSIONS = 3 * MAX_FILES


class Contents(NamedTuple):
    lessons: dict[str, Shared]  # by path
    problems: list[Unreadable]


def versions_noted(project: Project, key: str) -> list[str]:
    noted = project.extra.get(key)
    return list(map(str, noted)) if isinstance(noted, list) else []


def noting(project: Project, key: str, versions: Iterable[str]) -> Project:
    """The project with these versions added to its list `key`, from which the oldest drop out."""
    noted = list(dict.fromkeys((*versions_noted(project, key), *versions)))[-_MAX_VERSIONS:]
    return project._replace(extra={**project.extra, key: noted}) if noted else project


def copy_of(shared: Shared, project: Project) -> Lesson:
    """A shared lesson as the store keeps it, with the person's approval of that version."""
    copy = as_lesson(shared, project)
    is_approved = shared.version in versions_noted(project, APPROVED)
    return copy._replace(approved=words_digest(copy)) if is_approved else copy


def with_own_fixes(copy: Lesson, local: Lesson) -> Lesson:
    """A copy with the fixes that were learned or marked wrong here, which outlast its file."""
    own = (fix for fix in local.fixes if fix.reason != SHARED or fix.state == "wrong")
    copy = copy._replace(fixes=combined_fixes(copy.fixes, own))
    return copy._replace(approved=words_digest(copy)) if copy.approved else copy


def as_checked_out(root: str, top: str, project: Project, copy: Lesson) -> Lesson | None:
    """The store's copy as the working tree `top` has its file; None if it has none."""

    def versions() -> dict[str, str]:
        return {shared.id: shared.version for shared in read(top).lessons.values()}

    try:
        paths = _paths(top)[:MAX_FILES]
    except Unreadable:
        return None
    version = json_cache.cached(root, f"shared-{digest(top)}", paths, versions).get(copy.public_id)
    if version is None:
        return None
    if version == copy.extra.get(shared_file.VERSION):
        return copy
    for shared in read(top).lessons.values():
        if shared.id == copy.public_id:
            here = with_own_fixes(copy_of(shared, project), copy)
            return here._replace(status=copy.status, tally=copy.tally, created=copy.created)
    return None


def folder_in(top: str) -> str:
    """The path of a tree's shared folder. Raises Unreadable if a link or a file is there."""
    folder = os.path.join(os.path.realpath(top), FOLDER)
    is_link = os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder)
    if os.path.lexists(folder) and (is_link or not os.path.isdir(folder)):
        raise Unreadable(folder, 1, "it is a link or a file, and must be a folder")
    return folder


def stamp(top: str) -> str:
    """A text that changes whenever a tree's shared files may have."""
    try:
        found = [(path, os.lstat(path)) for path in _paths(top)[: MAX_FILES + 1]]
    except (Unreadable, OSError):
        return ""
    return digest(*(f"{path} {x.st_mtime_ns} {x.st_ctime_ns} {x.st_size}" for path, x in found))


def read(top: str) -> Contents:
    """A tree's shared files, each as a lesson or a problem."""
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


def _read(path: str) -> Shared:
    if os.path.islink(path) or not os.path.isfile(path):
        raise Unreadable(path, 1, "it is a link, or not a plain file")
    try:
        data = atomic.read(path, shared_file.MAX_BYTES + 1) or b""
    except OSError as error:
        raise Unreadable(path, 1, "it cannot be read ({reason})", reason=error.strerror) from None
    return shared_file.parse(path, data)
