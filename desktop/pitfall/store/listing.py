"""A line about every lesson, for a list. Ten times quicker than loading the lessons."""

from typing import NamedTuple

from pitfall.records.lesson import Fix, Lesson
from pitfall.store.index import ALL_LESSONS, LOGS, Index
from pitfall.store.tallies import merged_lessons


class Listed(NamedTuple):
    id: str
    project: str
    kind: str
    status: str
    category: str
    created: str
    root_cause: str
    reoffended: bool
    promoted: bool
    title: str  # or its topic; may be empty
    text: str  # the start of its content, or else of its symptom
    fix: str  # the one that worked most often
    occurrences: int
    last_seen: str


def _of_lesson(name: str) -> str:
    return f"json_extract(data, '$[{Lesson._fields.index(name)}]')"


def _of_fix(name: str) -> str:
    return f"json_extract(value, '$[{Fix._fields.index(name)}]')"


_LISTING = f"""
SELECT id, project, kind, status, category, created,
    {_of_lesson("root_cause")}, {_of_lesson("reoffended")}, {_of_lesson("promoted")},
    coalesce(nullif({_of_lesson("title")}, ''), {_of_lesson("topic")}),
    substr(coalesce(nullif({_of_lesson("content")}, ''), {_of_lesson("symptom")}), 1, 160),
    coalesce((
        SELECT {_of_fix("text")} FROM json_each({_of_lesson("fixes")}) LEFT JOIN counts
            ON lesson = lessons.id AND counts.kind = 'fix_worked' AND detail = {_of_fix("id")}
        WHERE {_of_fix("state")} = 'ok' ORDER BY times DESC LIMIT 1
    ), ''),
    (SELECT coalesce(sum(times), 0) FROM counts WHERE lesson = id AND counts.kind = 'failure'),
    (SELECT coalesce(max(last), '') FROM counts WHERE lesson = id AND counts.kind = 'failure')
FROM lessons JOIN lesson_data USING (number) WHERE NOT is_copy
"""


def listed(index: Index) -> list[Listed]:
    """Counts include those of the lessons that were merged into each."""
    rows = {row[0]: Listed._make(row) for row in index.rows(_LISTING, needs=[ALL_LESSONS, LOGS])}
    for survivor, others in merged_lessons(index).items():
        family = [rows[key] for key in (survivor, *others) if key in rows]
        if survivor in rows:
            rows[survivor] = rows[survivor]._replace(
                occurrences=sum(row.occurrences for row in family),
                last_seen=max(row.last_seen for row in family),
            )
    return list(rows.values())
