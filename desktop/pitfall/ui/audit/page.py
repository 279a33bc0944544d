"""The page about one change: who made it, and each file before and after."""

from typing import NamedTuple

from PySide6.QtWidgets import QLayout

from pitfall.front import Memory
from pitfall.memory.lessons.audit_log import AuditRow, Versions
from pitfall.ui import differences, labels
from pitfall.ui.audit.operations import operation
from pitfall.ui.language import tr
from pitfall.ui.theme import PAGE_MARGINS
from pitfall.ui.widgets.layout import STRETCH, column, row
from pitfall.ui.widgets.painting import Span
from pitfall.ui.widgets.panes import code, notice, particulars, section
from pitfall.ui.widgets.text import Chip, Line, caption, headline

_MAX_FILES = 6
_MAX_LINES = 400


class ChangeDetails(NamedTuple):
    row: AuditRow
    files: list[tuple[str, list[Span]]]
    has_lesson: bool
    obstacle: str  # to undoing it
    can_undo_run: bool


def subject_of(row: AuditRow) -> str:
    erased = tr("Forgotten text") if row.change.about else operation(row.change.op)[0]
    return row.subject or row.reason or erased


def details_of(memory: Memory, row: AuditRow) -> ChangeDetails:
    change = row.change
    obstacle = tr(str(memory.obstacle_to_undoing(change) or ""))
    if obstacle and not change.files and change.op != "config":
        obstacle = tr("It changed no lesson, so there is nothing to undo.")
    elif memory.is_undone(change.id):
        obstacle = tr("That was undone already.")
    versions = memory.versions(change._replace(files=change.files[:_MAX_FILES]))
    return ChangeDetails(
        row,
        [(one.path, _difference(one)) for one in versions],
        bool(memory.lessons([change.about])),
        obstacle,
        bool(change.batch) and not memory.is_undone(change.batch),
    )


def _difference(versions: Versions) -> list[Span]:
    lines = differences.by_line(versions.before, versions.after)
    return lines if len(lines) <= _MAX_LINES else [*lines[:_MAX_LINES], Span("⋯", "muted")]


def change_page(details: ChangeDetails) -> QLayout:
    change = details.row.change
    about = labels.joined(labels.actor(change.who), labels.moment(change.time))
    marks = row(Chip(*operation(change.op)), (Line(about, "muted"), 1))
    reason = details.row.reason if details.row.subject else ""  # else it is the title
    facts = {tr("Reason"): reason, tr("Session"): change.session, tr("Id"): change.id}
    files = [
        column(Line(path, "muted", "mono"), code(lines or tr("Its text was erased.")), gap=4)
        for path, lines in details.files
    ]
    more = len(change.files) - len(files)
    beside = caption(tr("and {n} more files", n=f"{more:,}")) if more else None
    return column(
        column(headline(subject_of(details.row), change.who == "hook"), marks, gap=4),
        particulars(facts),
        notice("accent", details.obstacle) if details.obstacle else None,
        section(tr("Before and after"), *files, beside=beside) if files else None,
        STRETCH,
        gap=16,
        margins=PAGE_MARGINS,
    )
