"""Sessions, days and weeks, each beside its summary."""

import os
from datetime import date, timedelta
from typing import cast

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.periods import Period, first_day
from pitfall.memory.reports.summaries import Heading
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.summaries.page import Report, summary_page
from pitfall.ui.tab import MARGINS, Tab
from pitfall.ui.widgets.controls import Choice, button
from pitfall.ui.widgets.layout import card, column, panel, row
from pitfall.ui.widgets.panes import Sheet, empty_state
from pitfall.ui.widgets.segments import Segments
from pitfall.ui.widgets.table import Cell, Column, Table


class SummariesTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        periods = {"session": tr("Sessions"), "day": tr("Days"), "week": tr("Weeks")}
        self._periods = Segments(tr("Period"), periods)
        self._periods.choose(str(context.state.value("summaries/period", "week")))
        self._listed: Period = self._period
        self.table: Table[Heading] = Table(
            tr("Summaries"), [Column("", self._cell)], lambda heading: heading.key
        )
        self._sheet = Sheet(tr("The selected summary"))
        self._project = Choice(tr("Project"))
        self._project.setSizeAdjustPolicy(
            Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        listing = card(self.table, margins=(0, 6, 0, 6))
        side = panel("", column(self._periods, self._project, (listing, 1), gap=10))
        side.setFixedWidth(264)
        self.setLayout(row(side, (card(self._sheet, margins=0), 1), gap=12, margins=MARGINS))
        self.main_widget = self.table
        self._periods.chosen.connect(self.load)
        self._project.currentIndexChanged.connect(self.load)
        self.table.picked.connect(self._load_summary)

    @property
    def _period(self) -> Period:
        return cast(Period, self._periods.value)

    def remember(self) -> None:
        self.context.state.setValue("summaries/period", self._period)

    def load(self) -> None:
        self._project.offer([("", tr("All projects")), *self.context.overview.project_choices()])
        period, project = self._period, self._project.value or None
        self.context.read(
            self,
            "headings",
            lambda memory: memory.summaries(period, project),
            lambda headings: self._show_headings(period, headings),
        )

    def _show_headings(self, period: Period, headings: list[Heading]) -> None:
        is_other, self._listed = period != self._listed, period
        self.table.replace(headings, from_top=is_other)
        self._load_summary()

    def _title(self, heading: Heading) -> str:
        if self._listed == "session":
            return labels.moment(heading.time)
        first = first_day(self._listed, heading.key)
        if self._listed == "week":
            return f"{labels.day(first)} – {labels.dated(first + timedelta(days=6))}"
        return tr("Today") if first == date.today() else labels.full_day(first)

    def _about(self, heading: Heading) -> str:
        if self._listed == "session":
            return self.context.overview.project_name(heading.project)
        return heading.key

    def _cell(self, heading: Heading) -> Cell:
        detail = labels.joined(self._about(heading), labels.failures(heading.failures))
        return Cell(self._title(heading), detail, bold=True)

    def _load_summary(self) -> None:
        period, heading = self._listed, self.table.current
        if heading is None:
            return self._sheet.present("", None, _nothing)
        project = self._project.value or None
        scope = self._project.currentText() if project else ""
        about = labels.joined(self._about(heading), heading.key if period == "session" else scope)
        titles = (self._title(heading), about)

        def read(memory: Memory) -> Report:
            summary, before = memory.summary(period, heading.key, project)
            return Report(summary, summary.promotable, before, project)

        def show(report: Report) -> None:
            self._sheet.present(
                heading.key, report, lambda: summary_page(self, titles, report, regenerate())
            )

        def regenerate() -> QWidget | None:
            if project:  # the files cover all projects
                return None
            return button(tr("Regenerate"), lambda: self._write(period, heading.key), "repeat")

        return self.context.read(self, "summary", read, show)

    def _write(self, period: Period, key: str) -> None:
        def tell(path: str) -> None:
            name = os.path.relpath(path, self.context.root)
            self.context.announced.emit(tr("Written to {path} in the store", path=name), "")

        self.context.write(lambda memory: memory.write_summary(period, key), done=tell)


def _nothing() -> QLayout:
    text = tr("After the first failure, each session, day and week is summed up here.")
    return empty_state("summaries", tr("No summaries yet"), text)
