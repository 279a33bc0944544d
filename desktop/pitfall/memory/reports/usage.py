"""What the memory holds, what it costs and whether it helps. Only what was observed."""

import os
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from itertools import groupby
from statistics import median_low
from typing import NamedTuple

from pitfall.memory.lessons.limits import lessons_under_cap, room
from pitfall.memory.periods import week_of
from pitfall.memory.projects import project_names
from pitfall.memory.reports import outcomes
from pitfall.memory.reports.costs import Cost, named, summed
from pitfall.records import times
from pitfall.records.journal import Entry
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.store.disk import atomic, heartbeat
from pitfall.store.queries import figures
from pitfall.store.store import Store

_BYTES_PER_TOKEN = 4  # a rule of thumb; no tokenizer is run
_MAX_EFFECTS = 500
_MAX_COSTS = 100


class Scope(NamedTuple):
    """The room that one project's facts take, or the user's."""

    project: str
    name: str
    used: int
    limit: int


class Day(NamedTuple):
    day: str
    failures: int  # ordinary work included
    new: int  # first occurrences of a pitfall
    repeats: int


class Week(NamedTuple):
    """The part of an ISO week that lies in the period."""

    first: str
    last: str
    sessions: int
    repeats: int
    lost_calls: int
    lost_seconds: int


class Briefed(NamedTuple):
    """What one session's briefings took."""

    session: str
    project: str
    time: str
    size: int  # bytes of all its briefings; there is another after each compaction
    tokens: int  # estimated


class Effect(NamedTuple):
    lesson: Lesson
    briefed: int  # sessions
    hit_anyway: int  # of those, the sessions in which it happened after the briefing


class Heard(NamedTuple):
    harness: str
    event: str  # the time of the last one, or ""
    briefing: str


class Usage(NamedTuple):
    scopes: list[Scope]  # the user's first, then the fullest
    in_force: int  # the lessons that count towards `most_in_force`, in all projects
    most_in_force: int
    disk: dict[str, int]  # bytes in each of the store's folders
    by_kind: dict[str, int]
    by_status: dict[str, int]
    by_category: dict[str, int]
    by_project: dict[str, int]  # by id
    names: dict[str, str]  # of the projects
    days: list[Day]  # oldest first, with no gaps
    briefed: list[Briefed]  # oldest first
    effects: list[Effect]  # those that are briefed and still hit come first
    heard: list[Heard]
    weeks: list[Week]  # oldest first, with no gaps
    told_fixes: outcomes.ToldFixes
    questions: outcomes.Questions
    stops: outcomes.Stops
    hints: outcomes.Hints
    tools_size: int  # bytes of the tools' descriptions, once for each session
    pitfall_costs: list[Cost]  # of the hundred costliest, by lesson
    project_costs: list[Cost]  # costliest first

    @property
    def lost_calls(self) -> int:
        return sum(cost.lost_calls for cost in self.project_costs)

    @property
    def lost_seconds(self) -> int:
        return sum(cost.lost_seconds for cost in self.project_costs)

    @property
    def tokens_by_kind(self) -> dict[str, int]:
        """Estimated, for "briefings", "hints", "questions", "stops" and "tools"."""
        sizes = {
            "briefings": sum(session.size for session in self.briefed),
            "hints": self.hints.size,
            "questions": self.questions.size,
            "stops": self.stops.size,
            "tools": self.tools_size,
        }
        return {kind: estimated_tokens(size) for kind, size in sizes.items()}

    @property
    def tokens(self) -> int:
        return sum(self.tokens_by_kind.values())

    @property
    def median_briefing(self) -> int:
        return median_low([session.size for session in self.briefed] or [0])


def usage(store: Store, project: str | None = None, days: int = 30, tools_size: int = 0) -> Usage:
    """Of one project or all. What happened covers the last `days` local days.

    `tools_size` is the bytes of the tools' descriptions that a session is given.
    """
    first = date.today() - timedelta(days=days - 1)
    since, names = times.start_of(first), project_names(store)
    briefings = store.entries.select(kind="briefing", project=project, since=since)
    first_told, merged = _first_told(store, briefings), store.lessons.survivor_ids()
    lost = figures.lost_by_day(store.index, since, project)
    by_day = summed((day, calls, seconds) for day, _, _, calls, seconds in lost)
    by_project = summed((key, calls, seconds) for _, key, _, calls, seconds in lost)
    by_lesson = summed((merged.get(key, key), calls, seconds) for _, _, key, calls, seconds in lost)
    costliest = by_lesson[:_MAX_COSTS]
    titles = {x.id: x.headline for x in store.lessons.many(cost.id for cost in costliest)}
    each_day = _days(store, project, first, days)
    sessions = figures.sessions_by_day(store.index, since, project)
    return Usage(
        _scopes(store, project, names),
        lessons_under_cap(store),
        store.settings["maxLessonsStored"],
        {name: size for name in atomic.names_in(store.root) if (size := _size(store.root, name))},
        figures.lessons_by(store.index, "kind", project),
        figures.lessons_by(store.index, "status", project),
        figures.lessons_by(store.index, "category", project),
        figures.lessons_by(store.index, "project", project),
        names,
        each_day,
        _briefed(briefings),
        _effects(store, project, since, first_told),
        heard_from(store),
        _weeks(each_day, sessions, by_day),
        outcomes.told_fixes(store, since, project, first_told),
        *outcomes.interruptions(store, since, project),
        tools_size * sum(sessions.values()),
        named(costliest, titles),
        named(by_project, names),
    )


def estimated_tokens(size: int) -> int:
    return round(size / _BYTES_PER_TOKEN)


def _scopes(store: Store, project: str | None, names: dict[str, str]) -> list[Scope]:
    with_facts = [project] if project else figures.projects_with_facts(store.index)
    scopes = [
        Scope(key, names.get(key, key), *room(store, key))
        for key in dict.fromkeys([GLOBAL, *with_facts])
    ]
    return sorted(scopes, key=lambda scope: (scope.project != GLOBAL, -scope.used))


def _size(folder: str, name: str) -> int:
    total = 0
    with suppress(OSError), os.scandir(os.path.join(folder, name)) as entries:
        for entry in entries:
            with suppress(OSError):
                is_folder = entry.is_dir(follow_symlinks=False)
                total += _size(entry.path, "") if is_folder else entry.stat().st_size
    return total


def _days(store: Store, project: str | None, first: date, count: int) -> list[Day]:
    since = times.start_of(first)
    totals = figures.failures_by_day(store.index, since, project)
    first_hits: dict[str, tuple[str, str]] = {}
    merged = store.lessons.survivor_ids()
    for lesson_id, hit in figures.first_hits(store.index).items():
        survivor = merged.get(lesson_id, lesson_id)
        first_hits[survivor] = min(hit, first_hits.get(survivor, hit))
    new = Counter(day for day, where in first_hits.values() if project in (None, where))
    found = []
    for day in (str(first + timedelta(days=offset)) for offset in range(count)):
        failures, hits = totals.get(day, (0, 0))
        found.append(Day(day, failures, new[day], hits - new[day]))
    return found


def _weeks(days: list[Day], sessions: dict[str, int], by_day: list[Cost]) -> list[Week]:
    weeks = []
    for _, group in groupby(days, lambda day: week_of(date.fromisoformat(day.day))):
        repeats = {day.day: day.repeats for day in group}
        lost = [cost for cost in by_day if cost.id in repeats]
        weeks.append(
            Week(
                min(repeats),
                max(repeats),
                sum(sessions.get(day, 0) for day in repeats),
                sum(repeats.values()),
                sum(cost.lost_calls for cost in lost),
                sum(cost.lost_seconds for cost in lost),
            )
        )
    return weeks


def _briefed(briefings: list[Entry]) -> list[Briefed]:
    found: dict[str, Briefed] = {}
    for entry in briefings:
        so_far = found.get(entry.session, Briefed(entry.session, entry.project, entry.time, 0, 0))
        size = so_far.size + entry.size
        found[entry.session] = so_far._replace(size=size, tokens=estimated_tokens(size))
    return list(found.values())


def _first_told(store: Store, briefings: list[Entry]) -> dict[outcomes.Meeting, str]:
    merged = store.lessons.survivor_ids()
    first_told: dict[outcomes.Meeting, str] = {}
    for entry in briefings:
        for lesson_id in entry.told:
            first_told.setdefault((merged.get(lesson_id, lesson_id), entry.session), entry.time)
    return first_told


def _effects(
    store: Store, project: str | None, since: str, first_told: dict[outcomes.Meeting, str]
) -> list[Effect]:
    merged = store.lessons.survivor_ids()
    hit_after = {
        key
        for lesson_id, session, time in figures.last_hits(store.index, since, project)
        if time >= first_told.get(key := (merged.get(lesson_id, lesson_id), session), "~")
    }
    briefed = Counter(lesson_id for lesson_id, _ in first_told)
    hit = Counter(lesson_id for lesson_id, _ in hit_after)
    ranked = sorted(briefed, key=lambda key: (-hit[key], -briefed[key], key))[:_MAX_EFFECTS]
    pitfalls = (lesson for lesson in store.lessons.many(ranked) if lesson.kind == "pitfall")
    return [Effect(lesson, briefed[lesson.id], hit[lesson.id]) for lesson in pitfalls]


def heard_from(store: Store) -> list[Heard]:
    return [_heard(store.root, harness) for harness in heartbeat.harnesses(store.root)]


def _heard(root: str, harness: str) -> Heard:
    moments = (heartbeat.last(root, harness, what) for what in ("event", "briefing"))
    return Heard(harness, *(times.from_epoch(moment) if moment else "" for moment in moments))
