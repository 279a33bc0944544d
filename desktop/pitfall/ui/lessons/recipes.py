"""What works here: each project's recipes, as one card."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Row
from pitfall.records.phrases import Phrase
from pitfall.records.project import Project
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.dialogs import file_edits
from pitfall.ui.dialogs.editor import Editor
from pitfall.ui.language import tr
from pitfall.ui.lessons.view import View
from pitfall.ui.theme import PAGE_MARGINS
from pitfall.ui.widgets.controls import button, copy_button, icon_button
from pitfall.ui.widgets.layout import STRETCH, card, column, row, rule
from pitfall.ui.widgets.painting import Span, spans_of
from pitfall.ui.widgets.panes import Sheet, split
from pitfall.ui.widgets.table import Cell, Column, Table
from pitfall.ui.widgets.text import Chip, Text, headline, label

Card = tuple[Project, list[Row]]

_JOBS = {
    "shell": Phrase("Shell"), "set-up": Phrase("Set-up"), "build": Phrase("Build"),
    "test": Phrase("Test"), "check": Phrase("Check"), "broken": Phrase("Broken"),
}  # fmt: skip


class Recipes(View[list[Card]]):
    def __init__(self, context: Context) -> None:
        self._table: Table[Card] = Table(tr("Projects"), [Column("", _cell)], lambda x: x[0].id)
        self._sheet = Sheet(tr("What works here"))
        projects = card(self._table, margins=(0, 6, 0, 6))
        super().__init__(
            context, split(projects, card(self._sheet, margins=0), (25, 75)), self._table
        )
        self._table.picked.connect(self._show_card)

    def read(self, memory: Memory) -> list[Card]:
        cards = ((project, memory.recipes(project)) for project in memory.projects().values())
        return sorted((x for x in cards if x[1]), key=lambda x: x[0].name.casefold())

    def show_matching(self, data: list[Card], text: str, project: str) -> None:
        cards = [
            (each, rows)
            for each, rows in data
            if project in ("", each.id)
            and any(text.casefold() in f"{each.name} {x.told.line}".casefold() for x in rows)
        ]
        self._table.replace(cards)
        self._show_card()
        if cards:
            return self.show_content()
        about = tr(
            "Once agents have set up, built and tested a project, the commands that passed are"
            " kept here and told to the next session."
        )
        return self.show_empty("terminal", tr("Nothing is known to work yet"), about)

    def _show_card(self) -> None:
        if chosen := self._table.current:
            self._sheet.present(chosen[0].id, chosen, lambda: self._card(*chosen))

    def _card(self, project: Project, rows: list[Row]) -> QLayout:
        offer = partial(file_edits.offer, self, self.context, ids=[x.lesson.id for x in rows])
        text = "\n".join(f"- {x.told.line}" for x in rows)
        lead = tr(
            "What agents have run in {project}. New sessions are briefed from it.",
            project=project.name,
        )
        buttons = row(
            button(tr("Promote to AGENTS.md"), lambda: offer("promote"), "promote", "primary"),
            button(tr("Share with the team"), lambda: offer("share"), "group"),
            copy_button(tr("Copy the lines"), lambda: text),
            STRETCH,
        )
        return column(
            column(headline(tr("What works here")), label(lead, "muted", wrap=True), gap=2),
            *(part for each in rows for part in (rule(), self._line(each))),
            rule(),
            buttons,
            STRETCH,
            gap=12,
            margins=PAGE_MARGINS,
        )

    def _line(self, recipe: Row) -> QLayout:
        lesson, told, context = recipe.lesson, recipe.told, self.context
        job = _job(recipe)
        name = label(job, "bad" if "broken" in lesson.tags else "accent", bold=True)
        name.setFixedWidth(64)
        words = Text([*spans_of(told.line, True), Span(told.counts, "muted")])
        badges: list[QWidget] = [
            Chip(*x) for x in labels.badges(recipe) if x != labels.standing("proven")
        ]
        correct = button(tr("Edit"), lambda: Editor(self, context, lesson, told).open(), "edit")
        correct.setAccessibleName(tr("Correct: {line}", line=told.line))
        more = icon_button(
            tr("Show lesson"), lambda: context.lesson_wanted.emit(lesson.id), "lessons"
        )
        return row(name, (column(STRETCH, words, STRETCH, gap=0), 1), *badges, correct, more)


def _job(recipe: Row) -> str:
    return tr(_JOBS.get("".join(recipe.lesson.tags[:1]), Phrase("Note")))


def _cell(card: Card) -> Cell:
    project, rows = card
    return Cell(project.name, labels.joined(*dict.fromkeys(map(_job, rows))), bold=True)
