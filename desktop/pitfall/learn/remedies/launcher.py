"""Starting the job another way: through a runner, by its path, or with a program like it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from pitfall.learn.command.words import file_name, is_path, joined, mentions
from pitfall.learn.record import Run
from pitfall.learn.remedies.remedy import Proposal, Remedy, is_advised
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import Phrase

if TYPE_CHECKING:
    from pitfall.learn.episodes import Retry


class Launcher(Remedy):
    rule_words = ("launcher", "program")
    wordings = {  # noqa: RUF012
        "use": Phrase("use {what}, not {old}"),
        "unwrap": Phrase("run commands without {what}"),
    }
    changes_the_launch = True

    def proposals(self, retry: Retry) -> Iterator[Proposal]:
        was, now = retry.failed_job, retry.later_job
        old, new = was.opening, now.opening
        if not retry.failed.parsed.is_shell:
            return
        if _bare(old) == _bare(new):
            return
        if not retry.is_same_program:  # a stand-in may need its switches, as `tsc --noEmit` does
            words = (*now.rest, "-")
            new += [
                x
                for x, after in pairwise(words)
                if x[:2] == "--" and "=" not in x and after[0] == "-"
            ]
        elif was.script and old[-1] == new[-1] and old[1:] and new[1:]:
            old, new = old[:-1], new[:-1]  # which script it ran does not matter
        elif retry.failure.key in old[:-1] and not now.is_own_script:
            # The error is about one word, so what follows it alike in both does not matter.
            while old[-1] == new[-1] != retry.failure.key and new[1:]:
                old, new = old[:-1], new[:-1]
        if old[0] == retry.failure.key and old[-len(new) :] == new:
            yield Proposal(FixPart("unwrap", joined(old[: -len(new)])), ("launcher",))
        else:
            part = FixPart("use", joined(new), joined(old))
            yield Proposal(part, ("launcher",) if retry.is_same_program else ("program",))

    def is_named(self, proposal: Proposal, retry: Retry) -> bool:
        failure, (_, new, old, _) = retry.failure, proposal.part
        gone = [word for word in old.split() if word not in new.split() and word[0] != "-"]
        gone += new.split()[:1] if old.endswith(f" {new}") else []  # a wrapper refused it
        about = failure.key or failure.symptom.partition(": ")[2] or failure.symptom
        is_objected_to = failure.never_ran and any(mentions(about, file_name(x)) for x in gone)
        return is_objected_to or is_advised(new, retry)

    def is_portable(self, proposal: Proposal) -> bool:
        """A runner such as `uv run` works only where its project is."""
        if proposal.part.kind == "unwrap":
            return True
        new = proposal.part.what.split()
        is_own = any(is_path(word) and not word.startswith("/") for word in new)
        return not is_own and (new[0] in ("npx", "python3") or len(new) == 1)

    def applied(self, part: FixPart, fix: Fix) -> str:
        return part.what if part.kind == "use" else fix.job

    def was_used(self, part: FixPart, run: Run) -> bool:
        is_other = not run.starts_with(part.instead_of) or part.what.startswith(part.instead_of)
        return part.kind == "use" and is_other


def _bare(words: list[str]) -> list[str]:
    return [word.removeprefix("./") for word in words if word != "run"]


REMEDY = Launcher()
