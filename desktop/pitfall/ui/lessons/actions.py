"""What can be done to the selected lessons: as buttons, as a menu and as keys."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from pitfall.front import Memory
from pitfall.memory.lessons.lesson_list import Listed, Row
from pitfall.memory.lessons.story import Story
from pitfall.records.change import Change
from pitfall.records.lesson import GLOBAL, TEAM, Fix, Lesson, Status
from pitfall.records.phrases import Phrase
from pitfall.ui import icons
from pitfall.ui.context import Context
from pitfall.ui.dialogs import file_edits
from pitfall.ui.dialogs.dialog import confirm
from pitfall.ui.dialogs.editor import Editor
from pitfall.ui.dialogs.guard_rule import GuardRule
from pitfall.ui.dialogs.merging import offer_join, offer_merge
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons.rulings import Rulings
from pitfall.ui.widgets.controls import button, icon_button, shortcut
from pitfall.ui.widgets.layout import STRETCH, column, row, rule
from pitfall.ui.widgets.table import Table
from pitfall.ui.widgets.text import Line

_MAX_MERGED, _MAX_PROMOTED, _MAX_NAMED = 50, 8, 5


class Action(NamedTuple):
    text: str
    icon: str
    keys: str = ""
    suits: Callable[[Listed], bool] = bool  # of a mixed selection, it takes the rows that it suits
    most: int | None = None  # selected rows
    starts_group: bool = False  # in the menu


def _is_active(listed: Listed) -> bool:
    return listed.status == "active"


def _is_pitfall(listed: Listed) -> bool:
    return listed.kind == "pitfall"


def _is_own(listed: Listed) -> bool:
    return listed.source != TEAM


ACTIONS = {
    "resolved": Action(Phrase("Resolve"), "check", "R", _is_active),
    "active": Action(
        Phrase("Re-activate"), "undo", "A", lambda x: x.status not in ("pending", "active")
    ),
    "muted": Action(Phrase("Mute"), "mute", "M", _is_active),
    "edit": Action(Phrase("Edit"), "edit", "E", most=1),
    "wrong-fix": Action(Phrase("Wrong fix"), "close"),  # its key is that of the ruling
    "silence": Action(Phrase("Do not notify me of it"), "bell-off", "Q", _is_pitfall),
    "merge": Action(Phrase("Merge"), "merge", "D", most=_MAX_MERGED, starts_group=True),
    "global": Action(
        Phrase("Make global"),
        "global",
        "Shift+G",
        lambda x: x.status != "pending" and x.project != GLOBAL and _is_own(x),
    ),
    "join": Action(Phrase("Make it one for this machine…"), "global", "Shift+D", most=1),
    "guard": Action(Phrase("Stop this next time"), "guard", "T", _is_pitfall, most=1),
    "promote": Action(
        Phrase("Promote to AGENTS.md"), "promote", "P", _is_active, _MAX_PROMOTED, True
    ),
    "demote": Action(Phrase("Demote"), "undo", "Shift+P"),
    "share": Action(
        Phrase("Share with the team"), "group", "S", lambda x: _is_active(x) and _is_own(x)
    ),
    "unshare": Action(Phrase("Stop sharing"), "close", "Shift+S"),
    "open": Action(Phrase("Open the file"), "note", "O", most=1, starts_group=True),
    "history": Action(Phrase("Show its changes"), "history", "H", most=1),
    "forget": Action(Phrase("Forget"), "forget", "Del", starts_group=True),
}
_IN_THE_TOOLBAR = ("resolved", "active", "muted", "edit", "wrong-fix", "merge")


class Actions(QWidget):
    """The toolbar. The keys work while the focus is inside `scope`, also when it is hidden."""

    def __init__(
        self, context: Context, table: Table[Listed], scope: QWidget, rulings: Rulings
    ) -> None:
        super().__init__()
        self._context, self._table, self.rulings = context, table, rulings
        self._story: Story | None = None
        self._all, self._buttons = {}, {}
        for name, (text, icon, keys, *_) in ACTIONS.items():
            action = self._all[name] = shortcut(scope, keys, partial(self.do, name), tr(text))
            action.setShortcutVisibleInContextMenu(True)
            if name in _IN_THE_TOOLBAR:
                self._buttons[name] = button(tr(text), action.trigger, icon, keys=keys or "X")
        self._more = icon_button(tr("More actions"), self._show_more, "more", look="")
        bar = row(*self._buttons.values(), STRETCH, self._more, gap=6, margins=(20, 8, 12, 8))
        self.setLayout(column(bar, rule(), gap=0))
        table.activated.connect(lambda: self._all["edit"].trigger())

    def follow(self, story: Story | None) -> None:
        """`story` is the selected lesson's, if that is one and its page shows."""
        self._story, chosen = story, self._table.selected
        needs = {
            "wrong-fix": bool(story and story.case.told.has_remedy)
            and self.rulings.allows("wrong-fix"),
            "merge": len(chosen) > 1,
            "join": bool(story and story.twins),
            "demote": story is None or story.row.is_promoted,
            "unshare": story is None or story.row.is_shared,
        }
        for name, action in ACTIONS.items():
            is_fit = len(chosen) <= (action.most or len(chosen)) and any(map(action.suits, chosen))
            self._all[name].setEnabled(is_fit and needs.get(name, True))
        for name, shown in self._buttons.items():
            shown.setVisible(self._all[name].isEnabled())
        self._more.setEnabled(bool(chosen))
        is_silent = bool(chosen) and self._is_silenced(chosen[0].id)
        self._all["silence"].setText(
            tr("Notify me again") if is_silent else tr(ACTIONS["silence"].text)
        )

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for name, action in ACTIONS.items():
            if action.starts_group:
                menu.addSeparator()
            icons.give(self._all[name], action.icon, "bad" if name == "forget" else "muted")
            menu.addAction(self._all[name])
        return menu

    def do(self, name: str) -> None:
        """Takes the action of that name on the selected lessons that it suits."""
        chosen, context = [*filter(ACTIONS[name].suits, self._table.selected)], self._context
        if not (ids := [listed.id for listed in chosen]):
            return
        match name:
            case "resolved" | "muted" | "active":
                self._set_status(ids, name)
            case "edit":
                self._with_row(
                    ids[0], lambda row: Editor(self, context, row.lesson, row.told).open()
                )
            case "wrong-fix":
                self.rulings.take("wrong-fix")
            case "silence":
                context.silence(ids, not self._is_silenced(ids[0]))
            case "merge":
                offer_merge(self, context, ids)
            case "global":
                said = counted(len(ids), "Made {n} lesson global", "Made {n} lessons global")
                self._change(ids, Memory.make_global, said)
            case "join" if self._story:
                offer_join(self, context, self._story)
            case "guard":
                self._guard(ids[0])
            case "promote" | "demote" | "share" | "unshare":
                file_edits.offer(self, context, name, ids)
            case "open":
                self._with_row(ids[0], lambda row: context.open_file(row.lesson.path))
            case "history":
                context.audit_wanted.emit(ids[0])
            case "forget":
                self._forget(chosen)

    def mark_wrong(self, lesson: Lesson, fix: Fix) -> None:
        self._context.write(
            lambda memory: memory.mark_fix_wrong(lesson, fix.id),
            tr("That fix will not be told or learned again"),
            lambda _: self.update_files([lesson.id]),
        )

    def update_files(self, ids: list[str]) -> None:
        file_edits.offer_to_update(self, self._context, ids)

    def _is_silenced(self, lesson_id: str) -> bool:
        return lesson_id in self._context.overview.settings["silenced"]

    def _show_more(self) -> None:
        menu = self.menu()
        corner = self._more.mapToGlobal(self._more.rect().bottomRight())
        menu.popup(corner + QPoint(-menu.sizeHint().width(), 5))

    def _change(
        self, ids: list[str], work: Callable[[Memory, list[Lesson]], Change | None], said: str
    ) -> None:
        self._context.write(
            lambda memory: work(memory, memory.lessons(ids)), said, lambda _: self.update_files(ids)
        )

    def _with_row(self, lesson_id: str, then: Callable[[Row], object]) -> None:
        self._context.read(self, "row", lambda m: m.rows([m.lesson(lesson_id)])[0], then)

    def _set_status(self, ids: list[str], status: Status) -> None:
        said = {
            "resolved": counted(len(ids), "Resolved {n} lesson", "Resolved {n} lessons"),
            "muted": counted(len(ids), "Muted {n} lesson", "Muted {n} lessons"),
            "active": counted(len(ids), "Re-activated {n} lesson", "Re-activated {n} lessons"),
        }
        self._change(ids, lambda memory, found: memory.set_status(found, status), said[status])

    def _guard(self, lesson_id: str) -> None:
        def read(memory: Memory) -> tuple[str, str, str]:
            lesson, told, *_ = memory.rows([memory.lesson(lesson_id)])[0]
            return lesson.project, memory.command_to_stop(lesson), told.line * told.has_remedy

        self._context.read(self, "row", read, lambda x: GuardRule(self, self._context, *x).open())

    def _forget(self, chosen: list[Listed]) -> None:
        names = [Line(f"•  {listed.title}") for listed in chosen[:_MAX_NAMED]]
        said = counted(len(chosen), "Forgot {n} lesson", "Forgot {n} lessons")
        confirm(
            self,
            counted(len(chosen), "Forget this lesson?", "Forget {n} lessons?"),
            tr(
                "The text is erased everywhere, with its history and evidence. This cannot be"
                " undone. To only stop telling the model, mute it instead."
            ),
            tr("Forget"),
            lambda: self._change([listed.id for listed in chosen], Memory.forget, said),
            column(*names, Line("…") if len(chosen) > _MAX_NAMED else None, gap=2),
            look="danger",
        )
