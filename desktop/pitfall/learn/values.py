"""Which values of variables and options may be kept. One that cures a failure is often a key."""

import re

from pitfall.learn.command.job import Job, is_assignment

_PLAIN_VALUE = (
    r"\.?[a-z][a-zA-Z]{0,20}(?:[-_,:.][a-z][a-zA-Z]{0,20}){0,8}|[A-Z]{1,8}|[A-Z][a-z]{1,11}"
    r"|-?\d{1,4}(?:\.\d{1,3}){0,3}[a-zA-Z]?|\$\w+|--[-a-z]{1,40}(?:=\d{1,6})?"
    r"|(?i:(?:\w{1,5}\.)?utf-?8|cp\d{3,4}|latin-?1|(?:amd|arm|aarch|x86_)64|c\+\+\d\d)"
    r"|\w+://(?:localhost|127\.0\.0\.1)(?::\d+)?[a-z\d/_-]{0,20}"
)
_PLAIN_PATH_PART = (
    r"[.~]{0,2}|\$[({]?\w+[)}]?|<root>|[.@]?[A-Za-z]?[a-z_.*-]{0,24}[\d.]{0,6}[a-z_.-]{0,12}"
)


def shown(value: str) -> str:
    """A path, a small number or a plain word as it is. Anything else may be a secret: `…`."""
    bare = value.strip("'\"")
    is_path = "/" in bare or "\\" in bare or re.fullmatch(r"[\w.*-]{0,40}\.[a-z]{1,5}", bare)
    parts = re.split(r"[/\\:]", bare)
    is_plain_path = is_path and all(re.fullmatch(_PLAIN_PATH_PART, part) for part in parts)
    return value if not bare or is_plain_path or re.fullmatch(_PLAIN_VALUE, bare[:200]) else "…"


def assignment_shown(assignment: str) -> str:
    """`NAME=value` or `--option=value`, without a value that may be a secret."""
    name, equals, value = assignment.partition("=")
    return name + equals + value[: len(value) - len(value.lstrip())] + shown(value.strip())


def text_of(job: Job) -> str:
    """The job as it was typed, with its variables, and without values that may be secrets."""
    words = (*job.variables, *job.typed)
    is_named = (word.startswith(("-", "$env:")) or is_assignment(word) for word in words)
    pairs = zip(words, is_named, strict=True)
    return " ".join(assignment_shown(word) if named else word for word, named in pairs).strip()
