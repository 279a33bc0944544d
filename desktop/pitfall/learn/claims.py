"""A lesson as a claim that the record can narrow or refute: this form fails here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pitfall.learn import remedies
from pitfall.learn.record import SHELL_MARKS, Claim, Record, Run, plain_path
from pitfall.learn.remedies.option import COSMETIC
from pitfall.records.ids import digest
from pitfall.records.lesson import Fix, Lesson

_SLOW_SECONDS = 10
_MISHAP_PASSES = 3
_QUIET_SESSIONS = 12  # in which a form that sometimes fails has only passed


class Support(NamedTuple):
    """A claim with the runs for it and against it, each oldest first."""

    claim: Claim
    failures: list[Run]
    passes: list[Run]  # of the failing form, with no remedy and no set-up
    is_certain: bool  # it has failed in two sessions, or slowly, and has not passed since
    suspects: frozenset[str]  # the options that all its failures had, and no pass of their job

    @property
    def is_mixed(self) -> bool:
        """The form passes too, so something that it does not show decides the outcome."""
        last = self.failures[-1]
        return self.claim.is_exact and any(
            run.time < last.time or run.session == last.session for run in self.passes
        )

    @property
    def has_recurred(self) -> bool:
        return len({run.session for run in self.failures}) > 1

    @property
    def has_ended(self) -> bool:
        if not self.claim.opening:
            return False  # the shell trips over more than this one mark
        since = {run.session for run in self.passes if run.time > self.failures[-1].time}
        return len(since) >= (_QUIET_SESSIONS if self.is_mixed else 1)

    @property
    def is_a_mishap(self) -> bool:
        """It failed in one session, and the same form had passed in it, or often before."""
        first = self.failures[0]
        earlier = [run.session for run in self.passes if run.time <= first.time]
        is_usual = len(earlier) >= _MISHAP_PASSES or first.session in earlier
        return is_usual and not self.has_recurred and bool(self.claim.opening)


def support_for(lesson: Lesson, fix: Fix | None, record: Record) -> list[Support]:
    """One for each form that has failed with the lesson's cause. `fix` is the one that is told."""
    failures = [run for key in lesson.signatures for run in record.failing(digest(key))]
    by_claim: dict[Claim, list[Run]] = {}
    for run in sorted(failures or _first_failure(lesson), key=lambda run: run.time):
        if claim := _claim_of(run, fix, is_of_the_shell=lesson.category == "shell"):
            by_claim.setdefault(claim, []).append(run)
    return [_support(claim, runs, failures, fix, record) for claim, runs in by_claim.items()]


def suspected_options(supports: Sequence[Support]) -> list[str]:
    """The options that each of a cause's several failures had, and no pass of their job."""
    is_several = sum(len(support.failures) for support in supports) > 1
    return sorted(frozenset.intersection(*(x.suspects for x in supports))) if is_several else []


def _support(
    claim: Claim, failures: list[Run], of_its_cause: list[Run], fix: Fix | None, record: Record
) -> Support:
    runs = record.starting(claim.opening) if claim.opening else []
    innocent = {mark for run in runs if run.got_under_way for mark in run.marks.split()}
    shared = set.intersection(*(set(run.marks.split()) for run in failures)) - innocent - COSMETIC
    suspects = frozenset(mark for mark in shared if mark.startswith("-") and mark.strip("-"))
    support = Support(claim, failures, list(_passes(claim, fix, record)), False, suspects)
    if claim.is_exact:
        # The error blames no word of it, so any run of the job that did not fail raises doubt.
        others = (x for x in runs if x.folder == claim.folder)
        doubts, evidence = [x for x in others if x.outcome != "failed"], failures
    else:
        doubts, evidence = support.passes, of_its_cause
    passed = max((run.time for run in doubts), default="")
    since = [run for run in evidence if run.time > passed]
    is_slow = any(run.seconds >= _SLOW_SECONDS for run in failures if run.time > passed)
    has_recurred = len({run.session for run in since}) > 1 and failures[-1].time > passed
    return support._replace(is_certain=not support.is_mixed and (is_slow or has_recurred))


def _claim_of(run: Run, fix: Fix | None, is_of_the_shell: bool) -> Claim | None:
    """None if the form has nothing to do with it, as with most of the shell's own errors."""
    words = run.opening.split()
    if run.outcome != "failed":
        run = run._replace(blamed="")
    if run.blamed in SHELL_MARKS:
        return Claim("", marks=run.blamed)
    if is_of_the_shell:
        return None
    if run.blamed in words:
        prefix = words[: words.index(run.blamed) + 1]
        # A program on the PATH is the same in every folder, unlike a script.
        is_anywhere = len(prefix) == 1 and "/" not in run.blamed
        return Claim(" ".join(prefix), is_prefix=True, folder=None if is_anywhere else run.folder)
    if run.blamed:
        return Claim(run.opening, marks=run.blamed)
    if fix and remedies.changes_the_launch(fix):
        return Claim(run.opening, marks=" ".join(run.variables), folder=run.folder)
    return Claim(run.opening, marks=run.marks, is_exact=True, folder=run.folder)


def _first_failure(lesson: Lesson) -> list[Run]:
    """From the lesson's own file, for one whose runs have expired or were never recorded."""
    example, when = lesson.example, lesson.tally.last_seen or lesson.created
    words = example.command.split() if example else []
    missing = next((word for word in words[:1] if f"missing:{word}" in lesson.signatures), "")
    if not (example and (example.job or missing)):
        return []
    opening = plain_path(example.job) or missing
    blamed = missing or (example.key if example.key in opening.split() else "")
    return [Run(opening, folder=example.folder, outcome="failed", blamed=blamed, time=when)]


def _passes(claim: Claim, fix: Fix | None, record: Record) -> Iterable[Run]:
    for run in record.starting(claim.opening) if claim.opening else record.marked(claim.marks):
        has_passed = run.outcome == "passed" or (run.got_under_way and not claim.is_exact)
        is_unaided = not (run.is_prepared or (fix and remedies.was_used(fix, run)))
        if has_passed and is_unaided and claim.covers(run):
            yield run


def uses_of(fix: Fix, record: Record) -> list[Run]:
    """The latest runs that followed a fix and whose outcome is known, oldest first."""
    opening = remedies.opening_of(fix)
    runs = record.starting(opening) if opening else ()
    return [run for run in runs if run.outcome != "unknown" and remedies.was_used(fix, run)]


def refutes(run: Run, lesson: Lesson, fix: Fix) -> bool:
    """True if a run that followed the fix met the pitfall anyway, or was refused for it."""
    is_same_trap = run.signature in map(digest, lesson.signatures)
    return run.outcome == "failed" and (is_same_trap or remedies.brings(fix, run.blamed))
