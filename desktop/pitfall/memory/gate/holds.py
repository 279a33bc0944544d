"""Which words wait for a person, by who wrote them. Each function gives the reason, or nothing.

| Author                          | Told at once                                             |
|---------------------------------|----------------------------------------------------------|
| a person, or approved by one    | everything                                               |
| the learner                     | a change that is not risky; a safe step; a script of the |
|                                 | project that was the cure in two sessions                |
| a model's advice, a shared file | commands that are safe, or not risky and have run here   |
| a model's fact or note          | anything not risky; for all projects, no command         |
"""

from collections.abc import Iterable

from pitfall.learn import remedies, safety
from pitfall.learn.safety.cues import REASONS
from pitfall.memory.gate.place import Place
from pitfall.records.lesson import GLOBAL, RECIPE, SHARED, Fix, Lesson
from pitfall.records.phrases import Phrase
from pitfall.records.sameness import is_approved
from pitfall.records.untrusted import harmless

_MAX_REASON = 120
GUARD_RULE = Phrase("is a rule for the guard")
AGAINST_A_FIX = Phrase("goes against a proven fix")
FOR_ALL_PROJECTS = Phrase("gives a command to every project")


def of_words(lesson: Lesson, place: Place) -> str:
    """Why a lesson's own text waits: its title, topic, content and a shared file's fix."""
    if lesson.personal or is_approved(lesson) or (lesson.author == "hook" and not lesson.content):
        return ""
    if lesson.forbids:
        return GUARD_RULE
    if lesson.from_team and lesson.extra.get("risk"):  # it was held where it was learned
        return Phrase("looks risky")
    labels = (lesson.topic, lesson.title, lesson.category, lesson.context, *lesson.tags)
    if reason := risk_in("\n\n".join(labels), place):
        return reason
    shared = (remedies.worded(fix) for fix in lesson.fixes if fix.reason == SHARED)
    text = "\n\n".join((lesson.content, *shared))
    if lesson.kind == "pitfall" or lesson.from_team or lesson.source == RECIPE:
        return of_advice(text, place)
    is_an_order = lesson.project == GLOBAL and safety.commands_in(text)
    # To say which of its scripts a project ships with is not to tell anyone to ship.
    found = (x for x in place.concerns_in(text) if x.is_risky)
    risks = (x for x in found if not (x.job.is_own_script and x.reason == REASONS["publishes"]))
    return _reason(risks) or (FOR_ALL_PROJECTS if is_an_order else "")


def of_advice(text: str, place: Place) -> str:
    found = place.concerns_in(text)
    return _reason(each for each in found if each.is_risky or not place.has_run(each))


def of_fix(lesson: Lesson, fix: Fix, place: Place) -> str:
    """Why a fix waits, if no person wrote or approved it."""
    if fix.state == "held":
        is_plain = fix.risk and not safety.commands_in(fix.risk)  # an import may say anything
        return harmless(fix.risk, _MAX_REASON) if is_plain else Phrase("looks risky")
    if fix.reason == SHARED:
        return of_words(lesson, place)
    if fix.is_an_answer or fix.reason == "model":
        return of_advice(fix.text, place)
    if lesson.is_a_way_round(fix):
        return REASONS["skips-check"]

    failed = lesson.example.command if lesson.example else ""

    def concerns(in_manifest: safety.IsDeclared) -> list[safety.Concern]:
        def is_declared(package: str) -> bool:
            # `npx` before the missing program only launches it.
            is_launched = f"missing:{package.lower()}" in lesson.signatures and not fix.steps
            return is_launched or in_manifest(package)

        if remedies.has_parts(fix):
            return remedies.concerns(fix, failed, is_declared)
        return safety.concerns_in(fix.text, is_declared)

    found = place.cleared.concerns(repr((fix, failed, lesson.signatures)), concerns)
    cures = lesson.tally.scores.get(fix.score_key, (0, 0))[0]
    is_tried = cures > 1 and lesson.tally.sessions > 1
    return _reason(x for x in found if x.is_risky or not (is_tried and x.job.is_own_script))


def risk_in(text: str, place: Place) -> str:
    found = place.concerns_in(text)
    return _reason(each for each in found if each.is_risky)


def _reason(concerns: Iterable[safety.Concern]) -> str:
    worst = max(concerns, key=lambda concern: concern.is_risky, default=None)
    return worst.reason if worst else ""
