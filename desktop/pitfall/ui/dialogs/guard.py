"""What the guard stops: each rule and armed lesson, its stops, and what the agent did next."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.guard.rules import Guarded, Stop
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.text import one_line
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.dialogs.guard_rule import GuardRule
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import STRETCH, card, column, row
from pitfall.ui.widgets.painting import spans_of
from pitfall.ui.widgets.panes import Sheet, empty_state, notice
from pitfall.ui.widgets.text import Chip, Line, Text, caption


class Guard(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        lead = tr(
            "Your rules stop a command every time. A lesson whose command failed in two sessions,"
            " or slowly, stops it once for each agent."
        )
        super().__init__(parent, tr("Guard"), lead)
        self._context, self._sheet = context, Sheet(tr("Guard"))
        add = button(tr("Add a rule"), lambda: GuardRule(self, context, "").open(), "add")
        is_off = not context.overview.settings["guard"]
        warning = notice("warn", tr("The guard is switched off in Settings.")) if is_off else None
        self.arrange(warning, (self._sheet, 1), buttons=[self.closer()], aside=add, size=(760, 560))
        context.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        def show(found: list[Guarded]) -> None:
            self._sheet.present("", found, lambda: self._page(found))

        self._context.read(self, "guard", _everywhere, show, failed=self.fail)

    def _page(self, found: list[Guarded]) -> QLayout:
        if not found:
            text = tr("Add a rule, or choose “Stop this next time” on a lesson.")
            return empty_state("guard", tr("The guard stops nothing yet"), text)
        return column(*map(self._card, found), STRETCH, gap=10, margins=(0, 0, 4, 0))

    def _card(self, each: Guarded) -> QWidget:
        lesson = each.lesson
        if lesson.forbids and not lesson.from_team:
            action = button(tr("Remove"), partial(self._remove, lesson))
        else:
            action = button(tr("Show lesson"), partial(self._show_lesson, lesson))
        kind = Chip(tr("Rule"), "accent") if lesson.forbids else Chip(tr("Lesson"))
        figures = labels.joined(
            self._context.overview.project_name(lesson.project),
            counted(each.stops, "{n} stop", "{n} stops"),
            tr("{n} false", n=each.false_stops) if each.false_stops else "",
        )
        return card(
            row((Text(each.command, "heading", bold=True), 1), kind, action),
            Text(spans_of(lesson.content or lesson.title, True)),
            caption(figures),
            *(Line(_what_happened(stop), "muted", "small") for stop in each.latest),
            gap=4,
        )

    def _remove(self, rule: Lesson) -> None:
        self._context.write(
            lambda memory: memory.remove_rule(rule.id),
            tr("Removed the rule"),
            failed=self.fail,
            owner=self,
        )

    def _show_lesson(self, lesson: Lesson) -> None:
        self._context.lesson_wanted.emit(lesson.id)
        self.accept()


def _everywhere(memory: Memory) -> list[Guarded]:
    projects = [GLOBAL, *memory.projects()]
    found = {each.lesson.id: each for key in projects for each in memory.guarded(key)}
    return sorted(found.values(), key=lambda each: (not each.lesson.forbids, -each.stops))


def _what_happened(stop: Stop) -> str:
    stopped = f"{labels.ago(stop.time)}: {one_line(stop.command)}"
    return f"{stopped}  →  {one_line(stop.then)}" if stop.then else stopped
