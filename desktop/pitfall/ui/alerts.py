"""The kinds of notification: which events deserve one, and how several become one."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Filter, Row
from pitfall.memory.reports.stuck import Stuck
from pitfall.records import times
from pitfall.records.ids import digest
from pitfall.records.journal import Entry
from pitfall.records.text import clip, one_line
from pitfall.ui.context import Context
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons.finding import Query
from pitfall.ui.setup.attention import Attention, explanation, headline

_CALM_MS = 1500  # a burst is over after this long without news
_LONGEST_BURST_MS = 60_000
_MAX_ENTRIES, _MAX_LINES, _MAX_LINE = 2000, 3, 160
_MAX_GATHERED_DAYS = 7


class Alert(NamedTuple):
    title: str
    text: str
    key: str = ""  # one with the same key is not raised again that day
    is_urgent: bool = False  # an agent waits for its person, so it is raised alone and at once
    project: str = ""  # its name
    # A click opens the first of these that is set.
    dialog: str = ""
    conflict: str = ""
    lessons: Query | None = None
    lesson: str = ""  # with what happened in `session`; an urgent one opens the session itself
    session: str = ""


class Alerts(QObject):
    raised = Signal(object)  # an Alert

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._launched = context, times.now()
        self._entries_seen: set[str] = set()
        self._conflicts_seen: set[str] = set()
        self._waiting: dict[str, Alert] = {}
        self._burst = QElapsedTimer()
        self._timer = QTimer(self, singleShot=True, interval=_CALM_MS)
        self._timer.timeout.connect(self._raise_waiting)
        context.changed.connect(self._look)
        context.surveyed.connect(self._look_at_conflicts)
        Attention.of(context).changed.connect(self._tell_of_harnesses)

    def _tell_of_harnesses(self) -> None:
        """One notification when a harness stops working, and no more until it has worked again."""
        findings, state = Attention.of(self._context).findings, self._context.state
        key = f"alerts/harnesses-{digest(self._context.root)}"
        new = [x for x in findings if x.subject not in str(state.value(key, "")).split(" ")]
        state.setValue(key, " ".join(finding.subject for finding in findings))
        if new:
            self._raise([Alert(headline(new), explanation(new), dialog="doctor")])

    def _look(self) -> None:
        context = self._context
        context.read(self, "hits", self._hits, self._gather)
        key, today = f"alerts/gathered-{digest(context.root)}", date.today()
        last = str(context.state.value(key, today - timedelta(days=1)))
        if context.overview.settings["notifyOfRepeats"] == "daily" and last < str(today):
            context.state.setValue(key, str(today))
            since = max(last, str(today - timedelta(days=_MAX_GATHERED_DAYS)))
            span = (times.start_of(date.fromisoformat(since)), times.start_of(today))
            context.read(self, "gathered", lambda memory: _gathered(memory, span), self._raise)

    def _look_at_conflicts(self) -> None:
        if not self._conflicts_seen.issuperset(self._context.overview.conflicts):
            self._context.read(self, "conflicts", self._conflicts, self._gather, slow=True)

    def _hits(self, memory: Memory) -> list[Alert]:
        entries = [
            x for x in memory.entries(since=self._launched, limit=_MAX_ENTRIES) if not x.batch
        ]
        new = [x for x in entries if x.id + x.lesson not in self._entries_seen]
        self._entries_seen = {x.id + x.lesson for x in entries}
        today, silenced = times.start_of(date.today()), memory.settings["silenced"]
        came_back = {x.lesson for x in entries if x.kind == "reoffence" and x.time >= today}
        hits = {(x.lesson, x.session): x for x in new if x.kind in ("failure", "reoffence")}
        ids = {lesson for lesson, _ in hits} - {"", *silenced}
        rows = {
            x.lesson.id: x for x in memory.rows(memory.lessons(ids)) if x.lesson.status == "active"
        }
        stuck = {x.session: x for x in memory.stuck(new) if x.lesson in ("", *rows)}
        alerts = [_of_stuck(memory, each) for each in stuck.values()]
        for (lesson, session), hit in hits.items():
            if lesson in rows and not (session in stuck and stuck[session].lesson == lesson):
                alerts += filter(None, [_of_hit(memory, rows[lesson], hit, lesson in came_back)])
        return alerts

    def _conflicts(self, memory: Memory) -> list[Alert]:
        disputes = memory.disputes()
        new = {dispute.conflict.id for dispute in disputes} - self._conflicts_seen
        self._conflicts_seen |= new
        alerts = []
        for conflict, _, (lesson, *_), hold in disputes:
            if conflict.id in new and conflict.created >= self._launched:
                title = tr("Something needs your approval") if hold else tr("A new conflict")
                alert = _alert(memory, conflict.project, title, memory.rows([lesson])[0].title)
                alerts.append(alert._replace(conflict=conflict.id))
        return alerts

    def _gather(self, alerts: list[Alert]) -> None:
        if not self._waiting:
            self._burst.start()
        for alert in (x for x in alerts if x.key not in self._told_today()):
            if alert.is_urgent:
                self._waiting.pop(alert.lesson, None)
                self._raise([alert])
            else:
                self._waiting[alert.key or alert.conflict] = alert
        # Any change prolongs the burst, since an import's conflicts come far apart.
        if self._waiting and not self._burst.hasExpired(_LONGEST_BURST_MS):
            self._timer.start()

    def _raise_waiting(self) -> None:
        still_open, waiting = self._context.overview.conflicts, self._waiting.values()
        self._waiting = {}
        self._raise(
            [alert for alert in waiting if not alert.conflict or alert.conflict in still_open]
        )

    def _raise(self, alerts: list[Alert]) -> None:
        if not alerts or self._context.overview.settings["quiet"]:
            return
        told = self._told_today() | {key for x in alerts for key in (x.key, x.lesson) if key}
        self._context.state.setValue("alerts/told", " ".join([str(date.today()), *told]))
        self.raised.emit(alerts[0] if len(alerts) == 1 else _together(alerts))

    def _told_today(self) -> set[str]:
        day, *keys = str(self._context.state.value("alerts/told", "")).split(" ")
        return set(keys) if day == str(date.today()) else set()


def _of_stuck(memory: Memory, stuck: Stuck) -> Alert:
    title = tr("An agent is stuck: the same failure {n} times", n=stuck.times)
    alert = _alert(memory, stuck.project, title, stuck.command, stuck.error)
    key = digest(stuck.session, stuck.first)
    return alert._replace(key=key, is_urgent=True, lesson=stuck.lesson, session=stuck.session)


def _of_hit(memory: Memory, row: Row, hit: Entry, came_back: bool) -> Alert | None:
    """It gives what the model is told to do; never a guess, or a fix that is held."""
    lesson, advice, settings = row.lesson, row.told.advice, memory.settings
    is_urgent = memory.needs_person(lesson)
    if is_urgent:
        title = tr("An agent needs you")
    elif hit.project in settings["silenced"]:
        return None
    elif came_back:
        title = tr("A resolved pitfall came back")
    elif lesson.tally.occurrences > 1 and settings["notifyOfRepeats"] == "each":
        title = tr("A pitfall repeated ({n} times)", n=lesson.tally.occurrences)
    else:
        return None
    remedy = tr("Fix: {fix}", fix=advice) if advice else tr("No fix is known yet.")
    lines = (row.title, row.told.symptom if is_urgent else remedy)
    return _alert(memory, hit.project, title, *lines)._replace(
        key=digest(lesson.id, hit.session) if is_urgent else lesson.id,
        is_urgent=is_urgent,
        lesson=lesson.id,
        session=hit.session,
    )


def _gathered(memory: Memory, span: tuple[str, str]) -> list[Alert]:
    """One alert for all the repeats within the span, if there were any."""
    silenced = memory.settings["silenced"]
    failures = memory.entries(kind="failure", since=span[0], until=span[1])
    hits = Counter(x.lesson for x in failures if x.project not in silenced)
    lessons = memory.lessons(key for key, _ in hits.most_common() if key not in silenced)
    repeated = [x for x in lessons if x.status == "active" and x.tally.occurrences > 1]
    title = counted(len(repeated), "{n} pitfall repeated", "{n} pitfalls repeated")
    scope = tr("Since the last notification")
    lines = (
        f"{hits[x.lesson.id]}× {clip(x.title, 80)}" for x in memory.rows(repeated[:_MAX_LINES])
    )
    query = Query(wanted=Filter(ids=frozenset(x.id for x in repeated)), span=span, scope=scope)
    return [Alert(title, "\n".join(lines), lessons=query)] if repeated else []


def _alert(memory: Memory, project_id: str, title: str, *lines: str) -> Alert:
    project = memory.projects().get(project_id)
    name = clip(project.name, 30) if project else ""
    text = "\n".join(clip(one_line(line), _MAX_LINE) for line in lines if line)
    return Alert(_within(name, title), text, project=name)


def _within(project: str, text: str) -> str:
    return f"{project} · {text}" if project else text


def _together(alerts: list[Alert]) -> Alert:
    lessons = frozenset(alert.lesson for alert in alerts if alert.lesson)
    conflicts = [alert.conflict for alert in alerts if alert.conflict]
    parts = (
        counted(len(lessons), "{n} pitfall repeated", "{n} pitfalls repeated") * bool(lessons),
        counted(len(conflicts), "{n} new conflict", "{n} new conflicts") * bool(conflicts),
    )
    lines = (
        " → ".join(clip(line, 60) for line in _within(alert.project, alert.text).split("\n"))
        for alert in alerts[:_MAX_LINES]
    )
    return Alert(
        " · ".join(filter(None, parts)),
        "\n".join(lines),
        conflict="".join(conflicts[:1]),
        lessons=Query(scope=tr("Just repeated"), wanted=Filter(ids=lessons)),
    )
