"""Which events deserve a notification, and how several become one."""

from datetime import date
from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from pitfall.records import times
from pitfall.records.lesson import Lesson
from pitfall.records.text import clip
from pitfall.store.store import Store
from pitfall.ui.context import Context
from pitfall.ui.language import counted, tr

_CALM_MS = 1500  # a burst is over after this long without news
_LONGEST_BURST_MS = 60_000
_MOST_ENTRIES = 2000


class Alert(NamedTuple):
    title: str
    text: str
    lesson: str = ""
    conflict: str = ""
    lessons: frozenset[str] = frozenset()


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

    def _look(self) -> None:
        waiting = self._context.overview.conflicts
        self._context.read(
            self, "news", lambda s: [*self._repeats(s), *self._conflicts(s, waiting)], self._gather
        )

    def _repeats(self, store: Store) -> list[Alert]:
        entries = store.entries.select(since=self._launched, limit=_MOST_ENTRIES)
        new = [e for e in entries if e.lesson and not e.batch and e.id not in self._entries_seen]
        self._entries_seen = {entry.id for entry in entries if entry.lesson}
        today = times.start_of(date.today())
        came_back = {e.lesson for e in entries if e.kind == "reoffence" and e.time >= today}
        hit = {entry.lesson for entry in new if entry.kind in ("failure", "reoffence")}
        return [
            _about(lesson, lesson.id in came_back)
            for lesson in store.lessons.many(hit)
            if lesson.status == "active"
            and (lesson.tally.occurrences > 1 or lesson.id in came_back)
        ]

    def _conflicts(self, store: Store, waiting: tuple[str, ...]) -> list[Alert]:
        new = set(waiting) - self._conflicts_seen
        self._conflicts_seen |= new
        alerts = []
        for conflict in store.conflicts.all() if new else ():
            lesson = store.lessons.find(conflict.b.lesson) if conflict.id in new else None
            if lesson and conflict.created >= self._launched:
                is_risky = conflict.kind == "risky-fix"
                title = tr("A fix needs your approval") if is_risky else tr("A new conflict")
                alerts.append(Alert(title, clip(lesson.headline, 160), conflict=conflict.id))
        return alerts

    def _gather(self, alerts: list[Alert]) -> None:
        if not self._waiting:
            self._burst.start()
        told = self._told_today()
        self._waiting |= {a.lesson or a.conflict: a for a in alerts if a.lesson not in told}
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
        told = self._told_today() | {alert.lesson for alert in alerts if alert.lesson}
        self._context.state.setValue("alerts/told", " ".join([str(date.today()), *told]))
        self.raised.emit(alerts[0] if len(alerts) == 1 else _together(alerts))

    def _told_today(self) -> set[str]:
        day, *lessons = str(self._context.state.value("alerts/told", "")).split(" ")
        return set(lessons) if day == str(date.today()) else set()


def _about(lesson: Lesson, came_back: bool) -> Alert:
    repeated = tr("A pitfall repeated ({n} times)", n=lesson.tally.occurrences)
    title = tr("A resolved pitfall came back") if came_back else repeated
    return Alert(title, clip(lesson.headline, 160), lesson.id)


def _together(alerts: list[Alert]) -> Alert:
    lessons = frozenset(alert.lesson for alert in alerts if alert.lesson)
    conflicts = [alert.conflict for alert in alerts if alert.conflict]
    parts = (
        lessons and counted(len(lessons), "{n} pitfall repeated", "{n} pitfalls repeated"),
        conflicts and counted(len(conflicts), "{n} new conflict", "{n} new conflicts"),
    )
    text = "\n".join(clip(alert.text, 70) for alert in alerts[:3])
    title = " · ".join(part for part in parts if isinstance(part, str))
    return Alert(title, text, conflict="".join(conflicts[:1]), lessons=lessons)
