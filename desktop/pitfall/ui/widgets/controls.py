"""Buttons and fields. Each has an accessible name."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QStyledItemDelegate,
    QWidget,
)

from pitfall.ui import icons, theme
from pitfall.ui.language import tr
from pitfall.ui.widgets.text import tooltip

Handler = Callable[[], object]
_ICON_TONES = {"primary": "on_primary", "danger": "on_primary", "link": "accent", "warn": "warn"}


def button(
    text: str, pressed: Handler | None = None, icon: str = "", look: str = "", keys: str = ""
) -> QPushButton:
    """`keys` only tells of a shortcut; `shortcut` makes one."""
    made = QPushButton()
    made.setProperty("look", look)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if icon:
        icons.give(made, icon, _ICON_TONES.get(look, "muted"))
    rename(made, text)
    if keys:
        made.setToolTip(tooltip(f"{text}  ({key_name(keys)})"))
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def rename(target: QPushButton, text: str) -> None:
    target.setText(" " * (not target.icon().isNull()) + text.replace("&", "&&"))
    target.setAccessibleName(text)


def icon_button(
    name: str, pressed: Handler | None, icon: str, look: str = "quiet", keys: str = ""
) -> QPushButton:
    made = button(name, pressed, icon, look, keys)
    made.setText("")
    made.setProperty("bare", True)
    made.setToolTip(made.toolTip() or tooltip(name))
    return made


def copy_button(name: str, text: Callable[[], str], shown: str = "", look: str = "") -> QPushButton:
    """Only an icon, unless `shown` gives it a label."""

    def copy() -> None:
        QGuiApplication.clipboard().setText(text())
        icons.give(made, "check", _ICON_TONES.get(look, "good"))
        QTimer.singleShot(
            1500, made, lambda: icons.give(made, "copy", _ICON_TONES.get(look, "muted"))
        )

    made = button(shown, copy, "copy", look) if shown else icon_button(name, copy, "copy")
    made.setAccessibleName(name)
    return made


def key_name(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def shortcut(scope: QWidget, keys: str, pressed: Handler, text: str = "") -> QAction:
    """Works while the focus is inside `scope`."""
    action = QAction(text, scope)
    action.setShortcut(QKeySequence(keys))
    action.setAutoRepeat(False)
    if not scope.inherits("QMainWindow"):
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.triggered.connect(lambda: pressed())
    scope.addAction(action)
    return action


def field(name: str, text: str = "", hint: str = "") -> QLineEdit:
    made = QLineEdit(text, placeholderText=hint)
    made.setAccessibleName(name)
    made.setCursorPosition(0)
    return made


def search_field(name: str) -> QLineEdit:
    made = field(name, hint=name)
    glass = QAction(tr("Search"), made)
    icons.give(glass, "search")
    made.addAction(glass, QLineEdit.ActionPosition.LeadingPosition)
    made.setMinimumWidth(150)
    shortcut(made, "Esc", made.clear)
    return made


def text_area(name: str, text: str = "") -> QPlainTextEdit:
    made = QPlainTextEdit(text, tabChangesFocus=True)
    made.setAccessibleName(name)
    return made


def meter(name: str, used: int, limit: int) -> QProgressBar:
    made = QProgressBar(textVisible=False, maximum=max(limit, 1))
    made.setValue(min(used, limit))
    made.setAccessibleName(name)
    made.setProperty("tone", "warn" if used >= 0.9 * limit else "")
    return made


class Choice(QComboBox):
    """Options are pairs of value and name."""

    def __init__(self, name: str, options: Iterable[tuple[str, str]] = (), width: int = 0) -> None:
        super().__init__()
        self._options: list[tuple[str, str]] = []
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        if width:
            self.setFixedWidth(width)
        self.offer(options)

    @property
    def value(self) -> str:
        return str(self.currentData() or "")

    def choose(self, value: str) -> None:
        self.setCurrentIndex(max(0, self.findData(value)))

    def offer(self, options: Iterable[tuple[str, str]]) -> None:
        """Keeps the chosen value, if it is still there."""
        options, chosen = list(options), self.value
        if options == self._options:
            return
        self._options = options
        self.blockSignals(True)
        self.clear()
        for value, name in options:
            self.addItem(name, value)
        self.choose(chosen)
        self.blockSignals(False)
        if self.value != chosen:
            self.currentIndexChanged.emit(self.currentIndex())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(480, self.view().sizeHintForColumn(0) + 32))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a page must not change a value


class Number(QDoubleSpinBox):
    def __init__(self, name: str, value: float, least: float, most: float) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDecimals(2 if most <= 1 else 0)
        self.setSingleStep(0.05 if most <= 1 else 1)
        self.setRange(least, most)
        self.show_stored(value)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(92)

    def show_stored(self, value: float) -> None:
        self.setValue(value)
        self._stored = self.text()

    @property
    def is_edited(self) -> bool:
        return self.text() != self._stored

    @property
    def number(self) -> float:
        return self.value() if self.decimals() else int(self.value())

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()


def keyed(target: QPushButton, text: str, key: str) -> None:
    """Names a button, and shows its key as a keycap."""
    scale = target.devicePixelRatioF()
    cap = QPixmap(QSize(18, 18) * scale)
    cap.setDevicePixelRatio(scale)
    cap.fill(Qt.GlobalColor.transparent)
    with QPainter(cap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.colour("keycap"))
        painter.setFont(theme.font("tiny", bold=True))
        painter.drawRoundedRect(QRectF(0.5, 0.5, 17, 17), 4, 4)
        painter.drawText(QRectF(0, 0, 18, 18), Qt.AlignmentFlag.AlignCenter, key)
    target.setIcon(cap)
    target.setIconSize(QSize(18, 18))
    target.setToolTip(tooltip(f"{text}  ({key})"))
    rename(target, text)
