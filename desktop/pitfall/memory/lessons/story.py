"""Everything about one lesson, or about the sides of one conflict, for a page of its own."""

from datetime import date, timedelta
from typing import NamedTuple

from pitfall.learn.claims import Support as Support
from pitfall.learn.record import Run as Run
from pitfall.memory.gate import Gate
from pitfall.memory.gate.fixes import Judged
from pitfall.memory.lessons.conflicts import Dispute, Party
from pitfall.memory.lessons.episode import Happening, failures_of
from pitfall.memory.lessons.lesson_list import Row, rows_of, title_of
from pitfall.memory.lessons.review import Case, case_of
from pitfall.memory.lessons.twins import twins_of
from pitfall.records import times
from pitfall.records.lesson import Lesson
from pitfall.store.queries import figures
from pitfall.store.store import Store

_DAYS = 30
_MAX_EVENTS, _MAX_EVENTS_OF_A_SIDE = 10, 3


class Story(NamedTuple):
    row: Row
    fixes: list[Judged]  # the told one first
    case: Case
    twins: list[Row]  # the same lesson in other projects
    days: list[tuple[date, int]]  # its hits
    timeline: list[Happening]  # newest first
    is_outdated: bool = False  # its project's files have an older text


class Account(NamedTuple):
    """How one side of a conflict came to be."""

    title: str
    reason: str  # as its author gave it
    timeline: list[Happening]


def story_of(gate: Gate, lesson: Lesson, session: str = "") -> Story:
    """With `session`, its episode is one of that session, if the lesson was hit there."""
    store, (row,) = gate.store, rows_of(gate, [lesson])
    days = [date.today() - timedelta(days=back) for back in reversed(range(_DAYS))]
    family = [lesson.id, *(other.id for other in store.lessons.merged_into(lesson))]
    hits = figures.lesson_hits_by_day(store.index, family, times.start_of(days[0]))
    failures = failures_of(store, [lesson])[lesson.id]
    in_session = [each for each in failures if session and each.entry.session == session]
    return Story(
        row,
        gate.fixes(lesson) if lesson.kind == "pitfall" else [],
        case_of(gate, lesson, row.told, in_session or failures),
        list(rows_of(gate, twins_of(store, lesson))),
        [(day, hits.get(str(day), 0)) for day in days],
        _timeline(store, lesson, _MAX_EVENTS),
    )


def accounts_of(gate: Gate, dispute: Dispute) -> tuple[Account | None, Account]:
    """For side A, if there is one, and for side B."""
    store = gate.store

    def account(party: Party) -> Account:
        lesson, changes = party.lesson, store.changes.select(about=party.lesson.id)
        said = (
            store.changes.reason(x) for x in changes if x.op not in ("ruling", "undo", "conflict")
        )
        events = _timeline(store, lesson, _MAX_EVENTS_OF_A_SIDE)
        return Account(title_of(lesson, gate.tell(lesson)), next(filter(None, said), ""), events)

    return account(dispute.a) if dispute.a else None, account(dispute.b)


def _timeline(store: Store, lesson: Lesson, most: int) -> list[Happening]:
    entries = store.entries.select(lesson=lesson.id, limit=3 * most)
    entries = [entry for entry in entries if entry.kind not in ("cost", "hint")][-most:]
    evidence = store.evidence(entries)
    return [Happening(entry, evidence.get(entry.id)) for entry in reversed(entries)]
