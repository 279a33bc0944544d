"""Showing text. None of these reads it as markup."""

import html
import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
)
from PySide6.QtWidgets import QLabel, QSizePolicy, QTextEdit, QWidget

from pitfall.records.text import clip, head_and_tail
from pitfall.ui import icons, theme
from pitfall.ui.language import tr
from pitfall.ui.widgets.painting import (
    CHIP_HEIGHT,
    Span,
    chip_width,
    code_font,
    code_ground,
    draw_chip,
    draw_line,
    spans_of,
)

_LINE_PERCENT = 122
_LONGEST_WORD = 1000


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it gets markup that shows the text as it is."""
    shown = html.escape(head_and_tail(text, 600))
    return f"<p style='white-space:pre{'-wrap' * (len(text) > 60)}'>{shown}</p>" if text else ""


def label(
    text: str = "", tone: str = "", size: str = "body", *, bold: bool = False, wrap: bool = False
) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setFont(theme.font(size, bold))
    made.setProperty("tone", tone)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # a long word must not widen the window
    return made


def heading(text: str) -> QLabel:
    return label(text, size="heading", bold=True)


def caption(text: str = "", *, wrap: bool = False) -> QLabel:
    return label(text, "muted", "small", wrap=wrap)


class Chip(QWidget):
    def __init__(self, text: str, tone: str = "muted") -> None:
        super().__init__()
        self._tone = tone
        self.setAccessibleName(text)
        self.setFixedSize(chip_width(text), CHIP_HEIGHT)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_chip(painter, 0, self.height() / 2, self.accessibleName(), self._tone)


class Glyph(QWidget):
    """An icon, on a soft tile if `tile` gives that one's size."""

    def __init__(self, name: str, tone: str = "muted", size: int = 16, tile: int = 0) -> None:
        super().__init__()
        self._name, self._tone, self._inset = name, tone, max(0, tile - size) / 2
        self.setFixedSize(tile or size, tile or size)

    def paintEvent(self, _: QPaintEvent) -> None:
        box, inset = QRectF(self.rect()), self._inset
        with QPainter(self) as painter:
            if inset:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour(f"{self._tone}_soft"))
                painter.drawRoundedRect(box, box.width() / 4, box.width() / 4)
            icons.draw(painter, box.adjusted(inset, inset, -inset, -inset), self._name, self._tone)


class Line(QLabel):
    """One line that is shortened to the room it gets."""

    def __init__(self, text: str = "", tone: str = "text", size: str = "body") -> None:
        super().__init__()
        self._tone, self._size = tone, size
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(theme.font(size))
        self.setText(text)
        self.setToolTip(tooltip(text))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 4)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_line(painter, QRectF(self.rect()), self.text(), self._tone, self._size)


class Text(QTextEdit):
    """Selectable text as tall as it needs to be. Unlike a label, it can break a long path."""

    def __init__(
        self, text: str | Iterable[Span], size: str = "body", tone: str = "text", bold: bool = False
    ) -> None:
        super().__init__()
        self._spans = [Span(text)] if isinstance(text, str) else list(text)
        self._tone, self._font = tone, theme.font(size, bold)
        self._heights: dict[int, int] = {}
        self._is_dark = theme.is_dark()
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFont(self._font)
        self._measure = QTextDocument(self)
        # Looking for a word's end on every line of it takes quadratic time.
        if any(len(word) > _LONGEST_WORD for span in self._spans for word in span.text.split()):
            self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self._measure.setDefaultTextOption(self.document().defaultTextOption())
        self._write(self.document())
        self._write(self._measure)

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._measure.setTextWidth(max(width, 40))
            self._heights[width] = math.ceil(self._measure.size().height())
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(240, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._is_dark != theme.is_dark():
            self._is_dark = theme.is_dark()
            self._write(self.document())
        super().changeEvent(event)

    def _write(self, document: QTextDocument) -> None:
        document.clear()
        document.setDocumentMargin(0)
        document.setDefaultFont(self._font)
        cursor, spacing = QTextCursor(document), QTextBlockFormat()
        spacing.setLineHeight(_LINE_PERCENT, spacing.LineHeightTypes.ProportionalHeight.value)
        cursor.beginEditBlock()
        cursor.setBlockFormat(spacing)
        for text, tone, behind, is_line, is_code in self._spans:
            style, block = QTextCharFormat(), QTextBlockFormat(spacing)
            style.setForeground(theme.colour(tone or self._tone))
            if behind:
                (block if is_line else style).setBackground(theme.colour(behind))
            if is_code:
                style.setFont(code_font(self._font))
                style.setBackground(code_ground())
            if is_line:
                cursor.setBlockFormat(block)
            cursor.insertText(text, style)
        cursor.endEditBlock()


class ToldLines(Text):
    """A briefing. A click opens a line's lesson, and so do the arrow keys and Return."""

    def __init__(
        self, text: str, ids: list[str], open_lesson: Callable[[str], None], verbatim: bool = False
    ) -> None:
        lines = (spans_of(line, True) for line in text.splitlines(keepends=True))
        super().__init__(
            text if verbatim else [x for y in lines for x in y], "mono" if verbatim else "body"
        )
        self._ids, self._open, self._at = ids, open_lesson, -1
        self.setAccessibleName(tr("The briefing's lines"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(self.cursorForPosition(event.position().toPoint()).blockNumber())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._point_at(self.cursorForPosition(event.position().toPoint()).blockNumber())
        is_click = event.button() == Qt.MouseButton.LeftButton
        if is_click and self._at >= 0 and not self.textCursor().hasSelection():
            self._open(self._ids[self._at])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        linked = [number for number, key in enumerate(self._ids) if key]
        if event.key() == Qt.Key.Key_Down:
            self._point_at(min((n for n in linked if n > self._at), default=self._at))
        elif event.key() == Qt.Key.Key_Up:
            self._point_at(max((n for n in linked if n < self._at), default=self._at))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._at >= 0:
            self._open(self._ids[self._at])
        else:
            super().keyPressEvent(event)

    def _point_at(self, number: int) -> None:
        self._at = number if 0 <= number < len(self._ids) and self._ids[number] else -1
        marks, shapes = [], Qt.CursorShape
        if self._at >= 0:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(self.document().findBlockByNumber(self._at))
            mark.cursor.movePosition(
                QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
            )
            mark.format.setBackground(theme.colour("accent_soft"))
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            marks.append(mark)
        self.setExtraSelections(marks)
        self.viewport().setCursor(shapes.PointingHandCursor if marks else shapes.IBeamCursor)


def headline(text: str, has_code: bool = False) -> Text:
    """A page's title. A long one is set smaller."""
    return Text(
        spans_of(clip(text, 300), has_code), "title" if len(text) <= 70 else "heading", bold=True
    )
