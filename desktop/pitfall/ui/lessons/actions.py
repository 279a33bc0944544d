"""What can be done to the selected lessons: as buttons, as a menu and as keys."""

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from pitfall import front
from pitfall.front import Listed, Store
from pitfall.records.change import PERSON, Change
from pitfall.records.lesson import GLOBAL, TEAM, Fix, Lesson, Status
from pitfall.ui import icons
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import confirm
from pitfall.ui.language import counted, tr
from pitfall.ui.lessons.catalogue import title_of
from pitfall.ui.widgets.controls import Handler, button, icon_button, shortcut
from pitfall.ui.widgets.layout import STRETCH, column, row
from pitfall.ui.widgets.table import Table
from pitfall.ui.widgets.text import Line

_MAX_MERGED = 50
_MAX_NAMED = 5
_MAX_PROMOTED = 8
# Of a mixed selection, an action takes the rows that it suits.
_SUITS: dict[str, Callable[[Listed], bool]] = {
    "resolved": lambda row: row.status == "active",
    "muted": lambda row: row.status == "active",
    "active": lambda row: row.status not in ("pending", "active"),
    "global": lambda row: row.status != "pending" and row.project != GLOBAL and row.source != TEAM,
    "promote": lambda row: row.status == "active",
    "demote": lambda row: row.promoted,
    "share": lambda row: row.status == "active" and row.source != TEAM,
    "unshare": lambda row: row.standing != "unconfirmed" or row.has_guess,
}


class Actions(QWidget):
    """The keys work while the focus is inside `scope`."""

    def __init__(self, context: Context, table: Table[Listed], scope: QWidget) -> None:
        super().__init__()
        self._context, self._table, self._scope = context, table, scope
        self._all: dict[str, QAction] = {}
        self._declare()
        self._buttons = {
            name: self._button(name) for name in ("resolved", "active", "muted", "edit", "merge")
        }
        self._more = icon_button(tr("More actions"), self._show_more, "more", look="")
        self.setLayout(row(*self._buttons.values(), STRETCH, self._more, margins=(20, 10, 12, 10)))
        table.activated.connect(lambda: self._all["edit"].trigger())

    def _declare(self) -> None:
        declared: list[tuple[str, str, str, str, Handler]] = [
            ("resolved", tr("Resolve"), "check", "R", lambda: self._set("resolved")),
            ("active", tr("Re-activate"), "undo", "A", lambda: self._set("active")),
            ("muted", tr("Mute"), "mute", "M", lambda: self._set("muted")),
            ("edit", tr("Edit"), "edit", "E", lambda: self._with_lesson(self._edit)),
            ("merge", tr("Merge duplicates"), "merge", "D", self._merge),
            ("global", tr("Make global"), "global", "G", self._make_global),
            ("guard", tr("Stop this next time"), "guard", "T", self._guard),
            ("promote", tr("Promote to AGENTS.md"), "promote", "P", lambda: self._files("promote")),
            ("demote", tr("Demote"), "undo", "Shift+P", lambda: self._files("demote")),
            ("share", tr("Share with the team"), "group", "S", lambda: self._files("share")),
            ("unshare", tr("Stop sharing"), "close", "Shift+S", lambda: self._files("unshare")),
            ("open", tr("Open the file"), "note", "O", lambda: self._with_lesson(self._open)),
            ("history", tr("Show its changes"), "history", "H", self._show_changes),
            ("forget", tr("Forget"), "forget", "Del", self._forget),
        ]
        for name, text, icon, keys, handler in declared:
            self._all[name] = shortcut(self._scope, keys, handler, text)
            self._all[name].setShortcutVisibleInContextMenu(True)
            self._all[name].setData(icon)

    def _button(self, name: str) -> QPushButton:
        action = self._all[name]
        text = tr("Merge") if name == "merge" else action.text()
        return button(text, action.trigger, action.data(), keys=action.shortcut().toString())

    def follow_selection(self) -> None:
        rows = self._table.selected
        is_one = len(rows) == 1
        allowed = {name: any(map(suits, rows)) for name, suits in _SUITS.items()}
        allowed["merge"] = 1 < len(rows) <= _MAX_MERGED
        allowed["promote"] &= len(rows) <= _MAX_PROMOTED
        allowed["guard"] = is_one and rows[0].kind == "pitfall"
        allowed["forget"] = bool(rows)
        for name, action in self._all.items():
            action.setEnabled(allowed.get(name, is_one))
        for name, shown in self._buttons.items():
            shown.setVisible(self._all[name].isEnabled())
        self._more.setEnabled(bool(rows))

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for name, action in self._all.items():
            if name in ("merge", "promote", "open", "forget"):
                menu.addSeparator()
            icons.give(action, action.data(), "bad" if name == "forget" else "muted")
            menu.addAction(action)
        return menu

    def mark_wrong(self, lesson: Lesson, fix: Fix) -> None:
        from pitfall.ui.dialogs.file_edits import offer_to_take_out

        was_told: list[bool] = []

        def mark(store: front.Store) -> object:
            told = front.Gate(store).tell(lesson).fix
            was_told.append(told is not None and told.id == fix.id)
            return front.mark_fix_wrong(store, lesson, fix.id, PERSON)

        self._context.write(
            mark,
            tr("That fix will not be told or learned again"),
            lambda _: offer_to_take_out(self, self._context, lesson) if any(was_told) else None,
        )

    def _show_more(self) -> None:
        menu = self.menu()
        corner = self._more.mapToGlobal(self._more.rect().bottomRight())
        menu.popup(corner + QPoint(-menu.sizeHint().width(), 5))

    def _change(
        self, work: Callable[[Store, list[Lesson]], Change | None], said: str, rows: list[Listed]
    ) -> None:
        ids = [row.id for row in rows]
        self._context.write(lambda store: work(store, store.lessons.many(ids)), said)

    def _with_lesson(self, then: Callable[[Lesson], None]) -> None:
        if chosen := self._table.current:
            self._context.read(self, "lesson", lambda store: store.lessons.get(chosen.id), then)

    def _set(self, status: Status) -> None:
        rows = [*filter(_SUITS[status], self._table.selected)]
        said = {
            "resolved": counted(len(rows), "Resolved {n} lesson", "Resolved {n} lessons"),
            "muted": counted(len(rows), "Muted {n} lesson", "Muted {n} lessons"),
            "active": counted(len(rows), "Re-activated {n} lesson", "Re-activated {n} lessons"),
        }[status]
        self._change(lambda s, found: front.set_status(s, found, status, PERSON), said, rows)

    def _make_global(self) -> None:
        rows = [*filter(_SUITS["global"], self._table.selected)]
        said = counted(len(rows), "Made {n} lesson global", "Made {n} lessons global")
        self._change(lambda store, found: front.make_global(store, found, PERSON), said, rows)

    def _edit(self, lesson: Lesson) -> None:
        from pitfall.ui.dialogs.editor import Editor

        Editor(self, self._context, lesson).open()

    def _guard(self) -> None:
        from pitfall.ui.dialogs.guard_rule import GuardRule

        def read(store: front.Store, key: str) -> tuple[str, str, str]:
            lesson = store.lessons.get(key)
            told = front.Gate(store).tell(lesson)
            return (
                lesson.project,
                front.suggested_command(store, lesson),
                told.line * told.has_remedy,
            )

        if chosen := self._table.current:
            self._context.read(
                self,
                "lesson",
                lambda store: read(store, chosen.id),
                lambda found: GuardRule(self, self._context, *found).open(),
            )

    def _files(self, name: str) -> None:
        from pitfall.ui.dialogs.file_edits import Demote, Share, Unshare
        from pitfall.ui.dialogs.promotion import PromotionPreview

        dialog = {
            "promote": PromotionPreview,
            "demote": Demote,
            "share": Share,
            "unshare": Unshare,
        }[name]
        ids = [row.id for row in self._table.selected if _SUITS[name](row)]
        writes = name in ("promote", "share")
        self._context.read(
            self,
            "lesson",
            lambda store: [(x, front.Gate(store).tell(x)) for x in store.lessons.many(ids)],
            lambda found: dialog(
                self,
                self._context,
                found if writes else [x for x, _ in found],
            ).open(),
        )

    def _open(self, lesson: Lesson) -> None:
        self._context.open_file(lesson.path)

    def _show_changes(self) -> None:
        if chosen := self._table.current:
            self._context.audit_wanted.emit(chosen.id)

    def _merge(self) -> None:
        from pitfall.ui.dialogs.duplicates import offer_merge

        offer_merge(self, self._context, [row.id for row in self._table.selected])

    def _forget(self) -> None:
        rows = self._table.selected
        names = [Line(f"•  {title_of(row)}") for row in rows[:_MAX_NAMED]]
        said = counted(len(rows), "Forgot {n} lesson", "Forgot {n} lessons")
        confirm(
            self,
            counted(len(rows), "Forget this lesson?", "Forget {n} lessons?"),
            tr(
                "The text is erased everywhere, with its history and evidence. This cannot be"
                " undone. To only stop telling the model, mute it instead."
            ),
            tr("Forget"),
            lambda: self._change(lambda s, found: front.forget(s, found, PERSON), said, rows),
            column(*names, Line("…") if len(rows) > _MAX_NAMED else None, gap=2),
            look="danger",
        )
