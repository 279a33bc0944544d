"""The exact text that a project's next session would be told."""

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.briefing.render import Briefing
from pitfall.memory.reports.usage import estimated_tokens
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.project import Project
from pitfall.records.text import one_line
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import Choice, copy_button
from pitfall.ui.widgets.layout import STRETCH, column, panel, row
from pitfall.ui.widgets.panes import Sheet, empty_state
from pitfall.ui.widgets.text import ToldLines, caption

_SHORT_ID = 8


class BriefingPreview(Dialog):
    def __init__(self, parent: QWidget, context: Context, project_id: str) -> None:
        lead = tr("Word for word, what the next session in this project is told.")
        lead += " " + tr("A line opens its lesson.")
        super().__init__(parent, tr("Briefing"), lead)
        self._context = context
        choices = [*context.overview.project_choices(), (GLOBAL, tr("A new project"))]
        self._project = Choice(tr("Project"), choices, 220)
        self._project.choose(project_id)
        self._size, self._sheet = caption(), Sheet(tr("Briefing"))
        top = row(self._project, STRETCH, self._size)
        self.arrange(top, (self._sheet, 1), buttons=[self.closer()], size=(820, 540))
        self._project.currentIndexChanged.connect(self._load)
        context.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        unknown = Project(name=tr("A new project"), id="new")
        project = self._context.overview.projects.get(self._project.value, unknown)

        def read(memory: Memory) -> tuple[Briefing, list[Lesson]]:
            told = memory.briefing(project)
            return told, memory.lessons(told.told)

        self._context.read(self, "text", read, lambda found: self._show(*found), failed=self.fail)

    def _show(self, told: Briefing, lessons: list[Lesson]) -> None:
        limit = self._context.overview.settings["maxInjectBytes"]
        size = tr("{size} of {limit} bytes", size=f"{told.size:,}", limit=f"{limit:,}")
        tokens = tr("about {n} tokens", n=f"{estimated_tokens(told.size):,}")
        self._size.setText(labels.joined(labels.lessons(len(told.told)), size, tokens))
        self._sheet.present(self._project.value, told.text, lambda: self._page(told.text, lessons))

    def _page(self, text: str, lessons: list[Lesson]) -> QLayout:
        if not text:
            reason = tr("Nothing is remembered for this project, or briefing is switched off.")
            return empty_state("briefing", tr("No briefing"), reason)
        ids = [_lesson_in(line, lessons) for line in text.split("\n")]
        lines = column(ToldLines(text, ids, self._open, verbatim=True), margins=(0, 7, 0, 3))
        copy = column(copy_button(tr("Copy the briefing"), lambda: text), STRETCH)
        return column((panel("inset", row((lines, 1), copy, margins=(12, 4, 4, 4))), 1))

    def _open(self, lesson_id: str) -> None:
        self.accept()
        self._context.lesson_wanted.emit(lesson_id)


def _lesson_in(line: str, lessons: list[Lesson]) -> str:
    """A pitfall's line ends with its id; that of a fact or a note holds its text."""
    for lesson in lessons:
        if line.endswith(f"[{lesson.id[:_SHORT_ID]}]"):
            return lesson.id
    said = {one_line(x.content.partition("\n\n")[0]): x.id for x in lessons if x.kind != "pitfall"}
    return said.get(max((text for text in said if text in line), key=len, default=""), "")
