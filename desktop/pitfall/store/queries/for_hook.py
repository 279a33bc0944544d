"""Small answers for the hook, which must not load a project's lessons or journal whole."""

import json

from pitfall.store.index.scopes import LOGS, Index, lessons_of, one_of

# A rough order that SQLite can compute; the briefing ranks the shortlist properly.
_PITFALLS = """
SELECT id FROM (
    SELECT id, source, created, max(last) AS last,
        sum(sessions * iif(counts.kind = 'failure', 1, 2)) AS weight
    FROM lessons LEFT JOIN counts ON lesson = id AND +counts.kind IN ('failure', 'fix_worked')
    WHERE {where} AND status = 'active' AND lessons.kind = 'pitfall' AND NOT is_copy
    GROUP BY project, number HAVING has_words OR weight > 1 OR id IN hand_edited
) ORDER BY source = 'capture' AND id NOT IN hand_edited,
    coalesce(weight, 1) / (1 + max(0, julianday(?) - julianday(coalesce(last, created))) / 7) DESC,
    last DESC LIMIT ?
"""


def pitfalls(index: Index, projects: list[str], latest: str, limit: int) -> list[str]:
    """The ids of pitfalls that may have a line: the written, then the commonest of late."""
    sql = _PITFALLS.format(where=one_of("project", projects))
    return [key for (key,) in index.rows(sql, [*projects, latest, limit], lessons_of(projects))]


def notes(index: Index, projects: list[str], limit: int) -> list[str]:
    """The summary, then the most important and the newest. Mined notes are only for recall."""
    sql = (
        f"SELECT id FROM lessons WHERE {one_of('project', projects)} AND status = 'active'"
        " AND kind = 'note' AND source != 'mined' AND category != 'recipe' AND NOT is_copy"
        " ORDER BY source != 'summary', importance DESC, created DESC LIMIT ?"
    )
    return [key for (key,) in index.rows(sql, [*projects, limit], lessons_of(projects))]


def facts(index: Index, projects: list[str], limit: int) -> list[str]:
    sql = (
        f"SELECT id FROM lessons WHERE {one_of('project', projects)} AND status = 'active'"
        " AND kind = 'fact' AND NOT is_copy ORDER BY importance DESC, created DESC LIMIT ?"
    )
    return [key for (key,) in index.rows(sql, [*projects, limit], lessons_of(projects))]


def recipes(index: Index, project: str) -> list[str]:
    """The project's lines on what works there, of any status."""
    sql = "SELECT id FROM lessons WHERE project = ? AND category = 'recipe' AND NOT is_copy"
    return [key for (key,) in index.rows(sql, [project], lessons_of([project]))]


def rules(index: Index, projects: list[str]) -> list[str]:
    """The guard's rules, oldest first."""
    sql = (
        f"SELECT id FROM lessons WHERE forbids AND +{one_of('project', projects)}"
        " AND +status = 'active' AND NOT is_copy ORDER BY created"
    )
    return [key for (key,) in index.rows(sql, projects, lessons_of(projects))]


def shunning(index: Index, project: str) -> list[str]:
    """The project's lessons that have `shunned` commands."""
    sql = "SELECT id FROM lessons WHERE shuns AND project = ? AND NOT is_copy"
    return [key for (key,) in index.rows(sql, [project], lessons_of([project]))]


def machine_causes(index: Index, lenders: list[str], limit: int) -> list[list[str]]:
    """For each cause of the machine that two of these projects have met, a few of its lessons."""
    sql = (
        "SELECT group_concat(id, ' ') FROM lessons INDEXED BY lessons_of_machine"
        " WHERE of_machine != '' AND project IN (SELECT value FROM json_each(?))"
        " GROUP BY of_machine HAVING count(DISTINCT project) > 1 ORDER BY count(*) DESC LIMIT ?"
    )
    return [ids.split()[:3] for (ids,) in index.rows(sql, [json.dumps(lenders), limit])]


def recent_environments(index: Index, project: str) -> list[tuple[str, str]]:
    """The harness and environment of the project's latest pitfalls, newest first."""
    sql = (
        "SELECT harness, environment FROM entries INDEXED BY hits WHERE kind = 'failure'"
        " AND lesson != '' AND project = ? ORDER BY time DESC LIMIT 50"
    )
    return index.rows(sql, [project], [LOGS])


def harnesses_that_hit(index: Index, lesson: str) -> list[str]:
    sql = (
        "SELECT DISTINCT harness FROM entries WHERE lesson = ? AND +kind = 'failure'"
        " AND harness != ''"
    )
    return [name for (name,) in index.rows(sql, [lesson], [LOGS])]


def failures_in(index: Index, session: str, in_lessons: bool) -> int:
    """How many failures the session has had: all, or only those that belong to a lesson."""
    sql = "SELECT count(*) FROM entries WHERE session = ? AND kind = 'failure' AND +lesson >= ?"
    return int(index.rows(sql, [session, " " if in_lessons else ""], [LOGS])[0][0])


def visited(index: Index, project: str) -> list[str]:
    """The other projects in which the latest sessions that started in this one had failures."""
    sql = (
        "SELECT DISTINCT project FROM entries WHERE +kind = 'failure' AND +project != ?1"
        " AND session IN (SELECT session FROM entries WHERE kind = 'start' AND project = ?1"
        " AND session != '' ORDER BY time DESC LIMIT 40)"
    )
    return [key for (key,) in index.rows(sql, [project], [LOGS])]
