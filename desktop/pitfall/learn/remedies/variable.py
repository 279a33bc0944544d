"""Setting an environment variable for the job."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from pitfall.learn.command.job import Job, is_assignment
from pitfall.learn.record import Run
from pitfall.learn.remedies.remedy import Proposal, Remedy
from pitfall.learn.values import assignment_shown
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import Phrase

if TYPE_CHECKING:
    from pitfall.learn.episodes import Retry


class Variable(Remedy):
    rule_words = ("variable",)
    wordings = {"set": Phrase("prefix {job} with {what}")}  # noqa: RUF012
    changes_the_launch = True

    def proposals(self, retry: Retry) -> Iterator[Proposal]:
        had = _assignments(retry.failed_job, retry.failed.parsed.jobs)
        for assignment in _assignments(retry.later_job, (job for _, job in retry.done)):
            if assignment not in had:
                # PowerShell has no prefix, so there it is a step of its own.
                kind = "first" if assignment.startswith("$") else "set"
                yield Proposal(FixPart(kind, assignment_shown(assignment)), ("variable",))

    def applied(self, part: FixPart, fix: Fix) -> str:
        return f"{part.what} {fix.job}"

    def was_used(self, part: FixPart, run: Run) -> bool:
        return f"{part.what.partition('=')[0]}=" in run.variables


def _assignments(job: Job, before: Iterable[Job]) -> dict[str, None]:
    exports = [export for export in before if export.name == "export"]
    in_powershell = [export.text for export in exports if not export.typed[0]]
    exported = [word for export in exports for word in export.typed if is_assignment(word)]
    return dict.fromkeys((*in_powershell, *exported, *job.variables))


REMEDY = Variable()
