"""Rows, columns and panels, written as nested calls."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from pitfall.ui.theme import GAP, PAD

# A number is a space of that many pixels, a pair gives a stretch factor, and None is left out.
Item = QWidget | QLayout | int | tuple[QWidget | QLayout, int] | None
Margins = int | tuple[int, int, int, int]

STRETCH = -1


def row(*items: Item, gap: int = GAP, margins: Margins = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margins)


def column(*items: Item, gap: int = GAP, margins: Margins = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margins)


def panel(look: str, layout: QLayout | None = None) -> QFrame:
    """`look` is one of style.qss, or "" for none."""
    frame = QFrame()
    frame.setProperty("look", look)
    if layout is not None:
        frame.setLayout(layout)
    return frame


def card(*items: Item, gap: int = GAP, margins: Margins = PAD) -> QFrame:
    return panel("card", column(*items, gap=gap, margins=margins))


def rule() -> QFrame:
    return panel("rule")


def _filled(box: QBoxLayout, items: tuple[Item, ...], gap: int, margins: Margins) -> QBoxLayout:
    box.setSpacing(gap)
    box.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if isinstance(part, QWidget):
            box.addWidget(part, stretch)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        elif part == STRETCH:
            box.addStretch(1)
        elif part is not None:
            box.addSpacing(part)
    return box
