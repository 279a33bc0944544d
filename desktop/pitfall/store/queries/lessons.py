"""Reading lessons."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from pitfall.records.errors import NotFound, Refused
from pitfall.records.lesson import Lesson
from pitfall.records.sameness import fingerprint, topic_key
from pitfall.store.index.packing import unpack_lesson
from pitfall.store.index.scopes import ALL_LESSONS, LOGS, Index, lessons_of, one_of
from pitfall.store.queries.tallies import merged_lessons, tallies

Choice = Iterable[str] | None

_IN_LIST = "IN (SELECT value FROM json_each(?))"


class Lessons:
    def __init__(self, index: Index) -> None:
        self._index = index

    def find(self, lesson_id: str) -> Lesson | None:
        found = self._current("id = ?", [lesson_id], []) or self._current(
            "id = ?", [lesson_id], [ALL_LESSONS]
        )
        return found[0] if found else None

    def get(self, prefix: str) -> Lesson:
        """The lesson with that id, or with the only id that starts so. Raises NotFound."""
        wanted = prefix.strip().lower()
        if wanted.isascii() and (exact := self.find(wanted)):
            return exact
        ids = self.ids_starting(wanted) if wanted and wanted.isascii() else []
        if len(ids) > 1:
            raise Refused(
                "Several lessons have an id that starts with {wanted}. Give more of it.",
                wanted=wanted,
            )
        if ids and (lesson := self.find(ids[0])):
            return lesson
        raise NotFound(
            "No lesson has the id {prefix!r}. List the lessons to see their ids.",
            prefix=prefix[:60],
        )

    def ids_starting(
        self, prefix: str, projects: Choice = None, statuses: Choice = None, kinds: Choice = None
    ) -> list[str]:
        where, values, needs = _filter(project=projects, status=statuses, kind=kinds)
        sql = f"SELECT DISTINCT id FROM lessons WHERE id >= ? AND id < ? AND {where}"
        return [row[0] for row in self._index.rows(sql, [prefix, f"{prefix}~", *values], needs)]

    def many(self, ids: Iterable[str]) -> list[Lesson]:
        """The lessons with these ids, in the order given, without those that do not exist."""
        wanted = list(ids)
        found = {x.id: x for x in self._load(f"id {_IN_LIST}", [json.dumps(wanted)], [ALL_LESSONS])}
        return [found[lesson_id] for lesson_id in wanted if lesson_id in found]

    def select(
        self, projects: Choice = None, statuses: Choice = None, kinds: Choice = None
    ) -> list[Lesson]:
        return self._load(*_filter(project=projects, status=statuses, kind=kinds))

    def count(
        self,
        projects: Choice = None,
        statuses: Choice = None,
        kinds: Choice = None,
        sources: Choice = None,
    ) -> int:
        where, values, needs = _filter(
            project=projects, status=statuses, kind=kinds, source=sources
        )
        sql = f"SELECT count(*) FROM lessons WHERE {where}"
        return int(self._index.rows(sql, values, needs)[0][0])

    def by_signature(self, signature: str, projects: Choice = None) -> list[Lesson]:
        """The lessons with that signature, oldest first. A merged one gives its survivor."""
        where, values, needs = _filter(project=projects)
        matching = f"number IN (SELECT number FROM signatures WHERE signature = ?) AND +{where}"
        found = [self.survivor(x) for x in self._current(matching, [signature, *values], needs)]
        return sorted({x.id: x for x in found}.values(), key=lambda x: (x.created, x.id))

    def survivor(self, lesson: Lesson) -> Lesson:
        seen = {lesson.id}
        while lesson.merged_into and lesson.merged_into not in seen:
            seen.add(lesson.merged_into)
            lesson = self.find(lesson.merged_into) or lesson
        return lesson

    def survivor_ids(self) -> dict[str, str]:
        """For each merged lesson, the one that its counts went to."""
        merged = merged_lessons(self._index)
        return {part: survivor for survivor, parts in merged.items() for part in parts}

    def merged_into(self, lesson: Lesson) -> list[Lesson]:
        return self.many(merged_lessons(self._index).get(lesson.id, ()))

    def duplicates_of(self, lesson: Lesson) -> list[Lesson]:
        values = [fingerprint(lesson), lesson.project]
        return self._current("fingerprint = ? AND +project = ?", values, lessons_of(values[1:]))

    def by_topic(self, project: str, topic: str) -> list[Lesson]:
        values = [project, topic_key(topic)]
        return self._current("project = ? AND topic = ?", values, lessons_of([project]))

    def by_origin(self, origin: str) -> list[Lesson]:
        return self._load("origin = ? AND origin != ''", [origin], [ALL_LESSONS])

    def copies(self) -> list[Lesson]:
        """Files that carry the id of another lesson."""
        return self._load("1", [], [ALL_LESSONS], copies=True)

    def sharing_a_cause(self) -> list[list[Lesson]]:
        """Groups of captured lessons with one project and signature, as two machines learn them."""
        groups = self._index.rows(
            "SELECT group_concat(id, ' ') FROM signatures JOIN lessons USING (number)"
            " WHERE signature IN (SELECT signature FROM signatures GROUP BY 1 HAVING count(*) > 1)"
            " AND source = 'capture' AND status = 'active' AND NOT is_copy"
            " GROUP BY signature, project HAVING count(*) > 1",
            needs=[ALL_LESSONS],
        )
        return [self.many(ids.split()) for (ids,) in groups]

    def sharing_a_topic(self) -> list[list[Lesson]]:
        """The active facts of each topic that has several in one project."""
        groups = self._index.rows(
            "SELECT group_concat(id, ' ') FROM lessons WHERE topic != '' AND kind = 'fact'"
            " AND +status = 'active' AND NOT is_copy GROUP BY topic, project HAVING count(*) > 1",
            needs=[ALL_LESSONS],
        )
        return [self.many(ids.split()) for (ids,) in groups]

    def least_recent(self, limit: int) -> list[Lesson]:
        """The captured lessons in force that have been quiet for longest."""
        ids = self._index.rows(
            "SELECT id FROM lessons WHERE source = 'capture' AND status IN ('active', 'resolved')"
            " AND id NOT IN hand_edited ORDER BY status = 'active',"
            " coalesce((SELECT max(last) FROM counts WHERE lesson = id), created), number LIMIT ?",
            [limit],
            [ALL_LESSONS, LOGS],
        )
        return self.many(lesson_id for (lesson_id,) in ids)

    def unsigned(self, project: str, rules_stamp: str, holding: str = "") -> list[Lesson]:
        """Pitfalls with that text, whose signatures have not been recomputed under these rules."""
        where = (
            "project = ? AND kind = 'pitfall' AND signed != ? AND instr("
            "(SELECT data FROM lesson_data WHERE number = lessons.number), ?)"
        )
        return self._load(where, [project, rules_stamp, holding], lessons_of([project]))

    def sign(self, lesson: Lesson, rules_stamp: str, signatures: Iterable[str]) -> None:
        """Adds lookup keys to the index only, since the lesson's meaning has not changed."""
        rows = [(signature, lesson.path) for signature in signatures]

        def work() -> None:
            with self._index.database.writing() as connection:
                connection.execute(
                    "UPDATE lessons SET signed = ? WHERE path = ?", [rules_stamp, lesson.path]
                )
                connection.executemany(
                    "INSERT OR IGNORE INTO signatures SELECT ?, number FROM lessons WHERE path = ?",
                    rows,
                )

        self._index.database.attempt(work)

    def unchecked(self, only_learned: bool) -> list[str]:
        """The ids of the active lessons with words that changed since `note_checked` had them.

        With `only_learned`, those that have recurred and hold nothing but the learner's fixes,
        the commonest first. Without it, all that someone has written in.
        """
        sql = (
            "SELECT id, (SELECT total(sessions) FROM counts WHERE lesson = id AND kind = 'failure')"
            " AS met FROM lessons INDEXED BY lessons_unchecked WHERE has_words AND NOT is_checked"
            " AND only_learned = ?1 AND status = 'active' AND NOT is_copy AND (NOT ?1 OR met > 1"
            " OR id IN (SELECT merged_into FROM lessons WHERE merged_into != '')) ORDER BY met DESC"
        )
        return [key for key, _ in self._index.rows(sql, [only_learned], [ALL_LESSONS, LOGS])]

    def note_checked(self, lessons: Sequence[Lesson]) -> None:
        """Notes in the index that whatever the gate holds of these versions has its conflict."""
        sql = (
            "UPDATE lessons SET is_checked = 1 WHERE path = ?1"
            " AND (SELECT version FROM files WHERE files.path = ?1) = ?2"
        )

        def work() -> None:
            with self._index.database.writing() as connection:
                connection.executemany(sql, [(x.path, x.version) for x in lessons])

        if lessons:
            self._index.database.attempt(work)

    def matching(
        self, expression: str, projects: Choice, statuses: Choice, kinds: Choice, limit: int = -1
    ) -> list[tuple[str, float]]:
        """Ids with BM25 weighted by importance, best first. `expression` is built from `words`."""
        where, values, needs = _filter(project=projects, status=statuses, kind=kinds)
        return self._index.rows(
            "SELECT id, -bm25(words, 3, 1) * (1 + importance) AS score FROM words"
            f" CROSS JOIN lessons ON number = words.rowid WHERE words MATCH ? AND {where}"
            " AND NOT is_copy ORDER BY score DESC LIMIT ?",
            [expression, *values, limit],
            needs,
        )

    def all_matching(self, expression: str) -> list[str]:
        """`matching` without the scores, which are most of its cost."""
        sql = (
            "SELECT coalesce(group_concat(id, ' '), '') FROM words"
            " CROSS JOIN lessons ON number = words.rowid WHERE words MATCH ? AND NOT is_copy"
        )
        return str(self._index.rows(sql, [expression], [ALL_LESSONS])[0][0]).split()

    def _current(self, where: str, values: Sequence[Any], needs: list[str]) -> list[Lesson]:
        """Whoever holds the lock may write next, and so gets the files as they are now."""
        if self._index.is_locked:
            paths = self._index.rows(f"SELECT path FROM lessons WHERE {where}", values, needs)
            self._index.update_paths([path for (path,) in paths])
        return self._load(where, values, needs)

    def _load(
        self, where: str, values: Sequence[Any], needs: list[str], copies: bool = False
    ) -> list[Lesson]:
        # As one attempt, since some damage to the index shows only in unpacking.
        return self._index.database.attempt(lambda: self._unpacked(where, values, needs, copies))

    def _unpacked(
        self, where: str, values: Sequence[Any], needs: list[str], copies: bool
    ) -> list[Lesson]:
        rows = self._index.rows(
            "SELECT id, data, edited, updated FROM (SELECT number, id,"
            " id IN hand_edited AS edited,"
            " (SELECT max(time) FROM heads WHERE heads.path = lessons.path) AS updated"
            f" FROM lessons WHERE {where} AND is_copy = ?) JOIN lesson_data USING (number)",
            [*values, copies],
            [*needs, LOGS],
        )
        counted = tallies(self._index, [row[0] for row in rows]) if rows else {}
        return [
            unpack_lesson(data, hand_edited=bool(edited), updated=updated or "", tally=counted[key])
            for key, data, edited, updated in rows
        ]


def _filter(**choices: Choice) -> tuple[str, list[str], list[str]]:
    chosen = {column: list(choice) for column, choice in choices.items() if choice is not None}
    where = " AND ".join(one_of(column, values) for column, values in chosen.items()) or "1"
    values = [value for values in chosen.values() for value in values]
    return where, values, lessons_of(chosen.get("project"))
