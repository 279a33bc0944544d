"""Scrolling pages, empty states, notices and blocks of code."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QLayout,
    QScrollArea,
    QScrollBar,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from pitfall.ui.language import tr
from pitfall.ui.theme import GAP, PAD
from pitfall.ui.widgets.controls import button, icon_button, shortcut
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row
from pitfall.ui.widgets.painting import Span
from pitfall.ui.widgets.text import Glyph, Text, caption, heading, label

TONE_ICONS = {"good": "check", "warn": "warning", "bad": "warning"}
_FOLDED_LINES, _FOLDED_CHARACTERS = 3, 170


class Slot(QWidget):
    """A part that is built anew when its data changes, keeping the focus where it was."""

    def __init__(self) -> None:
        super().__init__()
        self._data: list[object] = []
        self._page: QWidget | None = None
        self._column = column()
        self.setLayout(self._column)

    def present(self, data: object, build: Callable[[], QLayout]) -> None:
        if self._data == [data]:
            return
        self._data, old, focus = [data], self._page, QApplication.focusWidget()
        focused = focus.accessibleName() if focus and self.isAncestorOf(focus) else None
        if focused is not None:
            self.setFocus()
        if old:
            self._column.removeWidget(old)
            old.hide()
            old.deleteLater()  # one of its buttons may be what called this
        self._page = QWidget(self)
        self._page.setLayout(build())
        self._column.addWidget(self._page)
        self._page.show()
        self._join_tab_order(self._page, focused)

    def _join_tab_order(self, page: QWidget, focused: str | None) -> None:
        last: QWidget = self
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # setTabOrder ignores what takes no focus
        for child in page.findChildren(QWidget):
            is_stop = child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy()
            if is_stop and child.window() is self.window():
                QWidget.setTabOrder(last, child)
                last = child
                if focused and child.accessibleName() == focused:
                    child.setFocus()
                    focused = None
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class Sheet(QScrollArea):
    """A scrolling Slot, which returns to its top only for another subject."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self._subject, self._slot = "", Slot()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self._slot)
        self._slot.setAutoFillBackground(False)

    def present(self, subject: str, data: object, build: Callable[[], QLayout]) -> None:
        self._slot.present((subject, data), build)
        if subject != self._subject:
            self._subject = subject
            self.verticalScrollBar().setValue(0)

    def scroll_from(self, other: QWidget) -> None:
        """Lets Space and Shift+Space turn its pages while `other` has the focus."""
        bar, steps = self.verticalScrollBar(), QScrollBar.SliderAction
        shortcut(other, "Space", lambda: bar.triggerAction(steps.SliderPageStepAdd))
        shortcut(other, "Shift+Space", lambda: bar.triggerAction(steps.SliderPageStepSub))


class Folded(Slot):
    """A command or its output. Of a long one, the start shows until the rest is asked for."""

    def __init__(self, spans: list[Span], tone: str = "text") -> None:
        super().__init__()
        whole = "".join(span.text for span in spans)
        start = "\n".join(whole[:_FOLDED_CHARACTERS].split("\n")[:_FOLDED_LINES])

        def unfold() -> None:
            self.present("whole", lambda: column(Text(spans, "mono", tone)))

        if len(whole) - len(start) < _FOLDED_CHARACTERS // 4 and whole.count("\n") <= _FOLDED_LINES:
            unfold()
        else:
            more = row(button(tr("Show all"), unfold, look="link"), STRETCH)
            self.present("start", lambda: column(Text(f"{start} …", "mono", tone), more, gap=0))


class Switch(QStackedWidget):
    """Its content, or an empty state in its place."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._empty = Sheet(tr("Nothing to show"))
        self._empty.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.addWidget(content)
        self.addWidget(self._empty)

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_empty(
        self, icon: str, title: str, text: str, action: Callable[[], QWidget] | None = None
    ) -> None:
        self._empty.present(title, text, lambda: empty_state(icon, title, text, action))
        self.setCurrentIndex(1)


class Banner(QFrame):
    """An error that stays until it is dismissed, or a later try succeeds."""

    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setProperty("look", "bad")
        close = icon_button(tr("Dismiss"), self.hide, "close")
        close.clicked.connect(self.dismissed)
        self.setLayout(
            row(Glyph("warning", "bad"), (self.message, 1), close, margins=(12, 6, 6, 6))
        )
        self.hide()

    def say(self, text: str) -> None:
        self.message.setText(text[:1000])
        self.show()


def empty_state(
    icon: str, title: str, text: str, action: Callable[[], QWidget] | None = None
) -> QLayout:
    words = [label(title, size="heading", bold=True, wrap=True), label(text, "muted", wrap=True)]
    for part in words:
        part.setAlignment(Qt.AlignmentFlag.AlignCenter)
    glyph = Glyph(icon, "good" if icon == "check" else "accent", 26, tile=52)
    middle = column(
        STRETCH,
        row(STRETCH, glyph, STRETCH),
        GAP,
        *words,
        GAP,
        row(STRETCH, action(), STRETCH) if action else None,
        STRETCH,
    )
    holder = panel("", middle)
    holder.setMaximumWidth(440)
    return row(STRETCH, (holder, 100), STRETCH, margins=PAD)


def notice(tone: str, text: str, *trailing: Item) -> QFrame:
    glyph = Glyph(TONE_ICONS.get(tone, "info"), tone)
    return panel(tone, row(glyph, (label(text, wrap=True), 1), *trailing, margins=(12, 8, 10, 8)))


def code(text: str | Iterable[Span], *trailing: Item) -> QFrame:
    words = column(Text(text, "mono"), margins=(0, 7, 0, 3))
    beside = column(*trailing, STRETCH) if trailing else None
    return panel("inset", row((words, 1), beside, margins=(12, 4, 4 if trailing else 12, 4)))


def section(title: str, *items: Item, beside: Item = None) -> QLayout:
    return column(row(heading(title), STRETCH, beside), *items)


def figure(name: str, value: str, size: str = "heading", tone: str = "") -> QLayout:
    return column(caption(name), label(value, tone, size, bold=True), gap=2)


def particulars(facts: dict[str, str]) -> QLayout:
    """Names beside their values. An empty value is left out."""
    lines = []
    for name, value in facts.items():
        if value:
            key = caption(name)
            key.setFixedWidth(84)
            key.setAlignment(Qt.AlignmentFlag.AlignTop)
            lines.append(row(key, (Text(value, "small"), 1)))
    return column(*lines, gap=3)


def split(left: QWidget, right: QWidget, shares: tuple[int, int]) -> QSplitter:
    made = QSplitter(childrenCollapsible=False, handleWidth=12)
    for number, part in enumerate((left, right)):
        made.addWidget(part)
        made.setStretchFactor(number, shares[number])
    made.setSizes([share * 100 for share in shares])
    return made
