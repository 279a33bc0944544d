"""A summary in words."""

from pitfall.memory.gate import Told
from pitfall.memory.gate.wording import sentence
from pitfall.memory.repairs.ranking import Repair
from pitfall.memory.repairs.watches import Watch
from pitfall.memory.repairs.wording import cost_text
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
    """The summary as a document.

    Each lesson's id is in the text: that is how `forget` finds the files that quote it.
    """
    lessons = [_pitfall(x, x.told, language) for x in summary.lines[:_MAX_LINES] if x.told]
    if left_out := len(summary.lines[_MAX_LINES:]):
        lessons.append(translate("and {n} more", language, n=left_out))
    is_week = summary.period == "week"
    sections = {
        Phrase("## To fix for good"): [_repair(each, language) for each in summary.repairs],
        Phrase("## Repaired"): [_watch(each, language) for each in summary.watches],
        Phrase("## Failures by day"): [
            f"{day}: {count}" for day, count in summary.days if is_week and summary.failures
        ],
        Phrase("## Root causes"): [
            f"{root_cause_label(key, language)}: {n}" for key, n in summary.root_causes
        ],
        Phrase("## Lost by project"): [
            f"{one_line(cost.name)}: {cost_text(cost.lost_calls, cost.lost_seconds, language)}"
            for cost in (summary.project_costs[:_MAX_LINES] if summary.project_costs[1:] else ())
        ],
        Phrase("## Highlights"): lessons,
        Phrase("## Rules worth promoting"): [
            f"{lesson.line}{lesson.counts} (`pitfall promote {lesson.id}`)"
            for lesson in (summary.promotable if is_week else ())
        ],
    }
    title = translate(_TITLES[summary.period], language, key=summary.key)
    parts = [title, _figures(summary, language)]
    for name, items in sections.items():
        if items:
            parts += [
                translate(name, language),
                "\n".join(f"- {without_markup(item)}" for item in items),
            ]
    return "\n\n".join(parts) + "\n"


def _figures(summary: Summary, language: str) -> str:
    if not summary.failures:
        return translate("No failure was recorded.", language)
    text = translate(
        "Failures captured: {failures}. New pitfalls: {new}. Repeats: {repeats}."
        " Re-offended: {reoffended}.",
        language,
        failures=summary.failures,
        new=summary.new,
        repeats=summary.repeats,
        reoffended=summary.reoffended,
    )
    if summary.period != "session":
        text += translate(
            " Sessions with a failure: {sessions}.", language, sessions=summary.sessions
        )
    if summary.lost_calls:
        cost = cost_text(summary.lost_calls, summary.lost_seconds, language)
        text += translate(" Lost to pitfalls: {cost}.", language, cost=cost)
    return text


def _repair(repair: Repair, language: str) -> str:
    return translate(
        "{title} {change} (in all {cost}; `pitfall repairs show {id}`; {lesson})",
        language,
        title=sentence(one_line(repair.title), language),
        change=repair.change,
        cost=cost_text(repair.lost_calls, repair.lost_seconds, language),
        id=repair.id[:8],
        lesson=repair.lessons[0],
    )


def _watch(watch: Watch, language: str) -> str:
    said = (one_line(watch.title), translate(watch.outcome, language))
    return f"{' '.join(sentence(text, language) for text in said)} ({watch.lessons[0]})"


def _pitfall(line: Line, told: Told, language: str) -> str:
    marks = [f"{line.times}×", *[translate("new", language)] * line.is_new]
    marks += [translate("re-offended", language)] * line.reoffended
    cost = cost_text(line.lost_calls, line.lost_seconds, language)
    return f"{one_line(told.title)} ({', '.join(marks)}; {cost}; {told.id})"
