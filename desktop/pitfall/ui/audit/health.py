"""The self-check's result, and the files that could not be read."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout

from pitfall.store.verifying import Flaw
from pitfall.ui.context import Context
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import column, panel, row
from pitfall.ui.widgets.panes import Slot, notice
from pitfall.ui.widgets.text import Glyph, Line, label

_MAX_FLAWS = 3


class Health(Slot):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        context.checked.connect(self._show)
        context.changed.connect(self._show)
        self._show()

    def showEvent(self, _: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        context = self._context
        if self.isVisible():
            context.check_if_outdated()
        # The overview is fresher than the last check, so it speaks for the unreadable files.
        flaws = [*context.overview.unreadable]
        flaws += (
            [f for f in context.verdict.flaws if f.kind != "unreadable"] if context.verdict else []
        )
        self.present((flaws, context.verdict, context.is_checking), lambda: self._build(flaws))

    def _build(self, flaws: list[Flaw]) -> QLayout:
        context = self._context
        again = button(tr("Check now"), context.check, look="link")
        again.setEnabled(not context.is_checking)
        if flaws:
            found = counted(len(flaws), "{n} problem in the store", "{n} problems in the store")
            advice = tr("Correct a file that cannot be read; restore altered logs from a backup.")
            top = row(Glyph("warning", "bad"), label(found, bold=True), (Line(advice), 1), again)
            lines = map(self._flaw, flaws[:_MAX_FLAWS])
            return column(panel("bad", column(top, *lines, gap=2, margins=(12, 8, 10, 8))))
        if context.is_checking or context.verdict is None:
            text = tr("Checking…") if context.is_checking else tr("The self-check has not run.")
            return column(notice("accent", text, again))
        text = counted(
            context.verdict.records,
            "Self-check passed: {n} record is intact and agrees with the files.",
            "Self-check passed: {n} records are intact and agree with the files.",
        )
        return column(notice("good", text, again))

    def _flaw(self, flaw: Flaw) -> QLayout:
        show = button(tr("Open the file"), lambda: self._context.open_file(flaw.path), look="link")
        return row(24, (Line(tr(str(flaw)), size="mono"), 1), show, gap=0)
