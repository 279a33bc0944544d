"""What pitfalls cost and what came of the telling. It claims only what was observed."""

from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import dropwhile

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.memory.lessons.lesson_list import Filter
from pitfall.memory.reports.costs import Cost
from pitfall.memory.reports.usage import Effect, Usage, Week
from pitfall.records import times
from pitfall.records.phrases import Phrase
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons import leads
from pitfall.ui.widgets.charts import Bar, Columns, Series, legend
from pitfall.ui.widgets.controls import Handler, button
from pitfall.ui.widgets.layout import STRETCH, Item, card, column, row, rule
from pitfall.ui.widgets.links import Link
from pitfall.ui.widgets.panes import figure, section
from pitfall.ui.widgets.table import Cell
from pitfall.ui.widgets.text import Line, caption, label

_MAX_STUBBORN, _MAX_COSTS = 3, 5
_TOLD_AS = {
    "briefings": Phrase("briefings {n}"), "hints": Phrase("hints {n}"),
    "questions": Phrase("questions {n}"), "stops": Phrase("stops {n}"),
    "tools": Phrase("tool descriptions {n}"),
}  # fmt: skip


def effect(context: Context, figures: Usage, project: str | None) -> QLayout:
    lost = (_calls_lost(figures), _time_lost(figures), _cost(figures))
    told = (_told_fixes(figures), _questions(figures), _stops(figures))
    return column(
        row(*((tile, 1) for tile in lost), gap=12),
        _costs(context, figures, project),
        row((_by_week(figures), 1), (_stubborn(context, figures), 1), gap=12),
        row(*((tile, 1) for tile in told), gap=12),
        _over_time(context, figures, project),
        gap=12,
    )


def _tile(name: str, value: str, remark: str) -> QWidget:
    parts = (figure(name, value, "figure"), caption(remark, wrap=True), STRETCH)
    return card(*parts, gap=2, margins=(16, 12, 16, 12))


def _calls_lost(figures: Usage) -> QWidget:
    sessions = sum(week.sessions for week in figures.weeks)
    remark = counted(sessions, "Over {n} session", "Over {n} sessions") if sessions else ""
    return _tile(tr("Calls lost"), f"{figures.lost_calls:,}", remark)


def _time_lost(figures: Usage) -> QWidget:
    remark = tr("From each failure until its job passed")
    return _tile(tr("Time lost"), labels.duration(figures.lost_seconds), remark)


def _cost(figures: Usage) -> QWidget:
    name = tr("Tokens added to prompts")
    if not figures.tokens:
        return _tile(name, "–", tr("No session has been briefed yet"))
    parts = (tr(_TOLD_AS[kind], n=f"{n:,}") for kind, n in figures.tokens_by_kind.items() if n)
    return _tile(name, f"{figures.tokens:,}", tr("Estimated: {parts}", parts=", ".join(parts)))


def _costs(context: Context, figures: Usage, project: str | None) -> Item:
    """What each of the costliest pitfalls and projects has cost in the period."""
    if not figures.pitfall_costs:
        return None
    scope = tr("Last {n} days", n=len(figures.days))
    span = (times.start_of(date.fromisoformat(figures.days[0].day)), "~")

    def links(costs: list[Cost], follow: Callable[[str], Handler]) -> QLayout:
        rows = (
            Link(
                Cell(x.name, has_code=True),
                follow(x.id),
                caption(labels.cost(x.lost_calls, x.lost_seconds)),
            )
            for x in costs[:_MAX_COSTS]
        )
        return column(*rows, gap=4)

    def to_project(key: str) -> Handler:
        return leads.to_lessons(context, scope, Filter(key), span)

    every = button(tr("Show all"), to_project(project or ""), look="link")
    pitfalls = links(figures.pitfall_costs, lambda key: partial(context.lesson_wanted.emit, key))
    projects = links(figures.project_costs, to_project)
    return row(
        (card(section(tr("Cost by pitfall"), pitfalls, beside=every), STRETCH), 2),
        (card(section(tr("Cost by project"), projects), STRETCH), 1),
        gap=12,
    )


def _told_fixes(figures: Usage) -> QWidget:
    passed, failed = figures.told_fixes
    remark = tr("{n} failed. The agent may have known them anyway", n=f"{failed:,}")
    shown = remark if passed or failed else tr("None was seen in use before a hit")
    return _tile(tr("Told fixes used and passed"), f"{passed:,}", shown)


def _questions(figures: Usage) -> QWidget:
    asked, answered, _ = figures.questions
    remark = tr("Of {n} put to the agent", n=f"{asked:,}") if asked else tr("None was asked")
    return _tile(tr("Questions answered"), f"{answered:,}", remark)


def _stops(figures: Usage) -> QWidget:
    stopped, false, _ = figures.stops
    remark = tr("{n} falsely: the same call then passed", n=f"{false:,}")
    shown = remark if stopped or false else tr("None was stopped")
    return _tile(tr("Calls stopped by the guard"), f"{stopped:,}", shown)


def _by_week(figures: Usage) -> QWidget:
    def line(name: QWidget, *values: QWidget) -> QLayout:
        return row((name, 3), *((row(STRETCH, value), 2) for value in values))

    def one(week: Week) -> QLayout:
        days = dict.fromkeys(labels.day(date.fromisoformat(x)) for x in (week.first, week.last))
        time = labels.duration(week.lost_seconds)
        values = (f"{week.sessions:,}", f"{week.lost_calls:,}", time)
        return line(Line(" – ".join(days)), *map(label, values))

    names = (tr("Week"), tr("Sessions"), tr("Calls lost"), tr("Time lost"))
    weeks = dropwhile(lambda week: not (week.sessions or week.lost_calls), figures.weeks)
    lines = [*map(one, weeks)] or [one(figures.weeks[-1])]
    table = column(line(*map(caption, names)), rule(), *reversed(lines), gap=5)
    return card(section(tr("Lost by week"), table), STRETCH)


def _over_time(context: Context, figures: Usage, project: str | None) -> QWidget:
    series = [
        Series(tr("Repeats"), "bar_warm"),
        Series(tr("New pitfalls")),
        Series(tr("Other failures"), "bar_plain"),
    ]
    bars = []
    for key, failures, new, repeats in figures.days:
        day = date.fromisoformat(key)
        follow = leads.to_day(context, day, project) if new or repeats else None
        bars.append(Bar(labels.day(day), (repeats, new, failures - new - repeats), follow))
    title = tr("Failures by day")
    return card(section(title, Columns(title, bars, series, 142), beside=legend(series)), STRETCH)


def _stubborn(context: Context, figures: Usage) -> QWidget:
    title = tr("Briefed, and still hit")
    stubborn = [one for one in figures.effects if one.hit_anyway]
    every = leads.to_these(context, title, (one.lesson.id for one in stubborn))
    more = button(tr("All {n}", n=len(stubborn)), every, look="link") if stubborn else None
    advice = tr("A clearer wording or a better fix may help these.")
    body: list[Item] = [label(tr("No pitfall has been briefed yet"), "muted", wrap=True)]
    if stubborn:
        links = (_link(context, one) for one in stubborn[:_MAX_STUBBORN])
        body = [Line(advice, "muted", "small"), column(*links, gap=6)]
    elif figures.effects:
        body = [label(tr("No session hit a pitfall that it had been told of."), "muted", wrap=True)]
    return card(section(title, *body, beside=more), STRETCH)


def _link(context: Context, one: Effect) -> QWidget:
    detail = tr("Hit in {hit} of {n} briefed sessions", hit=one.hit_anyway, n=one.briefed)
    cell = Cell(
        one.lesson.headline,
        detail,
        icon=("warning", "warn"),
        bold=True,
        has_code=labels.has_code(one.lesson),
    )
    return Link(cell, partial(context.lesson_wanted.emit, one.lesson.id))
