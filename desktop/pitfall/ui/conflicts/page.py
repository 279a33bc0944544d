"""The page about one conflict: its two sides, or the words that wait for approval."""

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.memory.lessons.conflicts import Dispute, Party
from pitfall.memory.lessons.episode import episode_among
from pitfall.memory.lessons.story import Account
from pitfall.records.phrases import Phrase
from pitfall.ui import differences, labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.lessons.evidence import timeline, what_happened
from pitfall.ui.widgets.controls import button
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row, rule
from pitfall.ui.widgets.painting import Span, spans_of
from pitfall.ui.widgets.panes import code, notice, particulars, section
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
}
_HELD = {
    "fix": Phrase("Held fix"), "pitfall": Phrase("Held advice"), "fact": Phrase("Held fact"),
    "note": Phrase("Held note"), "shared": Phrase("Held shared file"),
}  # fmt: skip


def kind_of(dispute: Dispute) -> str:
    lesson, fix = dispute.b.lesson, dispute.b.fix
    if dispute.hold:
        return tr(_HELD["shared" if lesson.from_team else "fix" if fix else lesson.kind])
    return tr(_KINDS[dispute.conflict.kind][0])


def conflict_page(context: Context, dispute: Dispute, a: Account | None, b: Account) -> QLayout:
    conflict, hold = dispute.conflict, dispute.hold
    project = context.overview.project_name(conflict.project)
    about = Line(labels.joined(project, labels.moment(conflict.created)), "muted")
    marks = row(Chip(kind_of(dispute), "bad" if hold else "warn"), (about, 1))
    return column(
        column(headline(b.title, labels.has_code(dispute.b.lesson)), marks, gap=4),
        (_held(context, dispute, b) if hold else _sides(context, dispute, a, b), 1),
        gap=14,
        margins=(22, 18, 22, 22),
    )


def _held(context: Context, dispute: Dispute, account: Account) -> QLayout:
    """Every word that approval would let through, who wrote them, and why they wait."""
    lesson, fix = dispute.b.lesson, dispute.b.fix
    why = tr("Held because it {risk}.", risk=tr(dispute.hold))
    is_learned = fix and not (fix.is_an_answer or fix.reason == "model" or lesson.from_team)
    source = (
        tr("Learned from the calls below")
        if is_learned
        else tr("By an agent")
        if fix
        else labels.author(lesson)
    )
    facts = {tr("Author"): source, tr("Reason"): account.reason}
    if not fix:
        facts |= {tr("Topic"): lesson.topic, tr("Title"): lesson.title, tr("Stops"): lesson.forbids}
        facts |= {tr("Context"): lesson.context, tr("Tags"): ", ".join(lesson.tags)}
    ran = "\n".join(filter(None, (*fix.steps, fix.command))) if fix else ""
    episode = episode_among(account.timeline, lesson, fix)
    show = button(tr("Show lesson"), lambda: context.lesson_wanted.emit(lesson.id), look="link")
    words = Text(spans_of(dispute.b.text, bool(is_learned)), "heading")
    return column(
        notice("bad", f"{why} {tr('No agent is told it until you approve.')}"),
        section(tr("What would be told"), panel("inset", column(words, margins=14)), beside=show),
        code(ran) if ran and not (episode and episode.cure) else None,
        particulars(facts),
        what_happened(context, episode) if episode else None,
        STRETCH,
        gap=16,
    )


def _sides(context: Context, dispute: Dispute, of_a: Account | None, of_b: Account) -> QLayout:
    conflict, a, b, _ = dispute
    old, new = differences.by_word(a.text if a else b.text, b.text)
    left: QWidget = notice("accent", tr("Side A is gone. Keep A now only drops B."))
    if a and of_a:
        left = _side(context, ("A", tr("In force"), "accent"), a, old, of_a)
    right = _side(context, ("B", tr("Newcomer"), "warn"), b, new, of_b)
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
            timeline(context, account.timeline),
        ]
    words = Text(text, "heading")
    body = column(
        top, words, 14, rule(), particulars(facts), *evidence, STRETCH, gap=10, margins=16
    )
    return panel("inset", body)
