"""Where and when something happened, as the journal's entries say it."""

from typing import Any, NamedTuple, Self

from pitfall.memory import environment
from pitfall.records import times
from pitfall.records.change import HOOK, Actor
from pitfall.records.event import Event
from pitfall.records.ids import digest, new_id, session_id
from pitfall.records.journal import Entry, EntryKind
from pitfall.records.project import Project


class Origin(NamedTuple):
    project: Project
    actor: Actor
    harness: str
    time: str
    is_past: bool = False  # it is being mined

    @classmethod
    def of(cls, event: Event, project: Project, actor: Actor = HOOK, is_past: bool = False) -> Self:
        actor = actor._replace(session=session_id(event.get("session", "")))
        time = event.get("time") or times.now()
        return cls(project, actor, event.get("harness", ""), time, is_past)

    def entry(self, key: str, kind: EntryKind, **fields: Any) -> Entry:
        session, batch = self.actor.session, self.actor.batch
        return Entry(key, kind, self.time, session, self.project.id, self.harness, batch, **fields)

    def boundary(self, kind: EntryKind) -> Entry:
        """A session's start or end. Each counts once, whether it is seen live or mined."""
        key = digest(self.actor.session, kind) if self.actor.session else new_id()
        return self.entry(key, kind, environment=environment.system())

    def use(self, lesson_id: str, kind: EntryKind, fix: str = "") -> Entry:
        """How a lesson or its fix fared. Each kind counts once in a session."""
        key = digest(self.actor.session or self.time, lesson_id, kind, fix)
        return self.entry(key, kind, lesson=lesson_id, fix=fix)
