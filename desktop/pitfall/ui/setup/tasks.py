"""Learning from past sessions, importing, and the demo."""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog, QLayout, QProgressBar, QWidget

from pitfall.front import Memory
from pitfall.memory.exchange.importing import ImportReport
from pitfall.memory.exchange.mining import MiningReport
from pitfall.records.project import Project
from pitfall.trials import demo
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.watcher import EVERYTHING
from pitfall.ui.widgets.controls import button, rename
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row
from pitfall.ui.widgets.panes import Sheet, code, figure, notice, section
from pitfall.ui.worker import Result

_MAX_PROBLEMS = 50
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


def learn_from_the_past(parent: QWidget, context: Context) -> None:
    def work(memory: Memory, progress: Progress) -> MiningReport:
        return memory.mine(progress=progress.report, cancelled=progress.cancelled.is_set)

    def ending(report: MiningReport) -> Ending:
        counts = {tr("Sessions"): report.sessions, tr("Failures"): report.failures}
        counts |= {tr("Pitfalls"): report.pitfalls, tr("With a fix"): report.fixes}
        counts |= {tr("Notes"): report.notes}
        title = tr("The next session in {project} is told", project=report.project)
        told = section(title, code(report.briefing)) if report.briefing else None
        return Ending(
            _outcome(report.cancelled, counts, [*map(tr, report.problems)], told), report.batch
        )

    Task(parent, context, tr("Learn from past sessions"), work, ending).open()


def import_from(
    parent: QWidget, context: Context, path: str, project: Project | None = None
) -> None:
    def work(memory: Memory, progress: Progress) -> ImportReport:
        is_cancelled = progress.cancelled.is_set
        return memory.import_from(
            path, project=project, progress=progress.report, cancelled=is_cancelled
        )

    def ending(report: ImportReport) -> Ending:
        counts = {tr("Added"): len(report.added), tr("Known already"): report.known}
        counts |= {tr("Conflicts"): report.conflicts, tr("Skipped"): len(report.skipped)}
        skipped = [f"{where}: {tr(reason)}" for where, reason in report.skipped]
        more = homeless(report.homeless) if report.homeless else None
        return Ending(_outcome(report.cancelled, counts, skipped, more), report.batch)

    def homeless(names: Sequence[str]) -> QWidget:
        text = tr(
            "No folder here belongs to {names}, so no session is told these.",
            names=", ".join(names),
        )
        return notice("warn", text, button(tr("Move to a folder…"), browse))

    def browse() -> None:
        home, mode = os.path.expanduser("~"), QFileDialog.FileMode.Directory
        chooser = QFileDialog(task, tr("Move to a folder…"), home, fileMode=mode)
        chooser.fileSelected.connect(
            lambda folder: context.read(task, "project", lambda m: m.project(folder), move)
        )
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def move(chosen: Project) -> None:
        task.accept()
        import_from(parent, context, path, chosen)

    task = Task(parent, context, tr("Import"), work, ending)
    task.open()


def show_demo(parent: QWidget, context: Context) -> None:
    def work(_: Memory, progress: Progress) -> str:
        scratch = tempfile.mkdtemp(prefix="pitfall-demo-")

        def report(done: int, total: int, _: str) -> None:
            if progress.cancelled.is_set():
                raise InterruptedError
            progress.report(done, total)

        try:
            return demo.run(os.path.join(scratch, "store"), report).root
        except Exception as error:
            shutil.rmtree(scratch, ignore_errors=True)
            if not isinstance(error, InterruptedError):
                raise
            return ""

    def ending(root: str) -> None:
        if root:
            context.demo_wanted.emit(root)

    Task(parent, context, tr("Running the demo's commands"), work, ending).open()


def _outcome(cancelled: bool, counts: dict[str, int], problems: list[str], more: Item) -> QLayout:
    stopped = tr("Stopped. What was read so far is kept, and running it again goes on from there.")
    figures = row(*(figure(name, f"{n:,}", "figure") for name, n in counts.items()), margins=14)
    skipped = "\n".join(problems[:_MAX_PROBLEMS])
    return column(
        notice("warn", stopped) if cancelled else notice("good", tr("Done.")),
        panel("inset", figures),
        more,
        section(tr("Skipped"), code(skipped)) if skipped else None,
        gap=14,
    )
