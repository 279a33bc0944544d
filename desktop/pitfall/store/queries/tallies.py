"""Each lesson's counts and dates, with those of the lessons that were merged into it."""

import json
from typing import Any

from pitfall.records.lesson import Score, Tally
from pitfall.store.index.scopes import Index

_UNCOUNTED = Tally()


def merged_lessons(index: Index) -> dict[str, list[str]]:
    """For each survivor, every lesson that leads to it."""
    into = dict(index.rows("SELECT id, merged_into FROM lessons WHERE merged_into != ''"))
    merged: dict[str, list[str]] = {}
    for lesson_id in into:
        trail = [lesson_id]
        while trail[-1] in into and into[trail[-1]] not in trail:
            trail.append(into[trail[-1]])
        if trail[-1] != lesson_id:
            merged.setdefault(trail[-1], []).append(lesson_id)
    return merged


def tallies(index: Index, ids: list[str]) -> dict[str, Tally]:
    merged = merged_lessons(index)
    wanted = {*ids, *(part for lesson_id in ids for part in merged.get(lesson_id, ()))}
    counts: dict[str, list[Any]] = {}
    sql = "SELECT * FROM counts WHERE lesson IN (SELECT value FROM json_each(?))"
    for row in index.rows(sql, [json.dumps(list(wanted))]):
        counts.setdefault(row[0], []).append(row)
    found = {
        key: tally_of([row for part in (key, *merged.get(key, ())) for row in counts.get(part, ())])
        for key in ids
    }
    for key in merged.keys() & found.keys():
        found[key] = found[key]._replace(sessions=_sessions(index, [key, *merged[key]]))
    return found


def _sessions(index: Index, family: list[str]) -> int:
    """How many different sessions have hit any of these lessons."""
    sql = (
        "SELECT count(DISTINCT session) FROM entries"
        " WHERE lesson IN (SELECT value FROM json_each(?)) AND +kind = 'failure'"
    )
    return int(index.rows(sql, [json.dumps(family)])[0][0])


def tally_of(rows: list[Any]) -> Tally:
    if not rows:
        return _UNCOUNTED
    occurrences = sessions = reoffences = further_calls = lost_seconds = 0
    first_seen = last_seen = last_used = last_unaided = ""
    environments: set[str] = set()
    scores: dict[str, Score] = {}
    latest: dict[str, tuple[str, str]] = {}  # a fix's last use: its time and its kind
    for _, kind, detail, times, new_sessions, first, last, size in rows:
        if kind in ("fix_worked", "fix_failed"):
            latest[detail] = max(latest.get(detail, ("", "")), (last, kind))
        if kind == "failure":
            occurrences, sessions = occurrences + times, sessions + new_sessions
            first_seen, last_seen = min(first_seen or first, first), max(last_seen, last)
            environments.add(detail)
        elif kind == "fix_worked":
            worked, failed = scores.get(detail, (0, 0))
            scores[detail], last_used = Score(worked + times, failed), max(last_used, last)
        elif kind == "fix_failed":
            worked, failed = scores.get(detail, (0, 0))
            scores[detail] = Score(worked, failed + times)
        elif kind == "unaided":
            last_unaided = max(last_unaided, last)
        elif kind == "reoffence":
            reoffences += times
        elif kind == "cost":
            further_calls, lost_seconds = further_calls + times, lost_seconds + size
    return Tally(
        *(occurrences, sessions, first_seen, last_seen, last_used, last_unaided, reoffences),
        environments=tuple(sorted(environments - {""})),
        scores=scores,
        failing=tuple(key for key, (_, kind) in latest.items() if kind == "fix_failed"),
        lost_calls=occurrences + further_calls,
        lost_seconds=lost_seconds,
    )
