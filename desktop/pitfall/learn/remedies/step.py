"""Running something before the job: an install, a build, a formatter, an activation."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from pitfall.learn import safety
from pitfall.learn.command.job import Job
from pitfall.learn.command.words import is_path, name_parts
from pitfall.learn.record import Run, changes_environment
from pitfall.learn.remedies.folder import folder_of
from pitfall.learn.remedies.remedy import (
    Proposal,
    Remedy,
    code,
    is_advised,
)
from pitfall.learn.values import text_of
from pitfall.records.call import ROOT
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import Phrase, translate

if TYPE_CHECKING:
    from pitfall.learn.episodes import Retry

_BY_TITLE = {
    "git pull": "pull", "git fetch": "pull", "git rebase": "pull", "git submodule": "generate",
    "chmod": "permit", "mkdir": "generate",
}  # fmt: skip


class Step(Remedy):
    rule_words = (
        "install", "build", "generate", "format", "activate", "start", "permit", "pull", "remove",
    )  # fmt: skip
    wordings = {"first": Phrase("run {what} before {job}")}  # noqa: RUF012

    def proposals(self, retry: Retry) -> Iterator[Proposal]:
        """The steps of one call are one proposal, since the later may need the earlier."""
        had = {job.text for job in retry.failed.parsed.jobs}
        if any(job.name == "set" and job.text not in had for job in retry.before):
            had = set()  # `set -a` changes what the same `source` does
        done = [
            (attempt.call.id, job)
            for attempt, job in retry.done
            if attempt.parsed.is_shell and job.typed and job.text not in had and _may_matter(job)
        ]
        known = [(call, job) for call, job in done if _rule_word(job) not in ("", "remove")]
        others = [pair for pair in done if pair not in known]
        bringing = [(call, job) for call, job in known if _brings(job, retry)]
        for call, pairs in groupby(bringing[-1:] or known, key=lambda pair: pair[0]):
            yield _proposal(call, tuple(job for _, job in pairs), retry)
        for call, pairs in groupby(others, key=lambda pair: pair[0]):
            # What is risky may well have been the cure. So may the one thing that was run.
            steps = tuple(job for _, job in pairs)
            if len(done) == 1 or any(job.safety == "risky" for job in steps):
                yield _proposal(call, steps, retry)
            else:
                yield from (
                    _proposal(call, (x,), retry)._replace(is_incidental=True) for x in steps
                )

    def is_named(self, proposal: Proposal, retry: Retry) -> bool:
        if not proposal.steps:
            return super().is_named(proposal, retry)
        return is_advised(proposal.steps[-1].as_called, retry) or _brings(proposal.steps[-1], retry)

    def is_portable(self, proposal: Proposal) -> bool:
        return bool(proposal.steps) and all(map(_installs_by_name, proposal.steps))

    def concerns(
        self, part: FixPart, fix: Fix, failed: str, is_declared: safety.IsDeclared
    ) -> list[safety.Concern]:
        command = part.what.replace(ROOT, ".").replace("<files>", ".")
        return safety.concerns(command, is_declared, powershell="$env:" in command)

    def words(self, part: FixPart, fix: Fix, language: str) -> str:
        if fix.job:
            return super().words(part, fix, language)
        return translate("first run {what}", language, what=code(part.what))

    def was_used(self, part: FixPart, run: Run) -> bool:
        return any(earlier.opening in part.what for earlier in run.after if earlier.activity)


def _may_matter(job: Job) -> bool:
    """False for what only looks or checks, for one task's scripts, and for keeping one's work."""
    is_routine = job.title in ("git add", "git commit") or job.name in ("cd", "export")
    if is_routine or job.piped or job.is_scratch or job.body or job.safety == "read-only":
        return job.name == "export" and "=" not in job.text  # which loads a file of variables
    return job.activity not in ("test", "check", "write", "nothing") and (
        job.activity != "fetch" or job.name == "git"
    )


def _proposal(call: str, steps: tuple[Job, ...], retry: Retry) -> Proposal:
    text = _text_of(steps[0])
    for job in steps[1:]:
        text += f"{' &&' if job.joiner == '&&' else ';'} {_text_of(job)}"
    folder = steps[0].folder
    is_placed = _installs_by_name(steps[-1]) or steps[0].names_its_place
    if folder != folder_of(retry) and not is_placed:
        text = f"(cd {f'{ROOT}/{folder}'.rstrip('/')} && {text})"
    words = tuple(filter(None, map(_rule_word, steps)))
    return Proposal(FixPart("first", text), words, steps=steps, call=call)


def _rule_word(job: Job) -> str:
    """The word for a step in a rule's `remedies`. Empty if it sets nothing up."""
    if job.safety == "risky":
        return "remove"
    if job.activity in ("install", "build", "format", "start"):
        return job.activity
    if changes_environment(job):
        return "activate"
    if job.title in _BY_TITLE:
        return _BY_TITLE[job.title]
    makes_files = (
        job.activity == "set-up" and job.name != "git" and (job.stack or job.is_own_script)
    )
    return "generate" if makes_files else ""


def _text_of(job: Job) -> str:
    if job.activity == "format":  # the files were one task's
        files = [word for word in job.operands if is_path(word) and not word.endswith(("/", "."))]
        words = dict.fromkeys("<files>" if x.strip("'\"") in files else x for x in job.typed)
        job = job._replace(typed=tuple(words))
    return text_of(job) + " &" * job.background


def _brings(job: Job, retry: Retry) -> bool:
    """True if it installs the very thing that the error misses."""
    key = "".join(name_parts(retry.failure.key))
    packages = ("".join(name_parts(word)) for word in job.operands)
    return job.activity == "install" and len(key) > 1 and any(key in name for name in packages)


def _installs_by_name(job: Job) -> bool:
    """True if it does the same from any folder, as `pip install x` does and `npm install x` not."""
    by_name = job.operands and not any(is_path(word) or word[0] == "." for word in job.operands)
    return job.activity == "install" and bool(by_name) and job.stack != "node"


REMEDY = Step()
