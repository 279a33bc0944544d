"""A summary in words."""

from pitfall.memory.reports.summaries import Line, Summary
from pitfall.memory.root_causes import root_cause_label
from pitfall.records.phrases import Phrase, translate
from pitfall.records.text import one_line
from pitfall.records.untrusted import without_markup

_MAX_LINES = 20
_TITLES = {
    "session": Phrase("# Session {key}"),
    "day": Phrase("# Day {key}"),
    "week": Phrase("# Week {key}"),
}


def markdown(summary: Summary, language: str = "en") -> str:
    """Each lesson's id is in the text: that is how `forget` finds the files that quote it."""
    title = translate(_TITLES[summary.period], language, key=summary.key)
    if not summary.failures:
        return f"{title}\n\n{translate('No failure was recorded.', language)}\n"
    figures = translate(
        "Failures captured: {failures}. New pitfalls: {new}. Repeats: {repeats}."
        " Re-offended: {reoffended}.",
        language,
        failures=summary.failures,
        new=summary.new,
        repeats=summary.repeats,
        reoffended=summary.reoffended,
    )
    if summary.period != "session":
        figures += translate(
            " Sessions with a failure: {sessions}.", language, sessions=summary.sessions
        )
    lessons = [_item(line, language) for line in summary.lines[:_MAX_LINES]]
    if left_out := len(summary.lines[_MAX_LINES:]):
        lessons.append(translate("and {n} more", language, n=left_out))
    is_week = summary.period == "week"
    sections = {
        Phrase("## Failures by day"): [f"{day}: {count}" for day, count in summary.days if is_week],
        Phrase("## Root causes"): [
            f"{root_cause_label(key, language)}: {n}" for key, n in summary.root_causes
        ],
        Phrase("## Highlights"): lessons,
        Phrase("## Rules worth promoting"): [
            f"{lesson.line}{lesson.counts} (`pitfall promote {lesson.id}`)"
            for lesson in (summary.promotable if is_week else ())
        ],
    }
    parts = [title, figures]
    for name, items in sections.items():
        if items:
            parts += [
                translate(name, language),
                "\n".join(f"- {without_markup(item)}" for item in items),
            ]
    return "\n\n".join(parts) + "\n"


def _item(line: Line, language: str) -> str:
    marks = [f"{line.times}×", *[translate("new", language)] * line.is_new]
    marks += [translate("re-offended", language)] * line.reoffended
    return f"{one_line(line.told.title)} ({', '.join(marks)}; {line.told.id})"
