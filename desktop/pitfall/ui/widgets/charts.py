"""Bar charts with axes. A bar shows its values under the pointer and can be clicked or keyed."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QToolTip, QWidget

from pitfall.ui import theme
from pitfall.ui.language import tr
from pitfall.ui.widgets.layout import row
from pitfall.ui.widgets.painting import draw_line
from pitfall.ui.widgets.text import caption, tooltip

_AXIS_HEIGHT = 20
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Bar(NamedTuple):
    name: str
    values: tuple[int, ...]  # one for each series
    follow: Callable[[], object] | None = None


class Series(NamedTuple):
    name: str
    tone: str = "bar"


def ticks(highest: int, most: int = 4) -> range:
    """Round whole numbers from 0 to at least `highest`."""
    rough = max(1.0, highest / most)
    power = 10 ** int(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return range(0, max(highest, 1) + step, step)


class Chart(QWidget):
    def __init__(self, name: str, bars: Sequence[Bar], series: Sequence[Series]) -> None:
        super().__init__(mouseTracking=True)
        self.bars, self._series = bars, series
        self._highest = max((sum(bar.values) for bar in bars), default=0)
        self._lit: int | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def slot(self, number: int) -> QRectF:
        """The area that belongs to a bar."""
        raise NotImplementedError

    def _draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._lit is not None:
                _fill(painter, self.slot(self._lit), "accent_soft" if self.hasFocus() else "hover")
            self._draw(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._light(self._bar_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._follow(self._bar_at(event.position()))

    def leaveEvent(self, _: QEvent) -> None:
        self._light(None)

    def focusInEvent(self, _: QFocusEvent) -> None:
        self._lit = 0 if self.bars else None
        self.update()

    def focusOutEvent(self, _: QFocusEvent) -> None:
        self._light(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS and self.bars:
            self._light(((self._lit or 0) + _STEPS[key]) % len(self.bars))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._follow(self._lit)
        else:
            super().keyPressEvent(event)

    def _bar_at(self, point: QPointF) -> int | None:
        return next((n for n in range(len(self.bars)) if self.slot(n).contains(point)), None)

    def _follow(self, number: int | None) -> None:
        if number is not None and (follow := self.bars[number].follow):
            QToolTip.hideText()
            follow()

    def _light(self, number: int | None) -> None:
        if number == self._lit:
            return
        self._lit = number
        self.update()
        self.unsetCursor()
        if number is None:
            QToolTip.hideText()
            return
        bar = self.bars[number]
        values = (f"{s.name}: {v:,}" for s, v in zip(self._series, bar.values, strict=True))
        self.setAccessibleDescription("\n".join((bar.name, *values)))
        place = self.mapToGlobal(self.slot(number).center().toPoint())
        QToolTip.showText(place, tooltip(self.accessibleDescription()), self)
        if bar.follow:
            self.setCursor(Qt.CursorShape.PointingHandCursor)


class Columns(Chart):
    """Stacked columns over time."""

    def __init__(
        self, name: str, bars: Sequence[Bar], series: Sequence[Series], height: int
    ) -> None:
        super().__init__(name, bars, series)
        self._ticks = ticks(self._highest, 4 if height > 140 else 2)
        self._left = 12 + 8 * len(f"{self._ticks[-1]:,}")
        self.setFixedHeight(height)

    def slot(self, number: int) -> QRectF:
        width = (self.width() - self._left) / max(1, len(self.bars))
        return QRectF(self._left + number * width, 8, width, self.height() - 8 - _AXIS_HEIGHT)

    def _draw(self, painter: QPainter) -> None:
        floor, scale = self.slot(0).bottom(), self.slot(0).height() / self._ticks[-1]
        for tick in self._ticks:
            y = round(floor - tick * scale)
            _fill(painter, QRectF(self._left, y, self.width(), 1), "line" if tick else "edge", 0)
            box = QRectF(0, y - 8, self._left - 8, 16)
            _axis_text(painter, box, f"{tick:,}", Qt.AlignmentFlag.AlignRight)
        if not self._highest:
            plot = self.slot(0).united(self.slot(len(self.bars) - 1))
            _axis_text(
                painter, plot, tr("No failures in this period"), Qt.AlignmentFlag.AlignHCenter
            )
        widest = max((self.fontMetrics().horizontalAdvance(b.name) for b in self.bars), default=0)
        every = math.ceil(
            widest * (1.2 if len(self.bars) < 8 else 1.9) / max(1, self.slot(0).width())
        )
        for number, bar in enumerate(self.bars):
            slot, top = self.slot(number), floor
            width = min(28, slot.width() * 0.68)
            for series, value in zip(self._series, bar.values, strict=True):
                top -= value * scale
                box = QRectF(slot.center().x() - width / 2, top, width, max(1, value * scale - 1))
                if value:
                    _fill(painter, box, series.tone, 2)
            if (len(self.bars) - 1 - number) % every == 0:
                half = painter.fontMetrics().horizontalAdvance(bar.name) / 2 + 1
                left = min(slot.center().x() - half, self.width() - 2 * half)
                box = QRectF(left, floor + 4, 2 * half, 16)
                _axis_text(painter, box, bar.name, Qt.AlignmentFlag.AlignHCenter)


class Ranking(Chart):
    """Named rows, longest first."""

    _ROW = 28

    def __init__(self, name: str, bars: Sequence[Bar], unit: str) -> None:
        super().__init__(name, bars, [Series(unit)])
        self._ticks = ticks(self._highest)
        self.setFixedHeight(len(bars) * self._ROW + _AXIS_HEIGHT)

    def slot(self, number: int) -> QRectF:
        return QRectF(0, number * self._ROW, self.width(), self._ROW)

    def _draw(self, painter: QPainter) -> None:
        longest = max((self.fontMetrics().horizontalAdvance(b.name) for b in self.bars), default=0)
        left, floor = round(min(longest + 22, self.width() * 0.5)), len(self.bars) * self._ROW
        scale = (self.width() - left - 14 - 8 * len(f"{self._highest:,}")) / self._ticks[-1]
        for tick in self._ticks:
            x = round(left + tick * scale)
            _fill(painter, QRectF(x, 0, 1, floor), "line" if tick else "edge", 0)
            box = QRectF(x - 30, floor + 3, 60, 16)
            _axis_text(painter, box, f"{tick:,}", Qt.AlignmentFlag.AlignHCenter)
        for number, bar in enumerate(self.bars):
            top, length = number * self._ROW, max(2, bar.values[0] * scale)
            draw_line(painter, QRectF(4, top, left - 14, self._ROW), bar.name, "text")
            _fill(painter, QRectF(left + 1, top + 7, length, self._ROW - 14), "bar", 3)
            box = QRectF(left + length + 7, top, 80, self._ROW)
            draw_line(painter, box, f"{bar.values[0]:,}", "text", "small", bold=True)


class _Swatch(QWidget):
    def __init__(self, tone: str) -> None:
        super().__init__()
        self._tone = tone
        self.setFixedSize(10, 10)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _fill(painter, QRectF(self.rect()), self._tone, 3)


def _fill(painter: QPainter, box: QRectF, tone: str, radius: float = 5) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(tone))
    painter.drawRoundedRect(box, radius, radius)


def _axis_text(painter: QPainter, box: QRectF, text: str, side: Qt.AlignmentFlag) -> None:
    painter.setFont(theme.font("small"))
    painter.setPen(theme.colour("muted"))
    painter.drawText(box, side | _MIDDLE, text)


def legend(series: Sequence[Series]) -> QLayout:
    keys = (row(_Swatch(one.tone), caption(one.name), gap=5) for one in series)
    return row(*keys, gap=14)
