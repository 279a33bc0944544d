"""The failures that did not become lessons."""

from PySide6.QtWidgets import QLayout

from pitfall.front import Memory
from pitfall.memory.search.failures import Failure, Failures
from pitfall.records.untrusted import without_escapes
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.lessons.evidence import session_link
from pitfall.ui.lessons.view import View
from pitfall.ui.theme import PAGE_MARGINS
from pitfall.ui.widgets.controls import button, copy_button
from pitfall.ui.widgets.layout import STRETCH, card, column, row, rule
from pitfall.ui.widgets.panes import Sheet, code, notice, section, split
from pitfall.ui.widgets.table import Cell, Column, Table
from pitfall.ui.widgets.text import Line, caption, headline

_MAX_READ, _MAX_EARLIER = 5000, 20

Alike = list[Failure]  # the latest first


class OtherFailures(View[Failures]):
    def __init__(self, context: Context) -> None:
        columns = [
            Column(tr("Failure"), _failure),
            Column(tr("Project"), self._project, 96, hide_order=1),
            Column(tr("Hits"), lambda alike: Cell(f"{len(alike):,}"), 62),
            Column(tr("Last seen"), _last_seen, 104),
        ]
        table: Table[Alike] = Table(tr("Other failures"), columns, _key)
        sheet, make = Sheet(tr("The selected failure")), button(tr("Make lesson"), None, "add")
        total = caption()
        bar = row(make, STRETCH, total, margins=(20, 10, 20, 10))
        detail = card(bar, rule(), (sheet, 1), gap=0, margins=0)
        super().__init__(context, split(card(table, margins=(0, 0, 0, 6)), detail, (55, 45)), table)
        self.table, self._sheet, self._total = table, sheet, total
        make.clicked.connect(self._make_lesson)
        table.picked.connect(self._show_selected)

    def read(self, memory: Memory) -> Failures:
        return memory.other_failures(_MAX_READ)

    def _project(self, alike: Alike) -> Cell:
        return Cell(self.context.overview.project_name(alike[0].entry.project), tone="muted")

    def show_matching(self, data: Failures, text: str, project: str) -> None:
        groups = data.groups(text, project)
        self.table.replace(groups)
        self._total.setText(labels.failures(sum(map(len, groups))))
        if groups:
            self._show_selected()
            return self.show_content()
        about = tr("Failures that are ordinary work, such as a failing test, are listed here.")
        return self.show_empty("terminal", tr("No other failures"), about)

    def _show_selected(self) -> None:
        if alike := self.table.current:
            self._sheet.present(_key(alike), alike, lambda: self._page(alike))

    def _page(self, alike: Alike) -> QLayout:
        last, *earlier = alike
        entry, evidence = last.entry, last.evidence
        exit_code = "" if evidence.exit_code is None else tr("exit {n}", n=evidence.exit_code)
        about = (self._project(alike).text, entry.harness, exit_code)
        when = session_link(self.context, labels.moment(entry.time), entry.session, entry.time)
        copy = copy_button(tr("Copy the failed command"), lambda: evidence.command)
        reason = tr("This looked like ordinary work. If it is a trap, make it a lesson.")
        output = without_escapes(evidence.output).strip()
        before = [
            row(caption(labels.moment(one.entry.time)), (Line(one.call, size="mono"), 1))
            for one in earlier[:_MAX_EARLIER]
        ]
        return column(
            column(
                headline(_failure(alike).text),
                row((Line(labels.joined(*about), "muted"), 1), when),
                gap=4,
            ),
            notice("accent", reason),
            section(tr("Command"), code(last.call, copy)),
            section(tr("Output"), code(output)) if output else None,
            section(tr("Earlier"), column(*before, gap=2)) if before else None,
            STRETCH,
            gap=18,
            margins=PAGE_MARGINS,
        )

    def _make_lesson(self) -> None:
        if alike := self.table.current:
            self.context.write(
                lambda memory: memory.make_lesson(alike[0].entry.id),
                tr("Lesson added"),
                lambda lesson: self.context.lesson_wanted.emit(lesson.id),
            )


def _key(alike: Alike) -> str:
    return f"{alike[0].entry.project} {alike[0].likeness}"


def _failure(alike: Alike) -> Cell:
    last = alike[0]
    return Cell(last.said or tr("No output"), last.call, icon=("terminal", "muted"), bold=True)


def _last_seen(alike: Alike) -> Cell:
    return Cell(labels.ago(alike[0].entry.time), tone="muted")
