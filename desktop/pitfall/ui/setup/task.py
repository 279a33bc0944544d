"""Long work, with a progress bar and Cancel, and then what it came to."""

import threading
from collections.abc import Callable
from typing import Generic, NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QProgressBar, QWidget

from pitfall.front import Memory
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.watcher import EVERYTHING
from pitfall.ui.widgets.controls import button, rename
from pitfall.ui.widgets.layout import STRETCH, column
from pitfall.ui.widgets.panes import Sheet
from pitfall.ui.worker import Result

_STEPS = 1000


class Progress:
    """Shared by the two threads."""

    def __init__(self) -> None:
        self.share: float | None = None
        self.cancelled = threading.Event()

    def report(self, done: int, total: int, _: str = "") -> None:
        self.share = done / total if total else None


class Ending(NamedTuple):
    page: QLayout
    batch: str = ""  # what Undo takes back


class Task(Dialog, Generic[Result]):
    def __init__(
        self,
        parent: QWidget,
        context: Context,
        title: str,
        work: Callable[[Memory, Progress], Result],
        ending: Callable[[Result], Ending | None],
    ) -> None:
        """The dialog closes by itself if `ending` has nothing to show."""
        super().__init__(parent, title)
        self._context, self._ending, self._batch = context, ending, ""
        self._progress = progress = Progress()
        self._is_running = True
        self._bar = QProgressBar(textVisible=False, maximum=0)
        self._bar.setAccessibleName(title)
        self._sheet, self._close = Sheet(title), self.closer(tr("Cancel"))
        self._undo = button(tr("Undo"), self._revert, "undo")
        self._undo.hide()
        self._sheet.hide()
        self.arrange(self._bar, (self._sheet, 1), buttons=[self._undo, self._close], size=(640, 0))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self._timer.start()
        self.finished.connect(lambda: progress.cancelled.set())
        context.slow_worker.submit(self, lambda m: work(m, progress), self._end, self._failed)

    def reject(self) -> None:
        if not self._is_running:
            return super().reject()
        self._progress.cancelled.set()
        self._close.setEnabled(False)
        return rename(self._close, tr("Stopping…"))

    def _show_progress(self) -> None:
        if (share := self._progress.share) is not None:
            self._bar.setMaximum(_STEPS)
            self._bar.setValue(round(share * _STEPS))

    def _stop(self) -> None:
        self._is_running = False
        self._timer.stop()
        self._bar.hide()
        self._close.setEnabled(True)
        rename(self._close, tr("Close"))
        self._context.refresh({EVERYTHING})

    def _failed(self, error: Exception) -> None:
        self._stop()
        self.fail(error)
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _end(self, result: Result) -> None:
        self._stop()
        ending = self._ending(result)
        if ending is None:
            return self.accept()
        self._batch = ending.batch
        if ending.batch:
            self._context.announced.emit(self.windowTitle(), ending.batch)
        self._undo.setVisible(bool(ending.batch))
        self._sheet.present("", None, lambda: column(ending.page, STRETCH))
        self._sheet.show()
        wanted = ending.page.heightForWidth(self.width() - 44)
        growth = min(520 - self.height(), wanted) // 2
        return self.setGeometry(self.geometry().adjusted(0, -growth, 0, growth))

    def _revert(self) -> None:
        self._context.undo(self._batch)
        self.accept()
