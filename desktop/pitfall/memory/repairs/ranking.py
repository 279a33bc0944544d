"""The repairs that would save most."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from pitfall.memory.gate import Gate, Told
from pitfall.memory.repairs import wording
from pitfall.memory.repairs.causes import Cause, Where, recurring_causes
from pitfall.memory.repairs.sightings import Sighting, sighting
from pitfall.memory.repairs.sources import SourceFinder, SourceLine
from pitfall.records.errors import NotFound, Refused
from pitfall.store.store import Store

USUAL_LIMIT = 30
_MAX_SIGHTINGS, _MAX_TRIED = 4, 12  # of the lessons of one cause
_KEPT_GATES = 20  # each holds its project's record
_NOT_CURRENT = ("ended", "stale", "mishap", "elsewhere", "inactive")


class Repair(NamedTuple):
    """One change that would end one cause, in however many projects it is met.

    `title`, `change`, `verify` and `task` have passed the gate. They are plain text, with
    commands in backticks.
    """

    id: str  # the same from one listing to the next
    where: Where
    title: str  # what goes wrong
    change: str  # what to do about it
    verify: str
    task: str  # all of it with the evidence, to paste to an agent
    lessons: tuple[str, ...]  # ids; the first is the one that the title is about
    projects: tuple[str, ...]  # ids, the costliest first
    lost_calls: int
    lost_seconds: int
    sessions: int  # that hit it
    last_seen: str
    came_back: bool  # after it was marked as repaired or resolved
    sources: tuple[SourceLine, ...]  # those with a correction first

    @property
    def source(self) -> SourceLine | None:
        return self.sources[0] if self.sources else None

    @property
    def is_correctable(self) -> bool:
        """True if `corrections.preview` has something to show."""
        return any(source.corrected for source in self.sources)


def list_repairs(
    store: Store,
    project: str | None = None,
    limit: int = USUAL_LIMIT,
    language: str = "",
    among: Collection[str] | None = None,
) -> list[Repair]:
    """For all projects or one, by the calls lost. The store's language is the default.

    With `among`, only those that end one of these lessons.
    """
    causes = recurring_causes(store, project)
    chosen = [x for x in causes if among is None or any(y.id in among for y in x.lessons)]
    return list(islice(_repairs(store, chosen, language), limit))


def find_repair(
    store: Store, prefix: str, project: str | None = None, language: str = ""
) -> Repair:
    """By its id, or by a beginning that only one has. Raises NotFound or Refused."""
    wanted = prefix.strip().lower()
    causes = [x for x in recurring_causes(store, project) if wanted and x.id.startswith(wanted)]
    found = list(islice(_repairs(store, causes, language), 2))
    if len(found) > 1:
        raise Refused(
            "Several repairs have an id that starts with {wanted}. Give more of it.", wanted=wanted
        )
    if not found:
        raise NotFound(
            "No repair has the id {prefix!r}; `pitfall repairs` lists them.", prefix=prefix[:60]
        )
    return found[0]


def _repairs(store: Store, causes: list[Cause], language: str) -> Iterator[Repair]:
    """Words each when it is asked for, since that reads its project's record and files."""

    @lru_cache(_KEPT_GATES)
    def gate_of(project: str) -> Gate:
        return Gate(store, store.projects.get(project), language=language)

    finder = SourceFinder()
    for cause in causes:
        if sightings := list(islice(_sightings(cause, gate_of, finder), _MAX_SIGHTINGS)):
            yield _repair(gate_of(sightings[0].lesson.project), cause, sightings)


def _sightings(
    cause: Cause, gate_of: Callable[[str], Gate], finder: SourceFinder
) -> Iterator[Sighting]:
    for lesson in cause.lessons[:_MAX_TRIED]:
        gate = gate_of(lesson.project)
        if _is_current(told := gate.tell(lesson)):
            yield sighting(gate, lesson, told, finder.sources(gate, told))


def _is_current(told: Told) -> bool:
    """False if the record or the checkout has ended it, or nobody can say what failed."""
    has_ended = bool(told.support) and all(each.has_ended for each in told.support)
    is_vague = told.reason == "unsure" and not told.rule
    return bool(told.title) and not (has_ended or is_vague or told.reason in _NOT_CURRENT)


def _repair(gate: Gate, cause: Cause, sightings: list[Sighting]) -> Repair:
    advice = wording.advice_for(gate, cause, sightings)
    sources: dict[tuple[str, int], SourceLine] = {}
    for source in sorted((x for y in sightings for x in y.sources), key=lambda x: not x.corrected):
        sources.setdefault((source.file, source.line), source)
    return Repair(
        id=cause.id,
        where=advice.where,
        title=sightings[0].told.title,
        change=advice.change,
        verify=advice.verify,
        task=wording.task_text(gate, cause, advice, sightings),
        lessons=tuple(dict.fromkeys(x.id for x in (sightings[0].lesson, *cause.lessons))),
        projects=tuple(dict.fromkeys(lesson.project for lesson in cause.lessons)),
        lost_calls=cause.lost_calls,
        lost_seconds=cause.lost_seconds,
        sessions=cause.sessions,
        last_seen=max(lesson.tally.last_seen for lesson in cause.lessons),
        came_back=any(lesson.reoffended for lesson in cause.lessons),
        sources=tuple(sources.values()),
    )
