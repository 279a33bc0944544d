"""What an importer hands over."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pitfall.memory.lessons.conflicts import Party
from pitfall.records.conflict import Conflict, ConflictKind
from pitfall.records.errors import PitfallError
from pitfall.records.ids import digest
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Lesson
from pitfall.records.project import Project
from pitfall.records.secrets import masked


class Skipped(NamedTuple):
    where: str
    reason: str


class Arrival(NamedTuple):
    """A lesson with its id, the journal entries that count for it, and the conflicts it is B of."""

    where: str
    lesson: Lesson
    entries: Sequence[Entry] = ()
    evidence: Sequence[Evidence] = ()
    conflicts: Sequence[Conflict] = ()


@dataclass
class ImportBatch:
    """All that was read from the sources."""

    arrivals: list[Arrival] = field(default_factory=list)
    projects: dict[str, Project] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    errors: list[PitfallError] = field(default_factory=list)

    def into(self, project: Project) -> str:
        return self.projects.setdefault(project.id, project).id

    def skip(self, where: str, reason: str) -> None:
        self.skipped.append(Skipped(where, reason))

    def refuse(self, where: object, error: PitfallError) -> None:
        self.errors.append(error)
        self.skip(str(where), str(error))


def identified(lesson: Lesson, plugin: str, *key: str) -> Lesson:
    """The lesson with an id and an origin that are the same on every run."""
    name = digest(plugin, lesson.project, *masked(key))
    return lesson._replace(id=name, origin=f"{plugin}:{name}")


def dispute(kind: ConflictKind, in_force: Lesson | None, newcomer: Lesson) -> Conflict:
    a, b = (Party(masked(lesson)).side() for lesson in (in_force or newcomer, newcomer))
    key = digest("conflict", newcomer.id)
    return Conflict(key, kind, newcomer.project, newcomer.created, a if in_force else None, b)
