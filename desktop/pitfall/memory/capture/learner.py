"""Writes what diagnosed calls show, live or mined: failures, lessons, fixes and their cost."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pitfall.learn import cures, remedies
from pitfall.learn.command import programs
from pitfall.learn.cures import Cure
from pitfall.learn.episodes import Attempt, Episode
from pitfall.learn.failure.diagnosis import Diagnosis, under_rule
from pitfall.learn.failure.rules import Rulebook
from pitfall.learn.record import Record
from pitfall.memory import environment
from pitfall.memory.capture import drafts
from pitfall.memory.capture.calls import form_of
from pitfall.memory.capture.origin import Origin
from pitfall.memory.capture.trail import Ended, Trail
from pitfall.memory.checkout import files
from pitfall.memory.lessons import save
from pitfall.memory.projects import project_at, register
from pitfall.records.ids import digest
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import GLOBAL, Fix, Lesson, Score
from pitfall.records.secrets import masked
from pitfall.records.text import head_and_tail
from pitfall.store.disk import runs
from pitfall.store.disk.settings import language
from pitfall.store.queries import for_hook
from pitfall.store.store import Store

_WRONG_FOLDER = "shell-left-elsewhere"
_MAX_EARLIER = 100
_MAX_FIXES = 8
_MAX_CALLS, _MAX_COMMAND = 12, 1000


class Learner:
    """For the calls of one session in one project. It takes the lock only to write."""

    def __init__(self, store: Store, rules: Rulebook, origin: Origin) -> None:
        self.store, self.rules, self.origin = store, rules, origin
        self.project, self.actor = origin.project, origin.actor
        self.new_failures = 0

    def take(self, attempt: Attempt, trail: Trail, is_captured: bool) -> list[Episode]:
        """Learns from the next call of an agent. Returns the episodes that ended with it."""
        ended = trail.follow(attempt if attempt.failure else _without_output(attempt))
        self.finish(ended)
        if attempt.failure:
            with self.store.locked():
                if not (is_captured and self._record_failure(attempt, attempt.failure)):
                    trail.abandon(attempt)
        return [each.episode for each in ended]

    def finish(self, ended: Iterable[Ended]) -> None:
        for each in ended:
            if each.episode.retries or each.episode.failure.verdict in ("pitfall", "suspect"):
                # The call that ends an episode may have run in another project.
                project = project_at(self.store, each.episode.failed.call.root or ".")
                learner = Learner(self.store, self.rules, self.origin._replace(project=project))
                with self.store.locked():
                    learner._record_episode(each)

    def create(self, failed: Attempt, failure: Diagnosis, lesson_id: str = "") -> Lesson:
        """A new lesson, which takes over the earlier failures with its signature."""
        store, earlier = self.store, self._unlinked(failure)
        register(store, self.project, self.actor._replace(batch=""))
        new = drafts.draft(failed, failure, language(store.settings))._replace(
            id=lesson_id,
            project=self.project.id,
            session=self.actor.session,
            created=min([self.origin.time, *(entry.time for entry in earlier)]),
        )
        for evidence in list(store.evidence(earlier).values())[:1]:
            new = new._replace(symptom=drafts.in_common(new.symptom, evidence.symptom))
        lesson = save.create(store, new, self.actor, op="capture")
        store.record(entry._replace(lesson=lesson.id) for entry in earlier)
        return store.lessons.get(lesson.id)

    def _lesson_for(self, failure: Diagnosis) -> Lesson | None:
        if failure.verdict == "ordinary":
            return None
        return drafts.lesson_for(self.store, self.project.id, failure, self.rules)

    def _record_failure(self, attempt: Attempt, failure: Diagnosis) -> bool:
        """Writes it, under its lesson if it has or makes one. Returns whether to follow it."""
        store, call = self.store, attempt.call
        known = store.entries.get(call.id)
        if self._is_forgotten(failure) or (not known and self._is_over_the_limit(failure)):
            return False
        if known and (not known.lesson or store.lessons.find(known.lesson)):
            return True
        self.new_failures += 1
        entry = self.origin.entry(
            call.id,
            "failure",
            environment=environment.of_tool(call.tool),
            signature=digest(failure.signature) if failure.signature else "",
            target=drafts.target_of(attempt, failure),
        )
        if lesson := self._lesson_for(failure):
            lesson = self._came_back(lesson, attempt, failure)
        elif drafts.is_a_lesson(
            failure, [*(x for x in self._unlinked(failure) if x.kind == "failure"), entry]
        ):
            # After an undo, the journal still counts this failure for the id that it had.
            lesson = self.create(attempt, failure, known.lesson if known else "")
        else:
            register(store, self.project, self.actor._replace(batch=""))
        store.record(
            [entry._replace(lesson=lesson.id if lesson else "")], [_evidence(attempt, failure)]
        )
        if lesson and not any(fix.standing != "unconfirmed" for fix in lesson.fixes):
            fix = failure.rule and cures.cure_from_passes(
                failure, self._passed_in(attempt, failure)
            )
            if fix:
                self._keep_fix(
                    lesson,
                    fix._replace(
                        needs=(fix.parts[0].what,) * files.has(call.root, fix.parts[0].what)
                    ),
                )
        return True

    def _came_back(self, lesson: Lesson, attempt: Attempt, failure: Diagnosis) -> Lesson:
        """A resolved lesson is active again, and what a second failure shows improves the first."""
        store, is_news = self.store, not self.origin.is_past or self.origin.time > lesson.updated
        if lesson.status in ("resolved", "archived") and is_news:
            was_resolved = lesson.status == "resolved"
            back = lesson._replace(status="active", reoffended=lesson.reoffended or was_resolved)
            store.commit("reoffence" if was_resolved else "activate", self.actor, put=[back])
            key = digest(attempt.call.id, lesson.id, "reoffence")
            store.record([self.origin.entry(key, "reoffence", lesson=lesson.id)] * was_resolved)
        elif lesson.example and self._fails_although_there(lesson, attempt):
            there = lesson._replace(example=lesson.example._replace(absent=""))
            store.commit("capture", self.actor, put=[there])
        elif lesson.example and lesson.author == "hook" and not (lesson.personal or lesson.fixes):
            new = drafts.draft(attempt, failure, language(store.settings))
            if (
                lesson.example.job
                and lesson.tally.sessions == 1
                and lesson.session != self.actor.session
            ):
                better = lesson._replace(symptom=drafts.in_common(lesson.symptom, new.symptom))
            elif not lesson.example.job and new.example and new.example.job:
                better = lesson._replace(example=new.example, symptom=new.symptom)
            else:
                better = lesson
            if better != lesson and lesson.project != GLOBAL:
                store.commit("capture", self.actor, put=[better])
        return store.lessons.get(lesson.id)

    def _fails_although_there(self, lesson: Lesson, attempt: Attempt) -> bool:
        """True if what it lacked is there for the hook, and evidently not for the agent's shell."""
        absent = lesson.example.absent if lesson.example and not lesson.personal else ""
        return not self.origin.is_past and files.has_come(attempt.call.root, absent)

    def _record_episode(self, ended: Ended) -> None:
        episode = ended.episode
        failed, failure, retries = episode.failed, episode.failure, episode.retries
        lesson = self._lesson_for(failure)
        cure = cures.cure_in(retries, self._passed_in(failed, failure)) if retries else None
        if cure and (misplaced := self._as_misplaced(failure, cure.fix)):
            # The cause is where the shell was, so this one folder is no remedy.
            lesson, cure = lesson or self._refile(failed, misplaced), None
        elif not cure and _was_the_codes_fault(episode):
            return self._refute(episode, lesson)
        elif lesson is None and _shows_a_trap(episode, cure):
            lesson = self.create(failed, failure)
        is_proof = bool(lesson and cure and self._credit(lesson, cure, failed.call.root))
        if self.store.entries.has(failed.call.id) and (ended.calls or ended.seconds):
            cost = self.origin.entry(
                digest(failed.call.id, "cost"), "cost", lesson=lesson.id if lesson else ""
            )
            cost = cost._replace(time=failed.call.time, signature=digest(failure.signature))
            self.store.record([cost._replace(times=ended.calls, size=ended.seconds)])
        if lesson and (calls := _calls(episode, cure, is_proof)):
            self.store.restate(_evidence(failed, failure)._replace(episode=calls))
        return None

    def _passed_in(self, failed: Attempt, failure: Diagnosis) -> dict[str, int]:
        """How often the failed job has passed in each folder, if a folder could mend it."""
        if not (failed.parsed.is_shell and failure.rule and "folder" in failure.rule.remedies):
            return {}
        record = Record(runs.latest(self.store.root, self.project.id))
        opening = form_of(failure.job, failed.call.root).opening
        # An error that names no script is about the program's own project, whatever it was to do.
        is_of_the_program = not failure.key and opening.startswith(f"{failure.job.name} ")
        return record.folders(failure.job.name if is_of_the_program else opening)

    def _as_misplaced(self, failure: Diagnosis, fix: Fix) -> Diagnosis | None:
        """For a path that looked like a bad guess, and was right from another folder."""
        rule = self.rules.named(_WRONG_FOLDER)
        only_moved = [part.kind for part in fix.parts] == ["folder"] and fix.reason != "task"
        was_a_guess = failure.nature == "guess" and not (failure.rule and fix.parts[0].what)
        is_misplaced = (failure.rule and failure.rule.misplaced) or (only_moved and was_a_guess)
        return (
            under_rule(failure, rule)
            if is_misplaced and rule and rule.verdict != "ordinary"
            else None
        )

    def _refile(self, failed: Attempt, failure: Diagnosis) -> Lesson:
        lesson = self._lesson_for(failure) or self.create(failed, failure)
        if entry := self.store.entries.get(failed.call.id):
            self.store.record([entry._replace(lesson=lesson.id)])
        return lesson

    def _refute(self, episode: Episode, lesson: Lesson | None) -> None:
        """It was a slip or the code's fault: it counts towards no lesson, and makes none."""
        is_all_there_is = lesson and lesson.tally.occurrences == 1 and not lesson.fixes
        if lesson and is_all_there_is and not lesson.personal and lesson.author == "hook":
            self.store.commit("retract", self.actor, delete=[lesson])
        elif lesson is None:
            key, signature = digest(episode.failed.call.id, "refuted"), episode.failure.signature
            self.store.record([self.origin.entry(key, "unaided", signature=digest(signature))])

    def _credit(self, lesson: Lesson, cure: Cure, top: str) -> bool:
        """Keeps the fix and counts its success. Returns whether it is proven."""
        words = [word for part in cure.fix.parts for word in part.what.split()]
        fix = cure.fix._replace(needs=files.relied_on(top, cure.job, words))
        known = next((other for other in lesson.fixes if other.key == fix.key), None)
        is_clean = fix.reason not in ("code", "several", "task")
        if known and is_clean and fix.standing == "unconfirmed":
            cured = self.store.entries.select(lesson=lesson.id, kind="fix_worked")
            if any(x.fix == known.score_key and x.session != self.actor.session for x in cured):
                fix = fix._replace(standing="proven", reason="twice")
        kept = self._keep_fix(lesson, fix)
        if kept is None or kept.state == "wrong" or not is_clean:
            return False
        self.store.record([self.origin.use(lesson.id, "fix_worked", kept.score_key)])
        return kept.standing != "unconfirmed"

    def _keep_fix(self, lesson: Lesson, fix: Fix) -> Fix | None:
        """Returns the fix as it is stored; None if the lesson may not take it."""
        fix = Fix._make(
            masked(fix._replace(text=remedies.worded(fix, language(self.store.settings))))
        )
        known = next((other for other in lesson.fixes if other.key == fix.key), None)
        is_stronger = fix.standing == "proven" and known and known.standing == "unconfirmed"
        if known and not (is_stronger and known.state == "ok" and not known.risk):
            return known
        stays_private = self.project.mode == "isolated" or not fix.portable
        if (lesson.project == GLOBAL and stays_private) or lesson.status not in (
            "active",
            "resolved",
        ):
            return None
        fix = fix._replace(id=known.id if known else digest(lesson.id, fix.key))
        fix = fix._replace(rejudged=bool(known and known.score_key != known.id))
        fixes = (*_with_room(lesson, known), fix)
        self.store.commit("fix", self.actor, put=[lesson._replace(fixes=fixes)])
        return fix

    def _unlinked(self, failure: Diagnosis) -> list[Entry]:
        """The project's failures with that signature, and their costs, that nothing has claimed."""
        if failure.verdict == "ordinary":
            return []
        signature, project = digest(failure.signature), self.project.id
        entries = self.store.entries.select(
            signature=signature, project=project, unlinked=True, limit=_MAX_EARLIER
        )
        ids = {entry.id for entry in entries}
        return [e for e in entries if e.kind != "unaided" and digest(e.id, "refuted") not in ids]

    def _is_over_the_limit(self, failure: Diagnosis) -> bool:
        """Ordinary work has its own allowance, so that failing tests crowd out no pitfall."""
        store, session = self.store, self.actor.session
        in_lessons = failure.verdict in ("pitfall", "suspect")
        count = for_hook.failures_in(store.index, session, in_lessons) if session else 0
        return bool(count >= store.settings["maxFindingsPerSession"])

    def _is_forgotten(self, failure: Diagnosis) -> bool:
        """What happens anew may be learned anew; only the past stays buried."""
        project, origin = self.project.id, self.origin
        marks = (project, *(digest(key, failure.signature) for key in (project, GLOBAL)))
        return any(
            buried and (buried > origin.time or (origin.is_past and mark != project))
            for mark, buried in zip(marks, map(self.store.changes.buried_at, marks), strict=True)
        )


def _shows_a_trap(episode: Episode, cure: Cure | None) -> bool:
    """True if how the job came to pass makes a lesson of a failure that no rule knows."""
    failure = episode.failure
    if failure.verdict == "ordinary" or not episode.retries:
        return False
    if cure and (cure.fix.standing == "proven" or failure.never_ran):
        return True
    if failure.in_own_code or episode.retries[-1].has_edits:
        return False
    if failure.verdict == "work":  # another option only runs other tests or checks
        kinds = {part.kind for part in cure.fix.parts} if cure else set()
        return bool(cure and cure.fix.reason == "unexplained" and kinds.isdisjoint(("add", "drop")))
    last = episode.retries[-1]
    steps = (job for _, job in last.done if job.activity not in programs.IDLE)
    was_prepared = any(
        job.name == last.later_job.name and job.verb != last.later_job.verb for job in steps
    )
    return cure is not None or was_prepared or failure.job.text != last.later_job.text


def _was_the_codes_fault(episode: Episode) -> bool:
    """For an episode that shows no cure: a slip, or a job that passed once the code was edited."""
    failure, retries = episode.failure, episode.retries
    may_be_code = failure.verdict == "suspect" and not (failure.never_ran or failure.rule)
    return episode.was_a_slip or bool(retries and may_be_code and retries[-1].has_edits)


def _with_room(lesson: Lesson, replaced: Fix | None) -> list[Fix]:
    """The lesson's fixes without `replaced`, and without its weakest learned one if it is full."""

    def merit(fix: Fix) -> tuple[bool, int]:
        worked, failed = lesson.tally.scores.get(fix.score_key, Score())
        return fix.standing != "unconfirmed", worked - failed

    fixes = [fix for fix in lesson.fixes if fix is not replaced]
    learned = [x for x in fixes if x.state == "ok" and x.parts and x.standing != "written"]
    if learned and sum(fix.state != "wrong" for fix in fixes) >= _MAX_FIXES:
        fixes.remove(min(learned, key=merit))
    return fixes


def _without_output(attempt: Attempt) -> Attempt:
    return attempt._replace(call=attempt.call._replace(output=""))


def _evidence(failed: Attempt, failure: Diagnosis) -> Evidence:
    call = failed.call
    return Evidence(
        call.id, call.tool, failed.parsed.text, call.output, call.exit_code, failure.symptom
    )


def _calls(episode: Episode, cure: Cure | None, is_proof: bool) -> list[dict[str, Any]]:
    """The cure, the retries and other work. What only looked around, or passed, leaves no text."""
    passed = [retry.later.call.id for retry in episode.retries[-1:]]
    in_fix = cure.calls if cure else passed
    retried = {retry.later.call.id for retry in episode.retries}

    def row(attempt: Attempt) -> dict[str, Any]:
        text = cure.without_values(attempt.parsed.text) if cure else attempt.parsed.text
        fields = {
            "tool": attempt.parsed.tool,
            "command": head_and_tail(text, _MAX_COMMAND),
            "time": attempt.call.time,
            "output": attempt.failure and attempt.failure.symptom,
            "folder": attempt.parsed.start,
            "failed": attempt.failure is not None,
            "in_fix": attempt.call.id in in_fix,
            "proof": is_proof and attempt.call.id in in_fix and attempt.call.id,
        }
        return {name: value for name, value in fields.items() if value}

    relevant = [
        x for x in episode.since if x.call.id in (*in_fix, *retried) or not x.parsed.only_looks
    ]
    weightiest = sorted(relevant, key=lambda x: (x.call.id not in in_fix, x.call.id not in retried))
    return [row(attempt) for attempt in relevant if attempt in weightiest[:_MAX_CALLS]]
