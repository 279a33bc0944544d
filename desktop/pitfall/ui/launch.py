"""Starting the app, once for each store, for a person or for screenshots."""

import gc
import os
import re
import signal
import subprocess
import sys
import time

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QFileSystemWatcher,
    QLockFile,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtWidgets import QApplication

from pitfall.harnesses import installable
from pitfall.locations import state_folder, store_root
from pitfall.records.errors import PitfallError, Unusable
from pitfall.records.ids import digest
from pitfall.ui import icons
from pitfall.ui.application import Application
from pitfall.ui.window import NAME, SIZE, TABS

# Painting calls into Python often, and each call waits this long while a worker computes.
_THREAD_TURN_SECONDS = 0.0002
_LOGIN_SHELL_SECONDS = 3
_SHELLS_VARIABLES = ("PATH", "PITFALL_HOME", "XDG_DATA_HOME", "QWEN_RUNTIME_DIR")


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["pitfall-memory"])
    assert isinstance(app, QApplication)
    app.setApplicationName(NAME)
    app.setDesktopFileName("pitfall-memory")
    app.setWindowIcon(icons.app_icon())
    app.setQuitOnLastWindowClosed(False)
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    return app


def collect_seldom() -> None:
    """A full collection stalls every thread, and most of its time goes on modules that stay."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    gc.enable()


def adopt_login_variables() -> None:
    """On macOS, takes the PATH and the harnesses' folders from the user's login shell.

    An app that Finder or launchd starts has none of the variables that a terminal has.
    """
    if sys.platform != "darwin" or "TERM" in os.environ:
        return
    command = [os.environ.get("SHELL") or "/bin/zsh", "-i", "-l", "-c", "echo; /usr/bin/env"]
    try:
        printed = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LOGIN_SHELL_SECONDS,
            start_new_session=True,
        ).stdout
    except subprocess.TimeoutExpired as late:  # something that it started may hold the pipe
        printed = late.stdout or b""
    except OSError:
        return
    found = dict(re.findall(r"(?m)^(\w+)=([^\n\0]*)\n", os.fsdecode(printed)))
    wanted = (*_SHELLS_VARIABLES, *(harness.home_variable for harness in installable()))
    os.environ.update({name: found[name] for name in wanted if name in found})


def open_app(chosen: str | os.PathLike[str] | None, hidden: bool) -> int:
    """Runs the app until it is quit, or has the one that is running show itself."""
    adopt_login_variables()  # first, since they may name the store
    root = store_root(chosen)
    app, instance = application(), Instance(root)
    if not instance.claim():
        return 0
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop never returns to Python's handler
    running = Application(app, root)
    instance.knocked.connect(running.show)
    running.finished.connect(lambda: app.exit(0))
    running.start(hidden)
    running.tray.show()
    collect_seldom()
    status = app.exec()
    running.window.remember()
    _end(app, running)
    instance.release()
    return status


def save_screenshots(root: str, folder: str) -> int:
    app = application()
    running = Application(app, root)
    window, errors = running.window, list[str]()
    running.context.failed.connect(errors.append)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.resize(SIZE)
    window.show()
    running.context.start()
    try:
        os.makedirs(folder, exist_ok=True)
        for name in TABS:
            window.show_tab(name)
            settle(app, running)
            if errors:
                raise PitfallError(errors[0])
            if not window.grab().save(path := os.path.join(folder, f"{name}.png")):
                raise OSError(0, f"{path} could not be written")
    except OSError as error:
        message = "Cannot save screenshots in {folder}: {reason}. Name another folder."
        raise Unusable(message, folder=folder, reason=error.strerror) from error
    finally:
        _end(app, running)
    return 0


def settle(app: QApplication, running: Application) -> None:
    """Returns when no work is waiting and what it brought is laid out."""
    calm_rounds = 0
    while calm_rounds < 4:
        app.processEvents()
        calm_rounds = calm_rounds + 1 if running.context.is_idle else 0
        time.sleep(0.002)


def _end(app: QApplication, running: Application) -> None:
    running.close()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Instance(QObject):
    """One app for each store. A second launch asks the first to show itself, and ends."""

    knocked = Signal()

    def __init__(self, root: str) -> None:
        super().__init__(QCoreApplication.instance())
        name = os.path.join(state_folder(), f"app-{digest(os.path.realpath(root))}")
        self._door, self._lock = f"{name}.knock", QLockFile(f"{name}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its process is gone

    def claim(self) -> bool:
        """False if another process has the store open; that one is asked to show its window."""
        try:
            os.makedirs(state_folder(), 0o700, exist_ok=True)
            is_first = self._lock.tryLock(0)
            with open(self._door, "w", encoding="utf-8") as door:
                door.write(str(os.getpid()))
        except OSError as error:
            message = "Cannot write to {path}: {reason}. Check its permissions."
            raise Unusable(message, path=state_folder(), reason=error.strerror) from error
        if is_first:
            QFileSystemWatcher([self._door], self).fileChanged.connect(self.knocked)
        return is_first

    def release(self) -> None:
        self._lock.unlock()
        self.deleteLater()
