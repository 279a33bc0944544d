"""Everything about one lesson: its case, its runs for and against, its hits and latest events."""

from datetime import date, timedelta
from typing import NamedTuple

from pitfall.memory.briefing.promotions import all_promoted
from pitfall.memory.gate import Gate
from pitfall.memory.gate.fixes import Judged
from pitfall.memory.lessons.review import Case, case_of
from pitfall.memory.lessons.twins import twins_of
from pitfall.records import times
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Lesson
from pitfall.store.queries import figures
from pitfall.store.store import Store

_DAYS = 30
_MAX_EVENTS = 10


class Happening(NamedTuple):
    entry: Entry
    evidence: Evidence | None


class Story(NamedTuple):
    lesson: Lesson
    fixes: list[Judged]  # the told one first
    case: Case
    is_promoted: bool
    twins: list[str]  # the projects that have it too
    days: list[tuple[date, int]]
    timeline: list[Happening]  # newest first


def timeline(store: Store, lesson_id: str, most: int) -> list[Happening]:
    entries = store.entries.select(lesson=lesson_id, limit=3 * most)
    entries = [entry for entry in entries if entry.kind not in ("cost", "hint")][-most:]
    evidence = store.evidence(entries)
    return [Happening(entry, evidence.get(entry.id)) for entry in reversed(entries)]


def story_of(store: Store, lesson_id: str) -> Story | None:
    lesson, gate = store.lessons.find(lesson_id), Gate(store)
    if lesson is None:
        return None
    days = [date.today() - timedelta(days=back) for back in reversed(range(_DAYS))]
    family = [lesson.id, *(other.id for other in store.lessons.merged_into(lesson))]
    hits = figures.lesson_hits_by_day(store.index, family, times.start_of(days[0]))
    return Story(
        lesson,
        gate.fixes(lesson) if lesson.kind == "pitfall" else [],
        case_of(gate, lesson),
        lesson.id in all_promoted(store),
        list(dict.fromkeys(twin.project for twin in twins_of(store, lesson))),
        [(day, hits.get(str(day), 0)) for day in days],
        timeline(store, lesson.id, _MAX_EVENTS),
    )
