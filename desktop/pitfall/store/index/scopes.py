"""Queries that first index whatever they need and the index does not have yet."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from pitfall.records.errors import Busy
from pitfall.store.index import file_index, log_index
from pitfall.store.index.database import Database

LOGS, ALL_LESSONS = "logs", "lessons"

_HURRIED_SECONDS = 0.9  # of indexing, in one event
_LEAST_SECONDS = 0.1


def lessons_of(projects: Iterable[str] | None) -> list[str]:
    """The scopes that hold these projects' lessons."""
    return [ALL_LESSONS] if projects is None else [f"lessons/{project}" for project in projects]


def one_of(column: str, values: Sequence[Any]) -> str:
    return f"{column} IN ({','.join('?' * len(values))})"


class Index:
    def __init__(self, root: str, for_hook: bool) -> None:
        self.root = root
        self.database = Database(root, wait=0.2 if for_hook else 5)
        self.for_hook = for_hook
        self.is_locked = False  # whether this process holds the writers' lock
        self._relied_on: set[str] = set()
        self._openings = 0
        self.begin_event()

    def begin_event(self) -> None:
        """The hook's index gets a new share of time."""
        self._seconds_left = _HURRIED_SECONDS
        self._put_off: set[str] = set()

    def rows(
        self, sql: str, parameters: Sequence[Any] = (), needs: Iterable[str] = ()
    ) -> list[Any]:
        needed = list(needs)
        self._relied_on.update(needed)

        def work() -> list[Any]:
            # If the index was begun anew, a query that follows up on others needs what they did.
            is_new = self._openings != self.database.openings
            for scope in dict.fromkeys([*needed, *(self._relied_on if is_new else ())]):
                self._ensure(scope)
            self._openings = self.database.openings
            return self.database.rows(sql, parameters)

        return self.database.attempt(work)

    def has(self, scope: str) -> bool:
        def work() -> bool:
            enough = {scope, ALL_LESSONS} if scope.startswith("lessons/") else {scope}
            if enough.isdisjoint(self.database.scopes):
                self.database.scopes.update(
                    row[0] for row in self.database.rows("SELECT scope FROM indexed")
                )
            return not enough.isdisjoint(self.database.scopes)

        return self.database.attempt(work)

    def update(self, scope: str, budget: float | None = None) -> None:
        """Looks at the scope's files again. Raises Busy if the logs outlast `budget` seconds."""
        self.database.attempt(lambda: self._update(scope, budget))

    def mark(self, scope: str) -> None:
        """Notes that the scope is indexed."""

        def work() -> None:
            with self.database.writing() as connection:
                connection.execute("INSERT OR IGNORE INTO indexed VALUES (?)", [scope])

        if not self.has(scope):
            self.database.attempt(work)

    def update_paths(self, paths: list[str]) -> None:
        self.database.attempt(lambda: file_index.index_paths(self.database, self.root, paths))

    def update_log(self, path: str) -> None:
        self.database.attempt(lambda: log_index.index_log(self.database, self.root, path))

    def _ensure(self, scope: str) -> None:
        # Project files are few, and a changed mode must count at once, so they are always checked.
        if self.has(scope) and scope != file_index.PROJECTS and scope not in self._put_off:
            return
        if self.for_hook and (scope == ALL_LESSONS or (scope == LOGS and not self.is_locked)):
            return
        if self.is_locked:
            self._update(scope, None)
        else:
            with suppress(Busy):  # a reader makes do with what is there
                self._update(scope, None)

    def _update(self, scope: str, budget: float | None) -> None:
        """Raises Busy if a part is left for the next event. Readers make do with the rest."""
        database, began = self.database, time.monotonic()
        if self.for_hook and (budget or scope.startswith("lessons/")):
            budget = max(_LEAST_SECONDS, min(budget or _HURRIED_SECONDS, self._seconds_left))
        deadline = None if budget is None else began + budget
        if scope in self._put_off:
            is_done = False
        elif scope == LOGS:
            is_done = log_index.index_all(database, self.root, deadline)
        elif scope == ALL_LESSONS:
            folders = file_index.lesson_folders(database, self.root)
            is_done = all(file_index.index_folder(database, self.root, x) for x in folders)
        else:
            is_done = file_index.index_folder(database, self.root, scope, deadline)
        self._seconds_left -= time.monotonic() - began
        if not is_done:
            if self.for_hook:
                self._put_off.add(scope)
            raise Busy("The store's index is being rebuilt. Try again in a moment.")
        self.mark(scope)
