"""Memory work, in order and off the GUI thread. Each job ends in one call on the GUI thread."""

import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from pitfall.front import Memory
from pitfall.records.errors import PitfallError
from pitfall.ui import language
from pitfall.ui.language import tr

Result = TypeVar("Result")
Failed = Callable[[Exception], object]
_CACHE_KB = 4000


def explained(error: Exception) -> str:
    if isinstance(error, PitfallError):
        return tr(str(error))
    if isinstance(error, OSError):
        return tr("{error}. Check the path, its permissions and the free space.", error=error)
    cause = f"{type(error).__name__}: {error}"
    return tr("Something unexpected went wrong ({cause}). Try again, or run Doctor.", cause=cause)


@dataclass(eq=False)
class _Job:
    owner: QObject
    work: Callable[[Memory], Any]
    done: Callable[[Any], object]
    failed: Failed
    key: tuple[int, str] | None


class Worker(QObject):
    _finished = Signal()

    def __init__(self, root: str, parent: QObject) -> None:
        super().__init__(parent)
        self._root = root
        self._memory: Memory | None = None
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._results: SimpleQueue[tuple[_Job, Any, Exception | None]] = SimpleQueue()
        self._newest: dict[tuple[int, str], _Job] = {}
        self._is_stopped = False
        self._delivered = threading.Semaphore(0)
        self.pending = 0
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name="store", daemon=True)
        self._thread.start()

    def submit(
        self,
        owner: QObject,
        work: Callable[[Memory], Result],
        done: Callable[[Result], object],
        failed: Failed,
        key: str = "",
    ) -> None:
        """A job with a `key` is a read, which its owner's next one with that key makes needless."""
        job = _Job(owner, work, done, failed, (id(owner), key) if key else None)
        if job.key:
            self._newest[job.key] = job
        self.pending += 1
        self._jobs.put(job)

    def stop(self, wait: float | None = None) -> None:
        """Writes that were asked for are still made."""
        self._is_stopped = True
        self._newest.clear()
        self._jobs.put(None)
        self._delivered.release()
        self._thread.join(wait)

    def _serve(self) -> None:
        while job := self._jobs.get():
            self._results.put((job, *self._outcome(job)))
            del job  # so that no widget's last reference is dropped on this thread
            if not self._is_stopped:
                self._finished.emit()
                # Building a page takes twice as long while this thread wants the interpreter.
                self._delivered.acquire()
        if self._memory:
            self._memory.close()

    def _outcome(self, job: _Job) -> tuple[Any, Exception | None]:
        if job.key and self._newest.get(job.key) is not job:
            return None, _Needless()
        try:
            if self._memory is None:
                self._memory = Memory(self._root, cache_kb=_CACHE_KB)
            self._memory.language = language.current()
            return job.work(self._memory), None
        except Exception as error:
            if not isinstance(error, PitfallError | OSError):
                traceback.print_exception(error)
            return None, error

    def _deliver(self) -> None:
        try:
            self._hand_over(*self._results.get())
        finally:
            self._delivered.release()

    def _hand_over(self, job: _Job, result: Any, error: Exception | None) -> None:
        self.pending -= 1
        if job.key and self._newest.get(job.key) is job:
            del self._newest[job.key]
        if self._is_stopped or isinstance(error, _Needless) or not isValid(job.owner):
            return
        if error:
            job.failed(error)
            return
        try:
            job.done(result)
        except Exception as fault:  # there may be no console for Qt to print it on
            job.failed(fault)
            raise


class _Needless(Exception):
    """A newer job with the same key was waiting."""
