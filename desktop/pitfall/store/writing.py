"""Changes to lesson, project and conflict files, in an order that survives a crash.

A marker goes to inbox/, versions to history/, one record to the audit log, and only then are the
files replaced. Whoever finds the marker completes the change if its record was written, and
otherwise erases the versions, which no later `forget` would know of.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from pitfall.records import times
from pitfall.records.change import HOOK, Actor, Change, FileChange
from pitfall.records.errors import Stale
from pitfall.records.ids import new_id, sha256
from pitfall.records.lesson import Lesson
from pitfall.records.secrets import MASK, mask, masked
from pitfall.store import erasing
from pitfall.store.disk import atomic, audit, documents, history
from pitfall.store.index.file_index import is_document
from pitfall.store.index.scopes import Index
from pitfall.store.queries.audit import Changes

_MAX_REASON_CHARACTERS = 2000


class Write(NamedTuple):
    path: str
    id: str
    expected: str  # the version that was read; empty for a new file
    data: bytes | None  # None deletes


def marker_path(root: str) -> str:
    return os.path.join(root, "inbox", "unfinished-change")


def draft(op: str, actor: Actor) -> Change:
    return Change(new_id(), 0, times.now(), op, actor.who, actor.session, actor.batch)


class Writer:
    """Every method needs the lock."""

    def __init__(self, index: Index, name: str) -> None:
        self._index, self._root, self._name = index, index.root, name

    def apply(self, change: Change, writes: list[Write], reason: str = "") -> Change:
        self.recover()  # an earlier change under this hold of the lock may have failed midway
        paths = [write.path for write in writes]
        self._index.update_paths(paths)
        self.audit_hand_edits(paths, needs=[])
        for write in writes:
            if not is_document(write.path) or self._version(write.path) != write.expected:
                raise _changed_meanwhile(write.path)
        changed = [
            FileChange(path, key, before, sha256(data) if data else "")
            for path, key, before, data in writes
        ]
        change = change._replace(files=tuple(f for f in changed if f.before != f.after))
        texts = [write.data for write in writes if write.data]
        if reason:
            # Under its change's id, so that forgetting one lesson never erases another's reason.
            texts.append(f"{change.id}\n{masked(reason)[:_MAX_REASON_CHARACTERS]}".encode())
            change = change._replace(reason=sha256(texts[-1]))
        new = [v for v in map(sha256, texts) if history.read(self._root, v) is None]
        atomic.append_lines(marker_path(self._root), " ".join([change.id, *new]).encode())
        for text in texts:
            history.keep(self._root, text)
        log, (change,) = audit.append(self._root, self._name, [change])
        if overtaken := self._finish(change, log):
            raise _changed_meanwhile(overtaken[0])
        return change

    def recover(self) -> None:
        marker = atomic.read(marker_path(self._root))
        if marker is None:
            return
        change_id, *new_versions = marker.decode("ascii", "replace").split(" ")
        projects = atomic.names_in(f"{self._root}/lessons")
        for folder in ("history", "conflicts", "evidence", *(f"lessons/{p}" for p in projects)):
            atomic.remove_temporaries(f"{self._root}/{folder}")
        # From any writer's log: the store may have been moved since the crash.
        writers = {audit.writer_of(name) for name in atomic.names_in(f"{self._root}/audit")}
        for writer in writers:
            last = audit.last_change(self._root, writer)
            if last and last.id == change_id:
                self._finish(last, audit.own_logs(self._root, writer)[-1])
                return
        for version in new_versions:
            history.erase(self._root, version)
        atomic.remove(marker_path(self._root))

    def audit_hand_edits(self, prefixes: Iterable[str], needs: list[str]) -> None:
        """Records how the files under these paths differ from the log, as a person's doing."""
        changes, prefixes = Changes(self._index), list(prefixes)
        suspects = changes.unaudited(prefixes, needs)
        if not suspects:
            return
        # The index, or another machine's log, may merely be behind.
        self._index.update("logs")
        self._index.update_paths([suspect.path for suspect in suspects])
        drafts = [
            self._doing(edit)._replace(about=edit.id, files=(edit,))
            for edit in changes.unaudited(prefixes, needs)
            if self._keep_hand_edit(edit)
        ]
        if drafts:
            self._index.update_log(audit.append(self._root, self._name, drafts)[0])

    def merge_sides(self, path: str) -> tuple[Lesson, Lesson] | None:
        """Ours and theirs, if git left conflict markers in that lesson's file."""
        data = atomic.read(f"{self._root}/{path}") if path else None
        if not data or b"<<<<<<< " not in data:
            return None
        return documents.merge_sides(path, data)

    def _doing(self, edit: FileChange) -> Change:
        """A hand edit makes a lesson's words a person's, which a sync's copy or merge must not."""
        heads = dict(Changes(self._index).heads(edit.id))
        others = (path for path in heads.values() if path != edit.path and is_document(path))
        is_a_copy = any(map(self._version, others))
        *sides, lines = (
            set((history.read(self._root, version) or b"").splitlines())
            for version in (*heads, edit.after)
        )
        is_merged = lines <= set().union(*sides) and not any(lines <= side for side in sides)
        is_synced = edit.after and (is_merged if edit.before else is_a_copy)
        return draft("sync", HOOK) if is_synced else draft("hand-edit", Actor("file"))

    def _keep_hand_edit(self, edit: FileChange) -> bool:
        if self.merge_sides(edit.path):
            return False  # git's doing, which the next scan settles
        data = atomic.read(f"{self._root}/{edit.path}")
        if (sha256(data) if data is not None else "") != edit.after:
            return False  # edited again just now; the next look will see it
        if data is not None:
            text = data.decode("utf-8-sig")
            if mask(text) != text:
                data = documents.render(documents.parse(edit.path, data))
                if MASK.encode() not in data:  # it was in a comment, and the mark must show
                    data = mask(text).encode()
            history.keep(self._root, data, edit.after)
        return True

    def _finish(self, change: Change, log: str) -> list[str]:
        """Returns the paths that someone else changed first; they are left as they are."""
        overtaken = []
        for path, _, before, after in change.files:
            version = self._version(path) if is_document(path) else after
            data = history.read(self._root, after) if after else None
            if version == before and data:
                atomic.replace(os.path.realpath(f"{self._root}/{path}"), data)
            elif version == before and not after:
                atomic.remove(f"{self._root}/{path}")
            elif version != after:
                overtaken.append(path)
        self._index.update_log(log)
        self._index.update_paths([file.path for file in change.files])
        if change.op in ("forget", "erase"):
            erasing.erase(self._index, change)
        atomic.remove(marker_path(self._root))
        return overtaken

    def _version(self, path: str) -> str:
        data = atomic.read(f"{self._root}/{path}")
        return "" if data is None else sha256(data)


def _changed_meanwhile(path: str) -> Stale:
    return Stale(
        "{path} changed in the meantime, so it was left as it is. Look at it again.", path=path
    )
