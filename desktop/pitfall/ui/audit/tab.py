"""The audit log: its filters, its rows and the selected change."""

from datetime import date, timedelta
from functools import partial
from typing import Any

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QDateEdit, QLayout

from pitfall.memory.lessons.audit_log import AuditRow
from pitfall.memory.periods import bounds
from pitfall.records import times
from pitfall.ui import labels
from pitfall.ui.audit.health import Health
from pitfall.ui.audit.operations import OPERATIONS, operation
from pitfall.ui.audit.page import ChangeDetails, change_page, details_of, subject_of
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.tab import MARGINS, Tab
from pitfall.ui.widgets.controls import Choice, button, search_field, shortcut
from pitfall.ui.widgets.layout import STRETCH, card, column, row, rule
from pitfall.ui.widgets.panes import Sheet, Switch, split
from pitfall.ui.widgets.table import Cell, Column, Table

_PAGE = 200
_ONE_DAY = "day"


class AuditTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._about, self._limit = "", _PAGE
        self._filters_shown: dict[str, Any] = {}
        columns = [
            Column(tr("Change"), lambda r: Cell(subject_of(r), has_code=r.change.who == "hook")),
            Column(tr("Operation"), lambda r: Cell(chip=operation(r.change.op)), 120),
            Column(tr("By"), lambda r: Cell(labels.actor(r.change.who), tone="muted"), 84, 1),
            Column(tr("When"), lambda r: Cell(labels.moment(r.change.time), tone="muted"), 124),
        ]
        self.table: Table[AuditRow] = Table(tr("Audit"), columns, lambda r: r.change.id, 38)
        self._sheet = Sheet(tr("The selected change"))
        self._undo = button(
            tr("Undo this"), lambda: self._revert(whole_run=False), "undo", keys="U"
        )
        self._undo_run = button(tr("Undo the run"), lambda: self._revert(whole_run=True), "undo")
        self._jump = button(tr("Show lesson"), self._show_lesson, "lessons", keys="Return")
        bar = row(self._jump, self._undo, self._undo_run, STRETCH, margins=(20, 10, 12, 10))
        detail = card(bar, rule(), (self._sheet, 1), gap=0, margins=0)
        self._switch = Switch(split(card(self.table, margins=(0, 0, 0, 6)), detail, (58, 42)))
        body = column(Health(context), self._filters(), (self._switch, 1), gap=10, margins=MARGINS)
        self.setLayout(body)
        self.main_widget = self.table
        shortcut(self._switch, "U", self._undo.click)
        self.table.picked.connect(self._load_details)
        self.table.activated.connect(self._jump.click)
        self.table.verticalScrollBar().valueChanged.connect(self._load_more)

    def _filters(self) -> QLayout:
        self._search = search_field(tr("Search changes"))
        self._scope = button(tr("One lesson"), lambda: self.show_about(""), "close")
        self._scope.hide()
        ops = [("", tr("All operations")), *((op, operation(op)[0]) for op in OPERATIONS)]
        actors = [("", tr("Anyone")), *((who, labels.actor(who)) for who in labels.ACTORS)]
        spans = [("", tr("Any time")), ("1", tr("Today"))]
        spans += [(str(n), tr("Last {n} days", n=n)) for n in (7, 30)]
        self._op, self._who = Choice(tr("Operation"), ops, 150), Choice(tr("By"), actors, 120)
        self._when = Choice(tr("When"), [*spans, (_ONE_DAY, tr("On a day…"))], 136)
        self._day = QDateEdit(QDate.currentDate())
        self._day.setLocale(labels.locale())
        self._day.setCalendarPopup(True)
        self._day.calendarWidget().setMinimumSize(300, 230)
        self._day.setDisplayFormat("yyyy-MM-dd")
        self._day.setAccessibleName(tr("Date"))
        self._day.setDateRange(QDate(2020, 1, 1), QDate(2999, 1, 1))
        self._day.setFixedWidth(128)
        self._day.hide()
        self._search.textChanged.connect(self.load)
        self._day.dateChanged.connect(self.load)
        for choice in (self._op, self._who, self._when):
            choice.currentIndexChanged.connect(self.load)
        return row((self._search, 1), self._scope, self._when, self._day, self._op, self._who)

    def focus_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def show_about(self, lesson_id: str) -> None:
        self._about = lesson_id
        self._scope.setVisible(bool(lesson_id))
        self._search.clear()
        for choice in (self._op, self._who, self._when):
            choice.choose("")
        self.load()

    def load(self) -> None:
        self._day.setVisible(self._when.value == _ONE_DAY)
        since, until = self._span()
        chosen = {"op": self._op.value, "who": self._who.value, "about": self._about}
        chosen |= {"since": since, "until": until, "text": self._search.text()}
        filters: dict[str, Any] = {name: value for name, value in chosen.items() if value}
        limit = self._limit = self._limit if filters == self._filters_shown else _PAGE
        self.context.read(
            self,
            "rows",
            lambda memory: memory.changes(**filters, limit=limit),
            lambda rows: self._show_rows(filters, rows),
        )

    def _span(self) -> tuple[str, str]:
        if self._when.value == _ONE_DAY:
            return bounds("day", date.fromisoformat(self._day.date().toString("yyyy-MM-dd")))
        if not self._when.value:
            return "", ""
        return times.start_of(date.today() - timedelta(days=int(self._when.value) - 1)), ""

    def _load_more(self, scrolled: int) -> None:
        is_at_end = scrolled == self.table.verticalScrollBar().maximum() > 0
        if is_at_end and len(self.table.rows) == self._limit:
            self._limit += _PAGE
            self.load()

    def _show_rows(self, filters: dict[str, Any], rows: list[AuditRow]) -> None:
        is_other, self._filters_shown = filters != self._filters_shown, filters
        self.table.replace(rows, from_top=is_other)
        self._load_details()
        if rows:
            self._switch.show_content()
        elif filters:
            clear = partial(button, tr("Show all changes"), lambda: self.show_about(""))
            self._switch.show_empty("search", tr("No changes match"), "", clear)
        else:
            text = tr("Every change to the memory is listed here, with who made it and an undo.")
            self._switch.show_empty("audit", tr("No changes yet"), text)

    def _load_details(self) -> None:
        if chosen := self.table.current:
            self.context.read(self, "details", lambda m: details_of(m, chosen), self._show_details)

    def _show_details(self, details: ChangeDetails) -> None:
        self._undo.setEnabled(not details.obstacle)
        self._undo_run.setVisible(details.can_undo_run)
        self._jump.setEnabled(details.has_lesson)
        self._sheet.present(details.row.change.id, details, lambda: change_page(details))

    def _show_lesson(self) -> None:
        if chosen := self.table.current:
            self.context.lesson_wanted.emit(chosen.change.about)

    def _revert(self, whole_run: bool) -> None:
        if chosen := self.table.current:
            self.context.undo(chosen.change.batch if whole_run else chosen.change.id)
