"""Which lessons the list has, and in what order. All of it runs on the worker's thread."""

from collections import Counter
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Filter, Listed, Span
from pitfall.ui import labels
from pitfall.ui.widgets.table import Group

REVIEW, ALL = "review", "all"


class Query(NamedTuple):
    text: str = ""
    view: str = ALL  # or REVIEW, or a status
    wanted: Filter = Filter()
    span: Span | None = None  # only the hits and the cost within it count
    scope: str = ""  # what a chart or a summary has narrowed the list to, in words


class Order(NamedTuple):
    key: Callable[[Listed], Any]
    descending: bool
    grouped: bool


class Found(NamedTuple):
    query: Query
    order: Order
    rows: list[Listed | Group]
    counts: Counter[str]  # by view, of all that the other filters let through
    causes: set[str]  # in the whole store
    is_empty: bool  # the store has no lesson
    is_first_run: bool  # not even a failure has been recorded


class Finder:
    """Keeps the store's listing from one keystroke to the next, until it `is_stale`."""

    def __init__(self) -> None:
        self.is_stale = True
        self._span: Span | None = None
        self._listed: list[Listed] = []

    def find(self, memory: Memory, query: Query, order: Order, queue: Mapping[str, str]) -> Found:
        """`queue` has the ids of the lessons to review, in their order."""
        if self.is_stale or query.span != self._span:
            self.is_stale, self._span = False, query.span
            self._listed = memory.listed(query.span)
            self._listed.sort(key=attrgetter("last_seen", "created"), reverse=True)
        rows = memory.narrowed(self._listed, query.text, query.wanted)
        counts = Counter(map(attrgetter("status"), rows))
        waiting = {row.id: row for row in rows if row.id in queue and row.status == "active"}
        counts[ALL], counts[REVIEW] = len(rows), len(waiting)
        if query.view == REVIEW:
            rows = [waiting[key] for key in queue if key in waiting]
        else:
            rows = [row for row in rows if query.view in (ALL, row.status)]
            rows.sort(key=order.key, reverse=order.descending)
        is_empty = not (self._listed or query.span)
        shown: list[Listed | Group] = _grouped(rows) if order.grouped else [*rows]
        return Found(
            query,
            order,
            shown,
            counts,
            causes={row.root_cause for row in self._listed},
            is_empty=is_empty,
            is_first_run=is_empty and not memory.entries(kind="failure", limit=1),
        )


def _grouped(rows: list[Listed]) -> list[Listed | Group]:
    """The root cause that has cost most comes first."""
    groups: dict[str, list[Listed]] = {}
    for row in rows:
        groups.setdefault(row.root_cause, []).append(row)
    calls = {cause: sum(row.lost_calls for row in members) for cause, members in groups.items()}
    shown: list[Listed | Group] = []
    for cause in sorted(groups, key=lambda cause: (-calls[cause], not cause, cause)):
        cost = labels.cost(calls[cause], sum(row.lost_seconds for row in groups[cause]))
        detail = labels.joined(labels.lessons(len(groups[cause])), cost)
        shown += [Group(labels.root_cause(cause), detail), *groups[cause]]
    return shown
