"""The app with 10,000 lessons and 100,000 observations, against its stated limits.

    python -m tests.bench.app [STORE]

Without STORE it builds one. It uses the display if there is one. Needs Linux or macOS.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from statistics import median

ROUNDS = 9
QUERIES = ("module", "python not found", "app")
IDLE_SECONDS = 10
EMPTY_WINDOW = """
import os, sys
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, _): os._exit(0)
app = QApplication([]); window = Window(); window.resize(1280, 800); window.show(); app.exec()
"""
FIRST_ROWS = """
import os, sys
from PySide6.QtWidgets import QApplication
from pitfall import ui
def exec_until_rows(app, run=QApplication.exec):
    from pitfall.ui.widgets.table import Table
    paint = Table.paintEvent
    Table.paintEvent = lambda self, event: (paint(self, event), self.rows and os._exit(0))
    if sys.argv[2:]:
        from pitfall.ui.widgets.segments import Segment
        Segment.paintEvent = lambda *_: os._exit(0)
    run()
QApplication.exec = exec_until_rows
ui.run(sys.argv[1])
"""


def seconds_until_exit(*arguments):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", *arguments], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


class Session:
    """The open app, with a timer that notes each time the GUI thread was not free."""

    def __init__(self, root):
        from PySide6.QtCore import Qt, QTimer

        from pitfall.ui import launch
        from pitfall.ui.application import Application

        launch.collect_seldom()
        self.app = launch.application()
        self.application = Application(self.app, root)
        self.application.start()
        self.window, self.stalls, self._doing = self.application.window, {}, ""
        self._tick = time.perf_counter()
        self.timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=self._note)
        self.timer.start()
        self.lessons = self.window.show_tab("lessons")
        self.table = self.lessons.browser.table
        self._show, self.lessons._show = self.lessons._show, self._show_and_paint
        self._painted = []
        self.until(lambda: self.lessons.main_widget.rows)
        self._doing = "starting, with the self-check"
        self.rest()
        self.view("active")

    def view(self, name):
        return self.do(f"the view {name}", lambda: self.lessons._view.choose(name))

    def _show_and_paint(self, found):
        self._show(found)
        (self.table.viewport() if found.rows else self.lessons.browser).repaint()
        self._painted.append((time.time(), found.rows[:1]))

    def _note(self):
        now = time.perf_counter()
        if self._doing:
            self.stalls[self._doing] = max(self.stalls.get(self._doing, 0), now - self._tick)
        self._tick = now

    def until(self, condition):
        from PySide6.QtCore import QEventLoop, QTimer

        loop, poll = QEventLoop(), QTimer(interval=1)
        poll.timeout.connect(lambda: condition() and loop.quit())
        poll.start()
        loop.exec()

    def rest(self, seconds=0.1):
        end = time.perf_counter() + seconds
        self.until(lambda: self.application.context.is_idle and time.perf_counter() > end)

    def do(self, name, action):
        """Milliseconds until the list was next painted, if it was."""
        self._doing, self._tick = name, time.perf_counter()
        self._painted, started = [], time.time()
        action()
        self.rest()
        self._doing = ""
        return self._painted and (self._painted[0][0] - started) * 1000

    def keystrokes(self):
        from PySide6.QtTest import QTest

        field, taken = self.lessons._search, []
        for query in QUERIES:
            for key in query:
                taken.append(self.do("typing", lambda key=key: QTest.keyClicks(field, key)))
            self.do("typing", field.clear)
        return taken

    def updates(self):
        """From the end of another process's write until its row is painted."""
        from pitfall.records import times

        taken = []
        for number in range(ROUNDS):
            program = f"bench-{os.getpid()}-{number}"
            event = {"event": "call", "session": program, "cwd": os.environ["HOME"], "tool": "bash"}
            event |= {"arguments": {"command": program}, "exit_code": 127}
            event |= {"output": f"bash: {program}: command not found"}
            command = ["-c", "from pitfall.hook import main; main()", "generic", "--store"]
            writer = subprocess.Popen(
                [sys.executable, *command, self.application.context.root],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
            )
            writer.stdin.write(json.dumps(event).encode())
            writer.stdin.close()
            self._doing, self._painted = "another process writes", []
            self.until(lambda program=program: program in self.table.rows[0].title)
            shown = next(when for when, rows in self._painted if program in rows[0].title)
            journal = os.path.join(self.application.context.root, "journal")
            todays = (e for e in os.scandir(journal) if e.name.startswith(times.now()[:10]))
            taken.append((shown - max(entry.stat().st_mtime for entry in todays)) * 1000)
            self.until(lambda writer=writer: writer.poll() is not None)
            self.rest()
        return taken

    def tour(self):
        from PySide6.QtCore import Qt

        header, bar = self.table.horizontalHeader(), self.table.verticalScrollBar()
        for column in range(header.count()):
            self.do("sorting", lambda c=column: header.setSortIndicator(c, Qt.DescendingOrder))
        for row in range(1, 6):
            self.do("selecting a row", lambda row=row: self.table.selectRow(row))
        self.do("scrolling", lambda: bar.setValue(bar.maximum() // 2))
        self.do("selecting all", self.table.selectAll)
        for _ in range(2):
            self.do("grouping", self.lessons._grouping.toggle)
        for name in ("review", "recipes", "failures", "fix"):
            self.view(name)
            self.browse(f"the view {name}", self.lessons.main_widget)
        for name in ("conflicts", "usage", "audit", "summaries"):
            self.do(f"opening {name}", lambda name=name: self.window.go_to(name))
        summaries = self.window.show_tab("summaries")
        self.browse("weeks", summaries.table)
        self.do("sessions", lambda: summaries._periods.choose("session"))
        self.browse("sessions", summaries.table)

    def browse(self, name, table):
        for row in range(1, min(4, len(table.rows))):
            self.do(name, lambda row=row: table.selectRow(row))

    def idle_share(self):
        from PySide6.QtCore import QEventLoop, QTimer

        self.rest(2)
        self.timer.stop()
        loop, before = QEventLoop(), time.process_time()
        QTimer.singleShot(IDLE_SECONDS * 1000, loop.quit)
        loop.exec()
        return (time.process_time() - before) / IDLE_SECONDS * 100


def measure(report, root):
    def row(name, value, most):
        report.row(name, f"{value:.1f}", most or "", met=not most or value <= most)

    report.table("App", "measured", "at most")
    seconds_until_exit(FIRST_ROWS, root)  # builds the index and the bytecode
    pairs = [
        (seconds_until_exit(EMPTY_WINDOW), seconds_until_exit(FIRST_ROWS, root, "window"))
        for _ in range(ROUNDS)
    ]
    empty, full = (median(times) * 1000 for times in zip(*pairs, strict=True))
    row("an empty PySide6 window, ms", empty, None)
    row("the window painted, ms", full, None)
    row("the window painted, in empty windows", full / empty, 3)
    row("the first repairs painted, ms", 1000 * seconds_until_exit(FIRST_ROWS, root), None)

    session = Session(root)
    keystrokes = session.keystrokes()
    row("search keystroke, median ms", median(keystrokes), 50)
    row("search keystroke, slowest ms", max(keystrokes), 50)
    row("another process's write shown, median ms", median(session.updates()), 300)
    session.tour()
    for name, stall in sorted(session.stalls.items(), key=lambda item: -item[1])[:6]:
        row(f"longest stall: {name}, ms", stall * 1000, 100)
    row("CPU when idle, %", session.idle_share(), 0.1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    row("peak memory, MB", peak / (2**20 if sys.platform == "darwin" else 2**10), 200)
    session.application.close()


def measure_review(report, scratch):
    """`pitfall review --json`, on a store of its own where most lessons have recurred."""
    from tests.bench.stores import build

    root = build(os.path.join(scratch, "review"), 3400, 100_000, per_project=34).root
    command = [sys.executable, "-m", "pitfall", "review", "--json", "--store", root]
    subprocess.run(command, check=True, capture_output=True)  # builds the index
    started = time.perf_counter()
    items = len(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))
    seconds = time.perf_counter() - started
    name = f"`pitfall review --json`, {items:,} items of 100 projects, s"
    report.row(name, f"{seconds:.1f}", 1.5, met=seconds <= 1.5)


def main():
    from pitfall import ui
    from tests.bench.report import Report

    report = Report()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installation has its bytecode
        os.environ["PYTHONPYCACHEPREFIX"] = os.path.join(scratch, "bytecode")
        if not ui.has_display():
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        if not sys.argv[1:]:
            subprocess.run([sys.executable, "-m", "tests.bench.stores", scratch], check=True)
        measure(report, os.path.abspath((*sys.argv[1:], os.path.join(scratch, "store"))[0]))
        measure_review(report, scratch)
    sys.exit(report.conclusion())


if __name__ == "__main__":
    main()
