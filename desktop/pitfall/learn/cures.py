"""What got a job past its failure, and whether one episode proves that."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pitfall.learn import remedies
from pitfall.learn.command import places
from pitfall.learn.command.job import Job
from pitfall.learn.command.words import file_name, joined, mentions, name_parts
from pitfall.learn.episodes import Retry
from pitfall.learn.failure.diagnosis import Diagnosis
from pitfall.learn.remedies.folder import folder_of
from pitfall.learn.remedies.remedy import Proposal
from pitfall.learn.values import shown, text_of
from pitfall.records.call import ROOT
from pitfall.records.lesson import Fix, FixPart

_OFTEN = 3  # passes in one folder
_MAX_FOLDERS = 3
_MAX_STEPS = 3
_SHARED_PATHS = ("/usr/", "/opt/", "/bin/", "/dev/null", "~/", "$HOME", "$PWD", "$PATH", "$(")
_ONE_TASKS_ID = r"\b(?=[a-f]*\d)[0-9a-f]{7,}\b|^\d{4,}$|worktrees/"


class Cure(NamedTuple):
    fix: Fix  # its `reason` says whether it is proven, or which test it failed
    calls: tuple[str, ...]  # the ids of those that made it up
    job: Job  # as it passed
    withheld: tuple[str, ...]  # the values that came with it and may be secrets

    def without_values(self, text: str) -> str:
        for value in self.withheld:
            text = text.replace(value, "…")
        return text


def cure_in(retries: Sequence[Retry], passed_in: Mapping[str, int]) -> Cure | None:
    """The change that the last of `retries`, which passed, shows. None if nothing changed.

    `passed_in` counts the failed job's passes by folder.
    """
    retry, proposals = _first_to_get_past(retries)
    explained = [each for each in proposals if _explanation(each, retry)]
    deliberate = [each for each in proposals if not each.is_incidental]
    chosen = explained or deliberate
    if not chosen:
        return None
    if all(each.part.kind == "drop" for each in explained):
        # What came in its place is half of the cure.
        chosen += [x for x in deliberate if x.part.kind in ("add", "use") and x not in chosen]
    if not retry.failure.never_ran:
        risky = [x for x in deliberate if "remove" in x.rule_words and x not in chosen]
        chosen = risky + chosen
    chosen.sort(key=lambda each: (not each.call, each.part.kind != "drop"))
    reason = _reason(retry, chosen)
    fix = _as_fix(retry, chosen, passed_in)._replace(reason=reason)
    if reason in ("named", "rule"):
        fix = fix._replace(standing="proven")
    calls = (*(each.call for each in chosen if each.call), retry.later.call.id)
    cure = Cure(fix, tuple(dict.fromkeys(calls)), retry.later_job, _doubtful_values(retry))
    return cure._replace(fix=fix._replace(command=cure.without_values(fix.command)))


def cure_from_passes(failure: Diagnosis, passed_in: Mapping[str, int]) -> Fix | None:
    """If a job that needs a folder has often passed in one, and never here, that is the remedy."""
    job, rule = failure.job, failure.rule
    if not (rule and rule.is_mended_by("folder", "", "")) or places.is_absolute(job.folder):
        return None
    often = [folder for folder, count in passed_in.items() if count >= _OFTEN]
    if job.folder in passed_in or not often:
        return None
    parts, name = (_folders(often, passed_in),), joined(job.opening)
    return Fix(
        key=remedies.key_of(parts, ""), standing="proven", reason="passes", parts=parts, job=name
    )


def _proposals(retry: Retry) -> list[Proposal]:
    kinds = dict.fromkeys(remedies.by_part_kind().values())
    return [proposal for remedy in kinds for proposal in remedy.proposals(retry)]


def _first_to_get_past(retries: Sequence[Retry]) -> tuple[Retry, list[Proposal]]:
    """A go that fails differently removed this trap, if what it changed was kept to the end."""
    final = _proposals(retries[-1])
    kept = {each.part[:2] for each in final}
    for retry in retries[:-1]:
        made = [x for x in _proposals(retry) if not x.is_incidental or x.part.kind == "drop"]
        if made and all(each.call or each.part[:2] in kept for each in made):
            return retry, made
    return retries[-1], final


def _explanation(proposal: Proposal, retry: Retry) -> str:
    """Whether the error's rule declares such a change ("rule"), or its words name it ("named")."""
    failure, what = retry.failure, proposal.part.what.removeprefix("$env:")
    if failure.nature == "code" and not failure.rule:
        return ""
    rule, remedy = failure.rule, remedies.by_part_kind()[proposal.part.kind]
    is_named = not failure.timed_out and remedy.is_named(proposal, retry)
    is_declared = rule and any(rule.is_mended_by(x, what, failure.key) for x in proposal.rule_words)
    # Much is dropped or swapped in passing, so here the error must name what went.
    if {"drop", "program"} & set(proposal.rule_words) and (
        failure.key or "drop" in proposal.rule_words
    ):
        return "named" if is_named and (is_declared or not rule) else ""
    knows_better = rule and rule.tell == "advice" and not rule.personal
    return "rule" if is_declared else "named" if is_named and not knows_better else ""


def _reason(retry: Retry, chosen: list[Proposal]) -> str:
    """Why a change is proven ("rule", "named") or is not.

    It is not if the code was edited meanwhile ("code"), it is several changes ("several"), it is
    of one task ("task"), or the error does not explain it ("unexplained").
    """
    is_asked_for = any(
        x.steps and remedies.by_part_kind()["first"].is_named(x, retry) for x in chosen
    )
    if retry.has_edits and not (retry.failure.never_ran or is_asked_for):
        return "code"
    if not _is_one_change(retry, chosen):
        return "several"
    if not _transfers(retry, chosen):
        return "task"
    if _may_be_a_slip(retry, chosen):
        return "unexplained"
    return next(filter(None, (_explanation(each, retry) for each in chosen)), "unexplained")


def _is_one_change(retry: Retry, chosen: list[Proposal]) -> bool:
    """An option for another is one change, and so is an environment with the way into it."""
    steps = [each for each in chosen if each.call]
    kinds = [each.part.kind for each in chosen if not each.call]
    if steps:
        return len(steps) <= _MAX_STEPS and set(kinds) <= (
            {"use"} if retry.is_same_program else set()
        )
    if kinds == ["folder"]:  # unless the job was also started in another way
        return (
            retry.failed_job.launcher[0] == retry.later_job.launcher[0]
            or "/" in retry.failed_job.launcher[0]
        )
    return len(set(kinds)) == 1 or (
        len(kinds) == 2 and kinds[0] == "drop" and "folder" not in kinds
    )


def _may_be_a_slip(retry: Retry, chosen: list[Proposal]) -> bool:
    """True if the change only undoes a guess, or swaps an option for one that is not like it."""
    parts = {each.part.kind: each.part for each in chosen}
    if "use" in parts:
        return "/" in parts["use"].instead_of.split()[0] and "/" not in parts["use"].what
    if "drop" in parts and "add" in parts:
        old, new = parts["drop"].what, parts["add"].what
        is_alike = set(name_parts(old)) & set(name_parts(new.split()[0]))
        return not (
            is_alike or (new.endswith(" …") and _value_of(old, retry) in retry.later_job.arguments)
        )
    return False


def _value_of(option: str, retry: Retry) -> str:
    return next(
        (value for name, value in pairwise(retry.failed_job.arguments) if name == option), ""
    )


def _transfers(retry: Retry, chosen: list[Proposal]) -> bool:
    """True if it names no scratch file, id, branch or other worktree, and ran on this machine."""
    job, calls = retry.later_job, (retry.failed, *retry.between, retry.later)
    if retry.failed.parsed.is_remote or places.is_absolute(job.folder):
        return False
    # A new test, or a script that met a known trap, fails as the next task's would.
    if job.is_scratch and not (retry.failure.rule if job.script else job.activity == "test"):
        return False
    if any(x.part.kind == "folder" for x in chosen) and places.is_absolute(retry.failed_job.folder):
        return False
    steps = [step for each in chosen for step in each.steps]
    branches = (word for step in steps if step.name == "git" for word in step.operands[-1:])
    if any(mentions(retry.failed.call.output, branch) for branch in branches):
        return False
    made = {name for attempt in calls for name in attempt.call.made}
    words = (word for each in chosen for word in _rooted(each.part.what, retry).split())
    return not any(_is_of_one_task(word, made) for word in words)


def _is_of_one_task(word: str, made: set[str]) -> bool:
    name, _, value = word.strip("'\"()").rpartition("=")
    value = value.strip("'\"")
    if name and places.is_temporary(value):
        return False  # a variable that wants some writable folder
    is_elsewhere = places.is_absolute(value) and not value.startswith((*_SHARED_PATHS, "$env:"))
    return is_elsewhere or file_name(value) in made or bool(re.search(_ONE_TASKS_ID, word))


def _as_fix(retry: Retry, chosen: list[Proposal], passed_in: Mapping[str, int]) -> Fix:
    merged: dict[str, FixPart] = {}
    for kind, what, old, _ in (each.part for each in chosen):
        joiner = " && " if kind == "first" else " "
        what = merged[kind].what + joiner + what if kind in merged else what
        merged[kind] = FixPart(kind, _rooted(what, retry), _rooted(old, retry))
    if "folder" in merged:  # one task's folder may be the exception
        often = [
            x for x, count in passed_in.items() if count >= _OFTEN and x != retry.failed_job.folder
        ]
        merged["folder"] = _folders([merged["folder"].what, *often], passed_in)
    is_portable = all(remedies.by_part_kind()[x.part.kind].is_portable(x) for x in chosen)
    folder = folder_of(retry)
    if (
        "folder" in merged
        or places.is_absolute(folder)
        or (is_portable and folder == retry.failed_job.folder)
    ):
        folder = ""
    parts, job = tuple(merged.values()), retry.later_job
    return Fix(
        command=text_of(job),
        steps=tuple(each.part.what for each in chosen if each.steps),
        key=remedies.key_of(parts, folder),
        portable=is_portable and not folder,
        parts=parts,
        job=_rooted(_job_named(retry, set(merged)), retry),
        folder=folder,
    )


def _folders(folders: list[str], passed_in: Mapping[str, int]) -> FixPart:
    """The commonest first, without those that lie inside another."""
    known = sorted(dict.fromkeys(folders), key=lambda folder: -passed_in.get(folder, 0))
    outermost = [x for x in known if not any(x.startswith(f"{other}/") for other in known)]
    others = [folder for folder in outermost[1:_MAX_FOLDERS] if folder and " " not in folder]
    return FixPart("folder", outermost[0], " ".join(others))


def _job_named(retry: Retry, kinds: set[str]) -> str:
    """Where a rule says what the trap is, it does not matter which script met it."""
    job, words = retry.later_job, retry.later_job.opening
    is_bare = words[-1] in (job.name, job.launcher[0]) and (job.body or job.script)
    if is_bare and kinds <= {"first", "use"}:
        return ""  # an interpreter alone says nothing
    is_any_script = job.script and retry.failure.rule and kinds == {"set"}
    return joined(words[:1] if is_any_script else words)


def _doubtful_values(retry: Retry) -> tuple[str, ...]:
    jobs = (retry.later_job, *(job for _, job in retry.done if job.name == "export"))
    words = [word for job in jobs for word in (*job.variables, *job.typed)]
    values = [word.partition("=")[2] for word in words if word not in retry.failed_job.typed]
    values += [word for option, word in pairwise(words) if option[:2] == "--" and "=" not in option]
    new = (value.strip("'\" ") for value in values if value not in retry.failed.parsed.text)
    return tuple(value for value in new if len(value) > 3 and shown(value) != value)


def _rooted(text: str, retry: Retry) -> str:
    return text.replace(retry.later.call.root or ROOT, ROOT)
