"""The concerns of a command, and of a change to one."""

import re
import shlex
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import ParsedCall, parse_command
from pitfall.learn.command.words import file_name
from pitfall.learn.safety.cues import REASONS, UNKNOWN

IsDeclared = Callable[[str], bool]  # whether the project's manifest names a package

_PROTECTIONS = programs.names("previews locks keeps limits confines insists")
# A name with a version or extras. An alias, a URL or a repository is not the package of that name.
_PACKAGE = r"(@?[\w./-]+)(?:\[[\w,-]*\])?(?:[@=<>~!^:][\w.*=<>~!^,+ -]*)?"
_MAX_CARRIED = 3


class Concern(NamedTuple):
    is_risky: bool  # else it is merely not known to be safe
    reason: str  # a Phrase: a clause such as "points at production"
    command: str  # the simple command as typed, with its variables
    job: Job


def concerns(command: str, is_declared: IsDeclared, powershell: bool = False) -> list[Concern]:
    """Empty if every simple command is read-only or safe. Risks come first.

    `is_declared(package)` says whether the project's manifest names a package.
    """
    found = []
    for job, findings in _judged(parse_command(command, powershell), is_declared):
        found += risks_among(findings, job)
        if findings.isdisjoint(REASONS) and "unknown" in findings:
            found.append(Concern(False, UNKNOWN, _as_typed(job), job))
    return sorted(found, key=lambda concern: not concern.is_risky)


def concerns_of_change(
    was: str, now: str, is_declared: IsDeclared, powershell: bool = False
) -> list[Concern]:
    """The risks that `now` brings in over `was`, such as a protecting option that it drops."""
    before, after = parse_command(was, powershell), parse_command(now, powershell)
    used = {name for job in before.jobs for name in (job.name, *_packages(job))}
    used |= {name for job in before.jobs for name in programs.program(job.name).facts["package"]}
    had = {(risk, job.activity) for job, found in _judged(before, is_declared) for risk in found}
    brought = []
    for job, findings in _judged(after, lambda package: package in used or is_declared(package)):
        new = {x for x in findings if x == "undeclared" or (x, job.activity) not in had}
        brought += risks_among(new, job)
    only_checks = all(job.activity in ("check", *programs.IDLE) for job in after.jobs)
    if after.jobs and protections(before) - protections(after) - {"previews" * only_checks}:
        working = (job for job in after.jobs if job.activity not in programs.IDLE)
        brought += risks_among({"unprotects"}, next(working, after.jobs[-1]))
    return brought


def risks_among(findings: set[str], job: Job) -> list[Concern]:
    return [Concern(True, REASONS[x], _as_typed(job), job) for x in REASONS if x in findings]


def protections(parsed: ParsedCall) -> set[str]:
    """The ways in which its options limit or protect. A job that only looks needs none."""
    found: set[str] = set()
    for job in parsed.jobs:
        words = (*job.variables, *job.launcher, *job.arguments)
        if job.activity not in programs.LOOKING:
            found |= programs.traits_of(programs.program("(protects)").rows, words)
        found |= job.traits
    return found & _PROTECTIONS


def _as_typed(job: Job) -> str:
    code = [shlex.quote(job.body)] if job.body and "in-place" not in job.traits else []
    return " ".join((*job.variables, job.text, *code)).strip()


def _judged(
    parsed: ParsedCall, is_declared: IsDeclared, depth: int = _MAX_CARRIED
) -> Iterator[tuple[Job, set[str]]]:
    """Each job with its findings, those that only the whole call or the manifest shows included."""
    jobs = (*parsed.jobs, *parsed.inner)
    fetching = [job for job in jobs if job.activity == "fetch" and job.name != "git"]
    fetched = {file_name(word) for job in fetching for word in (*job.operands, *job.writes)}
    for job, following in zip(jobs, (*jobs[1:], Job("")), strict=False):
        found = set(job.findings)
        if not all(any(map(is_declared, _providers(name))) for name in _packages(job)):
            found.add("undeclared")
        if fetching and _runs_what_it_is_given(job, fetched):
            found.add("downloaded")
        if job.activity in ("test", "check", "build") and _hides_the_status(following):
            found.add("hides-failures")
        if "carries" in found and "safe" not in found and depth:
            carried = parse_command(_carried(job))
            yield from _judged(carried, is_declared, depth - 1)
            found -= {"unknown"} if "contained" in found and carried.jobs else set()
        yield job, found


def _runs_what_it_is_given(job: Job, fetched: set[str]) -> bool:
    if job.launcher[0].startswith(("$(", "`")) or file_name(job.launcher[-1]) in fetched:
        return job.activity != "fetch"
    if "executes" not in job.traits or "safe" in job.traits:
        return False
    code = job.body or "".join(job.operands[:1])
    return not code or code.startswith(("$", "`")) or file_name(code) in fetched


def _hides_the_status(following: Job) -> bool:
    if following.joiner == "||":
        is_failure = following.name == "false" or following.name == "exit"
        return following.activity == "nothing" and (not is_failure or "0" in following.arguments)
    return following.piped and following.activity == "search"


def _carried(job: Job) -> str:
    """The command that `ssh`, `docker exec` or `eval` hands to a shell."""
    words = job.arguments[job.past_verb :]
    if "--" in words:
        words = words[words.index("--") + 1 :]
    elif "past-target" in job.traits and job.targets:
        words = words[words.index(job.targets[0]) + 1 :] if job.targets[0] in words else ()
    return (words[0] if len(words) == 1 else shlex.join(words)) or job.body


def _packages(job: Job) -> list[str]:
    """The packages that it installs, or fetches in order to run them."""
    layers, found = (*job.wrappers, job), []
    for each, launched in zip(layers, (*layers[1:], None), strict=True):
        if "packages" not in each.traits:
            continue
        facts = programs.program(each.name).facts
        words = [part for word in each.arguments for part in word.split("=", word[:2] == "--")]
        named = [words[at + 1] for at, word in enumerate(words[:-1]) if word in facts["brings"]]
        if not launched:
            named += each.targets
        elif not named or ("--with" in words and "brings-only" not in each.traits):
            named.append(launched.program)
        matches = ((re.fullmatch(_PACKAGE, word), word) for word in named if word[:1] not in "./")
        found += [m[1] if m else word for m, word in matches if word not in facts["comes-with"]]
    return found


def _providers(name: str) -> list[str]:
    """`tsc` comes from the package `typescript`."""
    return [name, *programs.program(name).facts["package"]]
