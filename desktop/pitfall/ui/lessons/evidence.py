"""What a lesson rests on: its told line, an episode, its runs for and against, and its events."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.memory.lessons.episode import Happening, KeptCall, KeptEpisode
from pitfall.memory.lessons.story import Run, Support
from pitfall.records.journal import Evidence
from pitfall.records.phrases import Phrase
from pitfall.ui import differences, labels
from pitfall.ui.context import Context
from pitfall.ui.language import counted, tr
from pitfall.ui.widgets.controls import button, copy_button, keyed
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row
from pitfall.ui.widgets.painting import Span, spans_of
from pitfall.ui.widgets.panes import Folded, code, section
from pitfall.ui.widgets.text import Glyph, Line, Text, caption, label

_KINDS = {
    "failure": (Phrase("Failed"), "close", "bad"),
    "fix_worked": (Phrase("Fix worked"), "check", "good"),
    "fix_failed": (Phrase("Fix failed"), "close", "warn"),
    "unaided": (Phrase("Worked unaided"), "check", "good"),
    "reoffence": (Phrase("Came back"), "repeat", "bad"),
    "asked": (Phrase("Agent was asked"), "info", "accent"),
    "answered": (Phrase("Agent answered"), "edit", "good"),
    "stop": (Phrase("Call stopped"), "warning", "warn"),
    "false_stop": (Phrase("Stopped call then passed"), "check", "warn"),
}
_MAX_CLAIMS, _MAX_RUNS = 3, 3


def told_box(line: str, why: str = "") -> QWidget:
    title = label(tr("The agent is told"), "accent", "small", bold=True)
    words = column(
        title, Text(spans_of(line, True)), caption(why, wrap=True) if why else None, gap=2
    )
    copy = column(copy_button(tr("Copy the line"), lambda: line), STRETCH)
    return panel("accent", row((words, 1), copy, margins=(14, 8, 6, 8)))


def session_link(context: Context, text: str, session: str, time: str) -> QWidget:
    """A link to that moment of a session; only the text, if the session is not known."""
    if not session:
        return caption(text)
    link = button(text, lambda: context.session_wanted.emit(session, time), look="link")
    link.setToolTip(tr("Open the session"))
    return link


def what_happened(
    context: Context, episode: KeptEpisode, use: Callable[[int], None] | None = None
) -> QLayout:
    """The failure and the calls that bear on it. `use` makes the call of a number the fix."""
    failure, entry, last = episode.failure, episode.entry, episode.cure[-1:]
    old, new = differences.by_word(failure.text, last[0].text) if last else ([], [])
    marked = {failure: old} | dict.fromkeys(last, new)
    calls = (
        _call(call, marked.get(call), call in episode.cure, use)
        for call in (failure, *episode.calls)
    )
    link = (
        session_link(context, tr("Open the session"), entry.session, entry.time)
        if entry and entry.session
        else None
    )
    when = row(caption(labels.moment(entry.time)), link) if entry else None
    return section(tr("What happened"), column(*calls, gap=6), beside=when)


def _call(
    call: KeptCall, marked: list[Span] | None, is_cure: bool, use: Callable[[int], None] | None
) -> QLayout:
    icon, tone = ("close", "bad") if call.failed else ("check", "good" if is_cure else "muted")
    where = tr("in {folder}/", folder=call.folder) if call.folder else ""
    outcome = "" if call.failed else tr("Got past it") if is_cure else tr("Passed")
    about = labels.joined(outcome, labels.clock(call.time) if outcome else "", where)
    risk = tr("Take care: it {risk}.", risk=tr(call.risk)) if call.number and call.risk else ""
    spans = marked or [Span(call.text)]
    words = column(
        Text(spans, "mono") if call.number else Folded(spans),  # what a key approves shows whole
        Folded([Span(call.output.strip())], "bad") if call.output else None,
        Line(about, tone, "small") if about else None,
        Line(risk, "warn", "small") if risk else None,
        gap=0,
    )
    choose = None
    if use and call.number:
        choose = button("", partial(use, call.number), look="quiet")
        keyed(choose, tr("Use"), str(call.number))
        choose.setAccessibleName(tr("Use call {n} as the fix", n=call.number))
    name = tr("Copy the failed command") if call.failed else tr("Copy the working command")
    copy = copy_button(name, lambda: call.command) if call.command and call.is_shell else None
    glyph = column(Glyph(icon, tone, 12, tile=20), STRETCH)
    return row(glyph, 3, (words, 1), column(row(choose, copy, gap=0), STRETCH), gap=6)


def for_and_against(context: Context, supports: Sequence[Support]) -> QLayout:
    """Each form that is said to fail, with the latest runs that bear that out or refute it."""

    def side(name: str, tone: str, said: str, runs: list[Run]) -> QLayout:
        sessions = {run.session: run for run in runs}
        links = (
            session_link(context, labels.moment(run.time), run.session, run.time)
            for run in [*sessions.values()][::-1][:_MAX_RUNS]
        )
        title = label(name, tone, "small", bold=True)
        title.setFixedWidth(56)
        count = labels.joined(said, labels.sessions(len(sessions)) if runs else "")
        dates = row(56, *links, STRETCH, gap=2) if runs else None
        return column(row(title, (Line(count, size="small"), 1), gap=6), dates, gap=0)

    def claim(support: Support) -> QWidget:
        (form, failures, passes, *_), folder = support, support.claim.folder
        where = tr("in {folder}/", folder=folder) if folder else tr("in the project's root")
        where *= folder is not None
        failed = counted(len(failures), "Failed {n} time", "Failed {n} times")
        passed = counted(len(passes), "Passed unaided {n} time", "Passed unaided {n} times")
        body = column(
            Text([Span(str(form), is_code=True), Span(f" {where}", "muted")]),
            side(tr("Fails"), "bad", failed, failures),
            side(tr("Passes"), "good", passed if passes else tr("It has never passed"), passes),
            gap=3,
            margins=(12, 10, 10, 8),
        )
        return panel("card", body)

    latest = sorted(supports, key=lambda support: support.failures[-1].time, reverse=True)
    return section(tr("Runs for and against"), *map(claim, latest[:_MAX_CLAIMS]))


def timeline(context: Context, happenings: list[Happening]) -> QLayout:
    """A line for each event. A failure opens to show its output."""
    known = (one for one in happenings if one.entry.kind in _KINDS)
    return column(*(_happening(context, one) for one in known), gap=6)


def _happening(context: Context, happening: Happening) -> QLayout:
    entry, evidence = happening
    name, icon, tone = _KINDS[entry.kind]
    about = labels.joined(f"×{entry.times:,}" if entry.times > 1 else "", entry.harness)
    when = session_link(context, labels.moment(entry.time), entry.session, entry.time)
    below = column(gap=4, margins=(29, 0, 0, 0))
    if evidence and evidence.command:
        below.addWidget(Line(evidence.command, "muted", "mono"))
    output = _output(below, evidence, context.opened_outputs) if evidence else None
    glyph, rest = Glyph(icon, tone, 12, tile=20), Line(about, "muted", "small")
    return column(row(glyph, 3, label(tr(name)), when, (rest, 1), output, gap=6), below, gap=1)


def _output(below: QLayout, evidence: Evidence, opened: set[str]) -> Item:
    """A switch that shows the output. `opened` has the ids that show, and outlives the page."""
    if not evidence.output:
        return None
    made: list[QWidget] = []  # on demand, since most are never opened

    def show(is_open: bool) -> None:
        if made:
            made[0].setVisible(is_open)
        else:
            made.append(code(evidence.output.strip()))
            below.addWidget(made[0])
        (opened.add if is_open else opened.discard)(evidence.id)

    toggle = button(tr("Output"), look="link")
    toggle.setCheckable(True)
    toggle.toggled.connect(show)
    toggle.setChecked(evidence.id in opened)
    return toggle
