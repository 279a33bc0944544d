"""Reading the journal."""

import json
from collections.abc import Iterable
from typing import Any

from pitfall.records.journal import Entry
from pitfall.store.index.scopes import LOGS, Index, one_of
from pitfall.store.queries.tallies import merged_lessons

_COLUMNS = ", ".join(Entry._fields)


class Entries:
    def __init__(self, index: Index) -> None:
        self._index = index

    def has(self, entry_id: str) -> bool:
        return self.get(entry_id) is not None

    def get(self, entry_id: str) -> Entry | None:
        """The entry with that id, as it was last stated."""
        found = self._load("id = ? ORDER BY rowid DESC LIMIT 1", [entry_id])
        return found[0] if found else None

    def select(
        self,
        *,
        kind: str | None = None,
        session: str | None = None,
        project: str | None = None,
        lesson: str | None = None,
        signature: str | None = None,
        since: str | None = None,
        until: str | None = None,
        unlinked: bool = False,
        limit: int | None = None,
    ) -> list[Entry]:
        """The matching entries, oldest first; with `limit`, the newest. `until` is not included.

        `lesson` includes the lessons merged into it. `unlinked` keeps those with no lesson.
        """
        tests = {
            "kind = ?": kind, "session = ?": session, "project = ?": project,
            "signature = ?": signature, "time >= ?": since, "time < ?": until,
        }  # fmt: skip
        where = [test for test, value in tests.items() if value is not None]
        values: list[Any] = [value for value in tests.values() if value is not None]
        if lesson is not None:
            family = [lesson, *merged_lessons(self._index).get(lesson, ())]
            where.append(one_of("lesson", family))
            values += family
        if unlinked:
            where.append("+lesson = ''")
        newest = f"{' AND '.join(where) or 1} ORDER BY time DESC, rowid DESC LIMIT ?"
        found = self._load(newest, [*values, -1 if limit is None else limit])
        return list({entry.id: entry for entry in reversed(found)}.values())

    def that_told(self, lessons: set[str]) -> list[Entry]:
        """The briefings that held any of these lessons."""
        return [x for x in self._load("kind = 'briefing'", []) if not lessons.isdisjoint(x.told)]

    def session_starts(self, project: str, limit: int) -> list[str]:
        """The times at which the project's latest sessions began, newest first."""
        sql = (
            "SELECT time FROM entries WHERE kind = 'start' AND project = ? ORDER BY 1 DESC LIMIT ?"
        )
        return [time for (time,) in self._index.rows(sql, [project, limit], [LOGS])]

    def met_by_batch(self, batch: str) -> dict[str, int]:
        """The lessons that a mining run met, commonest first, each with its mined failures
        outside the session in which it first happened."""
        sql = """
            WITH first AS (
                SELECT lesson, session, min(time) FROM entries
                WHERE kind = 'failure' AND lesson IN (
                    SELECT lesson FROM entries WHERE batch = ?1 AND lesson != ''
                    UNION SELECT about FROM changes WHERE batch = ?1 AND about != ''
                ) GROUP BY 1
            )
            SELECT lesson, sum(entries.session != first.session AND batch != '')
            FROM entries JOIN first USING (lesson) WHERE kind = 'failure'
            GROUP BY 1 ORDER BY count(*) DESC, 1
        """
        return dict(self._index.rows(sql, [batch], [LOGS]))

    def logs_of(self, ids: Iterable[str]) -> dict[str, set[str]]:
        """The ids, by the name of the log that holds their evidence."""
        logs: dict[str, set[str]] = {}
        sql = "SELECT log, id FROM entries WHERE id IN (SELECT value FROM json_each(?))"
        for log, entry_id in self._index.rows(sql, [json.dumps(list(ids))], [LOGS]):
            logs.setdefault(log, set()).add(entry_id)
        return logs

    def _load(self, where: str, values: list[Any]) -> list[Entry]:
        rows = self._index.rows(f"SELECT {_COLUMNS} FROM entries WHERE {where}", values, [LOGS])
        return [Entry._make((*row[:-1], tuple(row[-1].split()))) for row in rows]
