"""What the journal shows of told fixes, hints, questions and stops. Nothing is extrapolated."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pitfall.store.queries import figures
from pitfall.store.store import Store

_BATCH = 500  # lessons; thousands at once take tens of megabytes

Meeting = tuple[str, str]  # a lesson and a session


class ToldFixes(NamedTuple):
    """Each counts once for a session that was briefed on it."""

    passed: int  # with no hit of its pitfall between the briefing and its use
    failed: int


class Questions(NamedTuple):
    asked: int
    answered: int
    size: int  # bytes


class Stops(NamedTuple):
    stopped: int
    false: int  # the same call was then repeated, and passed
    size: int  # bytes


class Hints(NamedTuple):
    given: int
    size: int  # bytes


def told_fixes(
    store: Store, since: str, project: str | None, first_told: Mapping[Meeting, str]
) -> ToldFixes:
    """A fix that came only after a hit may have been found afresh, so it gets no credit."""
    first: dict[Meeting, str] = {}
    failed = set()
    for kind, time, meeting in _hits_and_uses(store, since, project):
        if time >= first_told.get(meeting, "~"):
            first.setdefault(meeting, kind)
            if kind == "fix_failed":
                failed.add(meeting)
    passed = {meeting for meeting, kind in first.items() if kind == "fix_worked"}
    return ToldFixes(len(passed - failed), len(failed))


def interruptions(store: Store, since: str, project: str | None) -> tuple[Questions, Stops, Hints]:
    """What was said to agents in the middle of their sessions."""
    kinds = ["asked", "answered", "stop", "false_stop", "hint"]
    counts, sizes = {kind: Counter[str]() for kind in kinds}, Counter[str]()
    merged = store.lessons.survivor_ids()
    for kind, lesson, count, size in figures.entries_by_lesson(store.index, kinds, since, project):
        counts[kind][merged.get(lesson, lesson)] += count
        sizes[kind] += size
    asked, answered, stopped, false, hints = counts.values()
    return (
        Questions(asked.total(), (asked & answered).total(), sizes["asked"]),
        Stops(stopped.total(), false.total(), sizes["stop"]),
        Hints(hints.total(), sizes["hint"]),
    )


def _hits_and_uses(
    store: Store, since: str, project: str | None
) -> Iterator[tuple[str, str, Meeting]]:
    """Kind, time and meeting, oldest first, without the first release's inflated counts."""
    rows, merged = figures.hits_and_uses(store.index, since, project), store.lessons.survivor_ids()
    ids = list({merged.get(lesson, lesson) for kind, _, _, lesson, _ in rows if kind != "failure"})
    keys: set[str] = set()
    for start in range(0, len(ids), _BATCH):
        for lesson in store.lessons.many(ids[start : start + _BATCH]):
            keys.update(fix.score_key for fix in lesson.fixes)
    for kind, time, session, lesson_id, fix in rows:
        if kind == "failure" or fix in keys:
            yield kind, time, (merged.get(lesson_id, lesson_id), session)
