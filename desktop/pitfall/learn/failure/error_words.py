"""Whether a call failed, and which of its jobs passed. Needs no rules: fit for the short path."""

import re
from collections.abc import Iterable

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.records.call import Call
from pitfall.records.untrusted import without_escapes

SHELL_SPEAKS = r"(?:\S{0,200}sh(?:\.exe)?: (?:-c: |eval: )?(?:line )?\d+: |\(eval\):|zsh:)"
# The phrases below are looked for in `_plain` text: lower case, and 9 for any number but 0.
_FAILURES = (
    "error:", "error[", "error]", "\nerror ", " error ts", "9 error", "err!", " err_", "fatal:",
    "panic:", "exception:", "traceback (", "9 fail", "9 problem", "9 issues", "\nfail", "- fail",
    "fail 9", "failures: 9", "failed: 9", "..failed", "[failed]", "(fail)", "\nnot ok ", "✖", "❌",
    "build failed", "test failed", "command failed", "script failed", "exit status 9", "code 9",
    "style issues", "would reformat", "\ndiff in ", ":9:9: ", "错误",
)  # fmt: skip
_COMPLAINTS = (
    "not found", "no module named", "denied", "not permitted", "no such ", "cannot ", "can't ",
    "could not", "couldn't", "unable to", "unknown ", "unrecognized", "not recognized", "invalid ",
    "illegal ", "timed out", "no rule to", "failed to", "refused", "not installed", "usage:",
    "missing ", "no tests", "unsupported", "not allowed", "graphql:", "no projects matched",
    "无效", "无法", "找不到", "未找到", "拒绝", "不是内部",
)  # fmt: skip
# How runners and package managers sum up a success, by the activity of the job.
_SUCCESSES = {
    "test": (
        "9 passed", "9 passing", "9 pass\n", "pass 9", "\nok ", "\nok\n", "\npass\n", " 0 failures",
        "test succeeded", "\npassed!", "tests passed", "build success", "failures: 0",
    ),
    "build": (
        "build success", "build succeeded", "built in 9", "built in 0", "compiled successfully",
        "target(s) in", "built target", "build complete", "9 successful, 9 total", "\ndone in ",
        "\n0 error(s)", "exited with code 0", "(static) prerendered",
    ),
    "check": (
        "all checks passed", "no issues found", "\n0 issues", "found 0 errors", "\n0 errors",
        "summary: 0 ", "no fixes applied", "use prettier code style", "no offenses detected",
        "already formatted", "left unchanged", "..passed", "target(s) in", "\ndone in ",
        "no eslint warnings", "9 successful, 9 total", "build success", "exited with code 0",
    ),
    "install": (
        "successfully installed", "already satisfied", "added 9 package", "up to date", "done in ",
        "installed 9 package", "audited 9 package", "9 packages installed", "9 installs across",
        "bundle complete!", "installing the current project", "generating autoload files",
    ),
}  # fmt: skip
# How harnesses say that they stopped waiting, whatever exit code they then report.
_CUT_OFF = (
    "after exceeding timeout", "has no new output after", "still running after",
    "exceeded the timeout", "cancelled because it took more than",
)  # fmt: skip
_DID_NOTHING = ("no tests were found", "no projects matched the filters")
_ERROR_OPENINGS = ("error", "<tool_use_error>", "apply_patch verification", '{"error":')
_SILENCES = ("", "(bash completed with no output)", "(no output)")
_HEAD, _TAIL = 1500, 2500
_GROUP_IS_PIPED = r"[)}] *(?:2>&1 *)?\|[^|]|sh -l?c "


def has_failed(call: Call) -> bool:
    return bool(call.exit_code or call.is_error or call.timed_out)


def may_have_failed(call: Call, parsed: ParsedCall, more_alarms: Iterable[str] = ()) -> bool:
    """False if there is nothing to diagnose. `more_alarms` are the needles of the user's rules."""
    if has_failed(call) or call.cancelled:
        return True
    if not parsed.is_shell:
        return call.output.lstrip()[:200].lower().startswith(_ERROR_OPENINGS)
    ends = _ends(call.output)
    if is_cut_off(ends) or re.search(f"(?m)^{SHELL_SPEAKS}", ends):
        return True
    if parsed.only_looks:
        speakers = [*(job.launcher[0] for job in parsed.jobs), "fatal", "error"]
        return any(f"\n{speaker}{gap}: " in ends for speaker in speakers for gap in ("", " "))
    if call.exit_code == 0 and all(_by_exit_code(parsed, len(parsed.jobs) - 1)):
        return _holds(ends[-200:].lower(), _DID_NOTHING)
    return _holds(_plain(ends), (*_FAILURES, *_COMPLAINTS)) or _holds(ends.lower(), more_alarms)


def is_cut_off(output: str) -> bool:
    """True if the harness says that it stopped waiting for the command."""
    return _holds(f"{output[:200]}\n{output[-500:]}".lower(), _CUT_OFF)


def shows_success(output: str, activity: str = "") -> bool:
    """True if it sums up a success, of that activity if one is given, and shows no failure."""
    plain = _plain(_ends(output))
    kinds = [_SUCCESSES[activity]] if activity in _SUCCESSES else _SUCCESSES.values()
    return any(_holds(plain, summaries) for summaries in kinds) and not _holds(plain, _FAILURES)


def passed_jobs(call: Call, parsed: ParsedCall, failed_job: Job | None) -> list[bool]:
    """For each of `parsed.jobs`, whether it is known to have passed."""
    jobs = parsed.jobs
    ended_well = not (has_failed(call) or call.cancelled or is_cut_off(call.output))
    if not parsed.is_shell:
        return [ended_well and failed_job is None]
    proofs = [_by_echo(call.output, parsed, at) for at in range(len(jobs))]
    if ended_well and call.exit_code == 0:
        proofs.append(_by_exit_code(parsed, len(jobs) - 1))
    if failed_job in jobs:
        proofs.append(_by_having_started(parsed, jobs.index(failed_job)))
    passed = [any(proof[at] for proof in proofs if proof) for at in range(len(jobs))]
    if ended_well and failed_job is None:
        unknown = [job for job, known in zip(jobs, passed, strict=True) if not known]
        shown = _by_summary(call.output, unknown)
        passed = [known or job in shown for job, known in zip(jobs, passed, strict=True)]
    return [
        known and job != failed_job and not job.background
        for job, known in zip(jobs, passed, strict=True)
    ]


def _by_exit_code(parsed: ParsedCall, last: int, whole_pipeline: bool = False) -> list[bool]:
    """The jobs that must have passed if the status after job number `last` was 0."""
    if last < 0:
        return [False] * len(parsed.jobs)
    first = pipeline_start(parsed.jobs, last)
    if parsed.jobs[first].joiner == "||":
        return [False] * len(parsed.jobs)  # either side may have set the status
    passed = _by_having_started(parsed, last)
    for at in range(first if whole_pipeline or "pipefail" in parsed.text else last, last + 1):
        passed[at] = True
    return passed


def _by_having_started(parsed: ParsedCall, at: int) -> list[bool]:
    """The jobs that must have passed for job number `at` to start."""
    jobs, first = parsed.jobs, pipeline_start(parsed.jobs, at)
    stops_on_error = any(job.text.startswith("set -e") for job in jobs[:first]) and not any(
        job.name in ("fi", "done") or job.joiner in ("&&", "||") for job in jobs
    )
    is_chained = jobs[first].joiner == "&&" or stops_on_error
    if jobs[at].piped and re.search(_GROUP_IS_PIPED, parsed.text):
        is_chained = False  # in `(a && b) | tail`, tail starts whatever became of `a`
    return _by_exit_code(parsed, first - 1 if is_chained else -1)


def _by_echo(output: str, parsed: ParsedCall, at: int) -> list[bool]:
    """What job number `at` proves if it is `echo "x=$?"` or `&& echo OK`, and else nothing."""
    job = parsed.jobs[at]
    if job.name != "echo" or job.writes or not job.operands:
        return []
    said = " ".join(job.operands)
    status = re.sub(r"\$(?:\?|\{PIPESTATUS\[0\]\}|\{?pipestatus\[1\]\}?|LASTEXITCODE)", "\0", said)
    pattern = re.escape(status).replace("\0", r"(\d+)")
    printed = re.findall(rf"(?m)^{pattern}\r?$", output) if status.count("\0") < 2 else []
    if status != said:
        is_zero = set(printed) == {"0"}
        return _by_exit_code(parsed, at - 1, "pipestatus" in said.lower()) if is_zero else []
    is_unique = sum(other.operands == job.operands for other in parsed.jobs) == 1
    return _by_having_started(parsed, at) if printed and is_unique else []


def _by_summary(output: str, unknown: list[Job]) -> list[Job]:
    """Those of the jobs with a hidden exit code whose success the output shows."""
    working = [job for job in unknown if job.activity not in programs.IDLE]
    if output.strip().lower() in _SILENCES:
        # A build or a check that fails says why, unless a filter or a file swallows it.
        is_heard = all(job in working or job.name in ("head", "tail", "cd") for job in unknown)
        checks = [job for job in working if job.activity in ("build", "check") and not job.writes]
        return checks if is_heard and len(unknown) > len(working) else []
    kinds = [job.activity for job in working]
    return [
        job
        for job in working
        if (len(working) == 1 or (job.activity in _SUCCESSES and kinds.count(job.activity) == 1))
        and shows_success(output, job.activity)
    ]


def pipeline_start(jobs: tuple[Job, ...], at: int) -> int:
    """The number of the first job in the pipeline of job number `at`."""
    while at and jobs[at].piped:
        at -= 1
    return at


def _ends(output: str) -> str:
    is_long = len(output) > _HEAD + _TAIL
    return "\n" + without_escapes(f"{output[:_HEAD]}\n{output[-_TAIL:]}" if is_long else output)


def _plain(text: str) -> str:
    lines = (
        " ".join(line.split()) for line in re.sub(r"(?<!\d)0*[1-9]\d*", "9", text).splitlines()
    )
    return "\n".join(lines).lower() + "\n"


def _holds(text: str, phrases: Iterable[str]) -> bool:
    return any(phrase in text for phrase in phrases)
