"""Whether a call failed, and which of its jobs passed. Needs no rules: fit for the short path."""

import json
import re
from collections.abc import Iterable
from functools import cache
from itertools import takewhile

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.locations import resource
from pitfall.records.call import Call
from pitfall.records.text import head_and_tail
from pitfall.records.untrusted import without_escapes

SHELL_SPEAKS = r"(?:\S{0,200}sh(?:\.exe)?: (?:-c: |eval: )?(?:line |行 )?\d+: |\(eval\):|zsh:)"
_NOTHING_RAN = SHELL_SPEAKS + r".{0,9}(?:unmatched|parse error|[sS]yntax error|unexpected EOF)"
_STATUS = r"\$(?:\?|\{PIPESTATUS\[0\]\}|\{?pipestatus\[1\]\}?|LASTEXITCODE)"
_GROUP_IS_PIPED = r"[)}] *(?:2>&1 *)?\|[^|]|sh -l?c "
_ERROR_OPENINGS = ("error", "<tool_use_error>", "apply_patch verification", '{"error":')
_SILENCES = ("", "(bash completed with no output)", "(no output)")
_SUMMED_UP = ("test", "build", "check", "format", "install")
_MAX_OUTPUT, _END, _LAST_LINES = 9000, 300, 3
_MAX_AFTER = 60  # lines, in which a later run's summary is looked for
_MAX_JOBS = 100  # a longer chain is not followed back


def may_have_failed(call: Call, parsed: ParsedCall, more_alarms: Iterable[str] = ()) -> bool:
    """False if there is nothing to diagnose. `more_alarms` are the needles of the user's rules."""
    output, jobs = call.output, parsed.jobs
    if call.has_failed or call.cancelled:
        return True
    if not parsed.is_shell:
        return output.lstrip()[:_END].lower().startswith(_ERROR_OPENINGS)
    if is_cut_off(output) or re.search(f"(?m)^{SHELL_SPEAKS}", head_and_tail(output, _MAX_OUTPUT)):
        return True
    if call.exit_code == 0 and len(_by_status(parsed, len(jobs) - 1)) == len(jobs):
        return _shows("nothing done", output[-_END:])
    if parsed.only_looks:
        speakers = (*(job.name for job in jobs), "fatal", "error")
        is_signed = any(f"\n{speaker}: " in f"\n{output}" for speaker in speakers)
        return is_signed or _shows("complaints", output[:_END].partition("\n")[0])
    if _shows("complaints", f"{output[:_END]}\n{output[-_END:]}") or _shows("errors", output):
        return True
    return _shows("failures", output) or any(alarm in output.lower() for alarm in more_alarms)


def is_cut_off(output: str) -> bool:
    """True if the harness says that it stopped waiting for the command."""
    return _shows("cut off", f"{output[:_END]}\n{output[-2 * _END :]}")


def passed_jobs(call: Call, parsed: ParsedCall, failed_job: Job | None) -> list[bool]:
    """For each of `parsed.jobs`, whether it is known to have passed."""
    jobs = parsed.jobs
    ended_well = not (call.has_failed or call.cancelled or is_cut_off(call.output))
    if not parsed.is_shell:
        return [ended_well and failed_job is None]
    passed = {each for at in range(len(jobs)) for each in _by_echo(call.output, parsed, at)}
    if ended_well and call.exit_code == 0:
        passed |= _by_status(parsed, len(jobs) - 1)
    if ended_well and failed_job is None:
        unknown = {at: job for at, job in enumerate(jobs) if at not in passed}
        passed |= _by_summary(call.output, parsed.text, unknown)
    has_run = call.exit_code is not None and not re.match(_NOTHING_RAN, call.output)
    if failed_job in jobs and has_run:
        passed |= _by_having_started(parsed, jobs.index(failed_job))
    return [at in passed and x != failed_job and not x.background for at, x in enumerate(jobs)]


def _by_status(parsed: ParsedCall, last: int, of_each_stage: bool = False) -> set[int]:
    """The jobs that must have passed if the status after job number `last` was 0."""
    if last < 0 or parsed.jobs[first := _pipeline_start(parsed, last)].joiner == "||":
        return set()  # either side of `||` may have set the status
    stages = range(first, last + 1) if of_each_stage or "pipefail" in parsed.text else [last]
    return {*stages} | _by_having_started(parsed, last)


def _by_having_started(parsed: ParsedCall, at: int) -> set[int]:
    """The jobs that must have passed for job number `at` to start."""
    jobs, first = parsed.jobs, _pipeline_start(parsed, at)
    if jobs[_MAX_JOBS:] or (jobs[at].piped and re.search(_GROUP_IS_PIPED, parsed.text)):
        return set()  # in `(a && b) | tail`, tail starts whatever became of `a`
    is_plain = not any(x.name in ("fi", "done") or x.joiner in ("&&", "||") for x in jobs)
    stops_on_error = is_plain and any(job.text.startswith("set -e") for job in jobs[:first])
    return _by_status(parsed, first - 1) if jobs[first].joiner == "&&" or stops_on_error else set()


def _by_echo(output: str, parsed: ParsedCall, at: int) -> set[int]:
    """The jobs that job number `at` shows to have passed, if it is `echo $?` or `&& echo OK`."""
    job = parsed.jobs[at]
    if job.name != "echo" or job.writes or not job.operands:
        return set()
    pieces = re.split(_STATUS, " ".join(job.operands), maxsplit=1)
    printed = re.findall(r"(?m)^" + r"(\d+)".join(map(re.escape, pieces)) + r"\r?$", output)
    if pieces[1:]:
        of_each_stage = "pipestatus" in job.text.lower()
        return _by_status(parsed, at - 1, of_each_stage) if set(printed) == {"0"} else set()
    is_unique = sum(other.operands == job.operands for other in parsed.jobs) == 1
    return _by_having_started(parsed, at) if printed and is_unique else set()


def _by_summary(output: str, command: str, unknown: dict[int, Job]) -> set[int]:
    """Those of the jobs with a hidden exit code whose success the output shows."""
    work = {at: job.activity for at, job in unknown.items() if job.activity not in programs.IDLE}
    if output.strip().lower() in _SILENCES:
        # A build or a check that fails says why, unless a filter or a file swallows it.
        is_heard = all(at in work or x.name in ("head", "tail", "cd") for at, x in unknown.items())
        checks = (at for at in work if work[at] in ("build", "check") and not unknown[at].writes)
        return set(checks) if is_heard else set()
    lines = output.splitlines()
    if not work or f"| head -{len(lines)} " in f"{command} ":
        return set()
    if _shows("failures", output):
        # As when an agent watches a test fail, mends the code and runs it again, in one call.
        tests = [at for at in work if work[at] == "test"]
        last = takewhile(lambda line: not _shows("failures", line), lines[::-1][:_MAX_AFTER])
        return set(tests[1:][-1:]) if tests[1:] and _shows("test", "\n".join(last)) else set()
    # Tests that pass often provoke errors on purpose, and a lone build may get over one.
    heard = lines[-_LAST_LINES:] if [*work.values()] == ["build"] else lines
    kinds = ["test"] if _shows("errors", "\n".join(heard)) else _SUMMED_UP
    shown = [kind for kind in kinds if _shows(kind, output)]
    if shown and len(work) == 1 and all(unknown[at].is_own_script for at in work):
        return set(work)  # a script of the project may do any of these
    titles = {kind: {unknown[at].title for at in work if work[at] == kind} for kind in shown}
    return {at for at, kind in work.items() if len(titles.get(kind, ())) == 1}


def _pipeline_start(parsed: ParsedCall, at: int) -> int:
    return next((each for each in range(at, 0, -1) if not parsed.jobs[each].piped), 0)


def _shows(kind: str, text: str) -> bool:
    text = re.sub(r"(?<!\d)0*[1-9]\d*", "9", without_escapes(head_and_tail(text, _MAX_OUTPUT)))
    plain = "".join(f"\n{' '.join(line.split())}" for line in text.lower().splitlines()) + "\n"
    for warning in _phrases()["mere warnings"] if kind == "failures" else ():
        plain = plain.replace(warning, "")
    return any(phrase in plain for phrase in _phrases()[kind])


@cache
def _phrases() -> dict[str, list[str]]:
    with open(resource("outcome-words.json"), encoding="utf-8") as file:
        return dict(json.load(file))
