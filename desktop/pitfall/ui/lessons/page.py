"""The page about one lesson."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from pitfall.memory.gate.fixes import Judged
from pitfall.memory.gate.wording import REASONS
from pitfall.memory.lessons.review import Case
from pitfall.memory.lessons.review_queue import WHY_IT_WAITS, Reason
from pitfall.memory.lessons.story import Story
from pitfall.records.lesson import Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.text import clip
from pitfall.ui import labels
from pitfall.ui.context import Context
from pitfall.ui.language import tr
from pitfall.ui.lessons.actions import Actions
from pitfall.ui.lessons.evidence import for_and_against, timeline, told_box, what_happened
from pitfall.ui.lessons.rulings import RULINGS, doubt
from pitfall.ui.theme import PAGE_MARGINS
from pitfall.ui.widgets.charts import Bar, Columns, Series
from pitfall.ui.widgets.controls import button, keyed
from pitfall.ui.widgets.layout import STRETCH, Item, column, panel, row, rule
from pitfall.ui.widgets.painting import spans_of
from pitfall.ui.widgets.panes import code, figure, notice, particulars, section
from pitfall.ui.widgets.text import Chip, Line, Text, caption, headline, label

_NOT_TOLD = {
    "resolved": Phrase("Resolved, so the model is not told. It reopens if it happens again."),
    "muted": Phrase("Muted, so the model is not told. Its failures are still counted."),
    "pending": Phrase("It contradicts another lesson, and is held until you rule on that."),
    "superseded": Phrase("Superseded, so the model is not told."),
    "archived": Phrase("Archived to keep the store small. It returns if it happens again."),
}


def lesson_page(context: Context, story: Story, reason: Reason | None, actions: Actions) -> QLayout:
    """`reason` is why it waits for review, if it does."""
    (lesson, told, *_), case = story.row, story.case
    is_pitfall, is_active = lesson.kind == "pitfall", lesson.status == "active"
    is_said = lesson.content in ("", story.row.title) or (
        is_pitfall and lesson.content in told.line
    )
    episode = case.episode and what_happened(
        context, case.episode, actions.rulings.use_call if is_active else None
    )
    guess = _guess(case, actions) if case.guess and is_active else None
    fixes = [_fix(context, story, judged, actions) for judged in story.fixes]
    return column(
        _heading(context, story, reason),
        _outdated(actions, lesson) if story.is_outdated else None,
        _standing(context, story),
        None
        if is_said
        else section(tr("Advice") if is_pitfall else tr("Text"), Text(lesson.content)),
        section(tr("Context"), Text(lesson.context)) if lesson.context else None,
        episode or (section(tr("Symptom"), code(lesson.symptom)) if lesson.symptom else None),
        None if told.advice else guess,
        _figures(lesson) if lesson.tally.occurrences else None,
        _twins(context, story, actions) if story.twins else None,
        _silenced(context, lesson) if lesson.id in context.overview.settings["silenced"] else None,
        for_and_against(context, told.support) if told.support else None,
        guess if told.advice else None,  # beside general advice it is seldom the better line
        section(tr("Fixes"), *fixes) if fixes else None,
        _history(context, story) if story.timeline else None,
        _particulars(lesson),
        STRETCH,
        gap=12,
        margins=PAGE_MARGINS,
    )


def _heading(context: Context, story: Story, reason: Reason | None) -> QLayout:
    lesson = story.row.lesson
    cause = labels.root_cause(lesson.root_cause) if lesson.root_cause else labels.kind(lesson.kind)
    cost = labels.cost(lesson.tally.lost_calls, lesson.tally.lost_seconds)
    about = labels.joined(context.overview.project_name(lesson.project), cost, cause)
    status = [] if lesson.status == "active" else [labels.status(lesson.status)]
    chips = (Chip(*badge) for badge in (*status, *labels.badges(story.row)))
    tone = "bad" if reason in ("hit-again", "came-back") else "muted"
    return column(
        headline(story.row.title, labels.has_code(lesson)),
        row(*chips, (Line(about, "muted"), 1), gap=6),
        label(tr(WHY_IT_WAITS[reason]), tone, wrap=True) if reason else None,
        gap=4,
    )


def _standing(context: Context, story: Story) -> Item:
    """What the agent is told of it, or why nothing."""
    lesson, told, is_promoted, _ = story.row
    review = partial(
        button, tr("Review"), lambda: context.conflict_wanted.emit(lesson.id), look="link"
    )
    if lesson.status == "pending":
        return notice("warn", tr(_NOT_TOLD["pending"]), review())
    if lesson.status != "active":
        follow = partial(context.lesson_wanted.emit, lesson.replaced_by)
        successor = (
            button(tr("Show its successor"), follow, look="link") if lesson.replaced_by else None
        )
        return notice("accent", tr(_NOT_TOLD[lesson.status]), successor)
    if hold := next((x for x in told.holds if not x.fix), None):
        return notice("warn", tr("Held because it {risk}.", risk=tr(hold.reason)), review())
    why = tr(REASONS.get(told.reason, ""))
    if is_promoted and not story.is_outdated:
        why = tr("It is promoted, so it leaves the briefing where its file is read.")
    if not told.line:
        tone = "good" if told.reason in ("ended", "stale") else "warn"
        return notice(tone, f"{tr('It is not in the briefing.')} {why}")
    is_plain = lesson.kind != "pitfall" and not (told.fix or is_promoted)
    return None if is_plain else told_box(told.line + told.counts, why)


def _guess(case: Case, actions: Actions) -> QWidget:
    key, name, _ = RULINGS["use-guess"]
    take = button("", lambda: actions.rulings.take("use-guess"), look="quiet")
    keyed(take, tr(name), key)
    title = label(tr("A guess would make it:"), "warn", "small", bold=True)
    words = column(Text(spans_of(case.if_guessed, True)), caption(doubt(case), wrap=True), gap=2)
    return panel("warn", column(row(title, STRETCH, take), words, gap=0, margins=(14, 2, 8, 8)))


def _outdated(actions: Actions, lesson: Lesson) -> QWidget:
    update = button(tr("Update…"), lambda: actions.update_files([lesson.id]), look="link")
    return notice("warn", tr("The project's files still have the old text."), update)


def _twins(context: Context, story: Story, actions: Actions) -> QWidget:
    projects = (context.overview.project_name(twin.lesson.project) for twin in story.twins)
    text = tr("The same lesson is in {projects}.", projects=clip(", ".join(projects), 120))
    return notice(
        "accent", text, button(tr("Make it one…"), lambda: actions.do("join"), look="link")
    )


def _silenced(context: Context, lesson: Lesson) -> QWidget:
    again = button(tr("Notify me again"), lambda: context.silence([lesson.id], False), look="link")
    return notice("accent", tr("You are not notified when it repeats."), again)


def _figures(lesson: Lesson) -> QLayout:
    tally = lesson.tally
    figures = row(
        figure(tr("Hits"), f"{tally.occurrences:,}"),
        figure(tr("Sessions"), f"{tally.sessions:,}"),
        figure(tr("First seen"), labels.ago(tally.first_seen)),
        figure(tr("Last seen"), labels.ago(tally.last_seen)),
    )
    return column(rule(), figures, rule(), gap=10)


def _fix(context: Context, story: Story, judged: Judged, actions: Actions) -> QWidget:
    (fix, standing, reason, (worked, failed), _), (lesson, told, *_) = judged, story.row
    record = tr("Worked {worked} of {tried} times", worked=worked, tried=worked + failed)
    mark, action = None, None
    if reason == "held":
        mark = Chip(tr("Held for approval"), "warn")
        if any(hold.fix == fix.id and hold.is_due for hold in told.holds):
            action = button(tr("Review"), lambda: context.conflict_wanted.emit(fix.id), look="link")
    elif fix.state == "wrong":
        mark = Chip(tr("Marked wrong"), "bad")
    else:
        mark = Chip(tr("Told"), "good") if told.fix and told.fix.id == fix.id else None
        mark = Chip(tr("Unconfirmed"), "warn") if standing == "unconfirmed" else mark
        action = button(tr("Mark as wrong"), lambda: actions.mark_wrong(lesson, fix), look="link")
    footing = row(
        mark, caption(record if worked + failed else tr("Not tried yet")), STRETCH, action
    )
    words = Text(
        spans_of(fix.text, reason != "held" and labels.has_code(lesson)),
        tone="muted" if fix.state == "wrong" else "text",
    )
    why = caption(tr(REASONS[reason]), wrap=True) if reason in REASONS else None
    return panel("card", column(words, why, footing, gap=4, margins=(12, 10, 8, 8)))


def _history(context: Context, story: Story) -> QLayout:
    title = tr("Failures in the last {n} days", n=len(story.days))
    bars = [Bar(labels.day(day), (count,)) for day, count in story.days]
    is_recent = any(count for _, count in story.days)
    chart = Columns(title, bars, [Series(tr("Failures"))], 84) if is_recent else None
    beside = caption(title) if chart else None
    return section(tr("Evidence"), chart, timeline(context, story.timeline), beside=beside)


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
