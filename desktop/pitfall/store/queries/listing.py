"""What a list of lessons is filtered and sorted by, read without unpacking any lesson."""

import json
import sys
from typing import NamedTuple

from pitfall.records.lesson import Lesson
from pitfall.store.index.scopes import ALL_LESSONS, LOGS, Index
from pitfall.store.queries.tallies import merged_lessons

Span = tuple[str, str]  # its first moment, and the first one after it


class Listed(NamedTuple):
    id: str
    project: str
    kind: str
    status: str
    source: str
    category: str
    root_cause: str  # empty for a fact or a note
    title: str  # as it is stored, and only its start
    created: str
    reviewed: str
    reoffended: bool
    hits: int = 0
    sessions: int = 0
    lost_calls: int = 0
    lost_seconds: int = 0
    last_seen: str = ""


def _field(name: str) -> str:
    return f"nullif(json_extract(data, '$[{Lesson._fields.index(name)}]'), '')"


_COUNTS = "SELECT lesson, kind, times, sessions, last, size FROM counts"
_COUNTS_WITHIN = """
SELECT lesson, kind, sum(times) AS times, count(DISTINCT session) AS sessions, max(time) AS last,
    sum(size) AS size
FROM entries WHERE time >= ? AND time < ? AND lesson != '' GROUP BY lesson, kind
"""
# Each gives one row of JSON: fetching many is slow while another thread wants the interpreter.
_FIGURES = """
SELECT json_group_object(lesson, json_array(hits, sessions, calls, seconds, last_seen)) FROM (
    SELECT lesson, sum(times * (kind = 'failure')) AS hits,
        sum(sessions * (kind = 'failure')) AS sessions, sum(times) AS calls,
        sum(size * (kind = 'cost')) AS seconds,
        max(CASE kind WHEN 'failure' THEN last ELSE '' END) AS last_seen
    FROM ({counts}) WHERE kind IN ('failure', 'cost') GROUP BY lesson
)
"""
_LESSONS = f"""
SELECT max(number), json_group_array(json_array(
    id, project, kind, status, source, category,
    coalesce({_field("root_cause")}, CASE kind WHEN 'pitfall' THEN 'unknown' ELSE '' END),
    substr(coalesce({_field("title")}, {_field("topic")}, {_field("content")}, ''), 1, 100),
    created, coalesce({_field("reviewed")}, ''), {_field("reoffended")}
)) FROM (
    SELECT * FROM lessons JOIN lesson_data USING (number)
    WHERE number > ? AND NOT is_copy ORDER BY number LIMIT 1000
)
"""
_HIT_THOUGH_TOLD = """
SELECT json_group_object(lesson, last) FROM (
    SELECT hit.lesson, max(hit.time) AS last FROM entries AS hit INDEXED BY hits
    WHERE hit.kind = 'failure' AND hit.lesson != '' AND EXISTS (
        SELECT 1 FROM entries INDEXED BY briefings WHERE kind = 'briefing'
        AND session = hit.session AND time <= hit.time AND instr(told, hit.lesson)
    ) GROUP BY 1
)
"""


def listed(index: Index, span: Span | None = None) -> list[Listed]:
    """Every lesson; or, with `span`, those that were hit in it, counting only those hits."""
    sql = _FIGURES.format(counts=_COUNTS_WITHIN if span else _COUNTS)
    figures, rows, last = json.loads(index.rows(sql, span or (), [LOGS])[0][0]), {}, 0
    while last is not None:
        last, batch = index.rows(_LESSONS, [last], [ALL_LESSONS])[0]
        for values in json.loads(batch):
            values[1:7] = map(sys.intern, values[1:7])
            rows[values[0]] = Listed(*values, *figures.pop(values[0], ()))
    for survivor, merged in merged_lessons(index).items():
        family = [rows[key] for key in (survivor, *merged) if key in rows]
        if survivor in rows:
            rows[survivor] = _with_counts_of(rows[survivor], family)
    return [row for row in rows.values() if not span or (row.hits and row.status != "superseded")]


def hit_though_told(index: Index) -> dict[str, str]:
    """By lesson, the time of its last hit in a session whose briefing had told it."""
    return dict(json.loads(index.rows(_HIT_THOUGH_TOLD, needs=[LOGS])[0][0]))


def _with_counts_of(row: Listed, family: list[Listed]) -> Listed:
    return row._replace(
        hits=sum(each.hits for each in family),
        sessions=sum(each.sessions for each in family),
        lost_calls=sum(each.lost_calls for each in family),
        lost_seconds=sum(each.lost_seconds for each in family),
        last_seen=max(each.last_seen for each in family),
    )
