"""The lessons that repositories offer: trusting a project's, and approving the risky ones."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from pitfall.front import Memory
from pitfall.memory.team.trust import Offer, Survey
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import button, rename
from pitfall.ui.widgets.layout import STRETCH, Item, card, column, row, rule
from pitfall.ui.widgets.panes import Sheet, code, empty_state, notice
from pitfall.ui.widgets.text import Line, Text, caption, heading

_MAX_PROBLEMS = 5


def waiting_button(parent: QWidget, context: Context, updated: Callable[[], None]) -> QPushButton:
    """Shown while anything waits. Repositories are not watched, so it looks on each return."""
    made = button("", lambda: Trust(parent, context).open(), "group", "warn")
    made.hide()

    def show(surveys: list[Survey]) -> None:
        count = sum(len(found.waiting) for found in surveys)
        rename(made, counted(count, "{n} to trust", "{n} to trust"))
        made.setToolTip(tr("Shared lessons are waiting to be trusted"))
        made.setVisible(count > 0)
        updated()

    def look(state: Qt.ApplicationState = Qt.ApplicationState.ApplicationActive) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            context.read(made, "team", Memory.surveys, show)

    context.changed.connect(look)
    if isinstance(application := QGuiApplication.instance(), QGuiApplication):
        application.applicationStateChanged.connect(look)
        context.closing.connect(lambda: application.applicationStateChanged.disconnect(look))
    return made


class Trust(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        lead = tr(
            "Trusting a project tells these to your agents, and what later pulls bring."
            " A risky fix or a guard rule needs its own approval, again when it changes."
        )
        super().__init__(parent, tr("Shared lessons"), lead)
        self._context, self._sheet = context, Sheet(tr("Shared lessons"))
        self.arrange((self._sheet, 1), buttons=[self.closer()], size=(760, 560))
        context.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        self._context.read(self, "team", Memory.surveys, self._show, failed=self.fail)

    def _show(self, surveys: list[Survey]) -> None:
        shown = [(x.project.version, x.offers, list(map(str, x.problems))) for x in surveys]
        self._sheet.present("", shown, lambda: self._page(surveys))

    def _page(self, surveys: list[Survey]) -> QLayout:
        if not surveys:
            text = tr("Share a lesson from its menu, and commit the file.")
            return empty_state("group", tr("No project has shared lessons"), text)
        waiting_first = sorted(surveys, key=lambda found: not found.waiting)
        return column(*map(self._project, waiting_first), STRETCH, gap=10, margins=(0, 0, 4, 0))

    def _project(self, found: Survey) -> QWidget:
        if found.is_trusted:
            action = button(tr("Stop trusting"), partial(self._revoke, found))
        else:
            action = button(tr("Trust"), partial(self._grant, found, []), look="primary")
        name = column(heading(found.project.name), Line(found.top, "muted", "small"), gap=0)
        count = len(found.that_are("trusted", "yours"))
        parts: list[Item] = [
            notice("warn", tr(str(problem))) for problem in found.problems[:_MAX_PROBLEMS]
        ]
        for offer in found.waiting:
            parts += [rule(), self._offer(found, offer)]
        known = counted(count, "{n} lesson is yours or trusted", "{n} lessons are yours or trusted")
        return card(row((name, 1), action), caption(known) if count else None, *parts)

    def _offer(self, found: Survey, offer: Offer) -> QLayout:
        shared, approval = offer.shared, None
        if offer.state == "held":
            approve = button(tr("Approve"), partial(self._grant, found, [shared.version]))
            approve.setEnabled(found.is_trusted)
            why = tr("Held: it {risk}.", risk=tr(offer.hold))
            approval = notice("warn", why, approve)
        return column(
            Text(shared.heading, bold=True) if shared.heading else None,
            Text(shared.text),
            code(shared.forbids) if shared.forbids else None,
            approval,
            gap=4,
        )

    def _grant(self, found: Survey, approved: list[str]) -> None:
        self._context.write(
            lambda memory: memory.trust(found, approved),
            tr("Approved") if approved else tr("Trusted"),
            failed=self.fail,
            owner=self,
        )

    def _revoke(self, found: Survey) -> None:
        self._context.write(
            lambda memory: memory.distrust(found),
            tr("No longer trusted"),
            failed=self.fail,
            owner=self,
        )
