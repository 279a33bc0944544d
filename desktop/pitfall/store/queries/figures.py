"""Sums over the journal and the lessons, for reports and repairs. Days are local days."""

import json
from typing import Any

from pitfall.store.index.scopes import ALL_LESSONS, LOGS, Index, one_of

_FAILURES = "kind = 'failure' AND time >= ?1 AND (?2 IS NULL OR project = ?2)"
# The entries that make up a cost: a failure is one call, and a cost entry has the further ones.
_OF_A_PITFALL = (
    "(kind IN ('failure', 'cost') AND EXISTS (SELECT 1 FROM lessons WHERE id = entries.lesson))"
)
# A session's end is written once, so one that was resumed has entries after it.
_HAS_ENDED = (
    "(max(iif(kind = 'end' OR batch != '', time, ''))"
    " >= max(iif(kind IN ('start', 'briefing', 'failure', 'stop'), time, '0')))"
)


def failures_by_day(
    index: Index, since: str = "", project: str | None = None
) -> dict[str, tuple[int, int]]:
    """All failures, and those that belong to a lesson."""
    sql = (
        "SELECT date(time, 'localtime') AS day, sum(times), sum(times * (lesson != ''))"
        f" FROM entries WHERE {_FAILURES} GROUP BY day HAVING day IS NOT NULL"
    )
    return {day: (total, hits) for day, total, hits in index.rows(sql, [since, project], [LOGS])}


def first_hits(index: Index) -> dict[str, tuple[str, str]]:
    """The day on which each lesson first happened, and in which project."""
    sql = (
        "SELECT lesson, date(min(time), 'localtime') AS day, project FROM entries INDEXED BY hits"
        " WHERE kind = 'failure' AND lesson != '' GROUP BY lesson HAVING day IS NOT NULL"
    )
    return {lesson: (day, project) for lesson, day, project in index.rows(sql, needs=[LOGS])}


def failures_after(index: Index, position: int, most: int) -> tuple[int, list[tuple[str, str]]]:
    """The index's position now, and the day and session of later failures, newest first."""
    end = index.rows("SELECT coalesce(max(rowid), 0) FROM entries", needs=[LOGS])[0][0]
    sql = (
        "SELECT date(time, 'localtime') AS day, session FROM entries WHERE rowid > ?"
        " AND kind = 'failure' AND day IS NOT NULL ORDER BY rowid DESC LIMIT ?"
    )
    return end, index.rows(sql, [position if position <= end else 0, most])


def failing_sessions(index: Index, project: str | None = None) -> list[tuple[str, str, str, int]]:
    """Session, project, time of the last failure and number of failures, newest first."""
    sql = (
        "SELECT session, project, max(time), sum(times) FROM entries"
        f" WHERE {_FAILURES} AND session != '' GROUP BY session ORDER BY 3 DESC"
    )
    return index.rows(sql, ["", project], [LOGS])


def last_hits(index: Index, since: str, project: str | None) -> list[tuple[str, str, str]]:
    """Lesson, session, and when that lesson last happened in that session."""
    sql = (
        "SELECT lesson, session, max(time) FROM entries"
        f" WHERE {_FAILURES} AND lesson != '' GROUP BY lesson, session"
    )
    return index.rows(sql, [since, project], [LOGS])


def lessons_by(index: Index, column: str, project: str | None = None) -> dict[str, int]:
    """How many lessons have each value of "kind", "status", "category" or "project"."""
    sql = (
        f"SELECT {column}, count(*) FROM lessons WHERE NOT is_copy"
        " AND (?1 IS NULL OR project = ?1) GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    return dict(index.rows(sql, [project], [ALL_LESSONS]))


def projects_with_facts(index: Index) -> list[str]:
    sql = "SELECT DISTINCT project FROM lessons WHERE kind = 'fact'"
    return [project for (project,) in index.rows(sql, needs=[ALL_LESSONS])]


def lesson_hits_by_day(index: Index, lessons: list[str], since: str) -> dict[str, int]:
    sql = (
        "SELECT date(time, 'localtime'), sum(times) FROM entries INDEXED BY entries_by_lesson"
        f" WHERE kind = 'failure' AND time >= ? AND {one_of('lesson', lessons)} GROUP BY 1"
    )
    return dict(index.rows(sql, [since, *lessons], [LOGS]))


def hits_and_uses(
    index: Index, since: str, project: str | None
) -> list[tuple[str, str, str, str, str]]:
    """Kind, time, session, lesson and fix, oldest first, in the sessions that used a fix."""
    sql = """
        SELECT kind, time, session, lesson, fix FROM entries
        WHERE kind IN ('failure', 'fix_worked', 'fix_failed') AND lesson != '' AND +time >= ?1
        AND (?2 IS NULL OR project = ?2) AND session IN (
            SELECT session FROM entries
            WHERE kind IN ('fix_worked', 'fix_failed') AND time >= ?1 AND session != ''
        ) ORDER BY time, rowid
    """
    return index.rows(sql, [since, project], [LOGS])


def entries_by_lesson(
    index: Index, kinds: list[str], since: str, project: str | None
) -> list[tuple[str, str, int, int]]:
    """Kind, lesson, how many entries and their bytes."""
    sql = (
        "SELECT kind, lesson, count(*), sum(size) FROM entries WHERE time >= ?1"
        " AND (?2 IS NULL OR project = ?2) AND kind IN (SELECT value FROM json_each(?3))"
        " GROUP BY 1, 2"
    )
    return index.rows(sql, [since, project, json.dumps(kinds)], [LOGS])


def sessions_by_day(index: Index, since: str, project: str | None) -> dict[str, int]:
    """How many began."""
    sql = (
        "SELECT date(time, 'localtime'), count(*) FROM entries WHERE kind = 'start'"
        " AND time >= ?1 AND (?2 IS NULL OR project = ?2) GROUP BY 1"
    )
    return dict(index.rows(sql, [since, project], [LOGS]))


def lost_by_day(
    index: Index, since: str, project: str | None
) -> list[tuple[str, str, str, int, int]]:
    """Day, project, lesson, and the calls and seconds lost."""
    sql = f"""
        SELECT date(time, 'localtime') AS day, project, lesson, sum(times), sum(size) FROM entries
        WHERE {_OF_A_PITFALL} AND time >= ?1 AND (?2 IS NULL OR project = ?2)
        GROUP BY 1, 2, 3 HAVING day IS NOT NULL
    """
    return index.rows(sql, [since, project], [LOGS, ALL_LESSONS])


def costliest_recurring(index: Index, project: str | None, least: int, most: int) -> list[str]:
    """The active pitfalls of the `most` costliest signatures that hit `least` sessions or more."""
    sql = """
        WITH own AS (
            SELECT lesson, sum(times) AS calls, sum(sessions * (kind = 'failure')) AS sessions
            FROM counts WHERE kind IN ('failure', 'cost') GROUP BY 1
        )
        SELECT group_concat(id, ' ') FROM (
            SELECT coalesce(nullif(part.merged_into, ''), part.id) AS id, calls, sessions
            FROM own JOIN lessons AS part ON part.id = own.lesson AND NOT part.is_copy
        ) JOIN lessons USING (id) JOIN signatures USING (number)
        WHERE status = 'active' AND kind = 'pitfall' AND NOT is_copy
        AND (?1 IS NULL OR project = ?1)
        GROUP BY signature HAVING sum(sessions) >= ?2 ORDER BY sum(calls) DESC, signature LIMIT ?3
    """
    rows = index.rows(sql, [project, least, most], [LOGS, ALL_LESSONS])
    return list(dict.fromkeys(key for (ids,) in rows for key in ids.split()))


def sessions_begun(index: Index, projects: list[str], since: str, until: str) -> set[str]:
    sql = (
        "SELECT session FROM entries WHERE kind = 'start' AND time >= ? AND time < ?"
        f" AND {one_of('project', projects)}"
    )
    return {session for (session,) in index.rows(sql, [since, until, *projects], [LOGS])}


def latest_sessions(index: Index, project: str | None, most: int) -> list[str]:
    """By their last entry, newest first. It reads only as far back as it must."""
    sql = (
        "SELECT DISTINCT session FROM entries INDEXED BY entries_by_time"
        " WHERE session != '' AND (?1 IS NULL OR project = ?1) ORDER BY time DESC LIMIT ?2"
    )
    return [session for (session,) in index.rows(sql, [project, most], [LOGS])]


def session_count(index: Index, project: str | None) -> int:
    sql = "SELECT count(DISTINCT session) FROM entries WHERE session != ''"
    chosen = [project] if project else []
    return int(index.rows(sql + " AND project = ?" * len(chosen), chosen, [LOGS])[0][0])


def sessions_starting(index: Index, prefix: str) -> list[str]:
    """The first two ids that begin so."""
    sql = (
        "SELECT DISTINCT session FROM entries WHERE session >= ?1 AND session < ?1 || '~'"
        " ORDER BY 1 LIMIT 2"
    )
    return [session for (session,) in index.rows(sql, [prefix], [LOGS])]


def unended_sessions(index: Index, project: str | None, since: str) -> list[str]:
    """Those with an entry since then that no end follows. A mined session has ended."""
    sql = f"""
        SELECT session FROM entries INDEXED BY entries_by_time WHERE time >= ?1 AND session != ''
        GROUP BY +session HAVING NOT {_HAS_ENDED} AND (?2 IS NULL OR max(project = ?2))
    """
    return [session for (session,) in index.rows(sql, [since, project], [LOGS])]


def session_totals(index: Index, sessions: list[str]) -> list[Any]:
    """For each: id, harness, first project, first and last time, whether it has ended, its
    projects with commas between, failures, those of pitfalls, and the calls and seconds lost."""
    sql = f"""
        SELECT session, max(harness), substr(min(time || ' ' || project), length(min(time)) + 2),
            min(time), max(time), {_HAS_ENDED}, group_concat(DISTINCT project),
            sum(times * (kind = 'failure')), sum(times * (kind = 'failure' AND is_lost)),
            sum(times * is_lost), sum(size * (kind = 'cost' AND is_lost))
        FROM (
            SELECT *, {_OF_A_PITFALL} AS is_lost FROM entries
            WHERE session IN (SELECT value FROM json_each(?))
        ) GROUP BY session
    """
    return index.rows(sql, [json.dumps(sessions)], [LOGS, ALL_LESSONS])
