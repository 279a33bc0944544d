"""Which job of a call a complaint is about, and whether it objects to the call itself."""

import re
from collections.abc import Callable, Iterator
from itertools import compress

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job, program_name
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import mentions
from pitfall.learn.failure.error_words import SHELL_SPEAKS, passed_jobs
from pitfall.learn.failure.rules import Words
from pitfall.records.call import Call

Clue = Callable[[Job], object]

_MIN_WORD = 4


def culprit(call: Call, parsed: ParsedCall, line: str, key: str, words: Words) -> tuple[Job, bool]:
    """The job that `line` is about, and False if that is a guess.

    Each clue, from the surest down, keeps the jobs that fit it, unless none does.
    """
    inner = [job for job in parsed.inner if job.name and f"`{job.launcher[0]}" not in parsed.text]
    suspects = [*parsed.jobs, *inner] or [Job("")]
    for clue in _clues(call, parsed, line, key, words) if suspects[1:] else ():
        suspects = [job for job in suspects if clue(job)] or suspects
    # Had a later job failed, the earlier ones would most likely have printed something first.
    likeliest = suspects[0 if call.output.lstrip().startswith(line[:60]) else -1]
    return likeliest, len({job.title for job in suspects}) == 1


def _clues(call: Call, parsed: ParsedCall, line: str, key: str, words: Words) -> Iterator[Clue]:
    speaker = program_name(re.sub(f"^{SHELL_SPEAKS}", "", line).partition(":")[0].strip())
    before, _, after = call.output.partition(line[:60] or "\0")
    usage = "".join(re.findall(r"(?im)^(?:usage:\s+|.{0,40}try ')(.{1,80})", after)[:1])
    passed = list(compress(parsed.jobs, passed_jobs(call, parsed, None)))
    yield lambda job: not call.output.strip() and _sets_exit_code(job, call, parsed)
    yield lambda job: key and program_name(key) in map(program_name, job.launcher)
    yield lambda job: key and (key in job.launcher or f"`{key}" in job.text)
    yield lambda job: speaker in (job.name, job.launcher[0])
    yield _by_voice(line, words)
    yield lambda job: key and any(_is_key(word, key) for word in (*job.arguments, job.script))
    yield lambda job: usage.startswith(job.title)
    yield _between_echoes(parsed, before, after)
    yield lambda job: job.activity != "nothing" and job not in passed
    yield lambda job: not job.piped and any(_is_quoted(word, line) for word in job.arguments)
    yield lambda job: does_work(job) and mentions(line, job.name)
    yield lambda job: does_work(job) and job.verb and mentions(line, job.verb)
    yield _by_voice(after, words)
    yield lambda job: does_work(job) or (job.verb and not before.strip())
    yield lambda job: job.activity not in programs.IDLE or job.verb
    yield lambda job: not job.piped and not words.find("reliable", job.title)
    yield lambda job: _sets_exit_code(job, call, parsed)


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


def _sets_exit_code(job: Job, call: Call, parsed: ParsedCall) -> bool:
    """True if the call has a failing exit code, and it can be that of the job."""
    later = parsed.jobs[parsed.jobs.index(job) + 1 :] if job in parsed.jobs else (job,)
    joiners = [each.joiner for each in later]
    return bool(call.exit_code) and joiners[:1] != ["|"] and {*joiners} <= {"&&", "|"}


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
