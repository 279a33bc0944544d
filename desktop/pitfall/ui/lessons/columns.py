"""The columns of the list of lessons, and the rows that are built as they are painted."""

from operator import attrgetter

from PySide6.QtCore import QObject, Signal

from pitfall.memory.lessons.lesson_list import Listed, Row
from pitfall.memory.lessons.review_queue import Reason
from pitfall.memory.search.query_words import why_matched
from pitfall.records.phrases import Phrase
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.widgets.table import Cell, Column

_MAX_ASKED, _MAX_KEPT = 60, 300  # rows
_FIELDS = {
    "content": Phrase("Text"), "fix": Phrase("Fix"), "symptom": Phrase("Symptom"),
    "command": Phrase("Command"), "context": Phrase("Context"), "tags": Phrase("Tags"),
    "root_cause": Phrase("Root cause"), "category": Phrase("Category"), "id": Phrase("Id"),
}  # fmt: skip


class Rows(QObject):
    """Asks the core for the rows that painting finds missing."""

    arrived = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._built: dict[str, Row | None] = {}
        self._outdated: dict[str, Row | None] = {}  # painted until the new ones arrive
        self._missing: dict[str, None] = {}
        self._asking = context.delayed(0, self._ask)
        self.searched = ""
        self.queue: dict[str, Reason] = {}

    def expire(self) -> None:
        self._built, self._outdated = {}, self._built or self._outdated
        self.arrived.emit()

    def get(self, lesson_id: str) -> Row | None:
        if lesson_id in self._built:
            return self._built[lesson_id]
        self._missing[lesson_id] = None
        self._asking.start()
        return self._outdated.get(lesson_id)

    def _ask(self) -> None:
        ids, self._missing = [*self._missing][-_MAX_ASKED:], {}

        def keep(rows: list[Row]) -> None:
            if len(self._built) > _MAX_KEPT:
                self.expire()
            self._built |= dict.fromkeys(ids) | {row.lesson.id: row for row in rows}
            self.arrived.emit()

        self._context.read(self, "rows", lambda memory: memory.rows(memory.lessons(ids)), keep)


def columns(context: Context, rows: Rows) -> dict[str, Column]:
    """By name, from left to right."""

    def project(listed: Listed) -> str:
        return context.overview.project_name(listed.project)

    def cause(listed: Listed) -> str:
        return labels.root_cause(listed.root_cause) if listed.root_cause else "–"

    return {
        "lesson": Column(
            tr("Lesson"), lambda x: _lesson(x, rows), order=lambda x: x.title.lstrip("`").casefold()
        ),
        "project": Column(
            tr("Project"),
            lambda x: Cell(project(x), tone="muted"),
            width=104,
            hide_order=3,
            order=lambda x: project(x).casefold(),
        ),
        "cause": Column(
            tr("Root cause"), lambda x: Cell(cause(x), tone="muted"), 250, hide_order=5, order=cause
        ),
        "status": Column(
            tr("Status"),
            lambda x: Cell(chip=labels.status(x.status)),
            width=104,
            hide_order=1,
            order=attrgetter("status"),
        ),
        "cost": Column(
            tr("Cost"),
            lambda x: labels.cost_cell(x.lost_calls, x.lost_seconds),
            width=84,
            order=attrgetter("lost_calls", "lost_seconds"),
            highest_first=True,
        ),
        "hits": Column(
            tr("Hits"),
            lambda x: Cell(f"{x.hits:,}" if x.hits else "–", tone="muted"),
            width=60,
            hide_order=4,
            order=attrgetter("hits"),
            highest_first=True,
        ),
        "seen": Column(
            tr("Last seen"),
            lambda x: Cell(labels.ago(x.last_seen), tone="muted"),
            width=100,
            hide_order=2,
            order=attrgetter("last_seen", "created"),
            highest_first=True,
        ),
    }


def _lesson(listed: Listed, rows: Rows) -> Cell:
    icon, row = labels.KINDS[listed.kind][1:], rows.get(listed.id)
    if row is None:
        return Cell(listed.title, " ", icon=icon, bold=True, has_code=True)
    lesson, told = row.lesson, row.told
    if lesson.kind == "pitfall":
        detail = f"→ {told.advice}" if told.advice else lesson.content or lesson.symptom
    else:
        detail = lesson.content if lesson.title or lesson.topic else labels.kind(lesson.kind)
    if match := rows.searched.strip() and why_matched(lesson, rows.searched):
        name, text = match
        text = labels.root_cause(text) if name == "root_cause" else text
        detail = tr("{field} matches: {text}", field=tr(_FIELDS[name]), text=text)
    badges = labels.badges(row, rows.queue.get(listed.id) == "hit-again")
    return Cell(
        row.title, detail, icon=icon, bold=True, has_code=labels.has_code(lesson), badges=badges
    )
