"""A line about every lesson, for a list. Far lighter than the lessons themselves."""

import json
import sys
from datetime import date
from typing import NamedTuple

from pitfall.records.lesson import Lesson
from pitfall.store.index.scopes import ALL_LESSONS, LOGS, Index
from pitfall.store.queries.tallies import merged_lessons

TREND_SPANS, TREND_DAYS = 7, 4


class Listed(NamedTuple):
    id: str
    project: str
    kind: str
    status: str
    category: str
    created: str
    author: str
    root_cause: str
    reoffended: bool
    promoted: bool
    title: str  # or its topic; may be empty
    text: str  # the start of its content, or else of its symptom
    source: str
    reviewed: str
    occurrences: int
    last_seen: str
    last_ignored: str  # its last hit in a session that had been told of it
    trend: tuple[int, ...]  # its hits in each of the last few spans of days, oldest first
    has_words: bool  # a fix or a text; what follows is filled in for such rows by the gate
    fix: str = ""  # the one that is told
    standing: str = "unconfirmed"
    vouched: bool = False  # a person wrote or confirmed what is told
    last_used: str = ""
    has_guess: bool = False  # a fix that is not marked wrong


def _of_lesson(name: str) -> str:
    return f"json_extract(data, '$[{Lesson._fields.index(name)}]')"


_LISTING = f"""
SELECT json_group_array(json_array(id, project, kind, status, category, created,
    {_of_lesson("author")}, {_of_lesson("root_cause")},
    {_of_lesson("reoffended")}, {_of_lesson("promoted")},
    coalesce(nullif({_of_lesson("title")}, ''), {_of_lesson("topic")}),
    substr(coalesce(nullif({_of_lesson("content")}, ''), {_of_lesson("symptom")}), 1, 160),
    source, {_of_lesson("reviewed")},
    (SELECT coalesce(sum(times), 0) FROM counts WHERE lesson = id AND counts.kind = 'failure'),
    (SELECT coalesce(max(last), '') FROM counts WHERE lesson = id AND counts.kind = 'failure'),
    has_words
)) FROM lessons JOIN lesson_data USING (number)
WHERE id IN (SELECT value FROM json_each(?)) AND NOT is_copy
"""
# Each gives one row: fetching many is slow while another thread wants the interpreter.
_VERSIONS = """
SELECT json_group_array(id), json_group_array(substr(version, 1, 8) || folder) FROM files
WHERE folder LIKE 'lessons/%' AND problem = ''
"""
_TOTALS = """
SELECT json_group_object(lesson, total)
FROM (SELECT lesson, sum(times) AS total FROM counts GROUP BY lesson)
"""
_MAX_HIT = "SELECT lesson FROM counts WHERE kind = 'failure' ORDER BY times DESC LIMIT ?"
_HITS = """
SELECT json_group_array(json_array(
    lesson, session, time, times, CAST(julianday('now') - julianday(time) AS INTEGER)
)) FROM entries INDEXED BY entries_by_lesson
WHERE lesson IN (SELECT value FROM json_each(?)) AND kind = 'failure'
"""
_BRIEFINGS = """
SELECT json_group_array(json_array(session, time, told)) FROM entries INDEXED BY briefings
WHERE session IN (SELECT value FROM json_each(?)) AND kind = 'briefing'
"""
_BATCH = 1000
_NO_TREND = (0,) * TREND_SPANS
_NEEDS = (ALL_LESSONS, LOGS)

_Briefings = dict[str, list[tuple[str, str]]]  # by session: when, and the ids that were told


class Listing:
    """Kept between updates, so that each reads only the lessons that changed."""

    def __init__(self) -> None:
        self._read_for = ("", date.min)
        self._rows: dict[str, Listed] = {}
        self._stamps: dict[str, str] = {}

    def most_hit(self, index: Index, count: int) -> list[Listed]:
        """Only those, to show while the rest is read."""
        ids = [key for (key,) in index.rows(_MAX_HIT, [count], _NEEDS)]
        return _with_merged_counts(index, {row.id: row for row in _read(index, ids, {})})

    def everything(self, index: Index, language: str) -> list[Listed]:
        stamps = _stamps(index)
        if (language, date.today()) != self._read_for:  # trends move with the day
            self._read_for, self._stamps, self._rows = (language, date.today()), {}, {}
        changed = [key for key, stamp in stamps.items() if self._stamps.get(key) != stamp]
        for key in (*changed, *(self._stamps.keys() - stamps.keys())):
            self._rows.pop(key, None)
        briefings: _Briefings = {}
        for start in range(0, len(changed), _BATCH):
            batch = changed[start : start + _BATCH]
            self._rows |= {row.id: row for row in _read(index, batch, briefings)}
        self._stamps = stamps
        return _with_merged_counts(index, dict(self._rows))


def _stamps(index: Index) -> dict[str, str]:
    """For each lesson, a text that changes when its file or its counts do."""
    ids, versions = map(json.loads, index.rows(_VERSIONS, needs=_NEEDS)[0])
    totals = json.loads(index.rows(_TOTALS)[0][0])
    stamps: dict[str, str] = {}
    for key, version in zip(ids, versions, strict=True):  # a sync tool's copy repeats an id
        stamps[key] = f"{stamps.get(key, '')}{version}{totals.get(key)}"
    return stamps


def _read(index: Index, ids: list[str], briefings: _Briefings) -> list[Listed]:
    rows = json.loads(index.rows(_LISTING, [json.dumps(ids)], _NEEDS)[0][0])
    ignored, trends = _hits(index, ids, briefings)
    for row in rows:
        for repeating in (slice(1, 5), slice(6, 8)):
            row[repeating] = map(sys.intern, row[repeating])
        row[-1:] = [ignored.get(row[0], ""), tuple(trends.get(row[0], _NO_TREND)), bool(row[-1])]
    return [Listed(*row) for row in rows]


def _hits(
    index: Index, ids: list[str], briefings: _Briefings
) -> tuple[dict[str, str], dict[str, list[int]]]:
    """`last_ignored` and `trend`, by lesson. Adds the sessions that it meets to `briefings`."""
    hits = json.loads(index.rows(_HITS, [json.dumps(ids)])[0][0])
    unread = list({hit[1] for hit in hits} - briefings.keys())
    briefings |= {session: [] for session in unread}
    for session, time, told in json.loads(index.rows(_BRIEFINGS, [json.dumps(unread)])[0][0]):
        briefings[session].append((time, told))
    ignored: dict[str, str] = {}
    trends: dict[str, list[int]] = {}
    for lesson, session, time, count, age in hits:
        for briefed, told in briefings[session]:
            if lesson in told and briefed <= time:
                ignored[lesson] = max(time, ignored.get(lesson, ""))
        if age is not None and age < TREND_SPANS * TREND_DAYS:
            trends.setdefault(lesson, [*_NO_TREND])[-1 - max(age, 0) // TREND_DAYS] += count
    return ignored, trends


def _with_merged_counts(index: Index, rows: dict[str, Listed]) -> list[Listed]:
    for survivor, others in merged_lessons(index).items():
        family = [rows[key] for key in (survivor, *others) if key in rows]
        if survivor in rows:
            rows[survivor] = rows[survivor]._replace(
                occurrences=sum(row.occurrences for row in family),
                last_seen=max(row.last_seen for row in family),
                last_ignored=max(row.last_ignored for row in family),
                trend=tuple(map(sum, zip(*(row.trend for row in family), strict=True))),
            )
    return list(rows.values())
