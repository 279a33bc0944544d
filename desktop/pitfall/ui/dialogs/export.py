"""Writing the memory to one file."""

import os

from PySide6.QtWidgets import QFileDialog, QWidget

from pitfall.memory.exchange.exporting import write_anywhere
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import Choice, button


class Export(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        lead = tr("Lessons with their counts. Evidence and the audit log stay behind.")
        super().__init__(parent, tr("Export"), lead)
        self._context = context
        projects = [("", tr("All projects")), *context.overview.project_choices()]
        formats = [("json", tr("JSON, to import elsewhere")), ("md", tr("Markdown, to read"))]
        self._project, self._format = Choice(tr("Project"), projects), Choice(tr("Format"), formats)
        buttons = [self.closer(tr("Cancel")), button(tr("Save as…"), self._browse, look="primary")]
        self.arrange(self._project, self._format, buttons=buttons, size=(500, 0))

    def _browse(self) -> None:
        chooser = QFileDialog(self, tr("Export"), os.path.expanduser("~"))
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix(self._format.value)
        chooser.selectFile(f"pitfall-memory.{self._format.value}")
        chooser.fileSelected.connect(self._save)
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def _save(self, path: str) -> None:
        only = [self._project.value] if self._project.value else None
        is_json = self._format.value == "json"
        self._context.write(
            lambda memory: write_anywhere(path, memory.export(only, is_json).encode()),
            tr("Written to {file}", file=os.path.basename(path)),
            lambda _: self.accept(),
            self.fail,
            self,
        )
