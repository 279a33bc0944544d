"""Promoting lessons into an instruction file, in one's own words and after a look at the change."""

from PySide6.QtWidgets import QLineEdit, QWidget

from pitfall import front
from pitfall.records.change import PERSON
from pitfall.ui.context import Context
from pitfall.ui.dialogs.file_edits import Chosen, FileEdits, Work
from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import Choice, field, rename
from pitfall.ui.widgets.layout import column


class PromotionPreview(FileEdits):
    def __init__(self, parent: QWidget, context: Context, chosen: Chosen) -> None:
        lines = {told.id: told.line for _, told in chosen if told.line and told.advice}
        lessons = [lesson for lesson, _ in chosen]
        fit = [lesson for lesson in lessons if lesson.id in lines]
        lead = tr("The rule goes into a marked block, and leaves the briefing where that is read.")
        super().__init__(parent, context, fit or lessons, tr("Promote"), lead)
        self._file = Choice(tr("File"), [(name, name) for name in front.INSTRUCTION_FILES])
        self._file.currentIndexChanged.connect(self.load)
        self._rules: dict[str, QLineEdit] = {}
        for number, lesson in enumerate(fit, 1):
            self._rules[lesson.id] = field(tr("Rule {n}", n=number), lines[lesson.id])
            self._rules[lesson.id].textEdited.connect(self.load)
        self.lay_out(self._file, column(*self._rules.values(), gap=6))

    def load(self) -> None:
        rename(self.confirm, tr("Write to {file}", file=self._file.value))
        self.said = tr("Written to {file}", file=self._file.value)
        super().load()

    def work(self) -> Work:
        lessons, name = self.lessons, self._file.value
        wording = {key: rule.text() for key, rule in self._rules.items()}
        return lambda store, top, dry_run: [
            front.promote(store, lessons, PERSON, top, name, wording, dry_run)
        ]

    def has_unsaved_text(self) -> bool:
        return any(rule.isModified() for rule in self._rules.values())
