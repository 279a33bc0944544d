"""How each fix of a lesson stands today, and which of them is told."""

from typing import NamedTuple

from pitfall.learn import claims, remedies, safety
from pitfall.memory.checkout import files
from pitfall.memory.gate import holds
from pitfall.memory.gate.place import Place
from pitfall.records.lesson import Fix, Lesson, Score, Standing


class Judged(NamedTuple):
    """A fix with its standing. Only a person may be shown one that is unconfirmed."""

    fix: Fix  # with its text in the language that was asked for
    standing: Standing
    reason: str  # a key of `wording.REASONS`
    score: Score
    hold: str = ""  # why it needs a person's approval


def judged(lesson: Lesson, place: Place, language: str) -> list[Judged]:
    """The one that is told, if any, then the others by their record, wrong ones last."""

    def merit(each: Judged) -> tuple[bool, ...] | tuple[int, ...]:
        return (
            each.fix.state != "wrong",
            each.standing != "unconfirmed",
            each.reason == "person",
            each.standing == "written",
            "<files>" not in each.fix.text,
            each.score.worked - each.score.failed,
        )

    found = (_judged(lesson, fix, place, language) for fix in lesson.fixes)
    return sorted(found, key=merit, reverse=True)


def _judged(lesson: Lesson, fix: Fix, place: Place, language: str) -> Judged:
    is_reworded = _is_reworded(lesson, fix)
    is_a_persons = fix.is_vouched or (is_reworded and fix.state == "ok")
    worded = fix if is_reworded else fix._replace(text=remedies.worded(fix, language))
    score = lesson.tally.scores.get(fix.score_key, Score())
    hold = "" if is_a_persons or fix.state == "wrong" else holds.of_fix(lesson, fix, place)

    standing, reason = ("written", "person") if is_a_persons else _as_learned(lesson, fix)
    if fix.state == "wrong" or not worded.text:
        obstacle = "wrong"
    elif standing == "unconfirmed" and fix.state == "ok":
        obstacle = reason
    else:
        obstacle = "held" if hold else _obstacle(lesson, fix, place, is_a_persons)
    if obstacle:
        return Judged(worded, "unconfirmed", obstacle, score, hold)
    return Judged(worded, standing, reason, score)  # type: ignore[arg-type]


def _as_learned(lesson: Lesson, fix: Fix) -> tuple[Standing, str]:
    if fix.reason:
        return fix.standing, fix.reason
    # The first release kept no reason. Of its guesses, only one kind needs none: the one
    # change that brings, or replaces, what the error says is missing.
    is_one_change = fix.key.startswith(('[["use"', '[["first"')) and fix.key.count('["') == 1
    is_missing = any(signature.startswith("missing:") for signature in lesson.signatures)
    is_plain = is_one_change and is_missing and fix.portable
    return ("proven", "rule") if is_plain else ("unconfirmed", "unproven")


def _obstacle(lesson: Lesson, fix: Fix, place: Place, is_a_persons: bool) -> str:
    """What the checkout, the person's rules or the record say against it now."""
    if place.top and not all(files.has(place.top, need) for need in fix.needs):
        return "gone"
    if fix.key and place.rules:
        commands = (*fix.steps, fix.command, *safety.commands_in(remedies.worded(fix)))
        if any(map(place.forbids, commands)):
            return "forbidden"
    if is_a_persons:
        return ""
    uses = claims.uses_of(fix, place.record)
    has_failed = (
        claims.refutes(uses[-1], lesson, fix) if uses else fix.score_key in lesson.tally.failing
    )
    return "failed" if has_failed else ""


def _is_reworded(lesson: Lesson, fix: Fix) -> bool:
    """True if a person changed the text of a learned fix in its file."""
    if not (lesson.hand_edited and remedies.has_parts(fix)):
        return False
    if fix.rejudged:
        return not all(part.what.removesuffix(" …") in fix.text for part in fix.parts)
    return all(fix.text != remedies.worded(fix, language) for language in ("en", "zh"))
