"""Whether a call meets something that the guard is armed with. It reads nothing of the store."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pitfall.learn import person_rules
from pitfall.learn.command import places
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import file_name
from pitfall.learn.record import Claim, changes_environment
from pitfall.memory.capture.calls import form_of
from pitfall.records.call import Call
from pitfall.records.lesson import SHRUNK
from pitfall.store.disk.checkouts import top_of

_PARTIAL_READS = ("offset", "limit", "start_line", "end_line", "view_range", "pages")


class Armed(NamedTuple):
    """One thing that the guard stops: a person's rule, a claim, or the reading of a large file."""

    lesson: str
    forbids: str = ""
    claim: Claim | None = None
    file: str = ""
    size: int = 0  # of that file
    right_folder: str = ""  # where the claim's job passes; a call that names it is aimed there


def trees_of(call: Call, parsed: ParsedCall) -> dict[str, ParsedCall]:
    """The call's jobs, by the working tree that each acts in."""

    def top(job: Job) -> str:
        folder = os.path.expanduser(job.folder)
        is_elsewhere = places.is_absolute(job.folder) and os.path.isdir(folder)
        return top_of(folder) if is_elsewhere else call.root

    return {
        tree: parsed._replace(
            jobs=tuple(job for job in parsed.jobs if top(job) == tree),
            inner=tuple(job for job in parsed.inner if top(job) == tree),
        )
        for tree in dict.fromkeys(map(top, (*parsed.jobs, *parsed.inner)))
    }


def meets(armed: Armed, call: Call, parsed: ParsedCall, is_prepared: bool) -> bool:
    """`is_prepared` says that the session has installed or activated something."""
    if armed.forbids:
        return parsed.is_shell and person_rules.breaks(parsed, armed.forbids) is not None
    if armed.claim is None:
        return _reads_it_whole(armed, call)
    program = file_name(armed.claim.opening.partition(" ")[0])
    if program not in parsed.text or not parsed.is_shell or parsed.is_remote:
        return False
    if is_prepared and not _is_of_an_option(armed.claim):
        return False
    jobs = (x for job in _exposed(armed, parsed) for x in (job, _unwrapped(job)))
    return any(armed.claim.covers(form_of(job, call.root)) for job in jobs)


def _unwrapped(job: Job) -> Job:
    """Without a `timeout 60` or a `nohup`, behind which it fails all the same."""
    launcher = tuple(job.plain_launcher)
    typed = job.typed[job.launcher.index(launcher[0]) :]
    return job._replace(launcher=launcher, typed=typed, wrappers=()) if typed != job.typed else job


def _is_of_an_option(claim: Claim | None) -> bool:
    """No set-up makes a program accept an option that it has refused, or changes the shell."""
    return claim is not None and ("-" in claim.marks or not claim.opening) and not claim.is_exact


def _exposed(armed: Armed, parsed: ParsedCall) -> Iterator[Job]:
    """Its jobs, less those that follow a set-up, have a fallback or name their own place."""
    jobs = (*parsed.jobs, *parsed.inner)
    for at, job in enumerate(jobs):
        has_fallback = any(each.joiner == "||" for each in jobs[at : at + 2])
        is_of_a_folder = (
            armed.claim and armed.claim.folder is not None and not armed.claim.is_prefix
        )
        aims = (f"{word.removeprefix('./')}/" for word in job.operands)
        is_aimed = any(aim.startswith(f"{armed.right_folder}/") for aim in aims)
        is_placed = is_of_a_folder and (job.names_its_place or is_aimed)
        if not (has_fallback or job.is_scratch or is_placed or _sets_more(job, armed.claim)):
            yield job
        may_help = changes_environment(job) or job.activity in ("build", "format", "start")
        if may_help and not _is_of_an_option(armed.claim):
            return


def _sets_more(job: Job, claim: Claim | None) -> bool:
    """True if it has a variable that the failures lacked and that may well be the cure."""
    if claim is None or _is_of_an_option(claim):
        return False
    new = {f"{word.partition('=')[0]}=" for word in job.variables} - set(claim.marks.split())
    return "PATH=" in new if claim.is_prefix else bool(new)


def _reads_it_whole(armed: Armed, call: Call) -> bool:
    path = str(call.arguments.get("file_path", ""))
    is_whole = call.tool == "read" and all(call.arguments.get(x) is None for x in _PARTIAL_READS)
    with suppress(OSError, ValueError):
        if is_whole and file_name(path).lower() == armed.file:
            return os.path.getsize(os.path.join(call.cwd, path)) >= SHRUNK * armed.size
    return False
