"""Ways from a chart or a summary to the lessons behind it."""

from collections.abc import Iterable
from datetime import date
from functools import partial

from pitfall.memory.lessons.lesson_list import Filter, Span
from pitfall.memory.periods import bounds
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.lessons.finding import Query
from pitfall.ui.widgets.controls import Handler


def to_lessons(context: Context, scope: str, wanted: Filter, span: Span | None = None) -> Handler:
    """`scope` says in words what the filter and the span leave."""
    return partial(context.lessons_wanted.emit, Query(wanted=wanted, span=span, scope=scope))


def to_these(context: Context, scope: str, ids: Iterable[str], span: Span | None = None) -> Handler:
    return to_lessons(context, scope, Filter(ids=frozenset(ids)), span)


def to_day(context: Context, day: date, project: str | None = None) -> Handler:
    """To the lessons that were hit on that day."""
    return to_lessons(context, labels.day(day), Filter(project or ""), bounds("day", day))
