"""Storage against its limits, what the lessons are about, and the harnesses."""

from functools import partial

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from pitfall.harnesses.connecting import Standing
from pitfall.memory.lessons.lesson_list import Filter
from pitfall.memory.reports.usage import Heard, Scope, Usage
from pitfall.records.lesson import GLOBAL
from pitfall.store.disk.settings import setting_named
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.lessons import leads
from pitfall.ui.setting_titles import setting_title
from pitfall.ui.setup.attention import standing_chip
from pitfall.ui.widgets.charts import Bar, Ranking
from pitfall.ui.widgets.controls import Number, button, meter
from pitfall.ui.widgets.layout import STRETCH, card, column, row
from pitfall.ui.widgets.panes import Slot, section
from pitfall.ui.widgets.text import Chip, Line, caption, label

_LIMITS = ("maxLessonsStored", "userMaxBytes", "projectMaxBytes")
_MAX_SCOPES, _MAX_BARS = 3, 8


class Storage(QFrame):
    """Its fields outlive each update, so that a limit that is being typed is left alone."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._disk = context, caption()
        self._meters = {name: Slot() for name in _LIMITS}
        self._limits = {name: self._field(name) for name in _LIMITS}
        lines = (
            row((self._meters[name], 1), column(self._limits[name], STRETCH), gap=16)
            for name in _LIMITS
        )
        self.setProperty("look", "card")
        body = section(tr("Storage and limits"), column(*lines, gap=14), beside=self._disk)
        self.setLayout(column(body, STRETCH, margins=16))

    def _field(self, name: str) -> Number:
        setting, value = setting_named(name), self._context.overview.settings[name]
        field = Number(setting_title(name), value, setting.least, setting.most)
        field.setToolTip(tr(setting.description))
        field.editingFinished.connect(partial(self._save, name))
        return field

    def _save(self, name: str) -> None:
        value = self._limits[name].number
        if self._limits[name].is_edited:
            self._limits[name].show_stored(value)
            self._context.write(lambda m: m.configure({name: value}), tr("Limit saved"))

    def show_figures(self, figures: Usage) -> None:
        self._disk.setText(tr("{size} on disk", size=labels.size(sum(figures.disk.values()))))
        settings = self._context.overview.settings
        for name, field in self._limits.items():
            if not field.is_edited:
                field.show_stored(settings[name])
        lessons = (tr("Lessons in force"), figures.in_force, figures.most_in_force)
        projects = [self._named(s) for s in figures.scopes if s.project != GLOBAL][:_MAX_SCOPES]
        no_project = (tr("Facts of a project, in bytes"), 0, settings["projectMaxBytes"])
        rooms = {
            "maxLessonsStored": [lessons],
            "userMaxBytes": [self._named(s) for s in figures.scopes if s.project == GLOBAL],
            "projectMaxBytes": projects or [no_project],
        }
        for name, room in rooms.items():
            self._meters[name].present(room, partial(_meters, room))

    def _named(self, scope: Scope) -> tuple[str, int, int]:
        name = tr("Facts of {project}, in bytes", project=scope.name)
        shown = tr("Global facts, in bytes") if scope.project == GLOBAL else name
        return shown, scope.used, scope.limit


def _meters(rooms: list[tuple[str, int, int]]) -> QLayout:
    def one(name: str, used: int, limit: int) -> QLayout:
        amount = caption(tr("{used} of {limit}", used=f"{used:,}", limit=f"{limit:,}"))
        return column(row((Line(name), 1), amount), meter(name, used, limit), gap=4)

    return column(*(one(*room) for room in rooms), gap=10)


def harnesses(context: Context, beats: list[Heard], standings: list[Standing]) -> QLayout:
    heard = {one.harness: one for one in beats}
    ordered = sorted(standings, key=lambda one: (not one.connected, not one.found))
    known = [_harness(one.title, one, heard.pop(one.name, None)) for one in ordered]
    lines = [*(_harness(name, None, one) for name, one in heard.items()), *known]
    manage = button(tr("Connect…"), lambda: context.dialog_wanted.emit("setup"), look="link")
    beside = None if context.is_demo else manage
    return column(card(section(tr("Harnesses"), column(*lines, gap=9), beside=beside), STRETCH))


def _harness(title: str, standing: Standing | None, heard: Heard | None) -> QLayout:
    last = max(heard.event, heard.briefing) if heard else ""
    news = tr("Last heard {when}", when=labels.ago(last)) if last else ""
    if standing and standing.connected and not last:
        news = tr("Waiting for a first event")
    chip = standing_chip(standing) if standing else Chip(tr("Custom agent"), "accent")
    return row(label(title), (Line(news, "muted", "small"), 1), chip, gap=10)


def distribution(context: Context, figures: Usage, project: str | None) -> QLayout:
    categories = []
    for key, count in figures.by_category.items():
        name = key or tr("No category")
        wanted = Filter(project or "", category=key)
        categories.append(Bar(name, (count,), leads.to_lessons(context, name, wanted)))
    projects = [
        Bar(context.overview.project_name(key), (n,), leads.to_lessons(context, "", Filter(key)))
        for key, n in figures.by_project.items()
    ]
    by_category = _ranking(tr("Lessons by category"), categories)
    return row((by_category, 1), (_ranking(tr("Lessons by project"), projects), 1), gap=12)


def _ranking(title: str, bars: list[Bar]) -> QWidget:
    chart = Ranking(title, bars[:_MAX_BARS], tr("Lessons")) if bars else None
    cut = tr("The largest {n} of {total}", n=_MAX_BARS, total=len(bars))
    beside = caption(cut) if len(bars) > _MAX_BARS else None
    return card(
        section(title, chart or label(tr("No lessons yet"), "muted"), beside=beside), STRETCH
    )
