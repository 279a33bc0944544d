"""A row that leads somewhere when it is clicked."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from pitfall.ui import theme
from pitfall.ui.widgets.controls import Handler
from pitfall.ui.widgets.layout import STRETCH, row
from pitfall.ui.widgets.table import Cell, draw_cell
from pitfall.ui.widgets.text import tooltip


class Link(QAbstractButton):
    def __init__(self, cell: Cell, follow: Handler, action: QWidget | None = None) -> None:
        super().__init__()
        self._cell, self._action = cell, action
        self.setLayout(row(STRETCH, action, margins=(0, 0, 10, 0)))
        self.setAccessibleName(cell.text)
        self.setAccessibleDescription(cell.spoken)
        self.setToolTip(tooltip(cell.spoken))
        self.setFixedHeight(50 if cell.detail else 34)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: follow())

    def paintEvent(self, _: QPaintEvent) -> None:
        box = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("accent" if self.hasFocus() else "line"))
            painter.setBrush(theme.colour("hover" if self.underMouse() else "surface"))
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            taken = self._action.width() + 12 if self._action else 0
            draw_cell(painter, box.adjusted(12, 0, -10 - taken, 0), self._cell)
