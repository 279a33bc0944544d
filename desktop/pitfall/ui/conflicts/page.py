"""The page about one conflict: its two sides, or the fix that waits for approval."""

from typing import NamedTuple

from PySide6.QtWidgets import QLayout, QWidget

from pitfall import front
from pitfall.front import Dispute, Happening, Party, Store
from pitfall.records.lesson import Fix
from pitfall.records.phrases import Phrase
from pitfall.ui import differences, labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.lessons.episode import failed_and_worked
from pitfall.ui.lessons.timeline import timeline
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row, rule
from pitfall.ui.widgets.painting import Span
from pitfall.ui.widgets.panes import notice, particulars, section
from pitfall.ui.widgets.text import Chip, Line, Text, caption, headline, label

_KINDS = {
    "topic": (
        Phrase("Contradiction"),
        Phrase("These two conclude differently on one topic. A stays in force until you rule."),
    ),
    "advice": (
        Phrase("Disputed advice"),
        Phrase("New advice differs from what a person wrote. A stays in force until you rule."),
    ),
    "sync-copy": (
        Phrase("Sync copy"),
        Phrase("A sync tool left a second version of this file. A stays in force until you rule."),
    ),
    "risky-fix": (
        Phrase("Risky fix"),
        Phrase("Until you approve it, the model is told only the symptom."),
    ),
}
_MAX_EVENTS = 3


class Account(NamedTuple):
    """How one side came to be."""

    reason: str
    timeline: list[Happening]


class Case(NamedTuple):
    dispute: Dispute
    a: Account | None
    b: Account


def kind_of(dispute: Dispute) -> str:
    return tr(_KINDS[dispute.conflict.kind][0])


def case_of(store: Store, dispute: Dispute) -> Case:
    def account(party: Party) -> Account:
        changes = store.changes.select(about=party.lesson.id)
        said = (store.changes.reason(c) for c in changes if c.op not in ("ruling", "undo"))
        reason = next(filter(None, said), "")
        return Account(reason, front.timeline(store, party.lesson.id, _MAX_EVENTS))

    return Case(dispute, account(dispute.a) if dispute.a else None, account(dispute.b))


def conflict_page(context: Context, case: Case) -> QLayout:
    conflict, _, b, hold = case.dispute
    about = labels.joined(
        context.overview.project_name(conflict.project), labels.moment(conflict.created)
    )
    marks = row(Chip(kind_of(case.dispute), "bad" if hold else "warn"), (Line(about, "muted"), 1))
    return column(
        column(headline(b.lesson.headline, labels.has_code(b.lesson)), marks, gap=4),
        (_risky_fix(context, case, b.fix) if hold else _sides(context, case), 1),
        gap=14,
        margins=(22, 18, 22, 22),
    )


def _risky_fix(context: Context, case: Case, fix: Fix | None) -> QLayout:
    lesson = case.dispute.b.lesson
    kept = [one.evidence for one in case.b.timeline if one.evidence]
    why = tr("Held because it {risk}.", risk=tr(case.dispute.hold))
    return column(
        notice("bad", f"{why} {tr(_KINDS['risky-fix'][1])}"),
        section(tr("The fix") if fix else tr("Text"), Text(case.dispute.b.text)),
        failed_and_worked(lesson, fix, front.episode_among(kept, lesson, fix)),
        section(tr("Evidence"), timeline(case.b.timeline, context.opened_outputs))
        if case.b.timeline
        else None,
        STRETCH,
        gap=18,
    )


def _sides(context: Context, case: Case) -> QLayout:
    conflict, a, b, _ = case.dispute
    old, new = differences.by_word(a.text if a else b.text, b.text)
    left: QWidget = notice("accent", tr("Side A is gone. Keep A now only drops B."))
    if a and case.a:
        left = _side(context, ("A", tr("In force"), "accent"), a, old, case.a)
    right = _side(context, ("B", tr("Newcomer"), "warn"), b, new, case.b)
    explanation = label(tr(_KINDS[conflict.kind][1]), "muted", wrap=True)
    return column(explanation, row((left, 1), (right, 1), gap=12), 4, _outcomes(), STRETCH, gap=14)


def _outcomes() -> QLayout:
    outcomes = {
        tr("Keep A"): tr("A stays in force, and B is put aside."),
        tr("Keep B"): tr("B takes its place, and A is put aside."),
        tr("Keep both"): tr("The model is told both."),
        tr("Merge"): tr("You write one text that replaces both."),
    }
    remark = caption(tr("Nothing is deleted, and a ruling can be undone."), wrap=True)
    return section(tr("Your ruling"), particulars(outcomes), remark)


def _side(
    context: Context, role: tuple[str, str, str], party: Party, text: list[Span], account: Account
) -> QWidget:
    letter, name, tone = role
    lesson = party.lesson
    show = button(tr("Show lesson"), lambda: context.lesson_wanted.emit(lesson.id), look="link")
    top = row(label(letter, size="title", bold=True), Chip(name, tone), STRETCH, show)
    facts = {
        tr("Title"): lesson.title,
        tr("Author"): labels.author(lesson),
        tr("Date"): labels.moment(lesson.updated or lesson.created),
        tr("Session"): lesson.session,
        tr("Reason"): account.reason,
        tr("Context"): lesson.context,
    }
    evidence: list[Item] = []
    if account.timeline:
        evidence = [
            rule(),
            caption(tr("Evidence")),
            timeline(account.timeline, context.opened_outputs),
        ]
    words = Text(text, "heading")
    body = column(
        top, words, 14, rule(), particulars(facts), *evidence, STRETCH, gap=10, margins=16
    )
    return panel("inset", body)
