"""What every part of the app shares: the way to the store, its latest state, and navigation."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QCoreApplication, QObject, QSettings, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from shiboken6 import isValid

from pitfall.front import Memory
from pitfall.locations import state_folder
from pitfall.memory.lessons.conflicts import Dispute
from pitfall.memory.lessons.undo import Undone
from pitfall.memory.reports.self_check import Verdict
from pitfall.records.change import Change
from pitfall.records.lesson import GLOBAL
from pitfall.records.project import Project
from pitfall.records.text import clip
from pitfall.store.verifying import Flaw
from pitfall.ui.audit.operations import operation
from pitfall.ui.language import tr
from pitfall.ui.watcher import EVERYTHING, Watcher
from pitfall.ui.worker import Failed, Result, Worker, explained

_SLOW_WORK_GRACE = 3


class Overview(NamedTuple):
    settings: dict[str, Any]
    projects: dict[str, Project]
    conflicts: tuple[str, ...] = ()  # the ids of those that wait for a ruling
    unreadable: tuple[Flaw, ...] = ()
    changes: int = 0  # in the audit log

    @property
    def is_paused(self) -> bool:
        return not (self.settings["enabled"] and self.settings["capture"])

    def project_name(self, project_id: str) -> str:
        if project_id in self.projects:
            return self.projects[project_id].name
        return tr("Global") if project_id == GLOBAL else project_id

    def project_choices(self) -> list[tuple[str, str]]:
        named = ((key, project.name) for key, project in self.projects.items())
        return sorted(named, key=lambda choice: choice[1].casefold())


class _Step(NamedTuple):
    said: str
    change: str  # empty if it cannot be undone
    revert: Callable[[Memory], object] | None = None  # for a change outside the store


class Context(QObject):
    surveyed = Signal()  # `overview` is new
    changed = Signal()  # the store did; `overview` is already new
    checked = Signal()  # the self-check began or ended
    failed = Signal(str)
    recovered = Signal()  # something has succeeded since, so that error is old
    announced = Signal(str, str)  # what was done, and the id that undoes it, if any
    lesson_wanted = Signal(str)
    hit_wanted = Signal(str, str)  # a lesson, and the session whose episode is to show
    repair_wanted = Signal(str)  # by its id, or that of one of its lessons
    lessons_wanted = Signal(object)  # a lessons.finding.Query
    session_wanted = Signal(str, str)  # its id, and the time of the event to show, if any
    last_week_wanted = Signal()
    conflict_wanted = Signal(str)
    dialog_wanted = Signal(str)
    demo_wanted = Signal(str)  # the folder of its store
    closing = Signal()
    audit_wanted = Signal(str)  # a lesson's id, or "" for the whole log

    def __init__(self, root: str, settings: dict[str, Any], is_demo: bool = False) -> None:
        # With a parent, or Python's collector could destroy it on a worker's thread.
        super().__init__(QCoreApplication.instance())
        self.root, self.is_demo = root, is_demo
        self.overview = Overview(settings, {})
        self.state = QSettings(
            os.path.join(state_folder(), "app.ini"), QSettings.Format.IniFormat, self
        )
        self.worker = Worker(root, self)
        # Mining, import and checks take seconds, during which search and updates must go on.
        self.slow_worker = Worker(root, self)
        self.watcher = Watcher(root, self)
        self.watcher.changed.connect(self.refresh)
        self.opened_outputs: set[str] = set()
        self.demos: list[QObject] = []  # windows that have no parent to keep them alive
        self.verdict: Verdict | None = None
        self.is_checking = False
        self._changes_checked = 0
        self._steps: list[_Step] = []
        self.announced.connect(self._keep_step)
        self._failed_work = ""  # the key of the read whose error shows
        self.failed.connect(self._forget_failed_work)
        self._delays: list[QTimer] = []
        self._unseen: set[str] = set()
        self._is_refreshing = False

    @property
    def is_idle(self) -> bool:
        is_due = self.watcher.is_gathering or any(timer.isActive() for timer in self._delays)
        return not (is_due or self.worker.pending or self.slow_worker.pending)

    def delayed(self, milliseconds: int, work: Callable[[], None]) -> QTimer:
        """Runs `work` that long after the timer was last started. `is_idle` waits for it."""
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(work)
        self._delays.append(timer)
        return timer

    def start(self) -> None:
        """Begins to watch, takes in what happened while the app was closed, and checks the log."""
        self._when_free(lambda: self.refresh({EVERYTHING}))
        if self.overview.settings["verifyOnStart"]:
            once = Qt.ConnectionType.SingleShotConnection
            self.changed.connect(lambda: self._when_free(self.check), once)

    def _when_free(self, then: Callable[[], None]) -> None:
        """After the work that is waiting, so that what the window shows first comes first."""
        self.worker.submit(self, lambda _: None, lambda _: then(), self.report)

    def check(self) -> None:
        def keep(verdict: Verdict) -> None:
            self.verdict, self.is_checking = verdict, False
            self.checked.emit()

        def fail(error: Exception) -> None:
            self.is_checking = False
            self.report(error)
            self.checked.emit()

        self.is_checking, self._changes_checked = True, self.overview.changes
        self.checked.emit()
        self.read(self, "check", Memory.verify, keep, slow=True, failed=fail)

    def check_if_outdated(self) -> None:
        if self.verdict and not self.is_checking and self._changes_checked != self.overview.changes:
            self.check()

    def close(self) -> None:
        self.closing.emit()
        self.slow_worker.stop(_SLOW_WORK_GRACE)
        self.worker.stop()
        self.watcher.stop()
        self.state.sync()
        self.deleteLater()

    def read(
        self,
        owner: QObject,
        key: str,
        work: Callable[[Memory], Result],
        done: Callable[[Result], object],
        *,
        slow: bool = False,
        failed: Failed | None = None,
    ) -> None:
        def finish(result: Result) -> None:
            self._recover(key)
            done(result)

        worker = self.slow_worker if slow else self.worker
        worker.submit(owner, work, finish, failed or partial(self.report, work=key), key)

    def read_later(
        self,
        owner: QObject,
        key: str,
        work: Callable[[Memory], Result],
        done: Callable[[Result], object],
    ) -> None:
        """A slow read that starts once the quick ones are done, since it would slow them down."""
        self.read(
            owner,
            f"before {key}",
            lambda _: None,
            lambda _: self.read(owner, key, work, done, slow=True),
        )

    def write(
        self,
        work: Callable[[Memory], Result],
        said: str = "",
        done: Callable[[Result], object] | None = None,
        failed: Failed | None = None,
        owner: QObject | None = None,
    ) -> None:
        """Announces `said`, with Undo if `work` returns a change that can be undone.

        If `owner` has closed by then, `done` is left out and an error goes to the window.
        """

        def finish(result: Result) -> None:
            self.recovered.emit()
            if said and isinstance(result, Change) and result.op != "forget":
                self.announced.emit(said, result.id)
            elif said:
                self.announce_final(said)
            if done and isValid(owner or self):
                done(result)
            self.refresh(set())

        def fail(error: Exception) -> None:
            (failed if failed and isValid(owner or self) else self.report)(error)
            self.refresh(set())

        self.worker.submit(self, work, finish, fail)

    def silence(self, ids: list[str], on: bool) -> None:
        """Stops or resumes the notifications about these lessons or projects."""

        def work(memory: Memory) -> Change | None:
            others = [key for key in memory.settings["silenced"] if key not in ids]
            return memory.configure({"silenced": [*others, *ids * on]})

        self.write(
            work,
            tr("Its repeats will not be notified") if on else tr("Its repeats will be notified"),
        )

    def announce_final(self, said: str) -> None:
        """Tells of a change that cannot be undone here, at which Ctrl+Z therefore stops."""
        self._steps.append(_Step(said, ""))
        self.announced.emit(said, "")

    def announce_outside(self, said: str, revert: Callable[[Memory], object]) -> None:
        """Tells of a change to a file outside the store, which `revert` takes back."""
        self.announced.emit(said, "outside")
        self._steps[-1] = _Step(said, "", revert)

    def _keep_step(self, said: str, change: str) -> None:
        if change:
            self._steps.append(_Step(said, change))

    def undo_last(self) -> None:
        """Goes back through what was done in this app, but never past what cannot be undone."""
        if not self._steps:
            self.announced.emit(tr("Nothing to undo here. Earlier changes are in Audit."), "")
        elif revert := self._steps[-1].revert:
            said = tr("Undone: {what}", what=self._steps.pop().said)
            self.write(revert, done=lambda _: self.announced.emit(said, ""))
        elif self._steps[-1].change:
            self.undo(self._steps[-1].change)
        else:
            text = tr("“{what}” cannot be undone here. See Audit.", what=self._steps[-1].said)
            self.announced.emit(text, "")

    def undo(self, target: str) -> None:
        """`target` is the id of a change or of a run."""
        place = next((n for n, step in enumerate(self._steps) if step.change == target), None)
        step = None if place is None else self._steps.pop(place)

        def work(memory: Memory) -> tuple[Undone, str]:
            undone = memory.undo(target)
            return undone, _subject(memory, undone.target)

        def tell(found: tuple[Undone, str]) -> None:
            undone, subject = found
            what = step.said if step else operation(undone.target.op)[0]
            what = " · ".join(filter(None, (what, "" if subject in what else subject)))
            partly = tr("Undone, except for what was changed again later: {what}", what=what)
            self.announced.emit(partly if undone.kept else tr("Undone: {what}", what=what), "")

        def fail(error: Exception) -> None:
            if step:  # or the next Ctrl+Z would take an earlier step for this one
                self._steps.insert(place or 0, step)
            self.report(error)

        self.write(work, done=tell, failed=fail)

    def open_file(self, path: str) -> None:
        """Hands a file of the store to the program that the system has for it."""
        full = os.path.normpath(os.path.join(self.root, path))
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(full)):
            self.failed.emit(
                tr("No program is set to open such files. The file is {path}", path=full)
            )

    def report(self, error: Exception, work: str = "") -> None:
        """`work` is the key of what failed. Its next success takes the error away."""
        self.failed.emit(explained(error))
        self._failed_work = work

    def _forget_failed_work(self) -> None:
        self._failed_work = ""

    def _recover(self, work: str) -> None:
        if work and work == self._failed_work:
            self._failed_work = ""
            self.recovered.emit()

    def refresh(self, paths: set[str]) -> None:
        """Takes in the changed files. What changes meanwhile waits, so work never piles up."""
        self._unseen |= paths or {"journal"}
        if self._is_refreshing:
            return
        unseen, self._unseen, self._is_refreshing = self._unseen, set(), True
        if EVERYTHING in unseen:
            self.worker.submit(
                self, lambda _: self.watcher.start(), lambda _: None, self._unwatched
            )
        self.worker.submit(
            self, lambda memory: _take_in(memory, unseen), self._taken_in, self._stuck
        )

    def look(self) -> None:
        """A first overview from the index as it is, which is quicker than a refresh."""
        self.read(self, "look", _overview, self._looked)

    def _looked(self, overview: Overview) -> None:
        self.overview = overview._replace(conflicts=self.overview.conflicts)
        self.surveyed.emit()

    def _count_conflicts(self, disputes: list[Dispute]) -> None:
        ids = tuple(dispute.conflict.id for dispute in disputes)
        if ids != self.overview.conflicts:
            self.overview = self.overview._replace(conflicts=ids)
            self.surveyed.emit()

    def _taken_in(self, overview: Overview) -> None:
        self._is_refreshing = False
        self._recover("look")
        self._looked(overview)
        self.changed.emit()
        self.read_later(self, "conflicts", Memory.disputes, self._count_conflicts)
        if self._unseen:
            self.refresh(self._unseen)

    def _stuck(self, error: Exception) -> None:
        self._is_refreshing = False
        self.report(error, "look")

    def _unwatched(self, error: Exception) -> None:
        text = tr(
            "The store cannot be watched for changes ({error}). Press F5 to refresh. On Linux,"
            " raising fs.inotify.max_user_instances and max_user_watches may help.",
            error=error,
        )
        self.failed.emit(text)


def _subject(memory: Memory, change: Change) -> str:
    """The lesson that a change was about, if it was about only one."""
    ids = {file.id for file in change.files}
    is_one = not change.batch and (len(ids) == 1 or change.op == "ruling")
    return "".join(clip(x.headline, 60) for x in memory.lessons([change.about] * is_one))


def _take_in(memory: Memory, paths: set[str]) -> Overview:
    memory.refresh(None if EVERYTHING in paths else paths)
    return _overview(memory)


def _overview(memory: Memory) -> Overview:
    return Overview(
        memory.settings,
        memory.projects(),
        unreadable=tuple(memory.skipped_files()),
        changes=memory.count_changes(),
    )
