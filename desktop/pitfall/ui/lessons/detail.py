"""The page about one lesson."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.front import REASONS, Judged, Reason, Story
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.text import clip
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.labels import has_code
from pitfall.ui.language import tr
from pitfall.ui.lessons.columns import standing
from pitfall.ui.lessons.episode import episode_timeline, failed_and_worked
from pitfall.ui.lessons.timeline import timeline
from pitfall.ui.theme import PAD
from pitfall.ui.widgets.charts import Bar, Columns, Series
from pitfall.ui.widgets.controls import Handler, button, copy_button
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row, rule
from pitfall.ui.widgets.painting import spans_of
from pitfall.ui.widgets.panes import figure, notice, particulars, section
from pitfall.ui.widgets.text import Chip, Line, Text, caption, headline, label

MARGINS = (20, PAD, 20, 20)
_NOT_TOLD = {
    "resolved": Phrase("Resolved, so the model is not told. It reopens if it happens again."),
    "muted": Phrase("Muted, so the model is not told. Its failures are still counted."),
    "pending": Phrase("It contradicts another lesson, and is held until you rule on that."),
    "superseded": Phrase("Superseded, so the model is not told."),
    "archived": Phrase("Archived to keep the store small. It returns if it happens again."),
}


class Offers(NamedTuple):
    """What the page's own buttons do."""

    mark_wrong: Callable[[Fix], None]
    use_call: Callable[[int], None]
    join_twins: Handler


def lesson_page(context: Context, story: Story, reason: Reason | None, offers: Offers) -> QLayout:
    """`reason` is why it waits for review, if it does."""
    lesson, episode = story.lesson, story.case.episode
    advice = tr("Advice") if lesson.kind == "pitfall" else tr("Text")
    fixes = [_fix(context, story, judged, offers.mark_wrong) for judged in story.fixes]
    use_call = offers.use_call if lesson.status == "active" else None
    return column(
        _heading(context, story, reason),
        _standing(context, story),
        section(advice, Text(lesson.content))
        if lesson.content not in ("", lesson.headline)
        else None,
        section(tr("Context"), Text(lesson.context)) if lesson.context else None,
        failed_and_worked(lesson, story.case.fix, episode),
        _twins(context, story.twins, offers.join_twins) if story.twins else None,
        episode_timeline(episode, use_call) if episode and episode.calls else None,
        _figures(lesson) if lesson.tally.occurrences else None,
        section(tr("Fixes"), *fixes) if fixes else None,
        _history(context, story) if story.timeline else None,
        _particulars(lesson),
        STRETCH,
        gap=16,
        margins=MARGINS,
    )


def _heading(context: Context, story: Story, reason: Reason | None) -> QLayout:
    lesson = story.lesson
    cause = labels.root_cause(lesson.root_cause) if lesson.root_cause else ""
    about = labels.joined(
        labels.kind(lesson.kind), context.overview.project_name(lesson.project), cause
    )
    is_judged = lesson.status == "active" and lesson.kind == "pitfall"
    marks = row(
        Chip(*(standing(story.case.told.standing) if is_judged else labels.status(lesson.status))),
        Chip(tr("Re-offended"), "bad") if lesson.reoffended else None,
        Chip(tr("Promoted"), "good") if story.is_promoted else None,
        Chip(tr("From the team"), "accent") if lesson.from_team else None,
        (Line(about, "muted"), 1),
    )
    why = None
    if reason and reason.key != "unconfirmed":  # which the chip says
        why = label(tr(reason.text), "bad" if reason.is_urgent else "muted", wrap=True)
    return column(headline(lesson.headline, has_code(lesson)), marks, why, gap=4)


def _twins(context: Context, projects: list[str], join: Handler) -> QWidget:
    names = clip(", ".join(map(context.overview.project_name, projects)), 120)
    offer = button(tr("Make it one for this machine"), join, look="link", keys="J")
    return notice("accent", tr("The same lesson is in {projects}.", projects=names), offer)


def _figures(lesson: Lesson) -> QLayout:
    tally = lesson.tally
    figures = row(
        figure(tr("Hits"), f"{tally.occurrences:,}"),
        figure(tr("Sessions"), f"{tally.sessions:,}"),
        figure(tr("First seen"), labels.ago(tally.first_seen)),
        figure(tr("Last seen"), labels.ago(tally.last_seen)),
    )
    return column(rule(), figures, rule(), gap=10)


def _standing(context: Context, story: Story) -> Item:
    lesson = story.lesson
    if lesson.status == "pending":
        review = button(tr("Review"), lambda: context.conflict_wanted.emit(lesson.id), look="link")
        return notice("warn", tr(_NOT_TOLD["pending"]), review)
    if lesson.status != "active":
        successor = lesson.replaced_by
        follow = button(
            tr("Show its successor"), lambda: context.lesson_wanted.emit(successor), look="link"
        )
        return notice("accent", tr(_NOT_TOLD[lesson.status]), follow if successor else None)
    if story.is_promoted:
        return notice(
            "good", tr("It is promoted, so it leaves the briefing where its file is read.")
        )
    if lesson.kind != "pitfall":
        return None
    if story.case.told.reason in ("ended", "stale"):
        return notice(
            "good", tr("It no longer happens, so it has left the briefing. It remains a hint.")
        )
    case, told = story.case, story.case.told
    line, why = told.line and told.line + told.counts, tr(REASONS.get(told.reason, ""))
    if case.guess:
        doubt = tr(
            REASONS.get(next(x.reason for x in story.fixes if x.fix.id == case.guess.id), "")
        )
        if case.risk:
            doubt += " " + tr("Take care: it {risk}.", risk=tr(case.risk))
        title = label(tr("A guess. If you take it, the model is told:"), "warn", "small", bold=True)
        guess = column(
            title, Text(case.if_guessed), caption(doubt, wrap=True), gap=4, margins=(14, 10, 12, 10)
        )
        return column(told_box(line, why) if line else None, panel("warn", guess))
    if line:
        return told_box(line, why)
    return notice("warn", f"{tr('The model is told nothing.')} {why}")


def told_box(line: str, why: str = "") -> QWidget:
    title = label(tr("The model is told"), "accent", "small", bold=True)
    words = column(title, Text(line), caption(why, wrap=True) if why else None, gap=4)
    copy = column(copy_button(tr("Copy the line"), lambda: line), STRETCH)
    return panel("accent", row((words, 1), copy, margins=(14, 10, 6, 9)))


def _fix(
    context: Context, story: Story, each: Judged, mark_wrong: Callable[[Fix], None]
) -> QWidget:
    fix, judged, reason, (worked, failed), _ = each
    told = story.case.told.fix
    record = tr("Worked {worked} of {tried} times", worked=worked, tried=worked + failed)
    mark, action = None, None
    if reason == "held":
        mark = Chip(tr("Held for approval"), "warn")
        action = button(tr("Review"), lambda: context.conflict_wanted.emit(fix.id), look="link")
    elif fix.state == "wrong":
        mark = Chip(tr("Marked wrong"), "bad")
    else:
        mark = Chip(tr("Best"), "good") if told and told.id == fix.id else None
        mark = Chip(tr("Unconfirmed"), "warn") if judged == "unconfirmed" else mark
        action = button(tr("Wrong fix"), lambda: mark_wrong(fix), look="link")
    footing = row(
        mark, caption(record if worked + failed else tr("Not tried yet")), STRETCH, action
    )
    words = Text(
        spans_of(fix.text, reason != "held" and has_code(story.lesson)),
        tone="muted" if fix.state == "wrong" else "text",
    )
    why = Text(tr(REASONS[reason]), tone="muted") if reason in REASONS else None
    return panel("card", column(words, why, footing, gap=4, margins=(12, 10, 8, 8)))


def _history(context: Context, story: Story) -> QLayout:
    title = tr("Failures in the last {n} days", n=len(story.days))
    bars = [Bar(labels.day(day), (count,)) for day, count in story.days]
    is_recent = any(count for _, count in story.days)
    chart = Columns(title, bars, [Series(tr("Failures"))], 84) if is_recent else None
    beside = caption(title) if chart else None
    return section(
        tr("Evidence"), chart, timeline(story.timeline, context.opened_outputs), beside=beside
    )


def _particulars(lesson: Lesson) -> QLayout:
    facts = {
        tr("Author"): labels.author(lesson),
        tr("Created"): labels.moment(lesson.created) if lesson.created else "",
        tr("Category"): lesson.category,
        tr("Tags"): ", ".join(lesson.tags),
        tr("Environment"): ", ".join(lesson.tally.environments),
        tr("Id"): lesson.id,
    }
    return column(rule(), particulars(facts), gap=12)
