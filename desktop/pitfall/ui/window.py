"""The main window: the bar of tabs, the notices above them, and the ways between them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QMouseEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QStackedWidget

from pitfall.records.phrases import Phrase
from pitfall.ui import icons
from pitfall.ui.context import Context
from pitfall.ui.dialogs.trust import waiting_button
from pitfall.ui.language import counted, tr
from pitfall.ui.setup.attention import Attention, explanation, headline
from pitfall.ui.tab import Tab
from pitfall.ui.watcher import EVERYTHING
from pitfall.ui.widgets.controls import Handler, button, icon_button, rename, shortcut
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row
from pitfall.ui.widgets.panes import Banner
from pitfall.ui.widgets.segments import Segments
from pitfall.ui.widgets.text import Chip, Glyph, heading, tooltip
from pitfall.ui.widgets.toast import Toast

NAME = "Pitfall Memory"
TABS = {
    "lessons": Phrase("Lessons"),
    "summaries": Phrase("Summaries"),
    "conflicts": Phrase("Conflicts"),
    "usage": Phrase("Usage"),
    "audit": Phrase("Audit"),
}
SIZE = QSize(1280, 800)
SMALLEST = QSize(920, 440)  # 1920×1080 at scale 2, less a task bar and a title bar
_FRAME = QSize(16, 40)
_WARNING_WIDTH = 160
_MINUTE_MS = 60_000


class Window(QMainWindow):
    closed = Signal()
    quit_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self._tabs: dict[str, Tab] = {}
        self._pages = QStackedWidget()
        self._way_back: list[tuple[str, Handler]] = []  # tabs, each with what it showed
        self._is_led = False  # a link is changing the tab
        self.bar = Segments(tr("Tabs"), {k: tr(name) for k, name in TABS.items()}, as_tabs=True)
        self.banner = Banner()
        self._errors = panel("", column(self.banner, margins=(16, 12, 16, 0)))
        self._errors.hide()
        body = column(self._top_bar(), self._errors, (self._pages, 1), gap=0)
        self.setCentralWidget(panel("", body))
        self.toast = Toast(self, context.undo_last)
        self.setWindowTitle(NAME)
        self.setMinimumSize(SMALLEST)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(SIZE))
        self._ageing = QTimer(self, interval=_MINUTE_MS)
        self._ageing.timeout.connect(self.update)  # "5 min ago" must not stay so
        self._connect()
        self._show_attention()
        self._show_overview()

    def _top_bar(self) -> QFrame:
        self._name = heading(NAME)
        self._back = button(tr("Back"), self._go_back, "back", "link", "Alt+Left")
        self._back.hide()
        self._paused = button(tr("Capture is paused"), self._resume, "play", "warn")
        self._paused.setToolTip(tr("Resume capture"))
        self._unreadable = button("", lambda: self._show_audit(""), "warning", "warn")
        self._waiting = waiting_button(self, self.context, self._make_room)
        self._broken = button("", self._examine, "warning", "warn")
        Attention.of(self.context).changed.connect(self._show_attention)
        return panel(
            "bar",
            row(
                Glyph(icons.APP, size=26),
                4,
                self._name,
                8,
                self.bar,
                self._back,
                STRETCH,
                self._broken,
                self._waiting,
                self._unreadable,
                self._paused,
                self._corner(),
                gap=4,
                margins=(16, 0, 12, 0),
            ),
        )

    def _corner(self) -> Item:
        if self.context.is_demo:
            return Chip(tr("Demo"), "accent")
        return row(
            icon_button(tr("Connect and import"), lambda: self.open("setup"), "connect"),
            icon_button(tr("Guard"), lambda: self.open("guard"), "guard"),
            icon_button(tr("Doctor"), self._examine, "doctor"),
            icon_button(tr("Keys"), lambda: self.open("keys"), "keyboard", keys="F1"),
            icon_button(tr("Settings"), lambda: self.open("settings"), "settings", keys="Ctrl+,"),
            gap=2,
        )

    def _connect(self) -> None:
        context = self.context
        self.bar.chosen.connect(self._tab_chosen)
        self.banner.dismissed.connect(self._errors.hide)
        context.surveyed.connect(self._show_overview)
        context.failed.connect(self._show_error)
        context.recovered.connect(self._errors.hide)
        context.announced.connect(self.toast.say)
        context.dialog_wanted.connect(self.open)
        context.lesson_wanted.connect(self._show_lesson)
        context.hit_wanted.connect(self._show_lesson)
        context.lessons_wanted.connect(self._show_lessons)
        context.repair_wanted.connect(self._show_repair)
        context.session_wanted.connect(self._show_session)
        context.last_week_wanted.connect(self._show_last_week)
        context.conflict_wanted.connect(self._show_conflict)
        context.audit_wanted.connect(self._show_audit)
        keys: dict[str, Handler] = {
            "Ctrl+F": lambda: self.show_tab(self.bar.value).focus_search(),
            "Ctrl+N": lambda: self.show_tab("lessons").add_lesson(),
            "Ctrl+B": lambda: self.show_tab("lessons").preview_briefing(),
            "Alt+Left": self._go_back,
            "Ctrl+Z": context.undo_last,
            "Ctrl+,": lambda: self.open("settings"),
            "F1": lambda: self.open("keys"),
            "F5": lambda: context.refresh({EVERYTHING}),
            "Ctrl+W": self.close,
            "Ctrl+Q": self.quit_wanted.emit,
        }
        for number, name in enumerate(TABS, 1):
            keys[f"Ctrl+{number}"] = partial(self.go_to, name)
        for sequence, handler in keys.items():
            shortcut(self, sequence, handler)

    def recall(self, tab: str = "lessons") -> None:
        state = self.context.state
        if geometry := state.value("window/geometry"):
            self.restoreGeometry(geometry)
        self.go_to(tab)

    def remember(self) -> None:
        self.context.state.setValue("window/geometry", self.saveGeometry())
        for tab in self._tabs.values():
            tab.remember()

    def show_tab(self, name: str) -> Any:
        """Each is imported and built when it is first shown, which makes the start quick."""
        if name not in self._tabs:
            self._tabs[name] = _tab_class(name)(self.context)
            self._pages.addWidget(self._tabs[name])
        self._pages.setCurrentWidget(self._tabs[name])
        self.bar.choose(name)
        return self._tabs[name]

    def _tab_chosen(self, name: str) -> None:
        if not self._is_led:
            self._way_back.clear()
            self._back.hide()
        if self.bar.isAncestorOf(self.focusWidget() or self):
            self.show_tab(name)  # by arrow keys, which must stay in the bar
        else:
            self.go_to(name)

    def go_to(self, name: str) -> None:
        self.show_tab(name).take_focus()

    def open(self, name: str) -> None:
        from pitfall.ui.dialogs import doctor, export, guard, keys, settings, trust
        from pitfall.ui.setup import page

        dialogs = {
            "setup": page.SetupDialog,
            "doctor": doctor.Doctor,
            "export": export.Export,
            "guard": guard.Guard,
            "trust": trust.Trust,
            "keys": keys.Keys,
            "settings": settings.SettingsDialog,
        }
        if name == "keys" or not self.context.is_demo:
            dialogs[name](self, self.context).open()

    def _lead_to(self, name: str) -> Any:
        """Shows that tab for a link, and keeps the way back."""
        if tab := self._tabs.get(self.bar.value):
            self._way_back.append((self.bar.value, tab.bookmark()))
        return self._show_led(name)

    def _show_led(self, name: str) -> Any:
        self._is_led = True
        tab = self.show_tab(name)
        self._is_led = False
        self._back.setVisible(bool(self._way_back))
        self._make_room()
        return tab

    def _go_back(self) -> None:
        if self._way_back:
            name, restore = self._way_back.pop()
            tab = self._show_led(name)
            restore()
            tab.take_focus()

    def _show_lesson(self, lesson_id: str, session: str = "") -> None:
        self._lead_to("lessons").show_lesson(lesson_id, session)

    def _show_lessons(self, query: object) -> None:
        self._lead_to("lessons").show_lessons(query)

    def _show_repair(self, key: str) -> None:
        self._lead_to("lessons").show_repair(key)

    def _show_session(self, session: str, time: str) -> None:
        self._lead_to("summaries").show_session(session, time)

    def _show_last_week(self) -> None:
        self._lead_to("summaries").show_last_week()

    def _show_conflict(self, key: str) -> None:
        self._lead_to("conflicts").show_conflict(key)

    def _show_audit(self, about: str) -> None:
        self._lead_to("audit").show_about(about)

    def _show_error(self, text: str) -> None:
        self.banner.say(text)
        self._errors.show()

    def _show_overview(self) -> None:
        overview = self.context.overview
        count = len(overview.unreadable)
        self.bar.parts["conflicts"].show_count(len(overview.conflicts) or None)
        self._paused.setVisible(overview.is_paused)
        self._unreadable.setVisible(count > 0 and not overview.is_paused)
        rename(self._unreadable, counted(count, "{n} bad file", "{n} bad files"))
        self._unreadable.setToolTip(self._unreadable.accessibleName())
        self._make_room()

    def _show_attention(self) -> None:
        findings = Attention.of(self.context).findings
        self._broken.setVisible(bool(findings))
        rename(self._broken, headline(findings))
        self._broken.setToolTip(tooltip(explanation(findings)))
        self._make_room()

    def _examine(self) -> None:
        self.open("doctor")
        Attention.of(self.context).look()  # so that the bar agrees with what the doctor finds

    def _make_room(self) -> None:
        """In a narrow window the name gives way to warnings, which have only their icons."""
        buttons = (self._broken, self._waiting, self._unreadable, self._paused)
        warnings = [x for x in buttons if not x.isHidden()]
        long_one = _WARNING_WIDTH // 2 * (self._broken in warnings)
        is_narrow = self.width() < SMALLEST.width() + _WARNING_WIDTH * len(warnings) + long_one
        is_crowded = self.width() < SMALLEST.width() + _WARNING_WIDTH * (len(warnings) + 1)
        self._name.setHidden(
            (bool(warnings) and is_narrow) or (bool(self._way_back) and is_crowded)
        )
        for warning in warnings:
            warning.setText("") if is_narrow else rename(warning, warning.accessibleName())

    def _resume(self) -> None:
        resumed = {"capture": True, "enabled": True}
        self.context.write(lambda m: m.configure(resumed), tr("Capture resumed"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self._go_back()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.toast.place()
        self._make_room()

    def showEvent(self, _: QShowEvent) -> None:
        self._ageing.start()

    def hideEvent(self, _: QHideEvent) -> None:
        self._ageing.stop()

    def closeEvent(self, _: QCloseEvent) -> None:
        self.remember()
        self.closed.emit()


def _tab_class(name: str) -> Callable[[Context], Tab]:
    if name == "lessons":
        from pitfall.ui.lessons.tab import LessonsTab

        return LessonsTab
    from pitfall.ui.audit.tab import AuditTab
    from pitfall.ui.conflicts.tab import ConflictsTab
    from pitfall.ui.summaries.tab import SummariesTab
    from pitfall.ui.usage.tab import UsageTab

    others: dict[str, Callable[[Context], Tab]] = {
        "summaries": SummariesTab,
        "conflicts": ConflictsTab,
        "usage": UsageTab,
        "audit": AuditTab,
    }
    return others[name]
