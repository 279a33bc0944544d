"""A session's runs beside its journal: what a failure ran, and when that next passed."""

from collections.abc import Iterable

from pitfall.learn.record import Record, Run
from pitfall.records.journal import Entry
from pitfall.store.disk import runs
from pitfall.store.store import Store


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
