"""A failure as a lesson: the one that it belongs to, or a new one, and whether it deserves one."""

import os
from collections.abc import Sequence
from contextlib import suppress

from pitfall.learn.command import places
from pitfall.learn.command.job import program_name
from pitfall.learn.command.parsed_call import arguments_of, parse_call
from pitfall.learn.command.words import terms
from pitfall.learn.episodes import Attempt
from pitfall.learn.failure.diagnosis import Diagnosis, diagnose, worded_by_rule
from pitfall.learn.failure.rules import Rulebook
from pitfall.learn.record import plain_path
from pitfall.memory.capture.calls import form_of
from pitfall.memory.checkout import files
from pitfall.memory.gate import wording
from pitfall.records.call import ROOT, Call
from pitfall.records.ids import digest
from pitfall.records.journal import Entry
from pitfall.records.lesson import GLOBAL, Example, Lesson, Tell
from pitfall.records.text import head_and_tail
from pitfall.store.store import Store

_MAX_EXAMPLE = 1500
_MAX_RESIGNED = 8
_HALF = 8


def draft(failed: Attempt, failure: Diagnosis, language: str) -> Lesson:
    """A new lesson, from its first failure."""
    tell, tell_after = _certain_part(failed, failure)
    cause = "command-execution" if failed.parsed.is_shell else "tool-contract"
    lesson = Lesson(
        kind="pitfall",
        author="hook",
        source="capture",
        category="command" if failed.parsed.is_shell else "tooling",
        root_cause="time-limit" if failure.timed_out else cause,
        symptom=_rooted(failure.symptom, failed.call.root),
        signatures=(failure.signature,),
        example=example_of(failed, failure),
        tell=tell,
        tell_after=tell_after,
    )
    if not (rule := failure.rule):
        job = form_of(failure.job, failed.call.root).opening
        return lesson._replace(
            title=wording.fact(lesson._replace(title=f"`{job}`"), lesson.symptom, language)
        )
    return lesson._replace(
        title=worded_by_rule(rule.title[language], failure),
        category=rule.category,
        root_cause=rule.root_cause,
        severity=rule.severity,
        rule=rule.id,
        environmental=rule.environmental,
        advice=worded_by_rule(rule.advice[language], failure),
    )


def _rooted(text: str, top: str) -> str:
    """With the paths in the working tree as they are in any checkout."""
    return text.replace(f"{top}/", "").replace(top, ROOT) if len(top) > 1 else text


def example_of(failed: Attempt, failure: Diagnosis) -> Example:
    call, job = failed.call, failure.job
    output = head_and_tail(call.output, _MAX_EXAMPLE)
    if failure.symptom not in " ".join(output.split()) and not failure.timed_out:
        output = output.replace("\n[...]\n", f"\n[...]\n{failure.symptom}\n[...]\n", 1)
    # A line about one task's script, or about another machine, would not hold in another task.
    is_general = not (failure.in_own_code or job.is_scratch or failed.parsed.is_remote)
    is_general = is_general and failure.verdict != "work" and not _is_outside(failed, failure)
    is_missing = failure.rule is not None and failure.never_ran and failure.nature == "lack"
    file, size = _refused_file(failed, failure)
    return Example(
        call.tool,
        head_and_tail(failed.parsed.text, _MAX_EXAMPLE),
        output,
        *(call.exit_code, call.is_error, call.timed_out),
        folder="" if places.is_absolute(job.folder) else job.folder,
        job=_job_named(failed, failure) if failure.is_sure and is_general else "",
        key=failure.key,
        absent=files.absent_for(call.root, job, failure.key) if is_missing else "",
        size=size,
        file="" if places.is_absolute(file) else file,
    )


def _job_named(failed: Attempt, failure: Diagnosis) -> str:
    """The form that fails, no further than the word that the error is about."""
    run = form_of(failure.job, failed.call.root)
    words, key = run.opening.split(), plain_path(failure.key)
    if failure.never_ran and key in words:
        return " ".join(words[: words.index(key) + 1])
    return run.opening


def _is_outside(failed: Attempt, failure: Diagnosis) -> bool:
    """True if it ran outside the project, or a tool was aimed at a file there."""
    target = "".join(failure.job.operands[:1]) * (not failed.parsed.is_shell)
    is_a_file = places.is_absolute(target)
    place = places.place_of(target, failed.call.root) if is_a_file else failure.job.folder
    return bool(failed.call.root) and places.is_absolute(place)


def in_common(first: str, second: str) -> str:
    """Two error lines of one cause as one, with `…` for the words of one occasion."""
    ours, theirs = first.split(), second.split()
    if len(ours) != len(theirs):
        return first
    return " ".join(x if x == y else "…" for x, y in zip(ours, theirs, strict=True))


def _refused_file(failed: Attempt, failure: Diagnosis) -> tuple[str, int]:
    """The place and size of the file that a rule is about, to tell later if it has shrunk."""
    if failure.rule and failure.rule.key == "file" and not failed.parsed.is_shell:
        with suppress(OSError, ValueError, IndexError):
            path = os.path.join(failed.call.cwd, failure.job.operands[0])
            return places.place_of(path, failed.call.root), os.path.getsize(path)
    return "", 0


def _certain_part(failed: Attempt, failure: Diagnosis) -> tuple[Tell, int]:
    """What its rule allows to be told with no fix, and after how many sessions."""
    rule, job = failure.rule, failure.job
    if rule is None or rule.personal:
        return (rule.tell, rule.tell_after) if rule else ("nothing", 1)
    is_outside = _is_outside(failed, failure)
    if failed.parsed.is_remote or (is_outside and rule.key == "file"):
        return "nothing", 1
    # What says little about the project by itself must happen again.
    is_aside = failure.in_own_code or job.is_scratch or is_outside
    is_indirect = rule.group == "missing" and failure.key.lower() not in map(
        program_name, job.launcher
    )
    is_doubtful = is_indirect or not failure.is_sure or (is_aside and not rule.environmental)
    return rule.tell, max(rule.tell_after, 2 if is_doubtful else 1)


def target_of(attempt: Attempt, failure: Diagnosis) -> str:
    """Half a digest of what the call was aimed at, and half a digest of the whole call."""
    job = failure.job
    aim = digest(job.title, *job.operands, *job.writes)
    return aim[:_HALF] + digest(attempt.parsed.tool, attempt.parsed.text)[:_HALF]


def is_a_lesson(failure: Diagnosis, alike: Sequence[Entry]) -> bool:
    """True if a failure needs no cure to be a lesson. `alike` have its signature, itself last."""
    if failure.verdict != "suspect":
        return failure.verdict == "pitfall"
    if failure.in_own_code and failure.nature != "lack":
        return False
    is_refusal = failure.rule is not None and failure.nature != "code" and not failure.timed_out
    targets = {entry.target[:_HALF] for entry in alike}
    return is_refusal or len({entry.session for entry in alike}) > 1 or len(targets) > 2


def attempt_of(example: Example, rules: Rulebook) -> Attempt:
    """A stored failure, diagnosed by today's rules."""
    call = Call("", example.tool, arguments_of(example.tool, example.command), *example[2:6])
    parsed = parse_call(call)
    return Attempt(call, parsed, diagnose(call, parsed, rules))


def lesson_with(store: Store, project_id: str, signature: str) -> Lesson | None:
    """One in force before one that was replaced, and the project's own before a global one."""
    found = store.lessons.by_signature(signature, [project_id, GLOBAL])
    return min(found, key=lambda x: (x.status == "superseded", x.project == GLOBAL), default=None)


def lesson_for(store: Store, project_id: str, failure: Diagnosis, rules: Rulebook) -> Lesson | None:
    """Also one that was learned under other rules, imported, or written down with its symptom."""
    if lesson := lesson_with(store, project_id, failure.signature):
        return lesson
    said = terms(failure.symptom)
    words = [word.strip("'\"`:.,()") for word in failure.symptom.split()]
    clue = failure.key or max((w for w in words if w.lower() in said), key=len, default="")
    scopes = (project_id, GLOBAL) if clue else ()
    unsigned = [x for key in scopes for x in store.lessons.unsigned(key, rules.stamp, clue)]
    unsigned.sort(key=lambda lesson: -len(said & terms(lesson.symptom)))
    for lesson in unsigned[:_MAX_RESIGNED]:
        again = attempt_of(lesson.example or Example(output=lesson.symptom, exit_code=1), rules)
        signatures = (
            [again.failure.signature] if again.failure and lesson.status != "pending" else []
        )
        store.lessons.sign(lesson, rules.stamp, filter(None, signatures))
        if failure.signature in signatures:
            return lesson_with(store, project_id, failure.signature)
    return None
