"""Keeps watch on whether the connected harnesses work."""

from PySide6.QtCore import QObject, QTimer, Signal

from pitfall.front import Memory
from pitfall.harnesses import named
from pitfall.harnesses.connecting import Standing
from pitfall.harnesses.doctor.findings import Finding
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.widgets.text import Chip

_INTERVAL_MS = 10 * 60_000  # a harness that has gone silent changes no file of ours


class Attention(QObject):
    """`findings` has the first broken link of each connected harness."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self.findings: list[Finding] = []
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self.look)

    @staticmethod
    def of(context: Context) -> "Attention":
        """The one that all parts of an app share."""
        return context.findChild(Attention) or Attention(context)

    def look(self) -> None:
        """Checks now, and from then on at intervals."""
        self._timer.start()
        self._context.read(self, "links", _broken_links, self._keep, slow=True)

    def needs(self, harness: str) -> bool:
        """Whether the harness of that name is among those that do not work."""
        return any(finding.subject == harness for finding in self.findings)

    def _keep(self, findings: list[Finding]) -> None:
        self.findings = findings
        self.changed.emit()


def _broken_links(memory: Memory) -> list[Finding]:
    from pitfall.harnesses.doctor.checks import broken_links  # 40 ms that the window is spared

    return broken_links(memory.root)


def headline(findings: list[Finding]) -> str:
    """Which harnesses need attention, in a few words."""
    if len(findings) == 1:
        return tr("{name} needs attention", name=named(findings[0].subject).title)
    return tr("{n} harnesses need attention", n=len(findings))


def explanation(findings: list[Finding]) -> str:
    """What is wrong with each, and the next step."""
    return "\n".join(f"{tr(finding.detail)} {tr(finding.remedy)}" for finding in findings)


def standing_chip(standing: Standing, needs_attention: bool = False) -> Chip:
    """`needs_attention` is for a harness that is connected and does not work."""
    if standing.problem:
        return Chip(tr("Settings unreadable"), "bad")
    if standing.connected and needs_attention:
        return Chip(tr("Needs attention"), "warn")
    if standing.connected:
        return Chip(tr("Connected"), "good")
    return Chip(tr("Not connected"), "warn") if standing.found else Chip(tr("Not found"))
