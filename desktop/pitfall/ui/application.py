"""The running app: a window, the tray and alerts, kept in step with the settings."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, Qt, QTimer, QTranslator, Signal
from PySide6.QtWidgets import QApplication, QDialog

from pitfall.memory.settings import settings_or_defaults
from pitfall.store.disk.settings import language as language_of
from pitfall.ui import icons, language, theme
from pitfall.ui.alerts import Alert, Alerts
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.setup.attention import Attention
from pitfall.ui.tray import Tray
from pitfall.ui.window import NAME, Window

_LATE_TRAY_MS = 5000  # at login the tray may start after the app


class Application(QObject):
    finished = Signal()

    def __init__(self, app: QApplication, root: str) -> None:
        super().__init__(app)
        self._app, self._qt_words = app, QTranslator(self)
        with ThreadPoolExecutor(1) as thread:
            self.context = Context(root, thread.submit(settings_or_defaults, root).result())
        self._use_language()
        theme.apply(app, self.context.overview.settings["theme"])
        self.context.look()
        self._attention, self._is_starting_hidden = Attention.of(self.context), False
        self.window = self._new_window()
        self.alerts, self.tray = Alerts(self.context), Tray(self.context)
        self.alerts.raised.connect(self.tray.notify)
        self.tray.open_wanted.connect(self.show)
        self.tray.alert_opened.connect(self.open_alert)
        self.tray.quit_wanted.connect(self.finished)
        self.context.changed.connect(self._follow_settings)
        self.context.demo_wanted.connect(lambda root: DemoWindow(root, self.context).show())
        app.styleHints().colorSchemeChanged.connect(self._follow_settings)
        app.applicationStateChanged.connect(self._state_changed)

    def start(self, hidden: bool = False) -> None:
        self.window.recall()
        self._is_starting_hidden = hidden
        if hidden:
            QTimer.singleShot(_LATE_TRAY_MS, self, self._show_if_unreachable)
        else:
            self.window.show()
        self.context.start()
        self.context.changed.connect(self._attention.look, Qt.ConnectionType.SingleShotConnection)

    def _state_changed(self, state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            return
        if self._attention.findings:
            self._attention.look()  # the person may be back from mending it
        # This is how macOS tells of a click on the Dock icon, and also of the launch itself.
        if sys.platform == "darwin" and not (self.window.isVisible() or self._is_starting_hidden):
            self.show()

    def _show_if_unreachable(self) -> None:
        self._is_starting_hidden = False
        if not Tray.isSystemTrayAvailable():
            self.window.show()

    def show(self) -> None:
        self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
        self.window.show()
        self.window.raise_()
        self.window.activateWindow()

    def open_alert(self, alert: Alert | None) -> None:
        self.show()
        context = self.context
        if alert is None:
            return
        if alert.dialog:
            self.window.open(alert.dialog)
        elif alert.conflict:
            context.conflict_wanted.emit(alert.conflict)
        elif alert.lessons:
            context.lessons_wanted.emit(alert.lessons)
        elif alert.is_urgent and alert.session:
            context.session_wanted.emit(alert.session, "")
        elif alert.lesson:
            context.hit_wanted.emit(alert.lesson, alert.session)

    def close(self) -> None:
        self.window.hide()
        self.tray.hide()
        for dialog in self.window.findChildren(QDialog):
            dialog.done(0)  # which cancels long work
        self.context.close()
        self._app.removeTranslator(self._qt_words)
        for part in (self.window, self.tray.menu, self):
            part.deleteLater()

    def _new_window(self) -> Window:
        window = Window(self.context)
        window.closed.connect(self._window_closed)
        window.quit_wanted.connect(self.finished)
        return window

    def _window_closed(self) -> None:
        if not Tray.isSystemTrayAvailable():  # a hidden window could not be reached again
            self.finished.emit()
        elif not self.context.state.value("window/told_of_tray"):
            self.context.state.setValue("window/told_of_tray", True)
            text = tr("It stays in the tray to tell you of repeats. Quit it from there.")
            if not self.context.overview.settings["quiet"]:
                self.tray.notify(Alert(tr("Pitfall Memory is still running"), text))

    def _use_language(self) -> None:
        language.use(_language(self.context.overview.settings))
        self._app.removeTranslator(self._qt_words)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if language.current() == "zh" and self._qt_words.load("qtbase_zh_CN", folder):
            self._app.installTranslator(self._qt_words)

    def _follow_settings(self) -> None:
        chosen, was_dark = self.context.overview.settings, theme.is_dark()
        theme.apply(self._app, chosen["theme"])
        if was_dark != theme.is_dark():
            icons.recolour(self.window)
        is_typing = any(dialog.isVisible() for dialog in self.window.findChildren(QDialog))
        if _language(chosen) != language.current() and not is_typing:
            self._use_language()
            self._replace_window()
        self.tray.follow_store()

    def _replace_window(self) -> None:
        old = self.window
        old.remember()
        self.window = self._new_window()
        self.window.recall(old.bar.value)
        self.window.setVisible(old.isVisible())
        old.hide()
        old.deleteLater()


def _language(chosen: dict[str, Any]) -> str:
    """Only Qt knows the system's language on Windows and macOS."""
    if chosen["language"] == "auto" and sys.platform != "linux":
        return "zh" if QLocale.system().language() == QLocale.Language.Chinese else "en"
    return language_of(chosen)


class DemoWindow(Window):
    def __init__(self, root: str, real: Context) -> None:
        super().__init__(Context(root, real.overview.settings, is_demo=True))
        self.setWindowTitle(f"{NAME} – {tr('Demo')}")
        self.context.look()
        self.show_tab("lessons")
        self.context.start()
        self.closed.connect(self._discard)
        self.quit_wanted.connect(self.close)
        real.closing.connect(self.close)
        real.demos.append(self)

    def remember(self) -> None:
        """The real window's state is the one to keep."""

    def _discard(self) -> None:
        self.context.close()
        shutil.rmtree(os.path.dirname(self.context.root), ignore_errors=True)
        self.deleteLater()
