"""Which lessons need a person, why, and in what order.

Each reason rests on something later than the lesson's `reviewed` time, which every ruling sets.
So a lesson that was ruled on stays out until it recurs.
"""

from collections.abc import Iterator
from typing import Literal

from pitfall.memory.gate import Gate, Told
from pitfall.memory.lessons.episode import failures_of
from pitfall.memory.lessons.lesson_list import Row, each_row
from pitfall.memory.lessons.review import Case, case_of
from pitfall.records.lesson import GLOBAL, TEAM
from pitfall.records.phrases import Phrase
from pitfall.store.queries import listing
from pitfall.store.queries.listing import Listed

Reason = Literal["came-back", "hit-again", "pulled", "unconfirmed", "new"]

WHY_IT_WAITS: dict[Reason, str] = {
    "came-back": Phrase("It came back after it was resolved."),
    "hit-again": Phrase("It was hit again, although the agent was told."),
    "pulled": Phrase("A pull brought it, and it is being told."),
    "unconfirmed": Phrase("It keeps happening, and no remedy is known."),
    "new": Phrase("You have not looked at it yet."),
}
_OVER = ("ended", "stale", "elsewhere")  # the gate's reasons for what no session meets any more


def waiting(
    gate: Gate, project: str | None = None, everything: bool = False
) -> Iterator[tuple[Reason, Row]]:
    """What came back, then the costliest. Of one project and the global lessons, or of all.

    With `everything`, the pitfalls that need nobody and were never ruled on follow, as "new".
    """
    ignored = listing.hit_though_told(gate.store.index)
    found = [
        each
        for each in listing.listed(gate.store.index)
        if each.status == "active" and (project is None or each.project in (project, GLOBAL))
    ]
    found.sort(key=lambda x: (x.reoffended, x.lost_calls, x.lost_seconds, x.id), reverse=True)
    reasons = {each.id: _reason(each, ignored.get(each.id, "")) for each in found}
    for row in each_row(gate, [each for each in found if reasons[each.id]]):
        reason = reasons[row.lesson.id] = _as_told(reasons[row.lesson.id], row.told)
        if reason:
            yield reason, row
    rest = [x for x in found if x.kind == "pitfall" and not (x.reviewed or reasons[x.id])]
    for row in each_row(gate, rest if everything else []):
        yield "new", row


def cases(gate: Gate, project: str | None, everything: bool) -> list[tuple[Reason, Row, Case]]:
    """What is `waiting`, each with all that it takes to rule on it."""
    queue = list(waiting(gate, project, everything))
    failures = failures_of(gate.store, (row.lesson for _, row in queue))
    return [
        (reason, row, case_of(gate, row.lesson, row.told, failures[row.lesson.id]))
        for reason, row in queue
    ]


def _reason(listed: Listed, last_ignored: str) -> Reason | None:
    """Why it may wait, as far as the index knows."""
    has_recurred = listed.last_seen > listed.reviewed
    if listed.reoffended and has_recurred:
        return "came-back"
    if last_ignored > listed.reviewed:
        return "hit-again"
    if listed.source == TEAM and not listed.reviewed:
        return "pulled"
    return "unconfirmed" if listed.sessions > 1 and has_recurred else None


def _as_told(reason: Reason | None, told: Told) -> Reason | None:
    """What is left of that reason, given what is told of the lesson now."""
    if reason == "pulled":
        return reason if told.line else None  # a held one waits in Conflicts
    if told.reason in _OVER or (reason == "unconfirmed" and told.advice):
        return None
    return "unconfirmed" if reason == "hit-again" and not told.advice else reason
