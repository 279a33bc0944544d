"""Learning from past sessions, importing, and the demo."""

import os
import shutil
import tempfile
from collections.abc import Sequence

from PySide6.QtWidgets import QFileDialog, QLayout, QWidget

from pitfall.front import Memory
from pitfall.memory.exchange.importing import ImportReport
from pitfall.memory.exchange.mining import MiningReport
from pitfall.records.project import Project
from pitfall.trials import demo
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.setup.task import Ending, Progress, Task
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import Item, column, panel, row
from pitfall.ui.widgets.panes import code, figure, notice, section

_MAX_PROBLEMS = 50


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
