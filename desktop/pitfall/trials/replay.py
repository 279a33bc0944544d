"""Runs a trace of tool calls through the live code, in a scratch store."""

import gzip
import json
import os
import statistics
import tempfile
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, groupby
from typing import Any, NamedTuple

from pitfall.learn.command.places import is_absolute, place_of
from pitfall.memory import rulebook
from pitfall.memory.capture.calls import call_id
from pitfall.memory.gate import Gate
from pitfall.memory.live import dispatch
from pitfall.records import times
from pitfall.records.errors import NotFound, Refused, Unreadable
from pitfall.records.event import Event
from pitfall.records.ids import digest, session_id
from pitfall.records.text import well_formed
from pitfall.store.disk import atomic
from pitfall.store.store import Store

_MAX_ROW_BYTES = 16 * 1024 * 1024
_TYPES: dict[str, Any] = {
    "project": str, "session": str, "seq": int, "tool": str, "arguments": dict, "output": str,
    "exit_code": int | None, "is_error": bool,
}  # fmt: skip
_DEFAULTS: dict[str, Any] = {"arguments": {}, "output": "", "exit_code": None, "is_error": False}


class Replay(NamedTuple):
    rows: list[dict[str, Any]]  # one for each call that ended up in a lesson
    sessions: int
    calls: int
    failures: int
    lessons: int
    fixes: int  # lessons with a fix that would be told
    repeats: int  # failures whose lesson had happened in an earlier session
    forewarned: int  # the repeats whose session was briefed with that lesson
    briefings: dict[str, str]  # by session

    @property
    def median_briefing(self) -> int:
        """In bytes."""
        return int(statistics.median(self._sizes))

    @property
    def largest_briefing(self) -> int:
        return max(self._sizes)

    @property
    def _sizes(self) -> list[int]:
        return [len(text.encode()) for text in self.briefings.values()] or [0]


def replay(path: str | os.PathLike[str], specific_rules: bool = True) -> Replay:
    """Without `specific_rules`, every lesson must come from the agent's behaviour."""
    with tempfile.TemporaryDirectory(prefix="pitfall-replay-") as root:
        if not specific_rules:
            _switch_off_specific_rules(root)
        calls: dict[str, tuple[str, int]] = {}
        briefings: dict[str, str] = {}
        first = datetime.now(UTC)
        clock = (times.stamp(first + timedelta(milliseconds=tick)) for tick in count())
        for (project, session), rows in groupby(_rows(os.fspath(path)), _whose):
            top = _empty_checkout(root, project)
            shared: Event = {"session": session, "cwd": top, "harness": "replay"}
            briefings[session] = dispatch.handle(
                root, shared | {"event": "start", "time": next(clock)}
            )
            for row in rows:
                event = shared | _call(row) | {"time": next(clock)}
                event["cwd"] = _folder_in(top, project, row)
                calls[call_id(event)] = (session, row["seq"])
                dispatch.handle(root, event)
            dispatch.handle(root, shared | {"event": "end", "time": next(clock)})
        with Store(root) as store:
            return _report(store, calls, briefings)


def _switch_off_specific_rules(root: str) -> None:
    """As a user would: by rules with their ids that match nothing."""
    specific = (rule for rule in rulebook.load(root).rules if rule.verdict != "ordinary")
    off = [{"id": rule.id, "verdict": "ordinary", "needles": ["\a\a"]} for rule in specific]
    atomic.replace(os.path.join(root, "rules", "off.yaml"), json.dumps(off).encode())


def _empty_checkout(root: str, project: str) -> str:
    """Stands for the project, whose own folder may be on this disk and is never read."""
    name = project.replace("\\", "/").rstrip("/").rpartition("/")[2]
    name = name if name.replace("-", "").replace("_", "").isalnum() else "project"
    top = os.path.join(root, "projects", digest(project), name[:100])
    os.makedirs(os.path.join(top, ".git"), exist_ok=True)
    return top


def _folder_in(top: str, project: str, row: dict[str, Any]) -> str:
    place = place_of(str(row.get("cwd") or project), project)
    return (
        top
        if is_absolute(place) or place.startswith("..")
        else os.path.join(top, place).rstrip("/\\")
    )


def _whose(row: dict[str, Any]) -> tuple[str, str]:
    return row["project"], row["session"]


def _call(row: dict[str, Any]) -> Event:
    return {
        "event": "call",
        "call_id": str(row["seq"]),
        "agent": "subagent" if row.get("subagent") is True else "",
        "tool": row["tool"].lower(),
        "arguments": row["arguments"],
        "output": row["output"],
        "exit_code": row["exit_code"],
        "is_error": row["is_error"],
        "timed_out": row.get("timed_out") is True,
    }


def _report(store: Store, calls: dict[str, tuple[str, int]], briefings: dict[str, str]) -> Replay:
    told = {entry.session: entry.told for entry in store.entries.select(kind="briefing")}
    first_session: dict[str, str] = {}
    rows, repeats, forewarned = [], 0, 0
    failures = store.entries.select(kind="failure")
    linked, evidence = {entry.id: entry.lesson for entry in failures}, store.evidence(failures)
    for key, (session, seq) in calls.items():
        if linked.get(key) and (found := store.lessons.find(linked[key])):
            lesson, episode = store.lessons.survivor(found).id, evidence[key].episode
            fixed_by = [calls[call["proof"]][1] for call in episode if "proof" in call]
            was_told = lesson in told.get(session_id(session), ())
            rows.append(
                {
                    "session": session,
                    "seq": seq,
                    "lesson": lesson,
                    "fixed_by": fixed_by,
                    "forewarned": was_told,
                }
            )
            if first_session.setdefault(lesson, session) != session:
                repeats, forewarned = repeats + 1, forewarned + was_told
    lessons = store.lessons.select(kinds=["pitfall"])
    fixes = sum(told.fix is not None for told in Gate(store).tell_all(lessons))
    counts = (
        len(briefings),
        len(calls),
        len(failures),
        len(lessons),
        fixes,
        repeats,
        forewarned,
    )
    return Replay(rows, *counts, briefings)


def _rows(path: str) -> Iterator[dict[str, Any]]:
    try:
        with (gzip.open if path.lower().endswith(".gz") else open)(path, "rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_ROW_BYTES + 1), b""), 1):
                if line.strip():
                    yield _row(path, number, line)
    except FileNotFoundError:
        raise NotFound(f"There is no trace at {path}. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise Refused(
            f"Cannot read {path} ({error}). Give an .ndjson or .ndjson.gz file."
        ) from None


def _row(path: str, number: int, line: bytes) -> dict[str, Any]:
    if len(line) > _MAX_ROW_BYTES:
        raise Unreadable(path, number, "the row is over the limit of 16 MB")
    try:
        row = {**_DEFAULTS, **json.loads(line.decode("utf-8-sig"))}
    except UnicodeDecodeError:
        raise Unreadable(path, number, "it is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, TypeError, RecursionError):
        raise Unreadable(path, number, "expected one JSON object on each line") from None
    for name, kind in _TYPES.items():
        if not isinstance(row.get(name), kind):
            raise Unreadable(path, number, f"`{name}` is missing, or of the wrong type")
    return row | {name: well_formed(row[name]) for name in ("project", "session", "tool")}
