"""Running the job in another folder."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pitfall.learn.record import Run
from pitfall.learn.remedies.remedy import Proposal, Remedy, code
from pitfall.records.call import ROOT
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import Phrase, translate

if TYPE_CHECKING:
    from pitfall.learn.episodes import Retry


class Folder(Remedy):
    """`what` is the folder, and `instead_of` lists others where the job passes too."""

    rule_words = ("folder",)
    wordings = {"folder": Phrase("run {job} in {what}, as in {example}")}  # noqa: RUF012
    changes_the_launch = True

    def proposals(self, retry: Retry) -> Iterator[Proposal]:
        if (folder := folder_of(retry)) != retry.failed_job.folder:
            yield Proposal(FixPart("folder", folder), ("folder",))

    def is_named(self, proposal: Proposal, retry: Retry) -> bool:
        return False

    def words(self, part: FixPart, fix: Fix, language: str) -> str:
        example = code(f"cd {ROOT}/{part.what}".rstrip("/") + f" && {fix.job} …")
        where, job = place(part.what, language), code(fix.job)
        text = translate(self.wordings["folder"], language, what=where, job=job, example=example)
        if others := " / ".join(place(other, language) for other in part.instead_of.split()):
            text += translate(", or in {old} for the code there", language, old=others)
        return text

    def was_used(self, part: FixPart, run: Run) -> bool:
        return run.folder in (part.what, *part.instead_of.split())


def folder_of(retry: Retry) -> str:
    """Where the retry ran. Not every harness reports the folder that a lone `cd` left."""
    calls = (attempt.parsed.jobs for attempt in retry.between if not attempt.failure)
    moves = [jobs[-1].folder for jobs in calls if {job.name for job in jobs} == {"cd"}]
    is_unreported = retry.later_job.folder == retry.later.parsed.start == retry.failed.parsed.start
    return moves[-1] if moves and is_unreported else retry.later_job.folder


def place(folder: str, language: str) -> str:
    return code(f"{folder}/") if folder else translate("the project's root", language)


REMEDY = Folder()
