"""Sessions, days and weeks, each beside its page."""

import os
from datetime import date, timedelta
from functools import partial
from typing import cast

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from pitfall.front import Memory
from pitfall.memory.periods import Period, first_day, week_of
from pitfall.memory.reports.sessions import Session
from pitfall.memory.reports.summaries import Heading
from pitfall.memory.reports.timeline import Moment
from pitfall.records.phrases import Phrase
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.summaries.page import Report, read_report, summary_page
from pitfall.ui.summaries.session import SessionPage
from pitfall.ui.tab import MARGINS, Tab
from pitfall.ui.widgets.controls import Choice, Handler, button
from pitfall.ui.widgets.layout import card, column, panel, row
from pitfall.ui.widgets.panes import Sheet, empty_state
from pitfall.ui.widgets.segments import Segments
from pitfall.ui.widgets.table import Cell, Column, Table

_PAGE = 100  # sessions
_HEARTBEAT_MS = 700  # a busy agent beats many times a second
_QUIET_MS = 60_000  # a session that has gone silent stops running by the clock alone
_RECENT = {
    "day": (Phrase("Today"), Phrase("Yesterday")),
    "week": (Phrase("This week"), Phrase("Last week")),
}


class SummariesTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        periods = {"session": tr("Sessions"), "day": tr("Days"), "week": tr("Weeks")}
        self._periods = Segments(tr("Period"), periods)
        self._periods.choose(str(context.state.value("summaries/period", "week")))
        self._listed: Period = self._period
        self._limit = _PAGE
        self._wanted, self._wanted_time = "", ""
        self.table: Table[Heading | Session] = Table(
            tr("Summaries"), [Column("", self._cell)], _key
        )
        self._sheet, self._session = Sheet(tr("The selected summary")), SessionPage(context)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._sheet)
        self._pages.addWidget(self._session)
        self._project = Choice(tr("Project"))
        self._project.setSizeAdjustPolicy(
            Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        listing = card(self.table, margins=(0, 6, 0, 6))
        side = panel("", column(self._periods, self._project, (listing, 1), gap=10))
        side.setFixedWidth(300)
        self.setLayout(row(side, (card(self._pages, margins=0), 1), gap=12, margins=MARGINS))
        self.main_widget = self.table
        # A call that passes changes no watched file, so running sessions follow the heartbeat.
        self._beat = QTimer(self, singleShot=True, interval=_HEARTBEAT_MS)
        self._beat.timeout.connect(self.load_if_shown)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self.load_if_shown)
        context.watcher.heard.connect(self._heard)
        self._periods.chosen.connect(self.load)
        self._project.currentIndexChanged.connect(self.load)
        self.table.picked.connect(self._load_page)
        self.table.verticalScrollBar().valueChanged.connect(self._load_more)

    @property
    def _period(self) -> Period:
        return cast(Period, self._periods.value)

    def remember(self) -> None:
        self.context.state.setValue("summaries/period", self._period)

    def bookmark(self) -> Handler:
        chosen = self.table.current
        return partial(self._go, self._period, self._project.value, _key(chosen) if chosen else "")

    def show_session(self, session: str, time: str = "") -> None:
        """With `time`, its timeline opens at that moment."""
        self._wanted_time = time
        self._go("session", "", session)

    def show_last_week(self) -> None:
        self._go("week", "", week_of(date.today() - timedelta(days=7)))

    def _go(self, period: Period, project: str, key: str) -> None:
        self._wanted = key
        self._periods.choose(period)
        self._project.choose(project)
        self.load()

    def load(self) -> None:
        self._project.offer([("", tr("All projects")), *self.context.overview.project_choices()])
        period, project, limit = self._period, self._project.value or None, self._limit
        chosen = self.table.current
        kept = self._wanted or (chosen.id if isinstance(chosen, Session) and not project else "")

        def read(memory: Memory) -> list[Heading | Session]:
            if period != "session":
                return [*memory.summaries(period, project)]
            latest, _ = memory.sessions(project, limit)
            # Running ones go by their start, so that they keep their places.
            latest.sort(key=lambda x: (x.is_running, x.is_running * x.started, x.last_active))
            latest.reverse()
            is_older = kept and kept not in (session.id for session in latest)
            return [*latest, memory.session(kept)[0]] if is_older else [*latest]

        def fail(error: Exception) -> None:
            self._wanted = ""
            self.table.clearSelection()
            self.context.report(error)

        self.context.read(
            self,
            "list",
            read,
            partial(self._show_list, period),
            slow=period != "session",
            failed=fail,
        )

    def _heard(self) -> None:
        if self._period == "session" and not self._beat.isActive():
            self._beat.start()

    def _load_more(self, scrolled: int) -> None:
        is_at_end = scrolled == self.table.verticalScrollBar().maximum() > 0
        if is_at_end and self._listed == "session" and len(self.table.rows) >= self._limit:
            self._limit += _PAGE
            self.load()

    def _show_list(self, period: Period, items: list[Heading | Session]) -> None:
        if period != self._period:
            return
        is_other, self._listed = period != self._listed, period
        self.table.replace(items, from_top=is_other)
        if self._wanted and (self.table.pick(self._wanted) or period != "session"):
            self._wanted = ""
            self.table.setFocus()
        if any(isinstance(item, Session) and item.is_running for item in items):
            self._quiet.start()
        self._load_page()

    def _titles(self, heading: Heading) -> tuple[str, str]:
        """What it is called, and then its dates if the name does not give them."""
        first, length = first_day(self._listed, heading.key), 7 if self._listed == "week" else 1
        days = labels.full_day(first)
        if self._listed == "week":
            days = f"{labels.day(first)} – {labels.dated(first + timedelta(days=6))}"
        ago = (date.today() - first).days // length
        return (tr(_RECENT[self._listed][ago]), days) if ago in (0, 1) else (days, "")

    def _cell(self, item: Heading | Session) -> Cell:
        if isinstance(item, Heading):
            title, days = self._titles(item)
            return Cell(title, labels.joined(days, labels.failures(item.failures)), bold=True)
        when = labels.moment(item.started if item.is_running else item.last_active)
        failures = labels.failures(item.failures) if item.failures else ""
        return Cell(
            self.context.overview.project_name(item.project),
            labels.joined(when, labels.harness(item.harness), failures),
            chip=labels.running(item) if item.is_running else None,
            bold=True,
        )

    def _load_page(self) -> None:
        item = self.table.current
        self._pages.setCurrentWidget(self._session if isinstance(item, Session) else self._sheet)
        if isinstance(item, Session):
            self.context.read(
                self, "page", lambda memory: memory.session(item.id), self._show_session
            )
        elif item:
            self._load_summary(item)
        else:
            self._sheet.present("", None, _nothing)

    def _show_session(self, found: tuple[Session, list[Moment]]) -> None:
        chosen = self.table.current
        if chosen and _key(chosen) == found[0].id and not self._wanted:
            time, self._wanted_time = self._wanted_time, ""
            self._session.present(*found, time)

    def _load_summary(self, heading: Heading) -> None:
        period, project = self._listed, self._project.value or None
        title, days = self._titles(heading)
        scope = self._project.currentText() if project else ""
        titles = (title, labels.joined(days, heading.key * (period == "week"), scope))

        def show(report: Report) -> None:
            if self.table.current == heading:
                self._sheet.present(
                    heading.key, report, lambda: summary_page(self, titles, report, regenerate())
                )

        def regenerate() -> QWidget | None:
            if project:  # the files cover all projects
                return None
            return button(tr("Regenerate"), lambda: self._write(period, heading.key), "repeat")

        self.context.read(
            self, "page", lambda m: read_report(m, period, heading.key, project), show, slow=True
        )

    def _write(self, period: Period, key: str) -> None:
        def tell(path: str) -> None:
            name = os.path.relpath(path, self.context.root)
            self.context.announced.emit(tr("Written to {path} in the store", path=name), "")

        self.context.write(lambda memory: memory.write_summary(period, key), done=tell)


def _key(item: Heading | Session) -> str:
    return item.key if isinstance(item, Heading) else item.id


def _nothing() -> QLayout:
    text = tr("Each session shows here as it runs, and each day and week that had a failure.")
    return empty_state("summaries", tr("No summaries yet"), text)
