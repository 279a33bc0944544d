"""What the views of the Lessons tab have in common, other than the list of lessons."""

from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from pitfall.front import Memory
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.widgets.panes import Switch

Data = TypeVar("Data")


class View(Switch, Generic[Data]):
    """Reads the store once after each change, and narrows what it read as the person types."""

    def __init__(self, context: Context, content: QWidget, main_widget: QWidget) -> None:
        super().__init__(content)
        self.context, self.main_widget = context, main_widget
        self.is_stale = True
        self._data: Data | None = None
        self.narrowed_to = ("", "")
        self.show_empty("lessons", tr("Reading the store…"), "")

    def take_focus(self) -> None:
        """While it has no content, it holds the focus for the widget that is to come."""
        (self if self.currentIndex() else self.main_widget).setFocus()

    def read(self, memory: Memory) -> Data:
        """Runs on the worker's thread, so it must not touch a widget."""
        raise NotImplementedError

    def show_matching(self, data: Data, text: str, project: str) -> None:
        raise NotImplementedError

    def load(self, text: str, project: str) -> None:
        self.narrowed_to = (text, project)
        if self._data is not None:
            self._show(self._data)
        if self.is_stale:
            self.is_stale = False
            self.context.read(self, "all", self.read, self._show, slow=True)

    def _show(self, data: Data) -> None:
        had_focus, self._data = self.hasFocus(), data
        self.show_matching(data, *self.narrowed_to)
        if had_focus and self.main_widget.isVisible():
            self.main_widget.setFocus()
