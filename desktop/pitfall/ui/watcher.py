"""Tells the app which files of the store changed, once for each burst."""

import os
import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

if TYPE_CHECKING:
    from watchdog.events import FileSystemEvent
    from watchdog.observers.api import BaseObserver

EVERYTHING = ""
_INBOX = "inbox"
_FOLLOWED = ("lessons", "conflicts", "journal", "audit", _INBOX, "rules", "config.yaml")
_HEARTBEAT = "cache/heartbeat/"
_GATHER_MS = 30
_INBOX_MS = 3000  # a hook reads its own event at once; only what it gave up on is the app's


class Watcher(QObject):
    changed = Signal(object)  # a set of paths inside the store, or with EVERYTHING
    heard = Signal()  # a hook ran
    _noticed = Signal(str)
    _started = Signal()

    def __init__(self, root: str, parent: QObject) -> None:
        super().__init__(parent)
        self._root = os.path.realpath(root)
        self._observer: BaseObserver | None = None
        self._inode: int | None = None
        self._paths: set[str] = set()
        self._timer = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._timer.timeout.connect(self._report)
        self._inbox_timer = QTimer(self, singleShot=True, interval=_INBOX_MS)
        self._inbox_timer.timeout.connect(lambda: self.changed.emit({_INBOX}))
        self._noticed.connect(self._gather)
        # watchdog follows a folder that is moved away, as when a backup takes the store's place.
        self._place = QFileSystemWatcher(self)
        self._place.directoryChanged.connect(self._check_place)
        self._started.connect(self._watch_place)

    @property
    def is_gathering(self) -> bool:
        return self._timer.isActive()

    def start(self) -> None:
        """Walks the store's folders, so it belongs on the worker's thread."""
        from watchdog import events
        from watchdog.observers import Observer

        self.stop()
        os.makedirs(self._root, 0o700, exist_ok=True)
        self._inode, notice = self._current_inode(), self._notice

        class Handler(events.FileSystemEventHandler):
            def dispatch(self, event: "FileSystemEvent") -> None:
                notice(event)

        # Windows holds events back for this long; elsewhere it is only how often threads wake.
        observer = Observer(timeout=0.1 if sys.platform == "win32" else 1)
        wanted: list[type[FileSystemEvent]] = [
            *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileAttribEvent),
            *(events.FileMovedEvent, events.FileDeletedEvent, events.EventsLostEvent),
            *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
        ]
        observer.schedule(Handler(), self._root, recursive=True, event_filter=wanted)
        observer.start()
        self._observer = observer
        self._started.emit()

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
        self._observer = None

    def _notice(self, event: "FileSystemEvent") -> None:
        for full in filter(None, (event.src_path, event.dest_path)):
            path = os.fsdecode(full)[len(self._root) + 1 :].replace(os.sep, "/")
            is_followed = path.partition("/")[0] in _FOLLOWED or path.startswith(_HEARTBEAT)
            if path == EVERYTHING or (is_followed and not path.endswith(".tmp")):
                self._noticed.emit(path)

    def _watch_place(self) -> None:
        if not self._place.directories():
            self._place.addPath(os.path.dirname(self._root))

    def _check_place(self) -> None:
        if self._inode != self._current_inode():
            self._gather(EVERYTHING)

    def _current_inode(self) -> int | None:
        try:
            return os.stat(self._root).st_ino
        except OSError:
            return None

    def _gather(self, path: str) -> None:
        timer = self._inbox_timer if path.startswith(_INBOX) else self._timer
        if timer is self._timer:
            self._paths.add(path)
        if not timer.isActive():
            timer.start()

    def _report(self) -> None:
        paths = {path for path in self._paths if not path.startswith(_HEARTBEAT)}
        was_heard, self._paths = paths != self._paths, set()
        if paths:
            self.changed.emit(paths)
        if was_heard:
            self.heard.emit()
