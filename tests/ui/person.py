"""Drives the app as a person does: by what things are called, with real clicks and keys."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QTableView,
    QTextEdit,
    QWidget,
)

from pitfall.store.disk import documents
from pitfall.ui import launch, theme
from pitfall.ui.application import Application
from tests.support import remembering

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE_MS = 30_000

# As a rule would have captured it, so that the gate keeps its title.
pitfall = partial(remembering.pitfall, rule="missing", tell="title")


class Person:
    def __init__(self, qtbot, root):
        self._qtbot, self.root = qtbot, root
        self.application = Application(launch.application(), root)
        self.alerts = []
        self.application.alerts.raised.connect(self.alerts.append)
        self.application.start()
        self.settle()

    @property
    def window(self):
        return self.application.window

    @property
    def front(self):
        return QApplication.activeModalWidget() or self.window

    def settle(self):
        launch.settle(QApplication.instance(), self.application)
        if not (QApplication.activePopupWidget() or self.front.isActiveWindow()):
            self.front.activateWindow()  # there is no window manager to do it
            QApplication.processEvents()

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        self.settle()

    def visible(self, kind=QWidget):
        return [widget for widget in self.front.findChildren(kind) if widget.isVisible()]

    def find(self, name, kind=QWidget):
        found = [widget for widget in self.visible(kind) if widget.accessibleName() == name]
        assert found, f"no {name!r} among {sorted({w.accessibleName() for w in self.visible()})}"
        return found[-1]

    def click(self, name):
        target = self.find(name, QAbstractButton) if isinstance(name, str) else name
        assert target.isEnabled()
        QTest.mouseClick(target, LEFT)
        self.settle()

    def tab(self, name):
        self.click(self.window.bar.parts[name])

    def press(self, *sequences):
        for keys in sequences:
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.front
            QTest.keySequence(target, QKeySequence(keys))
            self.settle()

    def type(self, name, text):
        """In place of what the field holds."""
        field = self.find(name)
        field.setFocus()
        self.press("Ctrl+A", "Backspace")
        if text.isascii():
            QTest.keyClicks(field, text)
        else:
            typed = QInputMethodEvent()
            typed.setCommitString(text)
            QApplication.sendEvent(field, typed)
        self.settle()

    def choose(self, name, option):
        box = self.find(name, QComboBox)
        assert box.findText(option) >= 0
        box.setFocus()
        self.press("Home", *["Down"] * box.findText(option))

    def menu(self, text, menu=None):
        if menu is None:
            self.click("More actions")
        menu = menu or QApplication.activePopupWidget()
        (action,) = (action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.settle()

    @property
    def table(self):
        (table,) = self.visible(QTableView)
        return table

    def rows(self, column=0):
        """The first line of each."""
        if not self.visible(QTableView):
            return []
        return [cell.partition("\n")[0] for cell in self.cells(column)]

    def cells(self, column=0):
        """By the column's number or heading. Reading them has the missing rows built."""
        model = self.table.model()
        headings = [model.headerData(n, Qt.Horizontal) for n in range(model.columnCount())]
        column = headings.index(column) if isinstance(column, str) else column

        def read():
            return [model.index(row, column).data() for row in range(model.rowCount())]

        if read() and not self.application.context.is_idle:
            self.settle()
        return read()

    def selected(self):
        return [self.rows()[index.row()] for index in self.table.selectionModel().selectedRows()]

    def select(self, *titles):
        for number, title in enumerate(titles):
            index = self.table.model().index(self.rows().index(title), 0)
            held = Qt.KeyboardModifier.ControlModifier if number else PLAIN
            self.table.setFocus()
            QTest.mouseClick(
                self.table.viewport(), LEFT, held, self.table.visualRect(index).center()
            )
        self.settle()

    def point(self, chart, bar, click=False):
        place = chart.slot([one.name for one in chart.bars].index(bar)).center().toPoint()
        QTest.mouseClick(chart, LEFT, PLAIN, place) if click else QTest.mouseMove(chart, place)
        self.settle()

    def reads(self):
        texts = [label.text() for label in self.visible(QLabel)]
        texts += [text.toPlainText() for text in self.visible(QTextEdit)]
        return "\n".join([*texts, *(widget.accessibleName() for widget in self.visible())])

    def marked(self):
        """The pieces of text that are highlighted as differing."""
        return [
            block.text()[span.start : span.start + span.length].strip()
            for text in self.visible(QTextEdit)
            for block in [text.document().firstBlock()]
            for span in block.textFormats()
            if span.format.background().color() in map(theme.colour, ("good_mark", "bad_mark"))
        ]

    def on_disk(self, lesson):
        """As its file has it now, wherever that is; None if there is none."""
        for file in Path(self.root).glob(f"lessons/*/{lesson.id}.md"):
            return documents.parse(file.relative_to(self.root).as_posix(), file.read_bytes())
        return None

    def all_on_disk(self):
        files = Path(self.root).glob("lessons/*/*.md")
        return [documents.parse(f.relative_to(self.root).as_posix(), f.read_bytes()) for f in files]


def hook(root, folder, session, *calls):
    """A session of the real hook, in a process of its own. A call is command, output and code."""
    events = [{"event": "start"}] + [
        {"event": "call", "tool": "bash", "arguments": {"command": command}}
        | {"output": output, "exit_code": code}
        for command, output, code in calls
    ]
    lines = (json.dumps(event | {"session": session, "cwd": str(folder)}) for event in events)
    program = [sys.executable, "-c", "from pitfall.hook import main; main()"]
    subprocess.run(
        [*program, "generic", "--store", root],
        input="\n".join(lines).encode(),
        capture_output=True,
        check=True,
    )
