"""What a session, a day or a week came to. Always computed from the journal, so never stale."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import NamedTuple

from pitfall.memory.briefing.promoted import all_promoted
from pitfall.memory.gate import Gate, Told
from pitfall.memory.periods import Period, bounds, first_day, key_of
from pitfall.memory.projects import project_names
from pitfall.memory.repairs.ranking import Repair, list_repairs
from pitfall.memory.repairs.watches import Watch, list_watches
from pitfall.memory.reports.costs import Cost, named, summed
from pitfall.memory.root_causes import root_cause_of
from pitfall.records import times
from pitfall.records.errors import NotFound
from pitfall.records.ids import session_id
from pitfall.records.journal import Entry
from pitfall.records.lesson import Lesson
from pitfall.store.queries import figures
from pitfall.store.store import Store

_MAX_PROMOTABLE = 5
_MAX_REPAIRS = 3
_MAX_TOLD = 30


class Line(NamedTuple):
    """One pitfall, with its figures in the period."""

    lesson: Lesson
    times: int
    sessions: int
    is_new: bool
    reoffended: bool
    lost_calls: int
    lost_seconds: int
    told: Told | None = None  # for the first lines only, since telling reads a project's record
    is_promoted: bool = False

    @property
    def root_cause(self) -> str:
        return root_cause_of(self.lesson)


class Summary(NamedTuple):
    period: Period
    key: str  # a session's id, "2026-01-31" or "2026-W05"
    since: str
    until: str
    failures: int  # all that were captured, ordinary work included
    sessions: int  # those with a failure
    days: list[tuple[str, int]]  # failures on each local day; a week has all seven
    lines: list[Line]  # the most frequent first; in a week, the costliest
    project_costs: list[Cost]  # costliest first
    # Only for a week, and as they stand today. The repairs are the first few that it met.
    repairs: tuple[Repair, ...] = ()
    watches: tuple[Watch, ...] = ()

    @property
    def lost_calls(self) -> int:
        return sum(line.lost_calls for line in self.lines)

    @property
    def lost_seconds(self) -> int:
        return sum(line.lost_seconds for line in self.lines)

    @property
    def new(self) -> int:
        return sum(line.is_new for line in self.lines)

    @property
    def repeats(self) -> int:
        return sum(line.times for line in self.lines) - self.new

    @property
    def reoffended(self) -> int:
        return sum(line.reoffended for line in self.lines)

    @property
    def root_causes(self) -> list[tuple[str, int]]:
        counts: Counter[str] = Counter()
        for line in self.lines:
            counts[line.root_cause] += line.times
        return counts.most_common()

    @property
    def promotable(self) -> list[Told]:
        """Pitfalls that have hit several sessions and for which it is known what to do."""
        unsaid = (line.told for line in self.lines if line.told and not line.is_promoted)
        return [x for x in unsaid if x.line and x.has_remedy and x.tally.sessions > 1][
            :_MAX_PROMOTABLE
        ]


class Comparison(NamedTuple):
    """The figures of the week before."""

    key: str
    partial: bool  # only up to this time of that week
    failures: int
    new: int
    repeats: int
    reoffended: int
    lost_calls: int
    lost_seconds: int


class Heading(NamedTuple):
    key: str
    time: str
    failures: int
    project: str = ""  # only for a session


def summarise(
    store: Store, period: Period, key: str | None = None, project: str | None = None
) -> Summary:
    """Without `key`: today, this week, or the latest session that had a failure."""
    summary = _counted(store, period, key, project)
    gate, promoted = Gate(store), all_promoted(store) if summary.lines else set()
    told = [
        line._replace(told=gate.tell(line.lesson), is_promoted=line.lesson.id in promoted)
        for line in summary.lines[:_MAX_TOLD]
    ]
    summary = summary._replace(lines=told + summary.lines[_MAX_TOLD:])
    if period != "week":
        return summary
    met = {line.lesson.id for line in summary.lines}
    return summary._replace(
        repairs=tuple(list_repairs(store, project, _MAX_REPAIRS, among=met) if met else ()),
        watches=tuple(x for x in list_watches(store, project) if x.time < summary.until),
    )


def _counted(
    store: Store, period: Period, key: str | None, project: str | None, cut_at: str = ""
) -> Summary:
    """The figures alone. A day or a week ends at the time `cut_at`, if that is given."""
    days: Counter[str] = Counter()
    if period == "session":
        key = session_id(key) if key else _latest_session(store, project)
        entries = store.entries.select(session=key, project=project)
        since, until = (entries[0].time, entries[-1].time) if entries else ("", "")
    else:
        first = first_day(period, key) if key else first_day(period, date.today().isoformat())
        key, (since, until) = key_of(period, first), bounds(period, first)
        until = cut_at or until
        entries = store.entries.select(project=project, since=since, until=until)
        for offset in range(7 if period == "week" else 1):
            days[str(first + timedelta(days=offset))] = 0
    failures = [entry for entry in entries if entry.kind == "failure"]
    for entry in failures:
        days[str(times.local_day(entry.time))] += entry.times
    sessions = len({entry.session for entry in failures} - {""})
    grouped = _by_lesson(store, entries)
    lines = [_line(lesson, group) for lesson, group in grouped]
    lines.sort(key=lambda line: (-line.times, -line.lesson.severity, line.lesson.id))
    if period == "week":
        lines.sort(key=lambda line: (-line.lost_calls, -line.lost_seconds))
    lost = (x for _, group in grouped for x in group if x.kind != "reoffence")
    costs = named(summed((x.project, x.times, x.size) for x in lost), project_names(store))
    return Summary(
        period, key, since, until, days.total(), sessions, sorted(days.items()), lines, costs
    )


def week_before(store: Store, summary: Summary, project: str | None = None) -> Comparison | None:
    """For a week. One that still runs is set against as much of the week before."""
    if summary.period != "week":
        return None
    week, is_partial = timedelta(days=7), summary.since <= times.now() < summary.until
    key = str(first_day("week", summary.key) - week)
    before = _counted(store, "week", key, project, times.stamp(datetime.now() - week) * is_partial)
    counts = (before.failures, before.new, before.repeats, before.reoffended)
    return Comparison(before.key, is_partial, *counts, before.lost_calls, before.lost_seconds)


def key_ago(store: Store, period: Period, ago: int, project: str | None = None) -> str:
    """0 is today, this week, or the latest session that had a failure."""
    if period != "session":
        return key_of(period, date.today() - timedelta(days=ago * (7 if period == "week" else 1)))
    sessions = available(store, period, project)
    if ago >= len(sessions):
        raise NotFound("That is too far back. Sessions with a failure: {n}.", n=len(sessions))
    return sessions[ago].key


def available(store: Store, period: Period, project: str | None = None) -> list[Heading]:
    """Every session, day or week that had a failure, newest first."""
    if period == "session":
        rows = figures.failing_sessions(store.index, project)
        return [Heading(session, time, count, where) for session, where, time, count in rows]
    counts: Counter[date] = Counter()
    for day, (failures, _) in figures.failures_by_day(store.index, "", project).items():
        counts[first_day(period, day)] += failures
    newest_first = sorted(counts.items(), reverse=True)
    return [Heading(key_of(period, day), times.start_of(day), n) for day, n in newest_first]


def _latest_session(store: Store, project: str | None) -> str:
    for kind in ("failure", "start"):
        for entry in reversed(store.entries.select(kind=kind, project=project, limit=100)):
            if entry.session:
                return entry.session
    raise NotFound("No session has been recorded yet. Connect a harness, or ask for a day.")


def _by_lesson(store: Store, entries: list[Entry]) -> list[tuple[Lesson, list[Entry]]]:
    """Each pitfall that was hit, with its failures, costs and re-offences."""
    entries = [x for x in entries if x.kind in ("failure", "cost", "reoffence") and x.lesson]
    known = store.lessons.many({entry.lesson for entry in entries})
    survivors = {lesson.id: store.lessons.survivor(lesson) for lesson in known}
    grouped: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.lesson in survivors:  # else it was forgotten
            grouped.setdefault(survivors[entry.lesson].id, []).append(entry)
    lessons = {lesson.id: lesson for lesson in survivors.values()}
    return [(lessons[key], group) for key, group in grouped.items()]


def _line(lesson: Lesson, entries: list[Entry]) -> Line:
    hits = [entry for entry in entries if entry.kind == "failure"]
    return Line(
        lesson,
        times=sum(hit.times for hit in hits),
        sessions=len({hit.session for hit in hits}),
        is_new=any(hit.time == lesson.tally.first_seen for hit in hits),
        reoffended=any(entry.kind == "reoffence" for entry in entries),
        lost_calls=sum(entry.times for entry in entries if entry.kind != "reoffence"),
        lost_seconds=sum(entry.size for entry in entries if entry.kind == "cost"),
    )
