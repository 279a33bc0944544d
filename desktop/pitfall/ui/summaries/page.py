"""The page about one session, day or week."""

from datetime import date
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.memory.gate import Told
from pitfall.memory.reports.summaries import Comparison, Line, Summary
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs import file_edits
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons import leads
from pitfall.ui.tab import Tab
from pitfall.ui.widgets.charts import Bar, Columns, Ranking, Series
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row
from pitfall.ui.widgets.links import Link
from pitfall.ui.widgets.panes import figure, notice, section
from pitfall.ui.widgets.table import Cell
from pitfall.ui.widgets.text import Line as OneLine
from pitfall.ui.widgets.text import caption, label

_MAX_LESSONS, _MAX_CAUSES = 20, 8


class Report(NamedTuple):
    summary: Summary
    promotable: list[Told]
    before: Comparison | None
    project: str | None  # the one that it is limited to


def summary_page(tab: Tab, titles: tuple[str, str], report: Report, action: Item) -> QLayout:
    context, (title, about) = tab.context, titles
    summary, promotable, before, project = report
    name = column(label(title, size="title", bold=True), OneLine(about, "muted"), gap=2)
    calm = notice("good", tr("None of these failures was a pitfall."))
    charts = row(_causes(context, summary), _days(context, summary, project), gap=24)
    return column(
        row((name, 1), column(action, STRETCH)),
        _figures(summary, before),
        charts if summary.lines else calm,
        _lessons(tab, title, summary, promotable) if summary.lines else None,
        STRETCH,
        gap=20,
        margins=(22, 18, 22, 22),
    )


def _figures(summary: Summary, before: Comparison | None) -> QLayout:
    def tile(name: str, key: str, tone: str = "") -> Item:
        count = getattr(summary, key)
        parts = column(
            figure(name, f"{count:,}", "figure", tone if count else ""),
            caption(_change(count, getattr(before, key))) if before else None,
            gap=2,
            margins=(14, 10, 14, 10),
        )
        return panel("inset", parts), 1

    tiles = row(
        tile(tr("Failures"), "failures"),
        tile(tr("New pitfalls"), "new"),
        tile(tr("Repeats"), "repeats", "warn"),
        tile(tr("Re-offended"), "reoffended", "bad"),
        gap=10,
    )
    if before is None:
        return tiles
    so_far = tr("Compared with the week before, up to the same day and hour.")
    basis = so_far if before.partial else tr("Compared with the week before.")
    return column(tiles, caption(basis, wrap=True), gap=6)


def _change(now: int, before: int) -> str:
    if now == before:
        return tr("No change")
    earlier = f"{before:,}"
    return tr("Up from {n}", n=earlier) if now > before else tr("Down from {n}", n=earlier)


def _causes(context: Context, summary: Summary) -> Item:
    bars = []
    for cause, count in summary.root_causes[:_MAX_CAUSES]:
        name = labels.root_cause(cause)
        ids = (line.lesson.id for line in summary.lines if line.told.root_cause == cause)
        bars.append(Bar(name, (count,), leads.to_these(context, name, ids)))
    title = tr("Root causes")
    return section(title, Ranking(title, bars, tr("Failures")), STRETCH), 3


def _days(context: Context, summary: Summary, project: str | None) -> Item:
    if summary.period != "week":
        return None
    days = [(date.fromisoformat(day), count) for day, count in summary.days]
    bars = [
        Bar(labels.day(day, "ddd"), (n,), leads.to_day(context, day, project)) for day, n in days
    ]
    title = tr("Failures by day")
    return section(title, Columns(title, bars, [Series(tr("Failures"))], 142), STRETCH), 2


def _lessons(tab: Tab, title: str, summary: Summary, promotable: list[Told]) -> QLayout:
    ripe = [line for line in summary.lines if line.told in promotable]
    shown = {line.lesson.id: line for line in (*summary.lines[:_MAX_LESSONS], *ripe)}
    every = leads.to_these(tab.context, title, (line.lesson.id for line in summary.lines))
    more = button(tr("Show all {n} in Lessons", n=f"{len(summary.lines):,}"), every, look="link")
    rows = (_line(tab, line, line in ripe) for line in shown.values())
    return section(tr("Pitfalls"), column(*rows, gap=6), beside=more)


def _line(tab: Tab, line: Line, is_promotable: bool) -> QWidget:
    context, lesson = tab.context, line.lesson
    chip = (tr("New"), "accent") if line.is_new else None
    if line.reoffended:
        chip = (tr("Re-offended"), "bad")
    detail = labels.joined(
        counted(line.times, "{n} hit", "{n} hits"),
        labels.sessions(line.sessions),
        context.overview.project_name(lesson.project),
    )
    cell = Cell(
        lesson.headline,
        detail,
        icon=("warning", "warn"),
        chip=chip,
        bold=True,
        has_code=labels.has_code(lesson),
    )

    def preview() -> None:
        file_edits.offer(tab, context, "promote", [lesson.id])

    promote = button(tr("Promote to AGENTS.md"), preview, "promote") if is_promotable else None
    return Link(cell, partial(context.lesson_wanted.emit, lesson.id), promote)
