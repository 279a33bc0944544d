"""Reading the audit log."""

from collections.abc import Iterable
from typing import Any

from pitfall.records.change import Change, FileChange
from pitfall.records.errors import NotFound, Refused
from pitfall.store.disk import history
from pitfall.store.index.packing import unpack_change
from pitfall.store.index.scopes import ALL_LESSONS, LOGS, Index

# Each machine has its own chain, so a file agrees with the log if any chain last left it that way.
_UNAUDITED = """
SELECT path, id, coalesce(
    (SELECT version FROM heads WHERE heads.path = files.path ORDER BY time DESC LIMIT 1), ''
), version FROM files WHERE {where} AND problem = '' AND NOT EXISTS
    (SELECT 1 FROM heads WHERE heads.path = files.path AND heads.version = files.version)
UNION ALL
SELECT path, id, max(version), '' FROM heads
WHERE {where} AND NOT EXISTS (SELECT 1 FROM files WHERE files.path = heads.path)
GROUP BY path HAVING min(version) != ''
"""

_CHANGE_WHAT_IS_TOLD = (
    "edit", "update", "review", "wrong-fix", "resolve", "mute", "invalidate", "ruling", "recipe",
)  # fmt: skip


class Changes:
    def __init__(self, index: Index) -> None:
        self._index = index

    def get(self, prefix: str) -> Change:
        wanted = prefix.strip().lower()
        found = self._load("id >= ?1 AND id < ?1 || '~' LIMIT 2", [wanted]) if wanted else []
        if len(found) > 1:
            raise _ambiguous(wanted)
        if not found:
            raise NotFound(
                "No change has the id {prefix!r}; `pitfall audit` lists them.", prefix=prefix[:60]
            )
        return found[0]

    def select(
        self,
        *,
        op: str | None = None,
        who: str | None = None,
        about: str | None = None,
        batch: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int | None = None,
    ) -> list[Change]:
        """The matching changes, newest first. `about` is the id of any record that one touched."""
        tests = {
            "op = ?": op, "who = ?": who, "batch = ?": batch, "time >= ?": since, "time < ?": until,
            "id IN (SELECT change FROM touched WHERE touched.id = ?)": about,
        }  # fmt: skip
        where = " AND ".join(test for test, value in tests.items() if value is not None) or "1"
        values = [value for value in tests.values() if value is not None]
        newest = f"{where} ORDER BY place DESC, seq DESC LIMIT ?"
        return self._load(newest, [*values, -1 if limit is None else limit])

    def is_outdated(self, lesson_id: str, op: str) -> bool:
        """True if the lesson was reworded or dropped after its last `op`: promote or share."""
        ops = (change.op for change in self.select(about=lesson_id))
        return next((x for x in ops if x == op or x in _CHANGE_WHAT_IS_TOLD), op) != op and bool(
            self.select(op=op, about=lesson_id, limit=1)
        )

    def batch_named(self, prefix: str) -> str:
        """The batch whose id begins so, or "". Raises Refused if several ids do."""
        sql = (
            "SELECT batch, 1 FROM changes WHERE batch >= ?1 AND batch < ?1 || '~' UNION"
            " SELECT id, id = batch FROM changes WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2"
        )
        wanted = prefix.strip().lower()
        found = self._index.rows(sql, [wanted], [LOGS]) if wanted else []
        if len(found) > 1:
            raise _ambiguous(wanted)
        return found[0][0] if found and found[0][1] else ""

    def first_writer(self, record_id: str) -> str:
        """The copy of the store in which that record began."""
        sql = (
            "SELECT writer FROM changes WHERE id IN (SELECT change FROM touched"
            " WHERE touched.id = ?) ORDER BY place, seq LIMIT 1"
        )
        return "".join(writer for (writer,) in self._index.rows(sql, [record_id], [LOGS]))

    def reason(self, change: Change) -> str:
        """A change's reason. Empty if none was given, or its lesson was forgotten."""
        data = history.read(self._index.root, change.reason) if change.reason else None
        return (data or b"").decode("utf-8", "replace").partition("\n")[2]

    def count(self) -> int:
        return int(self._index.rows("SELECT count(*) FROM changes", needs=[LOGS])[0][0])

    def is_undone(self, change_or_batch: str) -> bool:
        sql = "SELECT id FROM changes WHERE undoes = ? AND undoes != ''"
        undoings = self._index.rows(sql, [change_or_batch], [LOGS])
        return any(not self.is_undone(undoing) for (undoing,) in undoings)

    def is_buried(self, tombstone: str) -> bool:
        return bool(self.buried_at(tombstone))

    def buried_at(self, tombstone: str) -> str:
        """When it was forgotten, or "". A forgotten project's tombstone is its id."""
        sql = "SELECT time FROM tombstones WHERE tombstone = ?"
        return "".join(time for (time,) in self._index.rows(sql, [tombstone], [LOGS]))

    def departed(self, prefix: str = "lessons/") -> list[str]:
        """The ids of the lessons that once had a file under that path, and now have none."""
        sql = (
            "SELECT DISTINCT id FROM heads WHERE path >= ?1 AND path < ?1 || char(1114111)"
            " AND path LIKE '%.md' AND path NOT IN (SELECT path FROM files)"
            " AND id NOT IN (SELECT id FROM lessons)"
        )
        return [key for (key,) in self._index.rows(sql, [prefix], [LOGS, ALL_LESSONS])]

    def unaudited(self, prefixes: Iterable[str], needs: list[str]) -> list[FileChange]:
        """How the indexed files under these paths differ from what the log last said of them."""
        sql = _UNAUDITED.format(where="path >= ?1 AND path < ?1 || char(1114111)")
        rows = (
            row for prefix in prefixes for row in self._index.rows(sql, [prefix], [LOGS, *needs])
        )
        return list(map(FileChange._make, rows))

    def heads(self, record_id: str) -> list[tuple[str, str]]:
        """The version and the path of a record, as each machine's log last had them."""
        sql = "SELECT version, path FROM heads WHERE id = ? AND version != ''"
        return self._index.rows(sql, [record_id], [LOGS])

    def _load(self, where: str, values: list[Any]) -> list[Change]:
        rows = self._index.rows(f"SELECT data FROM changes WHERE {where}", values, [LOGS])
        return [unpack_change(data) for (data,) in rows]


def _ambiguous(wanted: str) -> Refused:
    return Refused(
        "Several changes have an id that starts with {wanted}. Give more of it.", wanted=wanted
    )
