"""Reading the records that are few enough to load whole: projects and conflicts."""

import json

from pitfall.records.conflict import Conflict
from pitfall.records.errors import NotFound, Refused
from pitfall.records.project import Project
from pitfall.store.index.file_index import CONFLICTS, PROJECTS
from pitfall.store.index.packing import unpack_conflict, unpack_project
from pitfall.store.index.scopes import ALL_LESSONS, Index

_IN_FOLDER = "SELECT data FROM files WHERE folder = ? AND problem = ''"


class Projects:
    def __init__(self, index: Index) -> None:
        self._index = index

    def all(self) -> list[Project]:
        rows = self._index.rows(_IN_FOLDER, [PROJECTS], [PROJECTS])
        return [unpack_project(data) for (data,) in rows]

    def get(self, project_id: str) -> Project | None:
        rows = self._index.rows(f"{_IN_FOLDER} AND id = ?", [PROJECTS, project_id], [PROJECTS])
        return unpack_project(rows[0][0]) if rows else None


class Conflicts:
    def __init__(self, index: Index) -> None:
        self._index = index

    def all(self) -> list[Conflict]:
        """Every conflict, oldest first, ruled ones included."""
        if self._index.is_locked:
            self._index.update(CONFLICTS)
        rows = self._index.rows(_IN_FOLDER, [CONFLICTS], [CONFLICTS])
        return sorted((unpack_conflict(data) for (data,) in rows), key=lambda c: (c.created, c.id))

    def count_of_the_held(self) -> int:
        """How many open conflicts are about something that the gate holds of an active lesson."""
        held = [x.b.lesson for x in self.all() if x.is_open and x.kind == "risky-fix"]
        sql = (
            "SELECT count(*) FROM json_each(?) WHERE EXISTS"
            " (SELECT 1 FROM lessons WHERE lessons.id = value AND +status = 'active')"
        )
        return int(self._index.rows(sql, [json.dumps(held)], [ALL_LESSONS])[0][0])

    def get(self, prefix: str) -> Conflict:
        wanted = prefix.strip().lower()
        found = [conflict for conflict in self.all() if wanted and conflict.id.startswith(wanted)]
        if len(found) > 1:
            raise Refused(
                "Several conflicts have an id that starts with {wanted}. Give more of it.",
                wanted=wanted,
            )
        if not found:
            raise NotFound(
                "No conflict has the id {prefix!r}; `pitfall conflicts` lists them.",
                prefix=prefix[:60],
            )
        return found[0]
