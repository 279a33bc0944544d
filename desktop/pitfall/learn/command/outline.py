"""A job as a fix names it: without the files, texts and code of one task."""

from pitfall.learn.command.job import Job


def launcher(job: Job) -> list[str]:
    """Without inline code's option, or a `timeout 60`, which agents add and drop freely."""
    words = list(job.launcher)
    if job.wrappers and "incidental" in job.wrappers[0].traits:
        del words[: 1 + len(job.wrappers[0].arguments)]
    is_inline = words[-1].startswith("-") or words[-1].lower() == "/c"
    return words[:-1] or words if is_inline or (job.script and job.is_scratch) else words


def opening(job: Job) -> list[str]:
    """The words that say which program does what, such as `uv run pytest` or `npm run build`."""
    return [*launcher(job), *job.arguments[: job.past_verb]]


def rest(job: Job) -> tuple[str, ...]:
    """The arguments after its opening."""
    return job.arguments[job.past_verb :]


def joined(words: list[str]) -> str:
    return " ".join(f'"{word}"' if " " in word or "*" in word else word for word in words)
