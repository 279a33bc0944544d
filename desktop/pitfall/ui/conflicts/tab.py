"""The queue of conflicts, and ruling on them one after another."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from pitfall.front import Memory
from pitfall.memory.lessons.conflicts import Dispute
from pitfall.memory.lessons.story import Account
from pitfall.records.conflict import Ruling
from pitfall.records.phrases import Phrase
from pitfall.ui import labels
from pitfall.ui.conflicts.page import conflict_page, kind_of
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.tab import MARGINS, Tab
from pitfall.ui.widgets.controls import button, keyed, shortcut, text_area
from pitfall.ui.widgets.layout import STRETCH, card, column, panel, row, rule
from pitfall.ui.widgets.panes import Sheet, Switch
from pitfall.ui.widgets.table import Cell, Column, Table

# The key, the name, and what is said afterwards.
_RULINGS: dict[Ruling, tuple[str, str, str]] = {
    "keep-a": ("A", Phrase("Keep A"), Phrase("Kept A")),
    "keep-b": ("B", Phrase("Keep B"), Phrase("Kept B")),
    "keep-both": ("O", Phrase("Keep both"), Phrase("Kept both")),
    "merge": ("M", Phrase("Merge…"), Phrase("Saved your text")),
    "later": ("L", Phrase("Later"), Phrase("Put off until later")),
}
# Not A for Approve: a run of A down the queue must never approve a risky fix.
_RULINGS_ON_HELD_WORDS: dict[Ruling, tuple[str, str, str]] = {
    "keep-a": ("N", Phrase("Reject"), Phrase("Rejected")),
    "keep-b": ("Y", Phrase("Approve"), Phrase("Approved")),
    "merge": ("M", Phrase("Write it myself…"), Phrase("Saved your text")),
    "later": _RULINGS["later"],
}


class ConflictsTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: Dispute | None = None  # a ruling is about what the person sees
        self._wanted = ""
        self.table: Table[Dispute] = Table(
            tr("Conflicts"), [Column("", self._cell)], lambda dispute: dispute.conflict.id
        )
        self._sheet = Sheet(tr("The selected conflict"))
        self._buttons, self._keys = {}, {}
        for ruling, (key, name, _) in _RULINGS.items():
            self._buttons[ruling] = button(tr(name), partial(self._choose, ruling))
            self._keys[ruling] = shortcut(self, key, partial(self._choose, ruling))
        *deciding, later = self._buttons.values()
        bar = row(*deciding, STRETCH, later, margins=(22, 12, 22, 12))
        queue = card(self.table, margins=(0, 6, 0, 6))
        queue.setFixedWidth(264)
        detail = card((self._sheet, 1), rule(), bar, gap=0, margins=0)
        self._switch = Switch(panel("", row(queue, (detail, 1), gap=12)))
        self.setLayout(column(self._switch, margins=MARGINS))
        self.main_widget = self.table
        self.table.picked.connect(self._load_page)

    def load(self) -> None:
        self.context.read(self, "queue", Memory.disputes, self._show_queue)

    def show_conflict(self, key: str) -> None:
        """By its own id, or by that of the lesson or fix that it holds."""
        self._wanted = key
        self.load()

    def _cell(self, dispute: Dispute) -> Cell:
        conflict = dispute.conflict
        icon = ("warning", "bad") if dispute.hold else ("conflicts", "warn")
        detail = labels.joined(
            kind_of(dispute), self.context.overview.project_name(conflict.project)
        )
        chip = (tr("Later"), "muted") if conflict.ruling else None
        return Cell(
            dispute.b.lesson.headline,
            detail,
            icon=icon,
            chip=chip,
            bold=True,
            has_code=labels.has_code(dispute.b.lesson),
        )

    def _show_queue(self, disputes: list[Dispute]) -> None:
        was_empty = not self.table.rows
        self.table.replace(disputes)
        for conflict, *_ in disputes if self._wanted else ():
            if self._wanted in (conflict.id, conflict.b.lesson, conflict.b.fix):
                self.table.pick(conflict.id)
        self._wanted = ""
        self._load_page()
        if not disputes:
            text = tr("Contradictions and risky advice wait here for your ruling.")
            return self._switch.show_empty("check", tr("No conflicts"), text)
        if was_empty:
            self._switch.show_content()
            self.table.setFocus()
        return None

    def _load_page(self) -> None:
        dispute = self.table.current
        if dispute != self._shown:
            self._shown = None
        if dispute:
            show = partial(self._show_page, dispute)
            self.context.read(self, "page", lambda memory: memory.accounts(dispute), show)

    def _show_page(self, dispute: Dispute, accounts: tuple[Account | None, Account]) -> None:
        if dispute != self.table.current:
            return
        self._shown = dispute
        self._sheet.present(
            dispute.conflict.id,
            (dispute, accounts),
            lambda: conflict_page(self.context, dispute, *accounts),
        )
        offered = _offered(dispute)
        for ruling, shown in self._buttons.items():
            shown.setVisible(ruling in offered)
            if ruling in offered:
                key, name, _ = offered[ruling]
                keyed(shown, tr(name), key)
                self._keys[ruling].setShortcut(QKeySequence(key))

    def _choose(self, ruling: Ruling) -> None:
        dispute = self._shown
        if dispute is None or ruling not in _offered(dispute):
            return
        said = tr(_offered(dispute)[ruling][2])
        if ruling == "merge":
            MergeDialog(self, self.context, dispute, said).open()
            return
        self._shown = None
        if ruling == "later":
            ids = [d.conflict.id for d in self.table.rows if isinstance(d, Dispute)]
            self.table.pick(ids[(ids.index(dispute.conflict.id) + 1) % len(ids)])
        self.context.write(lambda m: m.adjudicate(dispute, ruling), said)


def _offered(dispute: Dispute) -> dict[Ruling, tuple[str, str, str]]:
    return _RULINGS_ON_HELD_WORDS if dispute.hold else _RULINGS


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, dispute: Dispute, said: str) -> None:
        title, lead = tr("Merge both sides"), tr("This text replaces both, as yours.")
        if dispute.hold:
            title, lead = tr("Write it myself"), tr("The model is told this instead.")
        super().__init__(parent, title, lead)
        sides = (party.text for party in (dispute.a, dispute.b) if party)
        # Saving a risky fix's own words unread would approve it, so they are only a hint.
        self._start = "" if dispute.hold else "\n".join(sides)
        self._area = area = text_area(tr("Text"), self._start)
        area.setPlaceholderText(dispute.b.text)

        def save() -> None:
            text = area.toPlainText()
            context.write(
                lambda memory: memory.adjudicate(dispute, "merge", text),
                said,
                lambda _: self.accept(),
                self.fail,
                self,
            )

        buttons = [
            self.closer(tr("Cancel")),
            button(tr("Save"), save, "", "primary", "Ctrl+Return"),
        ]
        self.arrange((area, 1), buttons=buttons, size=(620, 360))
        area.setFocus()

    def has_unsaved_text(self) -> bool:
        return self._area.toPlainText() != self._start
