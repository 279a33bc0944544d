"""To fix: the repairs that would save most, and the watch over those that were made."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Row
from pitfall.memory.repairs.corrections import is_applied
from pitfall.memory.repairs.ranking import USUAL_LIMIT, Repair
from pitfall.memory.repairs.sources import SourceLine
from pitfall.memory.repairs.watches import Watch
from pitfall.records.phrases import Phrase
from pitfall.records.text import clip
from pitfall.ui import differences, labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.file_edits import FileEdits, Work
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons.finding import Query
from pitfall.ui.lessons.view import View
from pitfall.ui.theme import PAGE_MARGINS
from pitfall.ui.widgets.controls import button, copy_button, rename, shortcut
from pitfall.ui.widgets.layout import STRETCH, Item, card, column, panel, row, rule
from pitfall.ui.widgets.links import Link
from pitfall.ui.widgets.painting import spans_of
from pitfall.ui.widgets.panes import Sheet, Slot, code, notice, section, split
from pitfall.ui.widgets.table import Cell, Column, Group, Table
from pitfall.ui.widgets.text import Chip, Line, Text, caption, headline, label

_PLACES = {
    "repository": Phrase("In a repository"),
    "machine": Phrase("On this machine"),
    "harness": Phrase("In the agent's settings"),
}
_FEW = 8  # repairs, until all are asked for
_MAX_LESSONS, _MAX_SOURCES, _MAX_NAMED = 6, 3, 3


class Listing(NamedTuple):
    repairs: list[Repair]
    watches: list[Watch]
    corrected: set[str]  # the repairs whose instructions were corrected on this machine


class ToFix(View[Listing]):
    def __init__(self, context: Context) -> None:
        columns = [
            Column(tr("What to fix for good"), self._cell),
            Column(tr("Cost so far"), _cost, 96),
        ]
        self.table: Table[Repair | Watch] = Table(tr("To fix"), columns, _key, 56)
        self._sheet = Sheet(tr("The selected repair"))
        self._sheet.scroll_from(self.table)
        self._copy = copy_button(tr("Copy as a task"), self._task, tr("Copy as a task"), "primary")
        self._copy.setToolTip(tr("A text that an agent can act on with no other context (C)"))
        self._mark = button(tr("Mark as repaired"), self._mark_repaired, "check", keys="R")
        bar = row(self._copy, self._mark, STRETCH, margins=(20, 8, 12, 8))
        self._bar = panel("", column(bar, rule(), gap=0))
        detail = card(self._bar, (self._sheet, 1), gap=0, margins=0)
        detail.setMinimumWidth(430)
        self._all = button("", look="link")
        self._all.setCheckable(True)
        week = button(tr("Last week's costliest"), context.last_week_wanted.emit, look="link")
        listing = card(
            (self.table, 1),
            row(self._all, STRETCH, week, margins=(8, 4, 8, 0)),
            gap=0,
            margins=(0, 0, 0, 6),
        )
        super().__init__(context, split(listing, detail, (50, 50)), self.table)
        self._corrected: set[str] = set()
        self._came_back: dict[str, Watch] = {}  # by lesson
        self._project, self._wanted = "", ""
        for keys, handler in (
            ("C", self._copy.click),
            ("R", self._mark.click),
            ("E", self._correct),
        ):
            shortcut(self, keys, handler)
        self._all.toggled.connect(lambda: self.load(*self.narrowed_to))
        self._copy.clicked.connect(self._say_copied)
        self.table.picked.connect(self._load_page)

    def load(self, text: str, project: str) -> None:
        self.is_stale |= project != self._project  # a project has costs of its own
        self._project = project
        super().load(text, project)

    def read(self, memory: Memory) -> Listing:
        project = self._project or None
        repairs = memory.repairs(project, USUAL_LIMIT)
        return Listing(
            repairs, memory.watches(project), {x.id for x in repairs if is_applied(x.id)}
        )

    def select(self, key: str) -> None:
        """By a repair's id, or that of one of its lessons. It may have yet to be read."""
        self._wanted = key

    def show_matching(self, data: Listing, text: str, project: str) -> None:
        self._corrected, words = data.corrected, text.casefold().split()

        def matches(item: Repair | Watch) -> bool:
            said = (
                f"{self._cell(item).spoken} {self._projects(item, len(item.projects))}".casefold()
            )
            return all(word in said for word in words)

        rows: list[Repair | Watch | Group] = []
        repairs = self._costliest([*filter(matches, data.repairs)])
        for where in dict.fromkeys(repair.where for repair in repairs):
            own = [repair for repair in repairs if repair.where == where]
            cost = labels.cost(sum(x.lost_calls for x in own), sum(x.lost_seconds for x in own))
            rows += [Group(tr(_PLACES[where]), cost), *own]
        if watches := [x for x in data.watches if matches(x) and not x.came_back]:
            rows += [Group(tr("Repaired, and watched"), f"{len(watches)}"), *watches]
        self._came_back = {key: x for x in data.watches if x.came_back for key in x.lessons}
        self.table.replace(rows)
        for item in (x for x in rows if not isinstance(x, Group)):
            if self._wanted in (_key(item), *item.lessons) and self.table.pick(_key(item)):
                self._wanted = ""
                self.table.setFocus()
        self._load_page()
        if rows:
            return self.show_content()
        if words:
            return self.show_empty("search", tr("No repairs match"), "")
        about = tr(
            "When a pitfall has hit two sessions, what to change so that it cannot happen again"
            " is listed here."
        )
        return self.show_empty("check", tr("Nothing to fix"), about, self._to_lessons)

    def _to_lessons(self) -> QWidget:
        follow = partial(self.context.lessons_wanted.emit, Query(view="active"))
        return button(tr("Show what has been learned"), follow)

    def _costliest(self, repairs: list[Repair]) -> list[Repair]:
        """The first few and those that must be seen, unless all are asked for."""
        chosen = self._wanted or (_key(self.table.current) if self.table.current else "")
        few = [
            x
            for n, x in enumerate(repairs)
            if n < _FEW or x.came_back or chosen in (x.id, *x.lessons)
        ]
        self._all.setVisible(len(few) < len(repairs))
        more = tr("Show {n} smaller ones", n=len(repairs) - len(few))
        rename(self._all, tr("Show only the costliest") if self._all.isChecked() else more)
        return repairs if self._all.isChecked() else few

    def _projects(self, item: Repair | Watch, most: int = _MAX_NAMED) -> str:
        if len(item.projects) > most:
            return tr("{n} projects", n=len(item.projects))
        return ", ".join(map(self.context.overview.project_name, item.projects))

    def _cell(self, item: Repair | Watch) -> Cell:
        badges = [(clip(self._projects(item, 1), 24), "muted")]
        if isinstance(item, Watch):
            detail, icon = tr(item.outcome), ("check", "good")
        else:
            detail, icon = item.change, ("repair", "accent")
            badges += [(tr("Came back"), "bad")] * item.came_back
        return Cell(item.title, detail, icon=icon, bold=True, has_code=True, badges=tuple(badges))

    def _load_page(self) -> None:
        if (item := self.table.current) is None:
            return
        self._bar.setVisible(isinstance(item, Repair))

        def show(rows: list[Row]) -> None:
            if item == self.table.current:
                data = (item, rows, _key(item) in self._corrected)
                self._sheet.present(_key(item), data, lambda: self._page(item, rows))

        ids = item.lessons[:_MAX_LESSONS]
        self.context.read(self, "page", lambda memory: memory.rows(memory.lessons(ids)), show)

    def _page(self, item: Repair | Watch, rows: list[Row]) -> QLayout:
        if isinstance(item, Repair):
            chip = Chip(tr(_PLACES[item.where]), "accent")
            about = (
                labels.cost(item.lost_calls, item.lost_seconds),
                labels.sessions(item.sessions),
            )
            before, after = self._repair(item), self._task_box(item)
        else:
            chip, about = Chip(tr("Repaired"), "good"), (labels.moment(item.time), "")
            undo = button(tr("Undo"), partial(self.context.undo, item.change), look="link")
            before, after = [notice("good", tr(item.outcome), undo)], None
        marks = row(chip, (Line(labels.joined(*about, self._projects(item)), "muted"), 1))
        more = len(item.lessons) - len(rows)
        lessons = column(*(self._link(each, item.title) for each in rows), gap=6)
        return column(
            column(headline(item.title, True), marks, gap=4),
            *before,
            section(
                tr("Where it happened"),
                lessons,
                beside=caption(tr("and {n} more", n=more)) if more else None,
            ),
            after,
            STRETCH,
            gap=14,
            margins=PAGE_MARGINS,
        )

    def _repair(self, repair: Repair) -> list[Item]:
        watch = next(filter(None, map(self._came_back.get, repair.lessons)), None)
        back = tr(watch.outcome) if watch else tr("It came back after it was resolved.")
        title = label(tr("What to change"), "accent", "small", bold=True)
        change = column(title, Text(spans_of(repair.change, True)), gap=2, margins=(14, 10, 12, 10))
        undo = partial(
            self.context.write,
            lambda m: m.take_back_correction(repair.id),
            tr("The line is as it was"),
        )
        is_corrected = repair.id in self._corrected
        corrected = tr("The instruction has been corrected. Mark it as repaired to keep watch.")
        return [
            notice("bad", back) if repair.came_back else None,
            notice("good", corrected, button(tr("Undo"), undo, look="link"))
            if is_corrected
            else None,
            panel("accent", change),
            self._sources(repair) if repair.sources else None,
            section(tr("How to check"), Text(spans_of(repair.verify, True))),
        ]

    def _sources(self, repair: Repair) -> QLayout:
        def one(source: SourceLine) -> QLayout:
            lines = (
                differences.by_line(source.text, source.corrected_text)
                if source.corrected
                else source.text
            )
            return column(
                Line(f"{labels.path(source.file)}:{source.line}", "muted", "mono"),
                code(lines),
                gap=2,
            )

        offer = (
            button(tr("Correct it…"), self._correct, "edit", keys="E")
            if repair.is_correctable
            else None
        )
        title = counted(
            len(repair.sources), "An instruction causes it", "{n} instructions cause it"
        )
        return section(title, *map(one, repair.sources[:_MAX_SOURCES]), beside=offer)

    def _task_box(self, repair: Repair) -> QWidget:
        box = Slot()

        def unfold() -> None:
            box.present("whole", lambda: section(tr("The task"), code(repair.task)))

        box.present("", lambda: row(button(tr("Show the task"), unfold, look="link"), STRETCH))
        return box

    def _link(self, each: Row, known: str) -> QWidget:
        """Its title is left out if that is the `known` one."""
        lesson, tally = each.lesson, each.lesson.tally
        project = self.context.overview.project_name(lesson.project)
        detail = labels.joined(
            labels.sessions(tally.sessions),
            labels.cost(tally.lost_calls, tally.lost_seconds),
            labels.ago(tally.last_seen),
        )
        title = project if each.title == known else f"{project}: {each.title}"
        follow = partial(self.context.lesson_wanted.emit, lesson.id)
        return Link(Cell(title, detail, icon=("lessons", "muted"), has_code=True), follow)

    def _task(self) -> str:
        repair = self.table.current
        return repair.task if isinstance(repair, Repair) else ""

    def _say_copied(self) -> None:
        self.context.announced.emit(tr("Copied. Paste it to your agent."), "")

    def _mark_repaired(self) -> None:
        if isinstance(repair := self.table.current, Repair):
            said = tr("Marked as repaired. If it comes back, you will hear of it")
            self.context.write(lambda memory: memory.mark_repaired(repair), said)

    def _correct(self) -> None:
        if isinstance(repair := self.table.current, Repair) and repair.is_correctable:
            _Correction(self, self.context, repair).open()


class _Correction(FileEdits):
    def __init__(self, parent: QWidget, context: Context, repair: Repair) -> None:
        lead = tr("Only these lines change, and it can be undone.")
        super().__init__(parent, context, tr("Correct the instruction"), lead)
        self._repair = repair
        self.word(tr("Correct it"), "")
        self.accepted.connect(
            lambda: context.announce_outside(
                tr("Corrected the instruction"), lambda m: m.take_back_correction(repair.id)
            )
        )
        self.lay_out()

    def work(self) -> Work:
        repair = self._repair
        return lambda memory, dry_run: memory.correct(repair, dry_run)


def _key(item: Repair | Watch | Group) -> str:
    return item.change if isinstance(item, Watch) else item.id


def _cost(item: Repair | Watch) -> Cell:
    return (
        labels.cost_cell(item.lost_calls, item.lost_seconds) if isinstance(item, Repair) else Cell()
    )
