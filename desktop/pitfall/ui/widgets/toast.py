"""A short word about what was just done, with Undo."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import row
from pitfall.ui.widgets.text import label

_SHOWN_MS = 7000
_BESIDE_TEXT = 160
_ABOVE_BOTTOM = 84  # clear of the buttons that some tabs have there


class Toast(QFrame):
    def __init__(self, parent: QWidget, undo: Callable[[], None]) -> None:
        super().__init__(parent)
        self._parent = parent
        self.message = label(tone="on_primary")
        self.message.setMinimumHeight(30)
        self._button = button(tr("Undo"), undo, look="toast", keys="Ctrl+Z")
        self.setProperty("look", "toast")
        self.setLayout(row(self.message, self._button, gap=12, margins=(16, 5, 14, 5)))
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, undoable: str = "") -> None:
        text = text.replace("`", "")  # a toast has no style for code
        metrics, room = self.message.fontMetrics(), self._parent.width() - _BESIDE_TEXT
        lines = (metrics.elidedText(x, Qt.TextElideMode.ElideRight, room) for x in text.split("\n"))
        self.message.setText("\n".join(lines))
        self._button.setVisible(bool(undoable))
        self.show()
        self.place()
        self.raise_()
        self._timer.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def place(self) -> None:
        self.adjustSize()
        room = self._parent.size() - self.size()
        self.move(room.width() // 2, room.height() - _ABOVE_BOTTOM)
