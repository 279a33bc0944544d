"""The failure and the calls that a lesson is judged by."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pitfall.learn import safety
from pitfall.learn.command.tool_names import runs_commands
from pitfall.memory.projects import folder_of
from pitfall.records.call import ROOT
from pitfall.records.journal import Evidence
from pitfall.records.lesson import Fix, Lesson
from pitfall.store.store import Store

_MAX_FAILURES = 10
_MAX_SEARCHED = 100  # for the episode in which a fix was learned
_MAX_OFFERED = 9  # one for each digit
_SHORTENED_OUTPUT = r"(?: 2>&1)?(?: \| (?:head|tail)(?: -n)?(?: -?\d+)?)?$"


class Call(NamedTuple):
    tool: str
    command: str  # for a tool other than the shell, its arguments as JSON
    output: str = ""
    folder: str = ""
    failed: bool = False
    in_fix: bool = False
    top: str = ""  # the project's folder
    number: int = 0  # from 1, among the calls that can be used as the fix

    @property
    def is_shell(self) -> bool:
        return runs_commands(self.tool)

    @property
    def gist(self) -> str:
        """The command without this machine's folder, and without a closing `| tail`."""
        command = self.command.strip()
        if self.top:
            command = re.sub(rf"{re.escape(self.top)}(?![\w.-])", ROOT, command)
        return without_tail(command)

    @property
    def risk(self) -> str:
        found = safety.concerns(self.command, bool) if self.is_shell else []
        return next((x.reason for x in found if x.is_risky), "")


class Episode(NamedTuple):
    failure: Call  # its output is the symptom
    calls: list[Call]
    cure: list[Call]  # those that made up the fix that was asked about

    @property
    def passed(self) -> Call | None:
        """The one call that got past the failure, if it can be used as the fix."""
        return self.cure[0] if len(self.cure) == 1 and self.cure[0].number else None

    def numbered(self, number: int) -> Call | None:
        return next((call for call in self.calls if number and call.number == number), None)


def without_tail(command: str) -> str:
    """Without the ending that only merges and shortens its output."""
    return re.sub(_SHORTENED_OUTPUT, "", command)


def latest_episode(store: Store, lesson: Lesson) -> Evidence | None:
    """The latest that holds a fix; else the latest with any calls; else the latest failure."""
    return max(_newest_first(store, lesson, _MAX_FAILURES), key=_worth, default=None)


def episode_of(store: Store, lesson: Lesson, fix: Fix | None) -> Episode | None:
    """The latest in which `fix` got past the failure; else the one that says most."""
    project = store.projects.get(lesson.project)
    kept = _newest_first(store, lesson, _MAX_SEARCHED if fix else _MAX_FAILURES)
    return episode_among(kept, lesson, fix, (project and folder_of(store, project)) or "")


def episode_among(
    kept: Iterable[Evidence], lesson: Lesson, fix: Fix | None, top: str = ""
) -> Episode | None:
    """`kept` is newest first. With none, the failure that the lesson's file holds."""
    episodes = [_episode(one, lesson, fix, top) for one in sorted(kept, key=_worth, reverse=True)]
    if episodes:
        return max(episodes, key=lambda one: (bool(one.cure), bool(one.failure.command)))
    if example := lesson.example:
        failure = Call(example.tool, example.command, lesson.symptom, failed=True, top=top)
        return Episode(failure, [], [])
    return None


def _newest_first(store: Store, lesson: Lesson, most: int) -> list[Evidence]:
    failures = store.entries.select(lesson=lesson.id, kind="failure", limit=most)
    kept = store.evidence(failures)
    return [kept[entry.id] for entry in reversed(failures) if entry.id in kept]


def _worth(evidence: Evidence) -> tuple[bool, bool]:
    return any(call.get("in_fix") for call in evidence.episode), bool(evidence.episode)


def _episode(evidence: Evidence, lesson: Lesson, fix: Fix | None, top: str) -> Episode:
    calls, offered = [], 0
    for call in (_call(row, top) for row in evidence.episode):
        # One that was cut short, or that spans lines, would not run as it is told.
        is_usable = not call.failed and call.gist and "\n" not in call.gist
        if is_usable and offered < _MAX_OFFERED:
            offered += 1
            call = call._replace(number=offered)
        calls.append(call)
    symptom = evidence.symptom or lesson.symptom
    failure = Call(evidence.tool, evidence.command, symptom, failed=True, top=top)
    return Episode(failure, calls, _cure(calls, fix) if fix else [])


def _call(row: Mapping[str, Any], top: str) -> Call:
    tool, command, output, folder = (str(row.get(name, "")) for name in Call._fields[:4])
    return Call(
        tool, command, output, folder, bool(row.get("failed")), bool(row.get("in_fix")), top
    )


def _cure(calls: list[Call], fix: Fix) -> list[Call]:
    """Empty unless this episode shows that very fix."""
    passed = [call for call in calls if not call.failed]
    if not fix.key:
        return [call for call in passed if without_tail(call.command) == fix.command][:1]
    if fix.is_an_answer:
        return [call for call in passed if fix.command and fix.command in call.command][:1]
    cure = [call for call in passed if call.in_fix]
    said = " ".join(f"{call.tool} {call.command}" for call in cure)
    if fix.command:
        marks = " ".join((*fix.steps, fix.command)).split()
    else:
        marks = [part.what.partition("=")[0] for part in fix.parts if part.kind != "omit"]
    if not (fix.command or fix.parts):
        return []
    return cure if all(mark in said for mark in marks if "…" not in mark) else []
