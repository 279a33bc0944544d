"""A new rule for the guard, with the recent calls that it would have stopped."""

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import Memory
from pitfall.records.errors import Refused
from pitfall.records.lesson import GLOBAL
from pitfall.records.text import clip
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import Choice, button, field
from pitfall.ui.widgets.layout import STRETCH, column
from pitfall.ui.widgets.panes import Sheet, code, section
from pitfall.ui.widgets.text import caption

_MAX_SHOWN = 10


class GuardRule(Dialog):
    def __init__(
        self, parent: QWidget, context: Context, project_id: str, command: str = "", say: str = ""
    ) -> None:
        """`command` and `say` are what the fields start from."""
        lead = tr("The command is stopped every time, and the agent is told what to do instead.")
        super().__init__(parent, tr("Stop this next time"), lead)
        self._context, self._recent = context, dict[str, list[str]]()
        self._command = field(tr("Command"), command, "npm install")
        self._say = field(tr("What to do instead"), say)
        scopes = [*context.overview.project_choices(), (GLOBAL, tr("Every project"))]
        self._scope = Choice(tr("Project"), scopes)
        self._scope.choose(project_id)
        self._preview = Sheet(tr("Recent calls"))
        self._command.textEdited.connect(self._load)
        self._scope.currentIndexChanged.connect(self._load)
        self.arrange(
            section(tr("Command"), self._command),
            section(tr("What to do instead"), self._say),
            self._scope,
            (self._preview, 1),
            buttons=[self.closer(tr("Cancel")), button(tr("Save"), self._save, look="primary")],
            size=(640, 540),
        )
        self._load()

    def has_unsaved_text(self) -> bool:
        return self._command.isModified() or self._say.isModified()

    def _load(self) -> None:
        command, scope, recent = self._command.text(), self._scope.value, self._recent

        def work(memory: Memory) -> list[str] | None:
            if scope not in recent:
                recent[scope] = memory.recent_commands(memory.projects().get(scope))
            try:
                return memory.would_stop(scope, command, recent[scope])
            except Refused:
                return None  # half typed; saving says what is wrong

        def show(stopped: list[str] | None) -> None:
            self._preview.present("", [stopped], lambda: _preview(stopped))

        self._context.read(self, "would stop", work, show, slow=True, failed=self.fail)

    def _save(self) -> None:
        scope, command, say = self._scope.value, self._command.text(), self._say.text()
        self._context.write(
            lambda memory: memory.add_rule(scope, command, say),
            tr("The guard will stop it"),
            lambda _: self.accept(),
            failed=self.fail,
            owner=self,
        )


def _preview(stopped: list[str] | None) -> QLayout:
    if stopped is None:
        return column(caption(tr("Type one simple command.")), STRETCH)
    count = counted(
        len(stopped),
        "It would have stopped {n} recent call",
        "It would have stopped {n} recent calls",
    )
    return column(caption(count), *(code(clip(x, 300)) for x in stopped[:_MAX_SHOWN]), STRETCH)
