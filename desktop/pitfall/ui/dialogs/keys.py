"""The list of keyboard shortcuts."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.records.phrases import Phrase
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import tr
from pitfall.ui.lessons.actions import ACTIONS
from pitfall.ui.lessons.rulings import RULINGS
from pitfall.ui.widgets.controls import key_name
from pitfall.ui.widgets.layout import STRETCH, column, row
from pitfall.ui.widgets.panes import Sheet, section
from pitfall.ui.widgets.text import Chip, label

_KEYS: dict[str, Mapping[str, str]] = {
    Phrase("Everywhere"): {
        "Ctrl+1 Ctrl+5": Phrase("Tabs"), "J": Phrase("Next"), "K": Phrase("Previous"),
        "Alt+Left": Phrase("Back"),
        "Ctrl+F": Phrase("Search"),
        "Ctrl+N": Phrase("Add lesson"), "Ctrl+B": Phrase("Briefing"), "Ctrl+Z": Phrase("Undo"),
        "Ctrl+,": Phrase("Settings"), "F5": Phrase("Refresh"), "Ctrl+W": Phrase("Close"),
        "Ctrl+Q": Phrase("Quit"),
    },
    Phrase("Lessons"): {action.keys: action.text for action in ACTIONS.values() if action.keys},
    Phrase("To fix"): {
        "C": Phrase("Copy as a task"), "E": Phrase("Correct the instruction"),
        "R": Phrase("Mark as repaired"),
    },
    Phrase("To review"): {key: name for key, name, _ in RULINGS.values()}
    | {"1 9": Phrase("Use that call"), "Space": Phrase("Scroll the page")},
    Phrase("Conflicts"): {
        "A": Phrase("Keep A"), "B": Phrase("Keep B"), "O": Phrase("Keep both"),
        "Y": Phrase("Approve"), "N": Phrase("Reject"), "M": Phrase("Merge"), "L": Phrase("Later"),
    },
    Phrase("Audit"): {"Return": Phrase("Show lesson"), "U": Phrase("Undo this")},
}  # fmt: skip


class Keys(Dialog):
    def __init__(self, parent: QWidget, _: Context) -> None:
        super().__init__(parent, tr("Keys"))
        groups = [_group(title, keys) for title, keys in _KEYS.items()]
        stacks = (column(*groups[a:b], STRETCH, gap=16) for a, b in pairwise((0, 1, 2, 4, 6)))
        sheet = Sheet(tr("Keys"))
        sheet.present("", None, lambda: row(*stacks, gap=28, margins=(0, 0, 8, 0)))
        self.arrange((sheet, 1), buttons=[self.closer()], size=(940, 600))


def _group(title: str, keys: Mapping[str, str]) -> QLayout:
    lines = (
        row(label(tr(action)), STRETCH, Chip(" … ".join(map(key_name, sequences.split()))))
        for sequences, action in keys.items()
    )
    return section(tr(title), *lines)
