"""Which events deserve a notification, and how several become one."""

from datetime import date
from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from pitfall import front
from pitfall.front import Store
from pitfall.records import times
from pitfall.records.ids import digest
from pitfall.records.journal import Entry
from pitfall.records.lesson import Lesson
from pitfall.records.text import clip
from pitfall.ui import language
from pitfall.ui.context import Context
from pitfall.ui.language import counted, tr
from pitfall.ui.setup.attention import Attention, explanation, headline

_CALM_MS = 1500  # a burst is over after this long without news
_LONGEST_BURST_MS = 60_000
_MAX_ENTRIES = 2000
_STUCK_AFTER = 3  # hits of one pitfall in one session


class Alert(NamedTuple):
    title: str
    text: str
    lesson: str = ""
    conflict: str = ""
    lessons: frozenset[str] = frozenset()
    project: str = ""  # its name
    stuck: str = ""  # stands for the lesson and the session that keeps hitting it
    dialog: str = ""  # the one that a click opens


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
        self._timer.timeout.connect(self._raise)
        context.changed.connect(self._look)
        Attention.of(context).changed.connect(self._tell_of_harnesses)

    def _tell_of_harnesses(self) -> None:
        """One notification when a harness stops working, and no more until it has worked again."""
        findings, state = Attention.of(self._context).findings, self._context.state
        key = f"alerts/harnesses-{digest(self._context.root)}"
        new = [x for x in findings if x.subject not in str(state.value(key, "")).split(" ")]
        state.setValue(key, " ".join(finding.subject for finding in findings))
        if new and not self._context.overview.settings["quiet"]:
            self.raised.emit(Alert(headline(new), explanation(new), dialog="doctor"))

    def _look(self) -> None:
        waiting = self._context.overview.conflicts
        self._context.read(
            self, "news", lambda s: [*self._repeats(s), *self._conflicts(s, waiting)], self._gather
        )

    def _repeats(self, store: Store) -> list[Alert]:
        entries = store.entries.select(since=self._launched, limit=_MAX_ENTRIES)
        new = [e for e in entries if e.lesson and not e.batch and e.id not in self._entries_seen]
        self._entries_seen = {entry.id for entry in entries if entry.lesson}
        today = times.start_of(date.today())
        came_back = {e.lesson for e in entries if e.kind == "reoffence" and e.time >= today}
        hits = {(e.lesson, e.session): e for e in new if e.kind in ("failure", "reoffence")}
        lessons = {x.id: x for x in store.lessons.many({key for key, _ in hits})}
        alerts = (
            _about(store, lesson, hit, lesson.id in came_back)
            for hit in hits.values()
            if (lesson := lessons.get(hit.lesson)) and lesson.status == "active"
        )
        return [alert for alert in alerts if alert]

    def _conflicts(self, store: Store, waiting: tuple[str, ...]) -> list[Alert]:
        new = set(waiting) - self._conflicts_seen
        self._conflicts_seen |= new
        alerts = []
        for conflict in store.conflicts.all() if new else ():
            lesson = store.lessons.find(conflict.b.lesson) if conflict.id in new else None
            if lesson and conflict.created >= self._launched:
                is_risky = conflict.kind == "risky-fix"
                title = tr("A fix needs your approval") if is_risky else tr("A new conflict")
                alerts.append(_alert(store, conflict.project, title, lesson, conflict=conflict.id))
        return alerts

    def _gather(self, alerts: list[Alert]) -> None:
        if not self._waiting:
            self._burst.start()
        told = self._told_today()
        for alert in alerts:
            key = alert.lesson or alert.conflict
            is_outranked = key in self._waiting and self._waiting[key].stuck and not alert.stuck
            if (alert.stuck or alert.lesson) not in told and not is_outranked:
                self._waiting[key] = alert
        # Any change prolongs the burst, since an import's conflicts come far apart.
        if self._waiting and not self._burst.hasExpired(_LONGEST_BURST_MS):
            self._timer.start()

    def _raise(self) -> None:
        overview, waiting = self._context.overview, self._waiting.values()
        alerts = [
            alert for alert in waiting if alert.lesson or alert.conflict in overview.conflicts
        ]
        self._waiting = {}
        if not alerts or overview.settings["quiet"]:
            return
        told = self._told_today() | {key for x in alerts for key in (x.lesson, x.stuck) if key}
        self._context.state.setValue("alerts/told", " ".join([str(date.today()), *told]))
        self.raised.emit(alerts[0] if len(alerts) == 1 else _together(alerts))

    def _told_today(self) -> set[str]:
        day, *lessons = str(self._context.state.value("alerts/told", "")).split(" ")
        return set(lessons) if day == str(date.today()) else set()


def _about(store: Store, lesson: Lesson, hit: Entry, came_back: bool) -> Alert | None:
    in_session = store.entries.select(kind="failure", session=hit.session, lesson=lesson.id)
    stuck = ""
    if hit.session and len(in_session) >= _STUCK_AFTER:
        title = tr("An agent hit one pitfall {n} times in a session", n=len(in_session))
        stuck = digest(lesson.id, hit.session)
    elif came_back:
        title = tr("A resolved pitfall came back")
    elif lesson.tally.occurrences > 1:
        title = tr("A pitfall repeated ({n} times)", n=lesson.tally.occurrences)
    else:
        return None
    return _alert(store, hit.project, title, lesson)._replace(
        text=f"{clip(lesson.headline, 160)}\n{_remedy(store, lesson)}",
        lesson=lesson.id,
        stuck=stuck,
    )


def _remedy(store: Store, lesson: Lesson) -> str:
    """What the model is told to do; never a guess, or a fix that is held."""
    told = front.Gate(store, language=language.current()).tell(lesson)
    remedy = told.advice if told.has_remedy else ""
    return tr("Fix: {fix}", fix=clip(remedy, 160)) if remedy else tr("No fix is known yet.")


def _alert(store: Store, project_id: str, title: str, lesson: Lesson, conflict: str = "") -> Alert:
    project = store.projects.get(project_id)
    name = clip(project.name, 30) if project else ""
    return Alert(_within(name, title), clip(lesson.headline, 160), conflict=conflict, project=name)


def _within(project: str, text: str) -> str:
    return f"{project} · {text}" if project else text


def _together(alerts: list[Alert]) -> Alert:
    alerts = sorted(alerts, key=lambda alert: not alert.stuck)
    lessons = frozenset(alert.lesson for alert in alerts if alert.lesson)
    conflicts = [alert.conflict for alert in alerts if alert.conflict]
    parts = (
        tr("An agent is stuck") if alerts[0].stuck else None,
        lessons and counted(len(lessons), "{n} pitfall repeated", "{n} pitfalls repeated"),
        conflicts and counted(len(conflicts), "{n} new conflict", "{n} new conflicts"),
    )
    lines = (
        " → ".join(clip(line, 60) for line in _within(alert.project, alert.text).split("\n"))
        for alert in alerts[:3]
    )
    title = " · ".join(part for part in parts if isinstance(part, str))
    return Alert(title, "\n".join(lines), conflict="".join(conflicts[:1]), lessons=lessons)
