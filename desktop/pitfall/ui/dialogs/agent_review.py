"""The command that has the person's own agent review a project's pitfalls."""

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import Choice, button, copy_button
from pitfall.ui.widgets.layout import STRETCH, column
from pitfall.ui.widgets.panes import Sheet, code, empty_state, section


class AgentReview(Dialog):
    def __init__(self, parent: QWidget, context: Context, project_id: str) -> None:
        lead = tr(
            "Run one of these in a terminal. Your agent gets the memory's tools and no shell, and"
            " writes or drops each pitfall that has no remedy. Risky advice still waits for you."
        )
        super().__init__(parent, tr("Let my agent review"), lead)
        self._context, self._sheet = context, Sheet(tr("Commands"))
        self._project = Choice(tr("Project"), context.overview.project_choices())
        self._project.choose(project_id)
        self._project.currentIndexChanged.connect(self._load)
        self.arrange(self._project, (self._sheet, 1), buttons=[self.closer()], size=(760, 460))
        self._load()

    def _load(self) -> None:
        project = self._context.overview.projects.get(self._project.value)

        def read(memory: Memory) -> dict[str, str]:
            from pitfall.harnesses.reviewing import review_commands  # it loads every harness

            return review_commands(project and memory.folder_of(project))

        def show(commands: dict[str, str]) -> None:
            self._sheet.present("", commands, lambda: self._page(commands))

        self._context.read(self, "commands", read, show, failed=self.fail)

    def _page(self, commands: dict[str, str]) -> QLayout:
        def one(title: str, command: str) -> QLayout:
            copy = copy_button(
                tr("Copy the command for {name}", name=title), lambda: command, tr("Copy")
            )
            return section(title, code(command), beside=copy)

        if not commands:
            text = tr("Connect one first, so that it has the memory's tools.")
            return empty_state("connect", tr("No agent is connected"), text, self._connect_button)
        return column(*(one(*each) for each in commands.items()), STRETCH, gap=14)

    def _connect_button(self) -> QWidget:
        connect = button(tr("Connect…"), self.accept, "connect")
        connect.clicked.connect(lambda: self._context.dialog_wanted.emit("setup"))
        return connect
