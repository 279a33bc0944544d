"""Drawing a line of text or a chip, for what paints itself."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
)

from pitfall.ui import theme

CHIP_HEIGHT = 20
_ELLIPSIS_ROOM = 20
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class Span(NamedTuple):
    text: str
    tone: str = ""
    behind: str = ""
    is_line: bool = False  # whether `behind` fills the line's whole width
    is_code: bool = False


def spans_of(text: str, has_code: bool) -> list[Span]:
    """The hook sets commands between backticks, which show as code. Other text stays as it is."""
    parts = text.split("`")
    if not has_code or len(parts) % 2 == 0 or not all(parts[1:-1]):
        return [Span(text)]
    return [Span(part, is_code=n % 2 == 1) for n, part in enumerate(parts) if part]


def code_font(like: QFont) -> QFont:
    font = QFont(theme.font("mono"))
    font.setPointSizeF(like.pointSizeF() * 0.94)
    return font


def code_ground() -> QColor:
    ground = theme.colour("muted")
    ground.setAlpha(34)
    return ground


def chip_width(text: str) -> int:
    return QFontMetrics(theme.font("small")).horizontalAdvance(text) + 16


def draw_chip(
    painter: QPainter, left: float, middle: float, text: str, tone: str, height: int = CHIP_HEIGHT
) -> None:
    box = QRectF(left, round(middle - height / 2), chip_width(text), height)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    outline = theme.colour(tone)
    outline.setAlpha(40)
    painter.setPen(outline)
    painter.setBrush(theme.colour(f"{tone}_soft"))
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), height / 2, height / 2)
    painter.setPen(theme.colour(tone))
    painter.setFont(theme.font("small"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_line(
    painter: QPainter, box: QRectF, text: str, tone: str, size: str = "body", bold: bool = False
) -> None:
    """One line, shortened to fit."""
    draw_spans(painter, box, [Span(text)], tone, theme.font(size, bold))


def draw_spans(painter: QPainter, box: QRectF, spans: list[Span], tone: str, font: QFont) -> float:
    """`draw_line` with code. Returns where the text ends."""
    left = box.left()
    for number, span in enumerate(spans, 1):
        painter.setFont(code_font(font) if span.is_code else font)
        side, metrics = 4 * span.is_code, painter.fontMetrics()
        whole, room = span.text[:400].replace("\n", " "), int(box.right() - left - 2 * side)
        fitted, width = whole, metrics.horizontalAdvance(whole) + 2 * side
        # The line ends here if the next span would have no room even for its ellipsis.
        more, spare = ("…", _ELLIPSIS_ROOM) if number < len(spans) else ("", 0)
        if width + spare > room + 2 * side:
            fitted = metrics.elidedText(whole + more, Qt.TextElideMode.ElideRight, room)
            width = metrics.horizontalAdvance(fitted) + 2 * side
        if span.is_code and fitted:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(code_ground())
            painter.drawRoundedRect(QRectF(left, box.center().y() - 8.5, width, 17), 4, 4)
        painter.setPen(theme.colour(tone))
        painter.drawText(QRectF(left + side, box.top(), width, box.height()), _ONE_LINE, fitted)
        left += width
        if fitted != whole:
            break
    return left
