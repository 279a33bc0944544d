"""What the five tabs have in common."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from pitfall.ui.context import Context
from pitfall.ui.widgets.controls import Handler

MARGINS = (16, 12, 16, 16)


class Tab(QWidget):
    """Loads when it is shown, and again after each change for as long as it shows."""

    main_widget: QWidget  # takes the focus when the tab is chosen

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        context.changed.connect(self.load_if_shown)

    def load(self) -> None:
        raise NotImplementedError

    def load_if_shown(self) -> None:
        if self.isVisible():
            self.load()

    def showEvent(self, _: QShowEvent) -> None:
        self.load()

    def take_focus(self) -> None:
        self.main_widget.setFocus()

    def focus_search(self) -> None:
        """For Ctrl+F."""

    def bookmark(self) -> Handler:
        """A function that brings back what shows now, for Back."""
        return lambda: None

    def remember(self) -> None:
        """Saves into `context.state` how the person arranged the tab."""
