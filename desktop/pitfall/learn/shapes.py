"""A command as a fix shows it: without the files, texts and code of one task."""

from itertools import dropwhile

from pitfall.learn import programs
from pitfall.learn.job import Job, is_option
from pitfall.learn.words import is_scratch

MOST_WORD = 60


def launcher(job: Job) -> list[str]:
    """Without a `timeout 60` or `nohup` before it, which agents add and drop freely."""
    if job.launcher[0] not in ("timeout", "gtimeout", "nohup", "setsid"):
        return list(job.launcher)
    return list(dropwhile(lambda word: word[:1] in "-0123456789", job.launcher[1:]))


def opening(job: Job) -> str:
    """The words that say which program does what, such as `uv run pytest` or `npm run build`."""
    if job.typed[:1] == ("",):
        return job.text  # PowerShell's `$env:A = 1`
    words = launcher(job)
    if _is_inline(job) or (job.script and is_scratch(job.script)):
        words = words[:-1] or words
    if job.verb:
        last = job.verb.split()[-1]
        words += job.arguments[: job.arguments.index(last) + 1] if last in job.arguments else ()
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def outline(job: Job) -> str:
    """Its opening and its options, with an ellipsis for all else."""
    words = [*job.variables, opening(job)]
    if job.typed[:1] == ("",):
        return job.text
    if _is_inline(job):
        words += [job.launcher[-1], "…"]
    elif job.script and is_scratch(job.script):
        words.append("…")
    for word in job.arguments:
        kept = word if is_option(word) and len(word) < MOST_WORD else "…"
        if word not in job.verb.split() and kept != words[-1] and word != "run":
            words.append(kept)
    redirects = job.writes and job.name in ("cat", "echo", "printf")
    return " ".join((*words, "> …") if redirects else words)


def _is_inline(job: Job) -> bool:
    is_interpreter = job.name in programs.INTERPRETERS and len(job.launcher) > 1
    return is_interpreter and job.launcher[-1].startswith(("-", "/c"))
