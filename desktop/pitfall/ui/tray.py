"""The tray icon, its menu, and showing a notification by whichever way this desktop has."""

import sys
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QPainter
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from pitfall.front import Memory
from pitfall.memory.reports.sessions import Session
from pitfall.records.text import clip
from pitfall.ui import icons, labels, notification_delivery, theme
from pitfall.ui.alerts import Alert
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.widgets.controls import Handler
from pitfall.ui.window import NAME

_MAX_RUNNING = 8


class Tray(QSystemTrayIcon):
    open_wanted = Signal()
    alert_opened = Signal(object)
    quit_wanted = Signal()
    _undelivered = Signal(object)
    _silence_wanted = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._balloon: Alert | None = None
        self._drawn: tuple[bool, bool] | None = None
        self.menu = QMenu()
        self._open = self._add(self.open_wanted.emit)
        self._conflicts = self._add(self._open_conflicts)
        self._running: list[QAction] = []
        self._below_running = self.menu.addSeparator()
        self._pause = self._add(self._toggle_capture, checkable=True)
        self._quiet = self._add(lambda: self._set(quiet=self._quiet.isChecked()), checkable=True)
        self.menu.addSeparator()
        self._quit = self._add(self.quit_wanted.emit)
        self.setContextMenu(self.menu)
        self.activated.connect(self._activated)
        self.messageClicked.connect(lambda: self.alert_opened.emit(self._balloon))
        self._undelivered.connect(self._show_locally)
        self._silence_wanted.connect(self._silence)
        self.menu.aboutToShow.connect(self._load_running)
        context.changed.connect(self._load_running)
        context.surveyed.connect(self.follow_store)
        self.follow_store()

    def follow_store(self) -> None:
        overview = self._context.overview
        count = len(overview.conflicts)
        self._open.setText(tr("Open Pitfall Memory"))
        self._conflicts.setText(tr("Pending conflicts ({n})", n=count))
        self._conflicts.setEnabled(count > 0)
        self._pause.setText(tr("Pause capture"))
        self._pause.setChecked(overview.is_paused)
        self._quiet.setText(tr("Quiet"))
        self._quiet.setChecked(overview.settings["quiet"])
        self._quit.setText(tr("Quit"))
        self.setToolTip(f"{NAME}: {tr('Capture is paused')}" if overview.is_paused else NAME)
        if self._drawn != (look := (overview.is_paused, count > 0)):
            self._drawn = look
            self.setIcon(_icon(*look))

    def notify(self, alert: Alert) -> None:
        """Shows the alert by the desktop's own means, else by the tray, else in the window."""
        silence = partial(self._silence_wanted.emit, alert.lesson)
        is_taken = notification_delivery.notify(
            alert.title,
            alert.text,
            clicked=lambda: self.alert_opened.emit(alert),
            failed=lambda: self._undelivered.emit(alert),
            buttons={tr("Do not notify me of it"): silence} if alert.lesson else None,
        )
        if not is_taken:
            self._show_locally(alert)

    def _silence(self, lesson_id: str) -> None:
        self._context.silence([lesson_id], True)

    def _load_running(self) -> None:
        self._context.read_later(self, "running", Memory.running_sessions, self._list_running)

    def _list_running(self, sessions: list[Session]) -> None:
        shown = [(x.id, self._name_of(x).replace("&", "&&")) for x in sessions[:_MAX_RUNNING]]
        if shown == [(action.data(), action.text()) for action in self._running]:
            return
        for action in self._running:
            self.menu.removeAction(action)
            action.deleteLater()
        self._running = [QAction(text, self.menu) for _, text in shown]
        for (session, _), action in zip(shown, self._running, strict=True):
            action.setData(session)
            action.triggered.connect(partial(self._open_session, session))
            self.menu.insertAction(self._below_running, action)

    def _name_of(self, session: Session) -> str:
        project = clip(self._context.overview.project_name(session.project), 30)
        failures = labels.failures(session.failures) if session.failures else ""
        return tr(
            "Running: {session}",
            session=labels.joined(project, labels.harness(session.harness), failures),
        )

    def _open_session(self, session: str, _: bool = False) -> None:
        self.open_wanted.emit()
        self._context.session_wanted.emit(session, "")

    def _show_locally(self, alert: Alert) -> None:
        self._balloon = alert
        if self.isSystemTrayAvailable() and not notification_delivery.is_unbundled_on_macos():
            self.showMessage(alert.title, alert.text, icons.app_icon())
        else:
            self._context.announced.emit(f"{alert.title}\n{alert.text}", "")

    def _add(self, handler: Handler, checkable: bool = False) -> QAction:
        action = self.menu.addAction("")
        action.setCheckable(checkable)
        action.triggered.connect(lambda: handler())
        return action

    def _open_conflicts(self) -> None:
        self.open_wanted.emit()
        self._context.conflict_wanted.emit("")

    def _toggle_capture(self) -> None:
        if self._pause.isChecked():
            self._set(capture=False)
        else:
            self._set(capture=True, enabled=True)

    def _set(self, **values: bool) -> None:
        self._context.write(lambda memory: memory.configure(values))

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS that click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.open_wanted.emit()


def _icon(is_paused: bool, has_conflicts: bool) -> QIcon:
    mode = QIcon.Mode.Disabled if is_paused else QIcon.Mode.Normal
    pixmap = icons.app_icon().pixmap(QSize(64, 64), 1, mode)
    if has_conflicts:
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("danger"))
            painter.drawEllipse(QRectF(38, 0, 26, 26))
    return QIcon(pixmap)
