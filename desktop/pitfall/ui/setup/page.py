"""The first-run page, which is also the Connect and import dialog."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QDir
from PySide6.QtWidgets import QFileDialog, QLayout, QWidget

from pitfall import launchers
from pitfall.front import Memory
from pitfall.harnesses import connecting
from pitfall.harnesses.connecting import Outcome, Standing
from pitfall.locations import store_root
from pitfall.memory.exchange.importing import Source
from pitfall.ui import icons
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import counted, tr
from pitfall.ui.setup import tasks
from pitfall.ui.setup.attention import Attention, standing_chip
from pitfall.ui.widgets.controls import Handler, button
from pitfall.ui.widgets.layout import STRETCH, Item, card, column, panel, row, rule
from pitfall.ui.widgets.panes import Sheet, notice
from pitfall.ui.widgets.text import Glyph, Line, caption, heading, label
from pitfall.ui.worker import explained

_MAX_SOURCES = 3


class Machine(NamedTuple):
    harnesses: list[Standing]
    logs: int  # of sessions that were not learned from yet
    sources: list[Source]
    lacks_launcher: bool
    starts_at_login: bool


class SetupPage(Sheet):
    """With `add_lesson` it is the first-run page, and introduces the app."""

    def __init__(self, context: Context, add_lesson: Handler | None = None) -> None:
        super().__init__(tr("Connect and import"))
        self._context, self._add_lesson = context, add_lesson
        self._news = ("", "")  # the tone and text of what the last connection came to
        self._attention = Attention.of(context)
        self._attention.changed.connect(self._load_if_shown)
        context.changed.connect(self._load_if_shown)
        self._load()

    def _load_if_shown(self) -> None:
        if self.isVisible():
            self._load()

    def _load(self) -> None:
        self._context.read(self, "machine", _look_around, self._show)

    def _show(self, machine: Machine) -> None:
        broken = [finding.subject for finding in self._attention.findings]
        self.present("", (machine, self._news, broken), lambda: self._page(machine))

    def _page(self, machine: Machine) -> QLayout:
        cards = row((self._connections(machine), 1), (self._head_start(machine), 1), gap=12)
        body = column(self._elsewhere(), notice(*self._news) if self._news[1] else None, cards)
        if not self._add_lesson:
            return column(body, STRETCH)
        text = tr(
            "Your coding agent forgets every trap between sessions. Pitfall Memory notices its"
            " failures, learns the fix from what it did next, and tells the next session."
            " Everything stays on this machine."
        )
        title = label(tr("Hit each pitfall only once"), size="figure", bold=True)
        words = column(title, label(text, "muted", wrap=True), gap=4)
        by_hand = button(tr("Add a lesson by hand"), self._add_lesson, look="link")
        hero = row(Glyph(icons.APP, size=68), (words, 1), gap=18)
        holder = panel("", column(hero, body, row(STRETCH, by_hand, STRETCH), gap=18))
        holder.setMaximumWidth(920)
        return column(STRETCH, row(STRETCH, (holder, 100), STRETCH), STRETCH, margins=20)

    def _elsewhere(self) -> Item:
        if self._context.root == store_root():
            return None
        text = "This is not your usual store. Connecting sends a harness's failures to {path}."
        return notice("warn", tr(text, path=self._context.root))

    def _connections(self, machine: Machine) -> QWidget:
        lead = tr("Adds a hook to its user-level settings, and keeps a backup.")
        found_first = sorted(machine.harnesses, key=lambda standing: not standing.found)
        lines = [part for one in found_first for part in (rule(), self._harness(one))]
        top = column(heading(tr("Connect your agent")), caption(lead, wrap=True), gap=2)
        return card(top, *lines, STRETCH, gap=10)

    def _harness(self, standing: Standing) -> QLayout:
        verb = tr("Disconnect") if standing.connected else tr("Connect")
        look = "primary" if standing.found and not standing.connected else ""
        action = button(verb, partial(self._toggle, standing), look=look)
        action.setAccessibleName(f"{verb} {standing.title}")
        name = Line(standing.title, "text" if standing.found else "muted")
        name.setFixedHeight(32)
        hint = label(tr("Install it and start it once"), "muted", "small")
        is_here = standing.found or standing.connected
        chip = standing_chip(standing, self._attention.needs(standing.name))
        return row((name, 1), chip, action if is_here else hint)

    def _toggle(self, standing: Standing) -> None:
        def work(memory: Memory) -> Outcome:
            if standing.connected:
                return connecting.disconnect(standing.name)
            return connecting.connect(standing.name, memory.root)

        def done(outcome: Outcome) -> None:
            said = "{name} is disconnected." if standing.connected else "{name} is connected."
            self._news = ("good", " ".join([tr(said, name=outcome.title), *map(tr, outcome.notes)]))
            self._attention.look()

        self._context.write(work, "", done, self._failed, self)

    def _head_start(self, machine: Machine) -> QWidget:
        context = self._context
        learn = button(tr("Learn"), partial(tasks.learn_from_the_past, self, context))
        learn.setEnabled(machine.logs > 0)
        logs = counted(machine.logs, "{n} session log to read", "{n} session logs to read")
        logs = logs if machine.logs else tr("No new session logs were found")
        found = [
            _offer("import", source.kind, source.path, self._importer(source.path))
            for source in machine.sources[:_MAX_SOURCES]
        ]
        folder = button(tr("Folder…"), lambda: self._browse(QFileDialog.FileMode.Directory))
        file = button(tr("File…"), lambda: self._browse(QFileDialog.FileMode.ExistingFile))
        demo = button(tr("Run the demo"), partial(tasks.show_demo, self, context))
        shared = button(tr("Shared…"), partial(context.dialog_wanted.emit, "trust"))
        export = button(tr("Export…"), partial(context.dialog_wanted.emit, "export"))
        offers = [
            _offer("history", tr("Learn from past sessions"), logs, learn),
            *found,
            _offer("import", tr("Import"), tr("An older plugin, or an export"), folder, file),
            _offer("group", tr("Pass it on"), tr("To a team, or a file"), shared, export),
            *self._at_hand(machine),
            _offer("play", tr("See it work"), tr("In a scratch store"), demo),
        ]
        lead = tr("Learning and importing can both be undone.")
        top = column(heading(tr("Get a head start")), caption(lead, wrap=True), gap=2)
        return card(top, *(part for offer in offers for part in (rule(), offer)), STRETCH, gap=10)

    def _at_hand(self, machine: Machine) -> list[QLayout]:
        """The offer of a menu entry and of starting at login, as far as they are missing."""

        def action(name: str, work: Callable[[str], object], said: str) -> QWidget:
            def done(_: object) -> None:
                self._news = ("good", said)

            def write() -> None:
                self._context.write(lambda memory: work(memory.root), "", done, self._failed, self)

            return button(name, write)

        actions = []
        if machine.lacks_launcher:
            said = tr("The app is in the system's menu.")
            actions.append(action(tr("Add to menu"), launchers.install_launcher, said))
        if not machine.starts_at_login:
            said = tr("The app will start at login. Settings can change that.")
            actions.append(
                action(tr("Start at login"), partial(launchers.set_autostart, on=True), said)
            )
        title, detail = tr("Keep it at hand"), tr("To hear of repeats")
        return [_offer("settings", title, detail, *actions)] if actions else []

    def _failed(self, error: Exception) -> None:
        self._news = ("bad", explained(error))

    def _importer(self, path: str) -> QWidget:
        return button(tr("Import"), partial(tasks.import_from, self, self._context, path))

    def _browse(self, mode: QFileDialog.FileMode) -> None:
        chooser = QFileDialog(self, tr("Import"), os.path.expanduser("~"), fileMode=mode)
        chooser.setFilter(chooser.filter() | QDir.Filter.Hidden)  # the plugins' folders are
        chooser.fileSelected.connect(partial(tasks.import_from, self, self._context))
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()


class SetupDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, tr("Connect and import"))
        self.arrange((SetupPage(context), 1), buttons=[self.closer()], size=(920, 480))


def _offer(icon: str, title: str, detail: str, *actions: QWidget) -> QLayout:
    words = column(Line(title), Line(detail, "muted", "small"), gap=0)
    return row(Glyph(icon, "accent", 18, tile=34), 2, (words, 1), *actions, gap=6)


def _look_around(memory: Memory) -> Machine:
    return Machine(
        connecting.survey(),
        *memory.to_bring_in(),
        launchers.lacks_launcher(),
        launchers.autostart_is_on(),
    )
