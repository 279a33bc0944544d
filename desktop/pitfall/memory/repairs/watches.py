"""Marking a repair as done, and watching whether its pitfall stays away."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from pitfall.memory.exchange.repository import require_person
from pitfall.memory.gate import Gate
from pitfall.memory.repairs.causes import is_of_every_project
from pitfall.memory.repairs.ranking import Repair
from pitfall.records import times
from pitfall.records.change import Actor, Change
from pitfall.records.errors import Stale
from pitfall.records.ids import digest
from pitfall.records.lesson import Lesson
from pitfall.records.phrases import Phrase
from pitfall.store.queries import figures
from pitfall.store.store import Store

_WATCHED_DAYS = 60
_MAX_WATCHES = 20


class Watch(NamedTuple):
    """A repair that was marked as done. Sessions are those of the projects that had met it."""

    change: str  # the id of the audited change, which `undo` takes
    time: str  # when it was marked
    title: str  # what went wrong, through the gate
    lessons: tuple[str, ...]
    projects: tuple[str, ...]
    sessions_before: int  # from its first hit until it was marked
    hit_before: int  # of those
    sessions_since: int
    hit_since: int

    @property
    def came_back(self) -> bool:
        return self.hit_since > 0

    @property
    def outcome(self) -> Phrase:
        """Such as "Not hit in 14 sessions since; before, in 4 of 12"."""
        counts = {"hit": self.hit_before, "all": self.sessions_before}
        if self.came_back:
            since = {"again": self.hit_since, "n": self.sessions_since}
            wording = Phrase(
                "Came back in {again} of {n} sessions since; before, in {hit} of {all}"
            )
            return Phrase(wording, **since, **counts)
        if self.sessions_since > 1:
            wording = Phrase("Not hit in {n} sessions since; before, in {hit} of {all}")
            return Phrase(wording, n=self.sessions_since, **counts)
        if self.sessions_since:
            return Phrase("Not hit in the one session since; before, in {hit} of {all}", **counts)
        return Phrase("No session since; before, hit in {hit} of {all}", **counts)


def mark_repaired(store: Store, repair: Repair, actor: Actor) -> Change:
    """Resolves its lessons in one change, which `undo` reverts. A new hit brings them back."""
    require_person(actor)
    with store.locked():
        lessons = filter(None, map(store.lessons.find, repair.lessons))
        active = [lesson for lesson in lessons if lesson.status == "active"]
        if not active:
            raise Stale("Its lessons are no longer active. Look at the repairs again.")
        resolved = [lesson._replace(status="resolved", reoffended=False) for lesson in active]
        return store.commit("repair", actor, put=resolved)


def list_watches(store: Store, project: str | None = None, language: str = "") -> list[Watch]:
    """Those marked in the last 60 days: what came back first, then the newest."""
    watches = list(islice(_watches(store, project, language), _MAX_WATCHES))
    return sorted(watches, key=lambda watch: not watch.came_back)


def _watches(store: Store, project: str | None, language: str) -> Iterator[Watch]:
    since = times.stamp(datetime.now(UTC) - timedelta(days=_WATCHED_DAYS))
    gate, watched = Gate(store, language=language), set[str]()
    for change in store.changes.select(op="repair", since=since):
        marked = map(store.lessons.survivor, store.lessons.many(x.id for x in change.files))
        lessons = [
            lesson
            for lesson in {each.id: each for each in marked}.values()
            if _cause(store, lesson) not in watched
            and project in (None, lesson.project)
            and _is_kept(lesson)
        ]
        if lessons and not store.changes.is_undone(change.id):
            watched.update(_cause(store, lesson) for lesson in lessons)
            yield _watch(gate, change, lessons, project)


def _cause(store: Store, lesson: Lesson) -> str:
    """What a later marking takes over the watch of."""
    return "".join(lesson.signatures[:1]) * is_of_every_project(store, lesson) or lesson.id


def _is_kept(lesson: Lesson) -> bool:
    """False once a person has muted it, or made it active again with no new hit."""
    return lesson.status == "resolved" or (lesson.status == "active" and lesson.reoffended)


def _watch(gate: Gate, change: Change, lessons: list[Lesson], project: str | None) -> Watch:
    store = gate.store
    hits = [x for each in lessons for x in store.entries.select(lesson=each.id, kind="failure")]
    projects = sorted({hit.project for hit in hits})
    if project is None and is_of_every_project(store, lessons[0]):
        signature = digest("".join(lessons[0].signatures[:1]))
        hits += store.entries.select(kind="failure", signature=signature, since=change.time)
    first = min((hit.time for hit in hits), default=change.time)
    hit_before = {hit.session for hit in hits if hit.time < change.time}
    hit_since = {hit.session for hit in hits if hit.time >= change.time}
    return Watch(
        change.id,
        change.time,
        gate.tell(lessons[0]).title,
        tuple(lesson.id for lesson in lessons),
        tuple(projects),
        len(hit_before | figures.sessions_begun(store.index, projects, first, change.time)),
        len(hit_before),
        len(hit_since | figures.sessions_begun(store.index, projects, change.time, "~")),
        len(hit_since),
    )
