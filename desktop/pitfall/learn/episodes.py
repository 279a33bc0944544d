"""Follows an agent's calls after a failure, until its job passes or the agent has moved on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import file_name, is_path, name_parts, without_extension
from pitfall.learn.failure.diagnosis import Diagnosis
from pitfall.learn.failure.error_words import passed_jobs
from pitfall.records.call import Call

# For how many calls a failure is followed, by its verdict. A guessed path may have been right,
# and the folder wrong.
_FOLLOWED = {"pitfall": 20, "suspect": 20, "work": 6, "ordinary": 3}
_SELECTORS = frozenset(("-k", "-m", "-t", "-g", "-run", "--grep", "--lf", "--deselect", "--ignore"))
_PROSE_FILES = (".md", ".mdx", ".rst")


class Attempt(NamedTuple):
    """A call, with what was made of it."""

    call: Call
    parsed: ParsedCall
    failure: Diagnosis | None = None

    def repeats(self, failure: Diagnosis) -> bool:
        now = self.failure
        return bool(now and (now.signature == failure.signature or now.symptom == failure.symptom))


class Retry(NamedTuple):
    """A job that failed, and a later go at it that did not fail in the same way."""

    failed: Attempt
    failure: Diagnosis
    between: Sequence[Attempt]
    later: Attempt
    later_job: Job

    @property
    def failed_job(self) -> Job:
        return self.failure.job

    @property
    def before(self) -> tuple[Job, ...]:
        """The jobs that came before `later_job` in its call."""
        jobs = self.later.parsed.jobs
        return jobs[: jobs.index(self.later_job)]

    @property
    def done(self) -> list[tuple[Attempt, Job]]:
        """Every job that ran without a failure between the two, with its call."""
        passed = (attempt for attempt in self.between if not attempt.failure)
        earlier = [(attempt, job) for attempt in passed for job in attempt.parsed.jobs]
        return earlier + [(self.later, job) for job in self.before]

    @property
    def is_same_program(self) -> bool:
        return _name(self.failed_job) == _name(self.later_job)

    @property
    def has_edits(self) -> bool:
        """The code changed between the two: a file other than prose, or the job's inline text."""
        written = ("".join(job.writes) for _, job in self.done if job.activity == "write")
        return self.failed_job.body != self.later_job.body or any(
            not x.endswith(_PROSE_FILES) for x in written
        )

    @property
    def has_passed(self) -> bool:
        """Also true if it got under way and met only the code's own faults."""
        stop = self.later.failure
        if stop is None:
            # No error shows only that it passed if errors could be seen.
            text, at = self.later.parsed.text, len(self.before)
            is_muffled = "2>/dev/null" in text or "||" in text
            return not is_muffled or passed_jobs(self.later.call, self.later.parsed, None)[at]
        if self.later.call.cancelled or self.failure.verdict == "work":
            return False
        if stop.job in self.later.parsed.jobs[len(self.before) + 1 :] and not stop.job.piped:
            return stop.job.joiner == "&&" and stop.never_ran
        return stop.verdict == "work" and not stop.at_launch and self.failure.nature != "code"


class Episode(NamedTuple):
    """A failure, and the calls after it."""

    failed: Attempt
    failure: Diagnosis
    since: Sequence[Attempt]

    @property
    def retries(self) -> list[Retry]:
        """The goes at the job since it last met its trap, if the last has just passed."""
        goes = _retries(self)
        return goes if goes and goes[-1].later is self.since[-1] and goes[-1].has_passed else []

    @property
    def was_a_slip(self) -> bool:
        """The agent mistyped a name, or ran something that it had yet to write."""
        key = self.failure.key
        if not (key and self.since) or self.since[-1].repeats(self.failure):
            return False
        *between, last = self.since
        if not between:
            words = (word for job in last.parsed.jobs for word in (job.launcher[0], job.verb))
            return len(key) > 2 and any(_is_typo(key, word) for word in words)
        written = {_stem(path) for x in between for job in x.parsed.jobs for path in job.writes}
        stem = _stem(key).rpartition(".")[2]
        return last.parsed.text == self.failed.parsed.text and stem in written

    @property
    def is_over(self) -> bool:
        if self.failure.verdict == "ordinary" and self.failure.nature != "guess":
            return True
        if not self.since:
            return False
        is_edited = any(job.activity == "write" for job in self.since[-1].parsed.jobs)
        is_given_up = len(self.since) >= _FOLLOWED[self.failure.verdict]
        is_mended = is_edited and self.failure.verdict == "work"
        return is_given_up or is_mended or self.was_a_slip or bool(self.retries)


def _retries(episode: Episode) -> list[Retry]:
    failed, failure, since = episode
    goes: list[Retry] = []
    between: list[Attempt] = []
    for attempt in since:
        now = next(_goes_at(failure, attempt.parsed.jobs, [go.later_job for go in goes]), None)
        if attempt.repeats(failure):
            goes, between = [], []  # whatever was tried until now did not help
            if now:
                failed, failure = attempt, failure._replace(job=now)
            continue
        stop, jobs = attempt.failure, attempt.parsed.jobs
        if now and not (stop and stop.job in jobs[: jobs.index(now)]):
            goes.append(Retry(failed, failure, tuple(between), attempt, now))
        between.append(attempt)
    return goes


def _goes_at(failure: Diagnosis, jobs: Sequence[Job], earlier: list[Job]) -> Iterator[Job]:
    """Those of `jobs` that may be another go at the failed job, the likeliest first."""
    jobs = [job for job in jobs if job.activity != "nothing"]
    for was in (failure.job, *earlier):
        yield from (job for job in reversed(jobs) if _is_same_job(was, job, failure))
    rule = failure.rule
    if failure.never_ran or (rule and (failure.nature == "lack" or "program" in rule.remedies)):
        yield from (job for job in jobs if _stands_in(failure.job, job))


def _is_same_job(was: Job, now: Job, failure: Diagnosis) -> bool:
    """Looking around, `--help`, a narrower check and the next piece of work are other jobs."""
    if _name(was) != _name(now) or (now.activity == "probe") != (was.activity == "probe"):
        return False
    if was.script and now.script and file_name(was.script) != file_name(now.script):
        return False
    if failure.timed_out:
        return (was.arguments, was.body) == (now.arguments, now.body)
    if was.activity == "install" and not failure.never_ran:
        return was.operands == now.operands
    if failure.never_ran or failure.rule or was.title == "git commit":
        return True  # the error was not about what it was aimed at
    is_aimed_alike = all(any(old in new for new in now.operands) for old in was.operands)
    added = {option.partition("=")[0] for option in {*now.options} - {*was.options}}
    is_narrower = added & _SELECTORS or (len(now.operands) > len(was.operands) and not added)
    return is_aimed_alike and was.body == now.body and not is_narrower


def _name(job: Job) -> str:
    """A script of the project is the same job under any runner."""
    return job.verb if job.is_own_script and job.verb else job.title


def _stands_in(was: Job, now: Job) -> bool:
    """True if `now` is another program, or another subcommand, that does what `was` would."""
    if now.activity in ("probe", "write") or now.is_scratch or now.body != was.body:
        return False
    if was.verb and name_parts(was.title) == name_parts(now.title):
        return True  # spelled otherwise
    if now.typed and was.typed[1:] == now.typed:
        return True  # without the wrapper that refused it
    if was.stack and now.stack and was.stack != now.stack:
        return False
    if was.names_its_place and not now.names_its_place:
        return False  # it is aimed at another package, or at all
    if was.verb and name_parts(was.verb) == name_parts(now.verb):
        is_related = is_path(was.launcher[-1]) or bool(now.stack and was.activity == now.activity)
        return is_related and was.operands == now.operands
    is_aimed_alike = was.activity not in programs.LOOKING or was.operands == now.operands
    return bool(was.purpose) and was.purpose == now.purpose and is_aimed_alike


def _is_typo(typed: str, meant: str) -> bool:
    """True for `gti` or `comit`. A letter more at either end makes another program: `pnpm`."""
    short, long = sorted((typed, meant), key=len)
    inner = (at for at in range(1, len(long) - 1) if long[at].isalpha())
    is_one_off = len(short) > 3 and any(long[:at] + long[at + 1 :] == short for at in inner)
    return typed != meant and (is_one_off or sorted(typed) == sorted(meant))


def _stem(path: str) -> str:
    return without_extension(file_name(path))
