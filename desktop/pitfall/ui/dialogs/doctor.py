"""The doctor's findings, link by link."""

from itertools import groupby

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.harnesses import installable
from pitfall.harnesses.doctor import checks
from pitfall.harnesses.doctor.findings import Finding
from pitfall.ui.context import Context
from pitfall.ui.dialogs.dialog import Dialog
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import STRETCH, card, column, row
from pitfall.ui.widgets.panes import Sheet, empty_state, notice
from pitfall.ui.widgets.text import Glyph, Text, heading, label

_LOOKS = {
    "ok": ("check", "good"),
    "note": ("info", "muted"),
    "warn": ("warning", "warn"),
    "fail": ("close", "bad"),
}


class Doctor(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        lead = tr("Checks each link from a harness to its briefing.")
        super().__init__(parent, tr("Doctor"), lead)
        self._context, self._sheet = context, Sheet(tr("Findings"))
        again = button(tr("Check again"), self._examine, "repeat")
        connect = button(tr("Connect…"), self._connect, "connect")
        buttons = [again, self.closer()]
        self.arrange((self._sheet, 1), buttons=buttons, aside=connect, size=(760, 540))
        self._examine()

    def _connect(self) -> None:
        self.accept()
        self._context.dialog_wanted.emit("setup")

    def _examine(self) -> None:
        self.banner.hide()
        self._sheet.present("", None, lambda: empty_state("doctor", tr("Checking…"), ""))
        self._context.read(
            self,
            "findings",
            lambda memory: checks.examine(memory.root),
            lambda findings: self._sheet.present("", findings, lambda: _page(findings)),
            slow=True,
            failed=self.fail,
        )


def _page(findings: list[Finding]) -> QLayout:
    titles = {harness.name: harness.title for harness in installable()}
    titles |= {"store": tr("Store"), "harnesses": tr("Harnesses"), "team": tr("Shared lessons")}
    broken = sum(finding.state == "fail" for finding in findings)
    verdict = notice("good", tr("No link is broken."))
    if broken:
        verdict = notice("bad", counted(broken, "{n} link is broken.", "{n} links are broken."))
    cards = (
        card(heading(titles.get(subject, subject)), *map(_finding, group), gap=6, margins=14)
        for subject, group in groupby(findings, lambda finding: finding.subject)
    )
    return column(verdict, *cards, STRETCH, gap=10, margins=(0, 0, 4, 0))


def _finding(finding: Finding) -> QLayout:
    check = label(tr(finding.label).capitalize(), "muted")
    check.setFixedWidth(110)
    remedy = Text(tr(finding.remedy), tone="accent") if finding.remedy else None
    name = column(row(Glyph(*_LOOKS[finding.state]), check), STRETCH)
    return row(name, (column(Text(tr(finding.detail)), remedy, gap=2), 1))
