"""Giving up on work that takes too long."""

import os
import signal
import sys
from collections.abc import Callable
from functools import cache
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NoReturn

if sys.platform == "win32":
    import ctypes

Job = Callable[[], str]

# After each system call an event waits this long for a thread that computes, such as a tool's.
THREAD_TURN_SECONDS = 0.00005


class Overdue(BaseException):
    """Work took too long. Not an Exception, so that the interrupted work does not swallow it."""


def end_process() -> NoReturn:
    """Exits with status 0 at once, without the interpreter's clean-up or any stuck worker."""
    if sys.platform == "win32":
        # There even os._exit can hang, on a lock that a worker held when it was stopped.
        ctypes.windll.kernel32.TerminateProcess(ctypes.c_void_p(-1), 0)  # -1 is this process
    os._exit(0)


def in_own_process(seconds: float, job: Job) -> str:
    """What `job` returns. Raises Overdue after `seconds`. Only for the main thread of our process.

    An alarm stops even a runaway pattern. Windows has none, so there the job runs on a worker.
    """
    if sys.platform == "win32":
        return on_worker(seconds, job)

    _listen_for_alarms()
    # The alarms go on, in case cleaning up blocks too.
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds / 4)
    try:
        return job()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@cache
def _listen_for_alarms() -> None:
    def interrupt(*_: object) -> None:
        raise Overdue

    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, interrupt)


class _Worker:
    """One thread for job after job, so that what a job leaves open can serve the next."""

    def __init__(self) -> None:
        self.jobs: SimpleQueue[Job | None] = SimpleQueue()
        self.results: SimpleQueue[str | BaseException] = SimpleQueue()
        Thread(target=self._work, daemon=True).start()

    def result(self, wait: float) -> str | BaseException | None:
        try:
            return self.results.get(timeout=wait)
        except Empty:
            return None

    def _work(self) -> None:
        while job := self.jobs.get():
            try:
                self.results.put(job())
            except BaseException as error:
                self.results.put(error)


_idle: list[_Worker] = []


def on_worker(seconds: float, job: Job) -> str:
    """What `job` returns, from another thread. Raises Overdue after `seconds`.

    Safe in any thread of any process. A worker that is late is left to finish and end.
    """
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    worker.jobs.put(job)
    result = worker.result(seconds)
    if result is None:
        worker.jobs.put(None)
        raise Overdue
    _idle.append(worker)
    if isinstance(result, BaseException):
        raise result
    return result


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)
