"""The page about one day or week. It leads with what cost most, and what to do about that."""

from datetime import date
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Filter, Row, title_of
from pitfall.memory.periods import Period
from pitfall.memory.repairs.ranking import Repair
from pitfall.memory.reports.summaries import Comparison, Line, Summary
from pitfall.records.lesson import Lesson
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs import file_edits
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons import leads
from pitfall.ui.tab import Tab
from pitfall.ui.widgets.charts import Bar, Columns, Ranking, Series
from pitfall.ui.widgets.controls import button, copy_button
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row
from pitfall.ui.widgets.links import Link
from pitfall.ui.widgets.painting import spans_of
from pitfall.ui.widgets.panes import figure, notice, section
from pitfall.ui.widgets.table import Cell
from pitfall.ui.widgets.text import Line as OneLine
from pitfall.ui.widgets.text import Text, caption, label

_LEADING, _MAX_LESSONS, _MAX_BARS = 3, 15, 6


class Report(NamedTuple):
    summary: Summary  # its lines are the costliest first
    before: Comparison | None
    leading: list[Row]  # of the first lines
    repairs: list[Repair]  # that would end those
    project: str | None  # the one that it is limited to


def read_report(memory: Memory, period: Period, key: str, project: str | None) -> Report:
    summary, before = memory.summary(period, key, project)
    lines = sorted(summary.lines, key=lambda line: (-line.lost_calls, -line.lost_seconds))
    leading = memory.rows(line.lesson for line in lines[:_LEADING])
    repairs = memory.repairs(project, _LEADING, {x.lesson.id for x in leading}) if leading else []
    # Of the lines that are only counted, a busy week's thousands of lessons are let go.
    lines = [
        x
        if x.told or n < _MAX_LESSONS
        else x._replace(lesson=Lesson(x.lesson.id, root_cause=x.root_cause))
        for n, x in enumerate(lines)
    ]
    return Report(summary._replace(lines=lines), before, leading, repairs, project)


def summary_page(tab: Tab, titles: tuple[str, str], report: Report, action: Item) -> QLayout:
    context, (title, about), summary = tab.context, titles, report.summary
    name = row(label(title, size="title", bold=True), 4, (OneLine(about, "muted"), 1), action)
    parts: list[Item] = [notice("good", tr("None of these failures was a pitfall."))]
    if summary.lines:
        charts = row(_projects(context, title, report), _causes(context, title, report), gap=24)
        parts = [_leading(context, title, report), _watches(context, summary), charts]
        parts += [_days(context, report), _others(tab, title, report)]
    return column(
        column(name, _figures(summary, report.before), gap=10),
        *parts,
        STRETCH,
        gap=18,
        margins=(22, 14, 22, 22),
    )


def _figures(summary: Summary, before: Comparison | None) -> QLayout:
    def tile(name: str, key: str, tone: str = "") -> Item:
        written = labels.duration if key == "lost_seconds" else "{:,}".format
        now, change = getattr(summary, key), None
        if before and (earlier := getattr(before, key)) != now:
            up, down = (
                tr("Up from {n}", n=written(earlier)),
                tr("Down from {n}", n=written(earlier)),
            )
            change = OneLine(up if now > earlier else down, "muted", "small")
        elif before:
            change = OneLine(tr("No change"), "muted", "small")
        value = figure(name, written(now), "title", tone if now else "")
        return panel("inset", column(value, change, gap=0, margins=(12, 8, 8, 6))), 1

    tiles = row(
        tile(tr("Calls lost"), "lost_calls"),
        tile(tr("Time lost"), "lost_seconds"),
        tile(tr("Failures"), "failures"),
        tile(tr("New pitfalls"), "new"),
        tile(tr("Repeats"), "repeats", "warn"),
        tile(tr("Re-offended"), "reoffended", "bad") if summary.reoffended else None,
    )
    if before is None:
        return tiles
    so_far = tr("Compared with the week before, up to the same day and hour.")
    basis = so_far if before.partial else tr("Compared with the week before.")
    return column(tiles, caption(basis, wrap=True), gap=4)


def _leading(context: Context, title: str, report: Report) -> QLayout:
    def one(rank: int, line: Line) -> QWidget:
        lesson, told = line.lesson, report.leading[rank - 1].told
        repair = next((x for x in report.repairs if lesson.id in x.lessons), None)
        advice = repair.change if repair else told.advice
        if lesson.status != "active" or (told.reason == "ended" and not repair):
            advice = (
                tr("Nothing. It no longer happens.")
                if lesson.status != "muted"
                else tr("Nothing. You have muted it.")
            )
        advice = advice or tr("No remedy is known yet. Its lesson shows what the agent tried.")
        buttons = [
            button(tr("Show lesson"), partial(context.lesson_wanted.emit, lesson.id), look="link")
        ]
        if repair:
            follow = partial(context.repair_wanted.emit, lesson.id)
            buttons.append(button(tr("Show repair"), follow, look="link"))
            buttons.append(
                copy_button(tr("Copy as a task"), lambda: repair.task, tr("Copy as a task"), "link")
            )
        number = label(str(rank), "accent", "title", bold=True)
        number.setFixedWidth(18)
        body = column(
            Text(spans_of(title_of(lesson, told), labels.has_code(lesson)), bold=True),
            row((OneLine(_about(context, line), "muted", "small"), 1), *buttons, gap=2),
            Text(spans_of(tr("What to do: {advice}", advice=advice), True)),
            gap=1,
        )
        return panel("card", row(column(number, STRETCH), (body, 1), margins=(14, 10, 10, 8)))

    cards = (one(*each) for each in enumerate(report.summary.lines[:_LEADING], 1))
    return section(
        tr("The costliest pitfalls, by calls lost"),
        column(*cards, gap=6),
        beside=_all(context, title, report),
    )


def _all(context: Context, title: str, report: Report) -> QWidget:
    summary = report.summary
    every = leads.to_lessons(
        context, title, Filter(report.project or ""), (summary.since, summary.until)
    )
    return button(tr("Show all {n} in Lessons", n=f"{len(summary.lines):,}"), every, look="link")


def _watches(context: Context, summary: Summary) -> Item:
    links = [
        Link(
            Cell(
                x.title,
                tr(x.outcome),
                icon=("repeat", "bad") if x.came_back else ("check", "good"),
                has_code=True,
            ),
            partial(context.repair_wanted.emit, x.lessons[0]),
        )
        for x in summary.watches[:_MAX_BARS]
    ]
    return section(tr("Repaired, and watched"), column(*links, gap=6)) if links else None


def _projects(context: Context, title: str, report: Report) -> Item:
    summary = report.summary
    bars = [
        Bar(
            x.name,
            (x.lost_calls,),
            leads.to_lessons(context, title, Filter(x.id), (summary.since, summary.until)),
        )
        for x in summary.project_costs[:_MAX_BARS]
    ]
    name = tr("Calls lost by project")
    return (section(name, Ranking(name, bars, tr("Calls lost")), STRETCH), 1) if bars[1:] else None


def _causes(context: Context, title: str, report: Report) -> Item:
    summary, bars = report.summary, []
    for cause, count in summary.root_causes[:_MAX_BARS]:
        ids = (line.lesson.id for line in summary.lines if line.root_cause == cause)
        name = labels.root_cause(cause)
        follow = leads.to_these(context, f"{title}: {name}", ids, (summary.since, summary.until))
        bars.append(Bar(name, (count,), follow))
    name = tr("Root causes")
    return section(name, Ranking(name, bars, tr("Failures")), STRETCH), 1


def _days(context: Context, report: Report) -> Item:
    if report.summary.period != "week":
        return None
    days = [(date.fromisoformat(day), count) for day, count in report.summary.days]
    bars = [
        Bar(labels.day(day, "ddd"), (n,), leads.to_day(context, day, report.project))
        for day, n in days
    ]
    name = tr("Failures by day")
    return section(name, Columns(name, bars, [Series(tr("Failures"))], 120))


def _others(tab: Tab, title: str, report: Report) -> QLayout:
    summary, promotable = report.summary, {told.id for told in report.summary.promotable}
    shown = (
        x for n, x in enumerate(summary.lines) if n < _MAX_LESSONS or x.lesson.id in promotable
    )
    rows = (_line(tab, line, line.lesson.id in promotable) for line in shown)
    return section(tr("Pitfalls"), column(*rows, gap=6), beside=_all(tab.context, title, report))


def _line(tab: Tab, line: Line, is_promotable: bool) -> QWidget:
    context, lesson = tab.context, line.lesson
    chip = (tr("New"), "accent") if line.is_new else None
    cell = Cell(
        title_of(lesson, line.told) if line.told else lesson.headline,
        _about(context, line),
        icon=("warning", "warn"),
        chip=(tr("Re-offended"), "bad") if line.reoffended else chip,
        bold=True,
        has_code=labels.has_code(lesson),
    )
    offer = partial(file_edits.offer, tab, context, "promote", [lesson.id])
    promote = button(tr("Promote to AGENTS.md"), offer, "promote") if is_promotable else None
    return Link(cell, partial(context.lesson_wanted.emit, lesson.id), promote)


def _about(context: Context, line: Line) -> str:
    return labels.joined(
        labels.cost(line.lost_calls, line.lost_seconds),
        counted(line.times, "{n} hit", "{n} hits"),
        labels.sessions(line.sessions),
        context.overview.project_name(line.lesson.project),
    )
