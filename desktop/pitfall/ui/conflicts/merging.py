"""Writing one text in place of a conflict's sides."""

from PySide6.QtWidgets import QWidget

from pitfall.memory.lessons.conflicts import Dispute
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import button, text_area


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, dispute: Dispute, said: str) -> None:
        title, lead = tr("Merge both sides"), tr("This text replaces both, as yours.")
        if dispute.hold:
            title, lead = tr("Write it myself"), tr("The model is told this instead.")
        super().__init__(parent, title, lead)
        sides = (party.text for party in (dispute.a, dispute.b) if party)
        # Saving a risky fix's own words unread would approve it, so they are only a hint.
        self._start = "" if dispute.hold else "\n".join(sides)
        self._area = area = text_area(tr("Text"), self._start)
        area.setPlaceholderText(dispute.b.text)

        def save() -> None:
            text = area.toPlainText()
            context.write(
                lambda memory: memory.adjudicate(dispute, "merge", text),
                said,
                lambda _: self.accept(),
                self.fail,
                self,
            )

        buttons = [
            self.closer(tr("Cancel")),
            button(tr("Save"), save, "", "primary", "Ctrl+Return"),
        ]
        self.arrange((area, 1), buttons=buttons, size=(620, 360))
        area.setFocus()

    def has_unsaved_text(self) -> bool:
        return self._area.toPlainText() != self._start
