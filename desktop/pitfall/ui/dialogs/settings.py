"""Every setting, as the store declares it, with projects' modes and start at login."""

from collections.abc import Callable
from typing import Any, cast

from PySide6.QtWidgets import QCheckBox, QLayout, QStackedWidget, QWidget

from pitfall import launchers
from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Row
from pitfall.records.change import Change
from pitfall.records.phrases import Phrase
from pitfall.records.project import Mode, Project
from pitfall.store.disk.settings import GROUPS, Setting
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.setting_titles import setting_title
from pitfall.ui.widgets.controls import Choice, Number, button, field
from pitfall.ui.widgets.layout import STRETCH, column, row, rule
from pitfall.ui.widgets.panes import Sheet, Slot
from pitfall.ui.widgets.segments import Segments
from pitfall.ui.widgets.text import caption, label, tooltip

_CHOICES = {
    "auto": Phrase("As the system"), "light": Phrase("Light"), "dark": Phrase("Dark"),
    "each": Phrase("At each"), "daily": Phrase("Once a day"), "en": "English", "zh": "简体中文",
}  # fmt: skip
_MODES = {"normal": Phrase("Normal"), "isolated": Phrase("Isolated"), "ignored": Phrase("Ignored")}
_APP, _PROJECTS = "App", Phrase("Projects")


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, tr("Settings"))
        self._context, self._opened_with = context, context.overview
        self._readers: dict[str, Callable[[], object]] = {}
        self._modes: dict[str, Choice] = {}
        self._notified: dict[str, QCheckBox] = {}  # by the id of a project or a silenced lesson
        self._readers["silenced"] = self._silenced
        self._login, self._was_at_login = _tick(tr("Start at login")), False
        declared = {_APP: GROUPS[_APP], **GROUPS}
        pages = {
            name: [self._setting(x) for x in group if x.name != "silenced"]
            for name, group in declared.items()
        }
        pages[_PROJECTS] = self._projects()
        pages[_APP].append(
            _line(tr("Start at login"), tr("In the tray, with no window."), self._login)
        )
        self._lessons = Slot()
        pages[_APP].append(row(self._lessons))
        silenced = self._opened_with.settings["silenced"]
        context.read(self, "silenced", lambda m: m.rows(m.lessons(silenced)), self._show_silenced)
        stack, groups = QStackedWidget(), Segments(tr("Settings"), {n: tr(n) for n in pages})
        for name, lines in pages.items():
            stack.addWidget(_sheet(tr(name), lines))
        groups.chosen.connect(lambda name: stack.setCurrentIndex([*pages].index(name)))
        buttons = [self.closer(tr("Cancel")), button(tr("Save"), self._save, look="primary")]
        self.arrange(row(groups, STRETCH), (stack, 1), buttons=buttons, size=(720, 540))
        context.read(self, "login", lambda _: launchers.autostart_is_on(), self._show_login)

    def _show_login(self, is_on: bool) -> None:
        self._was_at_login = is_on
        self._login.setChecked(is_on)

    def _show_silenced(self, rows: list[Row]) -> None:
        def build() -> QLayout:
            about = tr("Its repeats are not notified.")
            return column(
                *(_line(x.title, about, self._notify_tick(x.lesson.id, x.title)) for x in rows)
            )

        self._lessons.present(None, build)

    def _notify_tick(self, key: str, name: str) -> QCheckBox:
        tick = self._notified[key] = _tick(tr("Notify me of {name}", name=name))
        tick.setText(tr("Notify"))
        tick.setChecked(key not in self._opened_with.settings["silenced"])
        return tick

    def _silenced(self) -> list[str]:
        ids = dict.fromkeys([*self._opened_with.settings["silenced"], *self._notified])
        return [
            key for key in ids if key not in self._notified or not self._notified[key].isChecked()
        ]

    def _setting(self, setting: Setting) -> QLayout:
        control, self._readers[setting.name] = _control(
            setting, self._opened_with.settings[setting.name]
        )
        control.setAccessibleDescription(tr(setting.description))
        control.setToolTip(tooltip(f"pitfall config {setting.name}"))
        return _line(setting_title(setting.name), tr(setting.description), control)

    def _projects(self) -> list[QLayout]:
        about = tr("An isolated project lends nothing to others. An ignored one is not watched.")
        lines: list[QLayout] = [row(label(about, "muted", wrap=True))]
        for key, name in self._opened_with.project_choices():
            project = self._opened_with.projects[key]
            self._modes[key] = Choice(name, [(mode, tr(n)) for mode, n in _MODES.items()], 150)
            self._modes[key].choose(project.mode)
            lines.append(
                _line(name, _whereabouts(project), self._notify_tick(key, name), self._modes[key])
            )
        return lines

    def _save(self) -> None:
        """Only what was changed here, so that a change made elsewhere meanwhile stays."""
        before = self._opened_with
        values = {n: read() for n, read in self._readers.items() if read() != before.settings[n]}
        modes = {k: c.value for k, c in self._modes.items() if c.value != before.projects[k].mode}
        at_login, was_at_login = self._login.isChecked(), self._was_at_login

        def work(memory: Memory) -> Change | None:
            change = memory.configure(values) if values else None
            for key, mode in modes.items():
                memory.set_mode(before.projects[key], cast(Mode, mode))
            if at_login != was_at_login:
                launchers.set_autostart(memory.root, at_login)
            return None if modes or at_login != was_at_login else change  # undo all, or nothing

        self._context.write(work, tr("Settings saved"), lambda _: self.accept(), self.fail, self)


def _control(setting: Setting, value: Any) -> tuple[QWidget, Callable[[], object]]:
    title = setting_title(setting.name)
    if isinstance(setting.default, bool):
        tick = _tick(title)
        tick.setChecked(value)
        return tick, tick.isChecked
    if isinstance(setting.default, list):
        names = field(title, ", ".join(value), tr("Separated by commas"))
        names.setFixedWidth(200)
        return names, lambda: setting.checked(names.text())
    if isinstance(setting.default, str):
        choice = Choice(title, [(c, tr(_CHOICES.get(c, c))) for c in setting.choices], 150)
        choice.choose(value)
        return choice, lambda: choice.value
    number = Number(title, value, setting.least, setting.most)
    return number, lambda: number.number if number.is_edited else value


def _tick(name: str) -> QCheckBox:
    tick = QCheckBox()
    tick.setAccessibleName(name)
    return tick


def _line(title: str, below: str, *controls: QWidget) -> QLayout:
    return row(
        (column(label(title, bold=True, wrap=True), caption(below, wrap=True), gap=1), 1),
        *controls,
        gap=14,
    )


def _sheet(name: str, lines: list[QLayout]) -> Sheet:
    sheet = Sheet(name)
    ruled = [part for line in lines for part in (rule(), line)]
    sheet.present("", None, lambda: column(*ruled, STRETCH, gap=9, margins=(0, 0, 8, 0)))
    return sheet


def _whereabouts(project: Project) -> str:
    return ", ".join(alias.remote or alias.folder for alias in project.aliases)
