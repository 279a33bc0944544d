"""The page about one session: what it was told, what failed and what followed, as it happens."""

from functools import partial

from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from pitfall.memory.reports.sessions import Session
from pitfall.memory.reports.timeline import Moment
from pitfall.records.phrases import Phrase
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import button, copy_button
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row, rule
from pitfall.ui.widgets.painting import Span, spans_of
from pitfall.ui.widgets.panes import Folded, Slot
from pitfall.ui.widgets.text import Chip, Glyph, Line, Text, ToldLines, caption, label

# The name, the icon and the tone. The kinds whose text was said to or by the agent come last.
_KINDS = {
    "start": (Phrase("Started"), "play", "muted"),
    "end": (Phrase("Ended"), "check", "muted"),
    "failure": (Phrase("Failed"), "close", "bad"),
    "used": (Phrase("Used a told fix, and it passed"), "check", "good"),
    "fix_failed": (Phrase("Used a told fix, and it failed"), "close", "warn"),
    "briefing": (Phrase("Briefed"), "briefing", "accent"),
    "hint": (Phrase("Given a hint"), "info", "accent"),
    "question": (Phrase("Asked how to avoid it"), "info", "accent"),
    "answer": (Phrase("The agent answered"), "edit", "good"),
    "stop": (Phrase("Stopped by the guard"), "guard", "warn"),
}
_AT_ONCE = 6  # events that are built before the window may paint again
_MOST_AT_FIRST = 120
_TIME_WIDTH = 62


class SessionPage(QWidget):
    """It keeps what it has built, so that a running session only adds to it."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._heading, self._earlier = context, Slot(), Slot()
        self._session, self._wanted = "", ""
        self._events: list[Moment] = []
        self._first = 0  # of those that show
        self._built: list[tuple[Moment, QWidget]] = []
        self._anchor: QWidget | None = None  # kept in sight until the person scrolls
        self._follows_end = False
        self._rows = column(gap=0)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setAccessibleName(tr("The session's timeline"))
        self._feed = column(self._earlier, self._rows, STRETCH, gap=0, margins=(12, 8, 14, 16))
        feed = panel("", self._feed)
        self.scroller.setWidget(feed)
        feed.setAutoFillBackground(False)
        self.setLayout(column(self._heading, rule(), (self.scroller, 1), gap=0))
        self._building = context.delayed(0, self._build_more)
        bar = self.scroller.verticalScrollBar()
        bar.rangeChanged.connect(self._keep_place)
        bar.actionTriggered.connect(self._scrolled)

    def present(self, session: Session, events: list[Moment], wanted: str = "") -> None:
        """`wanted` is the time of an event to bring into sight."""
        self._heading.present(
            (session, labels.ago(session.last_active)), lambda: self._title(session)
        )
        if session.id != self._session or wanted:
            self._session, self._wanted, self._anchor = session.id, wanted, None
            self._follows_end = session.is_running and not wanted
            at = (
                next((n for n, x in enumerate(events) if x.time >= wanted), 0)
                if wanted
                else len(events)
            )
            is_late = wanted or session.is_running
            self._first = max(0, at - _MOST_AT_FIRST // 2) if is_late else 0
            self._drop_from(0)
            self.scroller.verticalScrollBar().setValue(0)
        self._events = events
        self._show_events()

    def _title(self, session: Session) -> QLayout:
        name = self._context.overview.project_name(session.project)
        state = Chip(*labels.running(session)) if session.is_running else None
        lost = labels.cost(session.lost_calls, session.lost_seconds)
        about = labels.joined(
            labels.harness(session.harness),
            labels.moment(session.started),
            labels.failures(session.failures),
            tr("lost to pitfalls: {cost}", cost=lost) if lost else "",
        )
        last = tr("Last heard {when}", when=labels.ago(session.last_active)) * session.is_running
        copy = copy_button(tr("Copy the session's id"), lambda: session.id)
        top = row(label(name, size="title", bold=True), state, caption(last), STRETCH, copy)
        return column(top, Line(about, "muted"), gap=2, margins=(22, 12, 12, 12))

    def _show_events(self) -> None:
        shown = self._events[self._first :]
        same = (n for n, (event, _) in enumerate(self._built) if shown[n : n + 1] != [event])
        self._drop_from(next(same, len(self._built)))
        text = counted(self._first, "Show {n} earlier event", "Show {n} earlier events")
        more = partial(button, text, self._show_all, look="link")
        self._earlier.present(self._first, lambda: row(more() if self._first else None, STRETCH))
        self._build_more()

    def _show_all(self) -> None:
        self._first, self._follows_end, self._wanted, self._anchor = 0, False, "", None
        self._show_events()

    def _drop_from(self, number: int) -> None:
        for _, widget in self._built[number:]:
            self._anchor = None if widget is self._anchor else self._anchor
            self._rows.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        del self._built[number:]

    def _build_more(self) -> None:
        waiting = self._events[self._first + len(self._built) :]
        for event in waiting[:_AT_ONCE]:
            is_wanted = bool(self._wanted) and event.time >= self._wanted
            widget = panel("inset" * is_wanted, self._event(event))
            self._rows.addWidget(widget)
            self._built.append((event, widget))
            if is_wanted:
                self._wanted, self._anchor = "", widget
        if waiting[_AT_ONCE:]:
            self._building.start()

    def _keep_place(self) -> None:
        bar = self.scroller.verticalScrollBar()
        if self._follows_end:
            bar.setValue(bar.maximum())
        elif self._anchor:
            self._feed.activate()
            bar.setValue(self._anchor.y() - bar.pageStep() // 4)

    def _scrolled(self) -> None:
        bar = self.scroller.verticalScrollBar()
        self._anchor = None
        self._follows_end = bar.sliderPosition() >= bar.maximum() and not self._building.isActive()

    def _event(self, event: Moment) -> QLayout:
        time = caption(labels.clock(event.time))
        time.setFixedSize(_TIME_WIDTH, 20)
        if event.kind == "call":
            return row(column(time, STRETCH), 28, (self._call(event), 1), margins=(10, 1, 8, 1))
        name, icon, tone = _KINDS[event.kind]
        if event.kind == "failure" and event.lessons:
            name = Phrase("Hit a pitfall")
        elif event.kind == "failure":
            tone = "muted"
        link = None
        if event.lessons and event.kind != "briefing":
            follow = partial(self._context.hit_wanted.emit, event.lessons[0], self._session)
            link = button(tr("Show lesson"), follow, look="link")
        title = label(tr(name), "" if tone == "muted" else tone, bold=True)
        title.setFixedHeight(20)
        body = column(row(title, STRETCH, link), *self._texts(event, tone), gap=3)
        glyph = column(Glyph(icon, tone, 12, tile=20), STRETCH)
        return row(column(time, STRETCH), glyph, (body, 1), margins=(10, 8, 8, 4))

    def _texts(self, event: Moment, tone: str) -> list[Item]:
        command = Folded([Span(event.command)]) if event.command else None
        if event.kind == "failure":
            return [
                command or caption(event.text),
                Folded([Span(event.error)], "bad") if event.error else None,
            ]
        if event.kind in ("used", "fix_failed"):
            return [Text(spans_of(event.text, True))]
        if not event.text:
            return []
        ids = [
            next((x for x in event.lessons if line.endswith(f"[{x[:8]}]")), "")
            for line in event.text.split("\n")
        ]
        said = (
            ToldLines(event.text, ids, self._context.lesson_wanted.emit)
            if event.kind == "briefing"
            else Text(spans_of(event.text, True))
        )
        return [command, panel(tone, column(said, margins=(12, 9, 10, 6)))]

    def _call(self, event: Moment) -> QLayout:
        """A call that followed a failure, on one line."""
        tone = {"failed": "bad", "passed": "good"}.get(event.outcome, "muted")
        icon = {"failed": "close", "passed": "check"}.get(event.outcome, "terminal")
        said = tr("Got past it") if event.is_cure else tr("Passed") * (event.outcome == "passed")
        chip = Chip(said, "good" if event.is_cure else "muted") if said else None
        text = Line(event.command, "text" if event.is_cure else "muted", "mono")
        return row(Glyph(icon, tone, 12), (text, 1), chip, gap=6)
