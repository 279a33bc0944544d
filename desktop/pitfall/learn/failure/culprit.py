"""Which job of a call a complaint is about, and whether it objects to the call itself."""

import re
from collections.abc import Callable, Iterator

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job, program_name
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import mentions, terms
from pitfall.learn.failure.error_words import passed_jobs
from pitfall.learn.failure.rules import Words
from pitfall.records.call import Call

Clue = Callable[[Job], object]

_MIN_WORD = 4


def culprit(call: Call, parsed: ParsedCall, line: str, key: str, words: Words) -> tuple[Job, bool]:
    """The job that `line` is about, and False if that is a guess.

    Each clue, from the surest down, keeps the jobs that fit it, unless none does.
    """
    inner = [job for job in parsed.inner if f"`{job.launcher[0]}" not in parsed.text]
    suspects = [*parsed.jobs, *inner] or [Job("")]
    for clue in _clues(call, parsed, line, key, words) if suspects[1:] else ():
        suspects = [job for job in suspects if clue(job)] or suspects
    is_sure = len({job.title for job in suspects}) == 1
    # Had a later job failed, the earlier ones would most likely have printed something first.
    order = suspects if call.output.lstrip().startswith(line[:40]) else suspects[::-1]
    return max(order, key=lambda job: len(terms(line) & terms(job.text))), is_sure


def _clues(call: Call, parsed: ParsedCall, line: str, key: str, words: Words) -> Iterator[Clue]:
    jobs = parsed.jobs
    speakers = {program_name(word.strip()) for word in line.split(":")[:3] if word.strip()}
    before, _, after = call.output.partition(line[:60] or "\0")
    usage = "".join(re.findall(r"(?im)^(?:usage:\s+|.{0,40}try ')(.{1,80})", after)[:1])
    passed = [
        job for job, known in zip(jobs, passed_jobs(call, parsed, None), strict=True) if known
    ]
    yield lambda job: key and program_name(key) in map(program_name, job.launcher)
    yield lambda job: key and key in job.launcher
    yield lambda job: key and f"`{key}" in job.text
    yield lambda job: job.name in speakers or job.launcher[0] in speakers
    yield _by_voice(line, words)
    yield lambda job: key and any(_is_key(word, key) for word in (*job.arguments, job.script))
    yield lambda job: usage.startswith(job.title)
    yield _between_echoes(parsed, before, after)
    yield lambda job: job.activity != "nothing" and job not in passed
    yield lambda job: not job.piped and any(_is_quoted(word, line) for word in job.arguments)
    yield lambda job: does_work(job) and mentions(line, job.name)
    yield _by_voice(after, words)
    yield lambda job: job.activity not in programs.IDLE
    yield lambda job: does_work(job) and not words.find("reliable", job.title)
    yield lambda job: not job.piped
    yield lambda job: call.exit_code and job in jobs and _sets_exit_code(jobs[jobs.index(job) :])


def _by_voice(text: str, words: Words) -> Clue:
    """The jobs that speak in the way in which `text` is worded."""
    voices = (
        speaker for wording, speaker in words.voices if re.search(wording, text, re.MULTILINE)
    )
    speaker = next(voices, "")
    return lambda job: re.search(speaker, f"{job.title} {job.activity} {job.text}")


def _is_key(argument: str, key: str) -> bool:
    return key.lstrip("-") in argument.partition("=")[0].lstrip("-").split(",")


def _is_quoted(word: str, line: str) -> bool:
    is_plain = word.isalpha() and f"'{word}'" not in line and f'"{word}"' not in line
    return len(word) >= _MIN_WORD and not is_plain and mentions(line, word)


def _between_echoes(parsed: ParsedCall, before: str, after: str) -> Clue:
    """Agents print headings between their commands, which places a complaint among them."""
    texts = [" ".join(job.operands) if job.name == "echo" else "" for job in parsed.jobs]
    headings = {at: text for at, text in enumerate(texts) if text and texts.count(text) == 1}
    first = max((at for at, text in headings.items() if f"{text}\n" in before), default=0)
    last = min((at for at, text in headings.items() if f"\n{text}" in after), default=None)
    return lambda job: job in parsed.jobs[first:last] or job in parsed.inner


def _sets_exit_code(jobs: tuple[Job, ...]) -> bool:
    """True if a failure of the first of these jobs would be the failure of them all."""
    joiners = [job.joiner for job in jobs[1:]]
    return joiners[:1] != ["|"] and all(joiner in ("&&", "|") for joiner in joiners)


def does_work(job: Job) -> bool:
    """False for a job that only looks, or is a plain step such as `cp` or `export`."""
    is_plain = job.activity in ("write", "set-up") and not job.verb
    return not (is_plain or job.activity in programs.IDLE)


def objects_to_call(job: Job, line: str) -> bool:
    """True if the complaint is about how the job was called, and not about what it met later."""
    options = (option.partition("=")[0] for option in job.options)
    # `git: ...` only says who speaks; `...: git: not found` or `No module named git` is about it.
    about = line.partition(": ")[2] or line
    named = (word for word in (*job.launcher, *job.verb.split(), *options) if len(word) > 1)
    return not does_work(job) or any(mentions(about, word) for word in named)
