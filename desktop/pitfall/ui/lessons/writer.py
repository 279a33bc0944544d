"""Writing a lesson's advice in one line, with the told line shown as it is typed."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from pitfall import front
from pitfall.front import Listed
from pitfall.records.lesson import Lesson
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.lessons.catalogue import title_of
from pitfall.ui.lessons.detail import told_box
from pitfall.ui.widgets.controls import button, field
from pitfall.ui.widgets.layout import STRETCH, column
from pitfall.ui.widgets.panes import Sheet

Save = Callable[[str, Dialog], None]  # closes the dialog, or shows the error there


class Writer(Dialog):
    def __init__(self, parent: QWidget, context: Context, rows: list[Listed], save: Save) -> None:
        lead = tr("Say what to do beforehand, so that it never fails.")
        if len(rows) > 1:
            lead = tr("The same advice goes to all {n} lessons.", n=len(rows))
        super().__init__(parent, tr("Write it myself"), lead)
        self._spoken, self._save = front.language(context.overview.settings), save
        self._lesson = Lesson(kind="pitfall", title=title_of(rows[0]))
        self._text = field(tr("Advice"), hint=tr("What the model should be told"))
        self._preview = Sheet(tr("The model is told"))
        self._button = button(tr("Save"), self._submit, look="primary", keys="Return")
        buttons = [self.closer(tr("Cancel")), self._button]
        self.arrange(self._text, (self._preview, 1), buttons=buttons, size=(680, 320))
        self._text.textChanged.connect(self._show_preview)
        self._text.setFocus()
        self._show_preview()
        context.read(self, "lesson", lambda store: store.lessons.get(rows[0].id), self._take)

    def has_unsaved_text(self) -> bool:
        return self._text.isModified() and bool(self._text.text().strip())

    def _take(self, lesson: Lesson) -> None:
        self._lesson = lesson
        if not self._text.text() and "\n" not in lesson.content:
            self._text.setText(lesson.content)
            self._text.selectAll()
        self._show_preview()

    def _show_preview(self) -> None:
        text = self._text.text().strip()
        line = front.with_advice(self._lesson.title, text or "…", self._spoken)
        self._preview.present("", line, lambda: column(told_box(line), STRETCH))
        self._button.setEnabled(bool(text))

    def _submit(self) -> None:
        self._button.setEnabled(False)
        self._save(self._text.text(), self)

    def fail(self, error: Exception) -> None:
        self._button.setEnabled(True)
        super().fail(error)
