"""Adding an option to the job, leaving one out, or quoting an argument."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pitfall.learn.command.job import Job, is_option
from pitfall.learn.command.words import is_path, joined, mentions
from pitfall.learn.record import Run, mark_of
from pitfall.learn.remedies.remedy import Proposal, Remedy
from pitfall.learn.values import assignment_shown, shown
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import Phrase

if TYPE_CHECKING:
    from pitfall.learn.episodes import Retry

# Agents add these freely, so they are no sign of anything.
COSMETIC = frozenset(
    "-q -qq -v -vv -x -s -n --quiet --verbose --silent --tb --no-header --no-color --color -count"  # noqa: SIM905
    " --no-pager --oneline --reporter --nocapture --stat --short".split()
)


class Option(Remedy):
    rule_words = ("option", "drop", "quoting")
    wordings = {  # noqa: RUF012
        "add": Phrase("give {job} the option {what}"),
        "drop": Phrase("leave {what} out of {job}"),
        "quote": Phrase("quote such arguments, as in {what}"),
    }

    def proposals(self, retry: Retry) -> Iterator[Proposal]:
        was, now = retry.failed_job, retry.later_job
        if not retry.is_same_program:
            return
        old, new = _values(was), _values(now)
        for name in (name for name in old if name not in new):
            yield Proposal(FixPart("drop", mark_of(name)), ("drop",), is_incidental=True)
        for name in (name for name in new if name not in old):
            text = _with_value(name, new[name], retry)
            yield Proposal(FixPart("add", text), ("option",), is_incidental=name in COSMETIC)
        for word in filter(is_option, now.typed):  # anything else is one task's
            bare = word.replace("'", "").replace('"', "")
            if bare != word and bare in was.typed and mentions(retry.failure.symptom, bare):
                yield Proposal(FixPart("quote", word), ("quoting",), is_incidental=True)

    def is_named(self, proposal: Proposal, retry: Retry) -> bool:
        failure, (kind, option, _, _) = retry.failure, proposal.part
        if kind == "add":
            return super().is_named(proposal, retry)
        if kind == "quote":
            return failure.never_ran
        is_key = option.lstrip("-") == failure.key.lstrip("-")
        is_passed_on = mentions(retry.failed_job.text.partition(" -- ")[2], option)
        is_refused = is_key or (failure.never_ran and mentions(failure.symptom, option))
        return is_refused and not is_passed_on

    def is_portable(self, proposal: Proposal) -> bool:
        return proposal.part.kind != "add" and not is_path(proposal.part.what)

    def applied(self, part: FixPart, fix: Fix) -> str:
        return f"{fix.job} {part.what}" if part.kind == "add" else fix.job

    def was_used(self, part: FixPart, run: Run) -> bool:
        return part.kind == "add" and mark_of(part.what.split()[0]) in run.marks.split()


def _values(job: Job) -> dict[str, str]:
    """Each option's name, with its `=value` or the word after it."""
    words = job.rest
    return {
        word.partition("=")[0]: word[word.find("=") :]
        if "=" in word
        else after * (after[:1] != "-")
        for word, after in zip(words, (*words[1:], ""), strict=False)
        if is_option(word)
    }


def _with_value(name: str, value: str, retry: Retry) -> str:
    """The word after an option is its value, unless the failed job had it as a plain operand."""
    if value.startswith("="):
        return assignment_shown(name + value)
    if value in _values(retry.failed_job).values() and value:
        return f"{name} …"  # it took over another option's value, which is one task's
    is_value = value and value not in retry.failed_job.operands
    if not is_value:
        return mark_of(name)
    # As in `-u origin cart`, where the rest is needed too but is one task's.
    has_more = retry.later_job.operands[-1:] != (value,) and not retry.failed_job.operands
    return f"{name} {shown(joined([value]))}" + " …" * has_more


REMEDY = Option()
