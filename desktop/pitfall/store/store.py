"""One store: its lock, its readers and its two ways of writing."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, Self

from pitfall.records import times
from pitfall.records.change import HOOK, Actor, Change
from pitfall.records.errors import Refused, Unreadable, Unusable
from pitfall.records.journal import Entry, Evidence
from pitfall.records.phrases import from_data
from pitfall.store import erasing
from pitfall.store.disk import atomic, config, documents, joining, json_cache, lock, ndjson
from pitfall.store.disk import evidence as evidence_files
from pitfall.store.disk.documents import Document
from pitfall.store.disk.machine import machine_id, writer_name
from pitfall.store.index.file_index import CONFLICTS, PROJECTS
from pitfall.store.index.scopes import ALL_LESSONS, LOGS, Index, lessons_of
from pitfall.store.queries.audit import Changes
from pitfall.store.queries.journal import Entries
from pitfall.store.queries.lessons import Lessons
from pitfall.store.queries.projects_conflicts import Conflicts, Projects
from pitfall.store.writing import Write, Writer, draft

_FIRST_FILES = {
    ".gitignore": "/cache/\n/inbox/\n/lock\n/summaries/\n.*.tmp\n",
    ".gitattributes": "* -text\nproject.yaml merge=union\n*.ndjson merge=union\n",
    "config.yaml": "format: 1\n",
}


class Store:
    """An open store, for one thread. With `for_hook`, no read rebuilds the whole index."""

    def __init__(self, root: str, *, for_hook: bool = False, cache_kb: int = 0) -> None:
        self.root = root
        json_cache.settings(root)  # refuses a newer format before anything is touched
        self.index = Index(root, for_hook)
        if cache_kb:
            self.index.database.cache_kb = cache_kb
        self.lessons = Lessons(self.index)
        self.entries = Entries(self.index)
        self.changes = Changes(self.index)
        self.projects = Projects(self.index)
        self.conflicts = Conflicts(self.index)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.index.database.close()

    @property
    def settings(self) -> dict[str, Any]:
        return json_cache.settings(self.root)

    @cached_property
    def machine(self) -> str:
        return machine_id()

    @cached_property
    def writer_name(self) -> str:
        return writer_name(self.root)

    @contextmanager
    def locked(self, wait: float = 5.0, budget: float | None = None) -> Iterator[None]:
        """Holds the lock; re-entrant. Raises Busy after `wait` seconds, or `budget` of indexing."""
        if self.index.is_locked:
            yield
            return
        try:
            json_cache.settings(self.root)
            self.index.database.back_to_disk()
            if not self.index.has(LOGS):
                self.index.update(LOGS, budget)
            with lock.held(os.path.join(self.root, "lock"), wait):
                try:
                    self.index.is_locked = True
                    self._prepare()
                    yield
                finally:
                    self.index.is_locked = False
        except OSError as error:
            raise Unusable(
                "Cannot write to {filename}: {reason}. Free some space, or check its permissions.",
                filename=error.filename or self.root,
                reason=error.strerror or error,
            ) from error

    def reindex(
        self, project_ids: Iterable[str] | None = None, budget: float | None = None
    ) -> None:
        """Brings the index up to date with these projects' files, or with all. Needs no lock."""
        self.index.update(PROJECTS)
        self.index.update(LOGS, budget)  # before the lessons, since it says which matter most
        for scope in lessons_of(project_ids) + ([CONFLICTS] if project_ids is None else []):
            self.index.update(scope)

    def scan(self, project_ids: Iterable[str] | None = None) -> None:
        """Notices and audits hand edits, and joins the sides of a lesson that git could not."""
        chosen = None if project_ids is None else list(project_ids)
        self.reindex(chosen)
        if chosen is None:
            prefixes, needs = [""], [PROJECTS, ALL_LESSONS, CONFLICTS]
        else:
            prefixes, needs = [f"lessons/{key}/" for key in chosen], lessons_of(chosen)
        if self.changes.unaudited(prefixes, needs):
            with self.locked():
                self._writer.audit_hand_edits(prefixes, needs)
                for file in self.changes.unaudited(prefixes, needs):
                    if sides := self._writer.merge_sides(file.path):
                        with suppress(Refused):  # too large to write; it is read as joined
                            self.commit("sync", HOOK, put=[joining.joined(*sides)])

    def follow_forgettings(self) -> None:
        """Erases here what a synced copy forgot. After a full `scan`."""
        if self.changes.count() and (found := erasing.from_elsewhere(self.index, self.writer_name)):
            with self.locked():
                erasing.erase_after_sync(self.index, found)

    def commit(
        self,
        op: str,
        actor: Actor,
        put: Iterable[Document] = (),
        delete: Iterable[Document] = (),
        reason: str = "",
        about: str = "",
        tombstones: Iterable[str] = (),
    ) -> Change:
        """Writes records as one audited change. Raises Stale if one changed since it was read."""
        writes = []
        for document in put:
            path, data = documents.path_of(document), documents.render(document)
            moves = document.path not in ("", path)
            writes.append(Write(path, document.id, "" if moves else document.version, data))
            if moves:
                writes.append(Write(document.path, document.id, document.version, None))
            sides = self._writer.merge_sides(document.path)
            if sides and joining.contradict(*sides):  # kept as a copy, which becomes a conflict
                data = documents.render(joining.joined(*reversed(sides)))
                writes.append(
                    Write(f"{path[:-3]}.{sides[0].version[:8]}.md", document.id, "", data)
                )
        writes += [Write(gone.path, gone.id, gone.version, None) for gone in delete]
        about = about or (writes[0].id if writes else "")
        change = draft(op, actor)._replace(about=about, tombstones=tuple(tombstones))
        return self.apply(change, writes, reason)

    def apply(self, change: Change, writes: list[Write], reason: str = "") -> Change:
        with self.locked():
            applied = self._writer.apply(change, writes, reason)
        if change.who == "person":
            with suppress(OSError):  # the guard of a running session watches this file
                atomic.replace(os.path.join(self.root, "cache", "ruled"), b"", durable=False)
        return applied

    def record(self, entries: Iterable[Entry], evidence: Iterable[Evidence] = ()) -> None:
        """Appends to the journal. Recording an entry twice counts it once."""
        data, evidence = ndjson.encode(map(ndjson.sparse, entries)), list(evidence)
        with self.locked():
            log = self._todays_log()
            if evidence:
                evidence_files.append(self.root, log, evidence)
            if data:
                atomic.append_lines(os.path.join(self.root, "journal", log), data)
                self.index.update_log(f"journal/{log}")

    def restate(self, evidence: Evidence) -> None:
        """Replaces an entry's evidence, by a later row in the log that holds it."""
        with self.locked():
            for log in self.entries.logs_of([evidence.id]):
                evidence_files.append(self.root, log, [evidence])

    def evidence(self, entries: Iterable[Entry]) -> dict[str, Evidence]:
        """The evidence that is still kept of these entries, by entry id."""
        found = {}
        for log, ids in self.entries.logs_of(entry.id for entry in entries).items():
            found.update(evidence_files.read(self.root, log, ids))
        return found

    def problems(self) -> list[Unreadable]:
        """The files, and the lines of config.yaml, that are being skipped."""
        sql = "SELECT path, line, problem, data FROM files WHERE problem != ''"
        rows = self.index.rows(sql, needs=[PROJECTS, ALL_LESSONS, CONFLICTS])
        return config.read(self.root).problems + [
            Unreadable(path, line, from_data(json.loads(data)) if data else cause)
            for path, line, cause, data in rows
        ]

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.index, self.writer_name)

    def _todays_log(self) -> str:
        return f"{times.now()[:10]}.{self.writer_name}.ndjson"

    def _prepare(self) -> None:
        if not any(os.path.exists(f"{self.root}/{name}") for name in ("journal", "audit")):
            self._initialise()
        self._writer.recover()
        self.index.update_log(f"journal/{self._todays_log()}")

    def _initialise(self) -> None:
        with suppress(OSError):  # some file systems have no permissions
            os.chmod(self.root, 0o700)
        for name, text in _FIRST_FILES.items():
            if not os.path.exists(f"{self.root}/{name}"):
                atomic.replace(f"{self.root}/{name}", text.encode())
