"""What every kind of remedy does. A kind is one subclass, in a file of its own in this folder."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pitfall.learn.command.job import Job
from pitfall.learn.command.words import mentions, name_parts
from pitfall.learn.record import Run
from pitfall.learn.safety import Concern, IsDeclared, concerns_of_change
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import translate
from pitfall.records.untrusted import as_code, harmless

if TYPE_CHECKING:
    from pitfall.learn.episodes import Retry


_MAX_SHOWN = 400
_ADVISING = frozenset(("run", "execute", "use", "try", "pass", "add", "set", "specify", "with"))


class Proposal(NamedTuple):
    """One difference between a failed job and its retry, which may be what cured it."""

    part: FixPart
    rule_words: tuple[str, ...]  # those of its remedy's that apply to it
    is_incidental: bool = False  # agents make it freely, so it counts only if the error explains it
    steps: tuple[Job, ...] = ()  # what was run before the job
    call: str = ""  # the id of the call that ran them


class Remedy:
    """A kind of change to a call."""

    # How each of its parts reads, by `FixPart.kind`. Lessons keep these words: reword one, and a
    # hand-edited lesson takes the old text for a person's.
    wordings: ClassVar[Mapping[str, str]]
    rule_words: ClassVar[tuple[str, ...]]  # what a rule's `remedies` may call it
    # Set this if it changes where or how a program starts. Its pitfall is then claimed of the
    # program with any options, and not only of the exact form that failed.
    changes_the_launch: ClassVar[bool] = False

    def proposals(self, retry: Retry) -> Iterator[Proposal]:
        """The differences of this kind between the failed job and its retry."""
        raise NotImplementedError

    def is_named(self, proposal: Proposal, retry: Retry) -> bool:
        """True if the error's own words explain the change, with no rule."""
        name = proposal.part.what.removeprefix("$env:").partition("=")[0].partition(" ")[0]
        return is_advised(name, retry)

    def is_portable(self, proposal: Proposal) -> bool:
        """True if it names no file, folder, script or setting of its project."""
        return False

    def concerns(
        self, part: FixPart, fix: Fix, failed: str, is_declared: IsDeclared
    ) -> list[Concern]:
        """What speaks against telling it. `failed` is the command that it mends."""
        risks = concerns_of_change(failed, fix.command, is_declared) if fix.command else []
        return risks or concerns_of_change(fix.job, self.applied(part, fix), is_declared)

    def applied(self, part: FixPart, fix: Fix) -> str:
        """The job with only this change, for judging it. It is never told."""
        return fix.job

    def words(self, part: FixPart, fix: Fix, language: str) -> str:
        """What to do, as a clause."""
        what, old, job = map(code, (part.what, part.instead_of, fix.job))
        return translate(self.wordings[part.kind], language, what=what, old=old, job=job)

    def was_used(self, part: FixPart, run: Run) -> bool:
        """True if a run of the fix's job shows this change."""
        return False


def code(text: str) -> str:
    return as_code(harmless(text, _MAX_SHOWN), _MAX_SHOWN)


def is_advised(name: str, retry: Retry) -> bool:
    """True if the failed call's output tells its reader to use `name`."""
    if len(name) < 3 or mentions(retry.failed_job.text, name):
        return False
    lines = (line for line in retry.failed.call.output[-2000:].splitlines() if mentions(line, name))
    openings = (line.lower().partition(name.lower())[0] for line in lines)
    return any(
        not _ADVISING.isdisjoint(name_parts(words)[-3:]) and not words.startswith((">", "$"))
        for words in openings
    )
