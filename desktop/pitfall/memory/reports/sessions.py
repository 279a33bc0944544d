"""Sessions: which there are, which are running, and what their failures ran."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

from pitfall.learn.record import Record, Run
from pitfall.records import times
from pitfall.records.errors import NotFound, Refused
from pitfall.records.ids import session_id
from pitfall.records.journal import Entry
from pitfall.store.disk import runs
from pitfall.store.queries import figures
from pitfall.store.store import Store

QUIET_MINUTES = 30  # after which a session that sent no end is no longer running
_SILENT_DAYS = 3  # that a running session may go without an entry in the journal
_LATEST_BYTES = 100_000  # of a project's runs, in which a session's last run is looked for


class Session(NamedTuple):
    id: str
    harness: str
    project: str  # the id of the one in which it began
    started: str
    last_active: str
    is_running: bool
    failures: int  # ordinary work included
    hits: int  # those of them that belong to a pitfall
    lost_calls: int
    lost_seconds: int
    is_stuck: bool = False  # `stuck.marked` fills this in


def list_sessions(
    store: Store, project: str | None = None, limit: int = 100, offset: int = 0
) -> list[Session]:
    """One page of all sessions: the running ones first, then by their last activity."""
    running = running_sessions(store, project)
    ids = {session.id for session in running}
    latest = figures.latest_sessions(store.index, project, limit + offset + len(running))
    start, end = (max(at - len(running), 0) for at in (offset, offset + limit))
    others = _sessions(store, [key for key in latest if key not in ids][start:end])
    return running[offset : offset + limit] + others


def count_sessions(store: Store, project: str | None = None) -> int:
    return figures.session_count(store.index, project)


def running_sessions(store: Store, project: str | None = None) -> list[Session]:
    """Those with no end and with a run or an entry in the last half hour, the latest first."""
    ids = figures.unended_sessions(store.index, project, _ago(days=_SILENT_DAYS))
    running = (session for session in _sessions(store, ids) if session.is_running)
    return sorted(running, key=lambda session: session.last_active, reverse=True)


def find_session(store: Store, prefix: str | None = None, project: str | None = None) -> Session:
    """By its id or a beginning that only one has; else the latest. Raises NotFound or Refused."""
    if prefix is None:
        ids = [x.id for x in running_sessions(store, project)[:1]]
        ids += figures.latest_sessions(store.index, project, 1)
        if not ids:
            raise NotFound("No session has been recorded yet. Connect a harness first.")
        return max(_sessions(store, ids), key=lambda session: session.last_active)
    wanted = session_id(prefix.strip())
    ids = figures.sessions_starting(store.index, wanted) if wanted else []
    if not ids:
        raise NotFound(
            "No session has the id {prefix!r}; `pitfall session --list` shows them.",
            prefix=prefix[:60],
        )
    if ids[1:] and ids[0] != wanted:
        raise Refused(
            "Several sessions have an id that starts with {wanted}. Give more of it.", wanted=wanted
        )
    return _sessions(store, ids[:1])[0]


def _sessions(store: Store, ids: list[str]) -> list[Session]:
    @cache
    def record_of(project: str) -> Record:
        return Record(runs.latest(store.root, project, _LATEST_BYTES))

    quiet, silent, found = _ago(minutes=QUIET_MINUTES), _ago(days=_SILENT_DAYS), {}
    for (
        key,
        harness,
        project,
        started,
        last,
        has_ended,
        projects,
        *counts,
    ) in figures.session_totals(store.index, ids):
        for each in projects.split(",") if last > silent and not has_ended else ():
            last = max([last, *(run.time for run in record_of(each).of_session(key))])
        is_running = last > quiet and not has_ended
        found[key] = Session(key, harness, project, started, last, is_running, *counts)
    return [found[key] for key in ids if key in found]


def _ago(**span: int) -> str:
    return times.stamp(datetime.now(UTC) - timedelta(**span))


class SessionRuns:
    """Empty for a session whose runs have expired, or lie behind the record's latest part."""

    def __init__(self, store: Store, entries: Iterable[Entry]) -> None:
        entries = list(entries)
        self._failed_at = {entry.time for entry in entries if entry.kind == "failure"}
        self.all: list[Run] = []
        for session, project in {(entry.session, entry.project) for entry in entries}:
            self.all += Record(runs.latest(store.root, project)).of_session(session)
        self.all.sort(key=lambda run: run.time)

    def after(self, failure: Entry) -> list[Run]:
        """Those of later calls that did not fail."""
        return [x for x in self.all if x.time > failure.time and x.time not in self._failed_at]

    def next_pass(self, failure: Entry) -> Run | None:
        """The first later run of the failed command in a call that did not fail."""
        own = [run for run in self.all if run.time == failure.time and run.outcome != "passed"]
        blamed = [run for run in own if run.signature] or [run for run in own if run.activity]
        openings = {run.opening for run in blamed or own[:1]}
        return next((run for run in self.after(failure) if run.opening in openings), None)
