"""A row of choices of which one is on: the window's tabs, and the switches inside them."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QSizePolicy

from pitfall.ui import icons, theme
from pitfall.ui.widgets.layout import row
from pitfall.ui.widgets.painting import chip_width, draw_chip, draw_line

_SIDE, _ICON = 11, 23


class Segment(QAbstractButton):
    """With an icon it is drawn as a tab."""

    def __init__(self, text: str, icon: str) -> None:
        super().__init__(checkable=True, autoExclusive=True)
        self._name, self._icon, self.count = text, icon, ""
        self.setAccessibleName(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_count(self, count: int | None, or_more: bool = False) -> None:
        self.count = "" if count is None else f"{count:,}" + "+" * or_more
        self.setAccessibleDescription(self.count)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._content_width() + 2 * _SIDE, 50 if self._icon else 26)

    def minimumSizeHint(self) -> QSize:
        """A switch that is short of room gives up its margins, and then its count."""
        return self.sizeHint() if self._icon else QSize(self._name_width(True) + _SIDE, 26)

    def paintEvent(self, _: QPaintEvent) -> None:
        box, is_on = QRectF(self.rect()), self.isChecked()
        has_room = self._content_width() <= box.width()
        left = (box.width() - (self._content_width() if has_room else self._name_width(True))) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_ground(painter, box)
            if self._icon:
                square = QRectF(left, box.center().y() - 8, 16, 16)
                icons.draw(painter, square, self._icon, "accent" if is_on else "muted")
                left += _ICON
            tone = "text" if is_on or self.underMouse() else "muted"
            draw_line(painter, box.adjusted(left, 0, 0, 0), self._name, tone, bold=is_on)
            left += self._name_width(is_on) + 6
            if self.count and self._icon:
                draw_chip(painter, left, box.center().y(), self.count, "warn")
            elif self.count and has_room:
                tone = "accent" if is_on else "muted"
                draw_line(painter, box.adjusted(left, 1, 0, 0), self.count, tone, "small")

    def _draw_ground(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        if self.isChecked() and self._icon:
            painter.setBrush(theme.colour("primary"))
            painter.drawRoundedRect(box.adjusted(6, box.height() - 2.5, -6, 2), 2, 2)
        elif self.isChecked():
            painter.setBrush(theme.colour("edge" if theme.is_dark() else "surface"))
            painter.drawRoundedRect(box, 6, 6)
        if self.hasFocus():
            inset = 10.5 if self._icon else 0.5
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(theme.colour("accent"))
            painter.drawRoundedRect(box.adjusted(0.5, inset, -0.5, -inset), 6, 6)

    def _name_width(self, bold: bool) -> int:
        return QFontMetrics(theme.font(bold=bold)).horizontalAdvance(self._name)

    def _content_width(self) -> int:
        count = chip_width(self.count) + (6 if self._icon else -10) if self.count else 0
        return bool(self._icon) * _ICON + self._name_width(True) + count


class Segments(QFrame):
    chosen = Signal(str)

    def __init__(self, name: str, options: dict[str, str], *, as_tabs: bool = False) -> None:
        """`options` are names by value. A tab's value is also its icon."""
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("look", "" if as_tabs else "track")
        self.parts = {key: Segment(text, key * as_tabs) for key, text in options.items()}
        self.setLayout(row(*self.parts.values(), gap=2, margins=0 if as_tabs else 2))
        self.choose(next(iter(options)))
        for part in self.parts.values():
            part.toggled.connect(self._toggled)

    def _toggled(self, is_on: bool) -> None:
        if is_on:
            if any(part.hasFocus() for part in self.parts.values()):
                self.parts[self.value].setFocus()
            self.chosen.emit(self.value)

    @property
    def value(self) -> str:
        return next(key for key, part in self.parts.items() if part.isChecked())

    def choose(self, value: str) -> None:
        if value in self.parts:
            self.parts[value].setChecked(True)
