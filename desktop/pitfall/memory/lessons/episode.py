"""A failure and the calls after it, as the evidence kept them, for a person to judge by."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pitfall.learn import safety
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import parse_call
from pitfall.records.call import ROOT, Call, runs_commands
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.text import clip
from pitfall.store.store import Store

_MAX_FAILURES = 10
_MAX_SEARCHED = 100  # for the episode in which a fix was learned
_MAX_OFFERED = 9  # one for each digit
_SHORT, _LONGEST = 90, 240  # characters of a call in a pair
_SHORTENED_OUTPUT = r"(?: 2>&1)?(?: \| (?:head|tail)(?: -n)?(?: -?\d+)?)?$"
_STATEMENT = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|(?!&&|\|\|)[^;\n])++"""


class Happening(NamedTuple):
    entry: Entry
    evidence: Evidence | None  # None once it has expired


class KeptCall(NamedTuple):
    tool: str
    command: str  # for a tool other than the shell, its arguments as JSON
    output: str = ""
    folder: str = ""
    time: str = ""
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
        if self.top and self.top in command:
            command = re.sub(rf"{re.escape(self.top)}(?![\w.-])", ROOT, command)
        return without_tail(command)

    @property
    def text(self) -> str:
        """The gist, after the tool's name if that is not the shell."""
        return self.gist if self.is_shell else f"{self.tool} {self.gist}"

    @property
    def risk(self) -> str:
        found = safety.concerns(self.command, bool) if self.is_shell else []
        return next((x.reason for x in found if x.is_risky), "")


class KeptEpisode(NamedTuple):
    failure: KeptCall  # its output is the symptom
    calls: list[KeptCall]  # those that bear on it
    cure: list[KeptCall]  # those that made up the fix that was asked about
    entry: Entry | None = None  # the failure's; None if only the lesson's file has it

    @property
    def passed(self) -> KeptCall | None:
        """The one call that got past the failure, if it can be used as the fix."""
        return self.cure[0] if len(self.cure) == 1 and self.cure[0].number else None

    def numbered(self, number: int) -> KeptCall | None:
        return next((call for call in self.calls if number and call.number == number), None)


class Pair(NamedTuple):
    """The call that failed beside the one that worked, each cut to what matters."""

    failed: str
    worked: str  # a line for each call; empty if the episode does not show the fix


def without_tail(command: str) -> str:
    """The command without an ending that only merges and shortens its output."""
    return re.sub(_SHORTENED_OUTPUT, "", command)


def failures_of(store: Store, lessons: Iterable[Lesson]) -> dict[str, list[Happening]]:
    """By lesson, its latest failures, newest first. Each file of evidence is read once."""
    entries = {
        x.id: store.entries.select(
            lesson=x.id, kind="failure", limit=_MAX_SEARCHED if x.fixes else _MAX_FAILURES
        )
        for x in lessons
    }
    kept = store.evidence(entry for found in entries.values() for entry in found)
    return {
        key: [Happening(entry, kept.get(entry.id)) for entry in reversed(found)]
        for key, found in entries.items()
    }


def latest_episode(store: Store, lesson: Lesson) -> Evidence | None:
    """The latest that holds a fix; else the latest with any calls; else the latest failure."""
    failures = failures_of(store, [lesson])[lesson.id][:_MAX_FAILURES]
    return max((x.evidence for x in failures if x.evidence), key=_worth, default=None)


def episode_among(
    failures: Iterable[Happening], lesson: Lesson, fix: Fix | None, top: str = ""
) -> KeptEpisode | None:
    """Of failures that are newest first, the latest that `fix` got past; else the most telling.

    If none has kept its evidence, the failure that the lesson's file holds.
    """
    kept = [(x.entry, x.evidence) for x in failures if x.evidence and x.entry.kind == "failure"]

    def merit(pair: tuple[Entry, Evidence]) -> tuple[bool, ...]:
        shows_fix = fix is not None and bool(_cure(_calls(pair[1], top), fix))
        return shows_fix, bool(pair[1].command), *_worth(pair[1])

    if kept:
        return _episode(*max(kept, key=merit), lesson, fix, top)
    if example := lesson.example:
        failure = KeptCall(example.tool, example.command, lesson.symptom, failed=True, top=top)
        return KeptEpisode(failure, [], [])
    return None


def _worth(evidence: Evidence) -> tuple[bool, bool]:
    return any(call.get("in_fix") for call in evidence.episode), bool(evidence.episode)


def _episode(
    entry: Entry, evidence: Evidence, lesson: Lesson, fix: Fix | None, top: str
) -> KeptEpisode:
    symptom = evidence.symptom or lesson.symptom
    failure = KeptCall(evidence.tool, evidence.command, symptom, "", entry.time, True, top=top)
    calls, offered = [], 0
    for call in _without_bystanders(_calls(evidence, top), failure, lesson, fix):
        # One that was cut short, or that spans lines, would not run as it is told.
        is_usable = not call.failed and call.gist and "\n" not in call.gist
        if is_usable and offered < _MAX_OFFERED:
            offered += 1
            call = call._replace(number=offered)
        calls.append(call)
    return KeptEpisode(failure, calls, _cure(calls, fix) if fix else [], entry)


def _calls(evidence: Evidence, top: str) -> list[KeptCall]:
    def call(row: Mapping[str, Any]) -> KeptCall:
        tool, command, output, folder, time = (str(row.get(x, "")) for x in KeptCall._fields[:5])
        failed, in_fix = bool(row.get("failed")), bool(row.get("in_fix"))
        return KeptCall(tool, command, output, folder, time, failed, in_fix, top)

    return list(map(call, evidence.episode))


def _without_bystanders(
    calls: list[KeptCall], failure: KeptCall, lesson: Lesson, fix: Fix | None
) -> list[KeptCall]:
    """The fix, other goes at the failed job, set-up, and what let another tool pass."""
    cure = _cure(calls, fix) if fix else []
    if all(call.in_fix or call in cure for call in calls):
        return calls
    opening = lesson.example.job if lesson.example else ""
    failed = [job for job in _jobs(failure) if job.activity != "nothing"]
    titles = {job.title for job in failed if job.name in opening} or {x.title for x in failed}

    def is_a_go(call: KeptCall) -> bool:
        return call.in_fix or call in cure or any(job.title in titles for job in _jobs(call))

    def prepares(call: KeptCall, following: list[KeptCall]) -> bool:
        activities = {job.activity for job in _jobs(call)}
        is_right_before = "write" not in activities and any(x.in_fix for x in following[:1])
        return (is_right_before and not failure.is_shell) or bool(
            activities & {"set-up", "install"}
        )

    return [x for at, x in enumerate(calls) if is_a_go(x) or prepares(x, calls[at + 1 :])]


def _jobs(call: KeptCall) -> tuple[Job, ...]:
    return parse_call(Call("", call.tool, {"command": call.command})).jobs


def _cure(calls: list[KeptCall], fix: Fix) -> list[KeptCall]:
    """The calls that made up `fix`. Empty unless they show that very fix."""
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


def pair_of(lesson: Lesson, fix: Fix | None, episode: KeptEpisode | None) -> Pair:
    if episode is None:
        return Pair("", "")
    failure, cure = episode.failure, episode.cure
    about = fix.command if fix and cure else f"{lesson.title} {failure.output}"
    moves = bool(fix and any(part.kind == "folder" for part in fix.parts))
    steps = " ".join(fix.steps) if fix else ""

    def cut(call: KeptCall, other: KeptCall, about: str) -> str:
        return _statement(call.gist, about, moves) if call.is_shell else _arguments(call, other)

    worked = [cut(call, failure, steps) for call in cure[:-1]]
    worked += [cut(call, failure, about) for call in cure[-1:]]
    if len(cure) == 1 and fix and cure[0].is_shell:  # set-up and job were one call
        worked[:0] = [step for step in fix.steps if step not in worked[0]]
    return Pair(cut(failure, cure[-1] if cure else failure, about), "\n".join(worked))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w.*=-]+", text))


def _statement(command: str, about: str, keeps_cd: bool) -> str:
    """Of a long script, the statement that has most words of `about`."""
    if len(command) <= _SHORT and "\n" not in command:
        return command
    # What follows a single `&` or `|` belongs to its statement.
    parts = [part.strip(" &|") for part in re.findall(_STATEMENT, command) if part.strip(" &|")]
    wanted = _words(about)
    shared = [0 if part.startswith("echo ") else len(_words(part) & wanted) for part in parts]
    if not any(shared):
        return clip(command, _LONGEST)
    at = shared.index(max(shared))
    moves = [n for n in range(at) if keeps_cd and parts[n].startswith("cd ")][-1:]
    before = "".join(f"{parts[n]} && " for n in moves) + "… " * (at > len(moves))
    return before + clip(without_tail(parts[at]), _LONGEST) + " …" * (at < len(parts) - 1)


def _arguments(call: KeptCall, other: KeptCall) -> str:
    """A tool's name and arguments. Of many, those that `other` does not share."""
    try:
        own, others = (dict(json.loads(one.gist)) for one in (call, other))
    except (ValueError, TypeError):
        return clip(f"{call.tool} {call.gist}", _LONGEST)
    differing = {name: value for name, value in own.items() if others.get(name) != value}
    shown = own if len(call.gist) <= _SHORT or own == others else differing
    said = (
        f"{name}={clip(json.dumps(v, ensure_ascii=False), _SHORT)}" for name, v in shown.items()
    )
    return " ".join((call.tool, *said)) + " …" * (shown != own)
