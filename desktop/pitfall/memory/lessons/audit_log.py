"""The audit log as a person reads it."""

from collections.abc import Iterable
from typing import NamedTuple

from pitfall.records.change import Change, FileChange
from pitfall.records.errors import Unreadable
from pitfall.records.lesson import Lesson
from pitfall.records.text import normalise
from pitfall.store.disk import documents, history
from pitfall.store.store import Store


class AuditRow(NamedTuple):
    change: Change
    subject: str  # the headline of its lesson, or the name of its project; "" once forgotten
    reason: str


class Versions(NamedTuple):
    """A file before and after a change; "" if there was none, or it was forgotten."""

    path: str
    before: str
    after: str


def audit_rows(
    store: Store,
    *,
    op: str | None = None,
    who: str | None = None,
    about: str | None = None,
    since: str | None = None,
    until: str | None = None,
    text: str = "",
    limit: int = 200,
) -> list[AuditRow]:
    """The matching changes, newest first. `text` is looked for in subject, reason and ids."""
    most = None if text else limit
    changes = store.changes.select(
        op=op, who=who, about=about, since=since, until=until, limit=most
    )
    wanted = normalise(text)
    found: list[AuditRow] = []
    for start in range(0, len(changes), limit):
        for row in _rows(store, changes[start : start + limit]):
            change = row.change
            if wanted in normalise(
                f"{row.subject} {row.reason} {change.id} {change.about} {change.session}"
            ):
                found.append(row)
        if len(found) >= limit:
            break
    return found[:limit]


def versions(store: Store, change: Change) -> list[Versions]:
    def text(version: str) -> str:
        data = history.read(store.root, version) if version else None
        return (data or b"").decode("utf-8-sig", "replace")

    return [Versions(file.path, text(file.before), text(file.after)) for file in change.files]


def former_lesson(store: Store, file: FileChange) -> Lesson | None:
    """The lesson as a change left or found its file. None if it is forgotten, or no lesson."""
    data = history.read(store.root, file.after or file.before)
    try:
        document = documents.parse(file.path, data) if data else None
    except Unreadable:
        return None
    return document if isinstance(document, Lesson) else None


def _rows(store: Store, changes: list[Change]) -> Iterable[AuditRow]:
    subjects = {project.id: project.name for project in store.projects.all()}
    subjects |= {x.id: x.headline for x in store.lessons.many({c.about for c in changes})}
    for change in changes:
        subject = subjects.get(change.about) or _former_subject(store, change)
        yield AuditRow(change, subject, store.changes.reason(change))


def _former_subject(store: Store, change: Change) -> str:
    lesson = former_lesson(store, change.files[0]) if change.files else None
    return lesson.headline if lesson else ""
