"""A signature keeps what identifies a cause and masks what varies."""

import re
from itertools import pairwise

from pitfall.learn.command.job import Job
from pitfall.learn.command.words import file_name, is_path

_SPEAKERS = (
    r"(?:(?:\S*[/\\])?(?:(?:ba|z|da)?sh|python[\d.]*|node)(?:\.exe)?: |(?:line )?\d+: |-c: |E +"
    r"|\[[^\]]{1,200}\]:? |(?i:error|fatal): |\d[\d:.,TZ/-]{5,} )+"
)
_BRANCH = r"\b(branch|ref|worktree)(?:: \S+| ['\"`]\S+)"
_WORD = r"[^\s'\"`‘’“”()\[\],;]+"
_NUMBER = r"0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f-]{7,}\b|\\[ux][0-9a-f]+|(?<![a-z\d])\d[\d.:-]*"
_SMALL_WORDS = ("an", "as", "at", "be", "by", "in", "is", "it", "ms", "no", "of", "on", "or", "to")
_MAX_WORDS = 9
_MIN_WORDS = 4


def rule_signature(group: str, key: str, job: Job, program: str = "") -> str:
    """A key that is a whole message is masked like one."""
    is_message = len(key.split()) > _MIN_WORDS
    kept = _telling_words(key, job) if is_message else [key]
    return f"{group}:{' '.join([program, *kept]).strip().lower()}"


def message_signature(line: str, job: Job) -> str:
    """For a complaint that no rule knows. A vague one is told apart by the job that made it."""
    kept = _telling_words(line, job)
    owner = " ".join(job.title.split()[: 2 if "unlisted" in job.traits else None])
    return f"said:{owner + ': ' if len(kept) < _MIN_WORDS else ''}{' '.join(kept)}"


def work_signature(line: str, file: str) -> str:
    """For a fault of the code. The file's folder is left out, since each runner prints another."""
    return f"work:{file_name(file)}: {' '.join(_telling_words(line, Job('')))}"


def _telling_words(line: str, job: Job) -> list[str]:
    speakers = re.match(_SPEAKERS, line)
    message = re.sub(_BRANCH, r"\1", line[speakers.end() if speakers else 0 :].lower())
    values = {word for option, word in pairwise(job.arguments) if option.startswith("--")}
    operands = (*job.operands, *job.verb.split()[1:])  # an unknown program's may be among its verbs
    targets = {file_name(word).lower() for word in operands if word not in values}
    masked = (_masked(word, targets) for word in re.findall(_WORD, message))
    return [word for word in masked if word][:_MAX_WORDS]


def _masked(word: str, targets: set[str]) -> str:
    word = word.rpartition("::")[2].strip(".:!?")
    if is_path(word.partition(":")[0]) or is_path(word) or word in targets or word[1:2] == ":":
        return ""
    if word.startswith("-"):
        return word.partition("=")[0]
    word = re.sub(_NUMBER, "", word)
    says_something = any(char.isalpha() for char in word) and word not in _SMALL_WORDS
    return word.removesuffix("s") if says_something and len(word) > 1 else ""
