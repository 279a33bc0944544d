"""What was observed, what the store holds, and which harnesses feed it."""

from functools import partial

from PySide6.QtCore import Qt, QTimer

from pitfall.front import Memory
from pitfall.harnesses.connecting import Standing, survey
from pitfall.memory.reports.usage import Heard, Usage
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.tab import Tab
from pitfall.ui.usage import holdings
from pitfall.ui.usage.effect import effect
from pitfall.ui.widgets.controls import Choice
from pitfall.ui.widgets.layout import STRETCH, column, row
from pitfall.ui.widgets.panes import Sheet, Slot, notice
from pitfall.ui.widgets.segments import Segments
from pitfall.ui.widgets.text import label

_NAMED = 5
_HEARTBEAT_MS = 2000  # a busy agent beats many times a second


def _read(memory: Memory, project: str | None, days: int) -> Usage:
    """With the few pitfalls that are named worded as the gate words them."""
    used = memory.usage(project, days)
    ids = {x.id for x in used.pitfall_costs[:_NAMED]} | {x.lesson.id for x in used.effects[:_NAMED]}
    rows, known = memory.rows(memory.lessons(ids)), memory.projects()
    titles = {x.lesson.id: x.title for x in rows}
    for x in (x for x in rows if not project and len(known) > 1 and x.lesson.project in known):
        titles[x.lesson.id] = f"{known[x.lesson.project].name}: {x.title}"
    return used._replace(
        pitfall_costs=[x._replace(name=titles.get(x.id, x.name)) for x in used.pitfall_costs],
        effects=[
            x._replace(lesson=x.lesson._replace(title=titles.get(x.lesson.id, x.lesson.title)))
            for x in used.effects
        ],
    )


class UsageTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._project = Choice(tr("Project"), width=180)
        spans = {str(days): tr("{n} days", n=days) for days in (7, 30, 90)}
        self._days = Segments(tr("Period"), spans)
        self._days.choose(str(context.state.value("usage/days", 30)))
        self._effect, self._holdings = Slot(), Slot()
        self._effect.present(None, lambda: column(notice("accent", tr("Reading the store…"))))
        self._storage = holdings.Storage(context)
        self._harnesses = Slot()
        title = label(tr("What was observed"), size="title", bold=True)
        top = row(title, STRETCH, self._project, self._days, margins=(16, 12, 16, 12))
        lower = row((self._storage, 1), (self._harnesses, 1), gap=12)
        page = column(self._effect, lower, self._holdings, STRETCH, gap=12, margins=(16, 0, 6, 16))
        sheet = Sheet(tr("Usage"))
        sheet.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        sheet.present("", None, lambda: page)
        self.setLayout(column(top, (sheet, 1), gap=0))
        self.main_widget = sheet
        self._beat = QTimer(self, singleShot=True, interval=_HEARTBEAT_MS)
        self._beat.timeout.connect(self._load_harnesses)
        context.watcher.heard.connect(self._heard)
        self._project.currentIndexChanged.connect(self.load)
        self._days.chosen.connect(self.load)

    def remember(self) -> None:
        self.context.state.setValue("usage/days", self._days.value)

    def load(self) -> None:
        self._project.offer([("", tr("All projects")), *self.context.overview.project_choices()])
        project, days = self._project.value or None, int(self._days.value)
        show = partial(self._show, project)
        self.context.read(self, "usage", lambda m: _read(m, project, days), show, slow=True)
        self._load_harnesses()

    def _load_harnesses(self) -> None:
        def show(found: tuple[list[Heard], list[Standing]]) -> None:
            self._harnesses.present(found, lambda: holdings.harnesses(self.context, *found))

        self.context.read(self, "harnesses", lambda memory: (memory.heard_from(), survey()), show)

    def _heard(self) -> None:
        if self.isVisible() and not self._beat.isActive():
            self._beat.start()

    def _show(self, project: str | None, figures: Usage) -> None:
        context = self.context
        outcomes = (figures.weeks, figures.told_fixes, figures.questions, figures.stops)
        self._effect.present(
            (
                project,
                figures.days,
                figures.briefed,
                figures.effects,
                figures.pitfall_costs,
                figures.tokens,
                outcomes,
            ),
            lambda: effect(context, figures, project),
        )
        self._storage.show_figures(figures)
        self._holdings.present(
            (project, figures.by_category, figures.by_project, figures.names),
            lambda: holdings.distribution(context, figures, project),
        )
