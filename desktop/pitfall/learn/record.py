"""The record of runs: every simple command that agents ran, as a form and an outcome.

A form is what a command has in common with other uses of it: its launcher, program and
subcommands (the opening), and the names of its variables and options (the marks).
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal, NamedTuple

from pitfall.learn.command import places
from pitfall.learn.command.job import Job, is_assignment, is_option
from pitfall.learn.command.words import joined

# "work" got under way and met the code's own faults, as a run with a failing test does.
Outcome = Literal["passed", "failed", "work", "unknown"]
KEEP_THEIR_TEXT = ("set-up", "install", "build", "test", "check")
# Marks for what the shell itself trips over, in any command.
BARE_GLOB = "=*"  # an option's value or a URL has `*` or `?`, and no quotes
BACKTICKS = "``"  # inside double quotes
MISPLACED = "../"  # a path is written as if from the root, in a folder below it
SHELL_MARKS = (BARE_GLOB, BACKTICKS, MISPLACED)

_MAX_CALLS = 100
_MAX_CLUSTER = 5  # `-rfv` is three options, and `-pS3cret` one with its value
_MAX_WORD = 80
_ID_ENDS = 15  # every line starts with its call's id


class Run(NamedTuple):
    opening: str
    marks: str = ""  # sorted, with spaces between
    folder: str = ""
    outcome: Outcome = "unknown"
    activity: str = ""  # only if it is one of KEEP_THEIR_TEXT, as is `text`
    text: str = ""
    signature: str = ""  # a digest of the cause of its failure
    blamed: str = ""  # the word of its form that the error objects to; for work, an unedited file
    # The rest is stored once for the whole call.
    time: str = ""
    session: str = ""
    seconds: int = 0
    checkout: str = ""  # a digest of the working tree's path
    is_prepared: bool = False  # something was installed or activated before it
    after: tuple["Run", ...] = ()  # those that came before it in its call

    @property
    def got_under_way(self) -> bool:
        return self.outcome in ("passed", "work")

    @property
    def variables(self) -> list[str]:
        return [mark for mark in self.marks.split() if mark.endswith("=")]

    def starts_with(self, words: str) -> bool:
        return f"{self.opening} ".startswith(f"{plain_path(words)} ")


_STORED = Run._fields.index("time")


class Claim(NamedTuple):
    """The runs that are said to fail. It is no wider than the failure that it was made from."""

    opening: str  # empty for any command
    is_prefix: bool = False  # more words may follow the opening
    marks: str = ""  # variables and options that a run must have
    is_exact: bool = False  # and it has no others
    folder: str | None = None  # None for any

    def covers(self, run: Run) -> bool:
        if self.folder not in (None, run.folder):
            return False
        is_same = run.starts_with(self.opening) if self.is_prefix else run.opening == self.opening
        if self.opening and not is_same:
            return False
        if self.is_exact:
            return run.marks == self.marks
        return set(self.marks.split()) <= set(run.marks.split())

    def __str__(self) -> str:
        if not self.opening:
            return f"… {self.marks}"
        variables = [f"{mark}…" for mark in self.marks.split() if mark.endswith("=")]
        options = [mark for mark in self.marks.split() if not mark.endswith("=")]
        return " ".join(filter(None, (*variables, self.opening, *options)))


def run_of(job: Job) -> Run:
    """The form and folder of a job, with no outcome yet."""
    words = (word for word in job.opening if not is_assignment(word))
    wrapper = job.launcher[:1] if job.launcher[0] not in job.plain_launcher else ()
    opening = joined([word[:_MAX_WORD] for word in (*wrapper, *words)])
    names = (word.partition("=")[0] for word in (*job.variables, *job.launcher) if "=" in word)
    marks = {f"{name}=" for name in names if name.isidentifier()}
    marks.update(mark_of(word) for word in job.typed[len(job.launcher) :] if is_option(word))
    marks.update(_shell_marks(job))
    return Run(plain_path(opening), " ".join(sorted(marks)), job.folder)


def plain_path(words: str) -> str:
    """`./bin/x` as `bin/x`. `./x` stays, since `x` is a program on the PATH."""
    return words[2:] if re.match(r"\./\S*/", words) else words


def mark_of(option: str) -> str:
    """The name of an option as it was typed, without its value."""
    name = option.partition("=")[0]
    has_value = not name.startswith("--") and not name[1:].replace("-", "").isalpha()
    is_jumbled = not name.startswith("--") and len(name) > _MAX_CLUSTER and not name.islower()
    return name[:2] if has_value or is_jumbled else name[:_MAX_WORD]


def _shell_marks(job: Job) -> Iterator[str]:
    for word in job.typed:
        is_bare = not any(sign in word for sign in "'\"\\$")
        if is_bare and re.search(r"^-[\w-]+=.*\*|\w\?\w+=", word):
            yield BARE_GLOB
        if word[:1] == '"' and "$(" not in word and "`" in word.replace("\\`", ""):
            yield BACKTICKS
        if job.folder and word.strip("'\"").removeprefix("./").startswith(f"{job.folder}/"):
            yield from [MISPLACED] * (not places.is_absolute(job.folder))


def changes_environment(job: Job | Run) -> bool:
    """True for an install, an export or an activation, after which more may work than before."""
    first, second, *_ = (*job.text.split(), "", "")
    is_activation = first in ("source", ".", "set") or second in ("activate", "use")
    is_export = job.text.startswith(("export ", "$env:"))
    return job.activity == "install" or (job.activity == "set-up" and (is_activation or is_export))


def brings_programs(job: Job | Run) -> bool:
    """True if a program or a module that was missing may be found after it."""
    return changes_environment(job) and (
        "PATH" in job.text or "=" not in job.text or job.activity == "install"
    )


def stored(run: Run) -> list[str]:
    """A run as its call's row holds it: its first fields, less the empty ones at the end."""
    values = [str(value) for value in run[:_STORED]]
    while not values[-1]:
        values.pop()
    return values


class Record:
    """One project's latest calls, a line of JSON each. Only the lines asked about are parsed."""

    def __init__(self, lines: bytes = b"") -> None:
        self._lines = lines
        self._calls: dict[bytes, list[Run]] = {}
        self._found: dict[tuple[str, int], list[Run]] = {}

    def starting(self, words: str) -> list[Run]:
        """The latest runs whose opening starts with these words, oldest first."""
        runs = self._holding('["' + _escaped(plain_path(words)))
        return [run for run in runs if run.starts_with(words)]

    def marked(self, mark: str) -> list[Run]:
        return [run for run in self._holding(mark) if mark in run.marks.split()]

    def failing(self, signature: str) -> list[Run]:
        return [run for run in self._holding(signature) if run.signature == signature]

    def of_activity(self, activity: str, most: int) -> list[Run]:
        return [run for run in self._holding(f'"{activity}"', most) if run.activity == activity]

    def of_session(self, session: str) -> list[Run]:
        return self._holding(f'"session":"{_escaped(session)}"', len(self._lines))

    def folders(self, opening: str) -> Counter[str]:
        """How often that opening has got under way in each folder of the project."""
        runs = (run for run in self.starting(opening) if run.got_under_way)
        return Counter(run.folder for run in runs if not places.is_absolute(run.folder))

    def _holding(self, text: str, most: int = _MAX_CALLS) -> list[Run]:
        if (text, most) not in self._found:
            # By id, since a sync tool's copy, git's merge and a log's sweep each repeat calls.
            lines = {line[:_ID_ENDS]: line for line in islice(self._lines_with(text), most)}
            self._calls |= {x: list(_runs_in(lines[x])) for x in lines.keys() - self._calls.keys()}
            runs = [run for key in reversed(lines) for run in self._calls[key]]
            self._found[text, most] = sorted(runs, key=lambda run: run.time)
        return self._found[text, most]

    def _lines_with(self, text: str) -> Iterator[bytes]:
        """Newest first."""
        data, needle, start = self._lines, text.encode("utf-8", "replace"), len(self._lines)
        while (at := data.rfind(needle, 0, start)) >= 0:
            start, end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
            yield data[start : end if end >= 0 else None]


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _runs_in(line: bytes) -> Iterator[Run]:
    """None for a torn or foreign line."""
    try:
        row: dict[str, Any] = json.loads(line)
        call = (str(row["time"]), str(row.get("session", "")), int(row.get("seconds", 0)))
        checkout, is_prepared = str(row.get("checkout", "")), bool(row.get("prepared"))
        listed = [[*map(str, values), *[""] * _STORED][:_STORED] for values in row["runs"]]
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return
    after: tuple[Run, ...] = ()
    for values in listed:
        run = Run._make((*values, *call, checkout, is_prepared, after))
        yield run
        after, is_prepared = (*after, run), is_prepared or changes_environment(run)
