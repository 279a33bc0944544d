"""The sessions that the harnesses have on disk: mining them, and searching what was said."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from pitfall.harnesses import fields, installable, named
from pitfall.harnesses.logs import Log, Reading, logs_of
from pitfall.learn.command.parsed_call import command_of
from pitfall.memory.exchange.mining import Miner, MiningReport
from pitfall.memory.projects import project_at
from pitfall.memory.search.transcripts import Question, SessionHit
from pitfall.records.call import runs_commands
from pitfall.records.change import PERSON, Actor
from pitfall.records.errors import NotFound, Refused, Stale
from pitfall.records.event import Event
from pitfall.records.ids import digest
from pitfall.records.phrases import Phrase
from pitfall.records.project import Project
from pitfall.records.secrets import mask
from pitfall.store.disk import atomic
from pitfall.store.store import Store

__all__ = ["MiningReport", "SessionHit", "mine", "session_hits", "unmined"]

_SEARCH_SECONDS = 1.5


class _Session(NamedTuple):
    log: Log
    start: Event
    project: Project


def unmined(store: Store) -> dict[str, int]:
    """By harness, how many logs are new or have grown since they were mined. Opens none of them."""
    marks, counts = _Marks(store), dict[str, int]()
    for log in logs_of(installable()):
        if not marks.has(log):
            counts[log.harness.name] = counts.get(log.harness.name, 0) + 1
    return counts


def mine(
    store: Store,
    *,
    project: Project | None = None,
    current: Project | None = None,
    harnesses: Iterable[str] = (),
    session: str = "",
    most_sessions: int | None = None,
    most_notes: int | None = None,
    actor: Actor = PERSON,
    progress: Callable[[int, int], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> MiningReport:
    """Learns from `project`'s sessions, or from all with those of `current` first.

    `session` is an id or its beginning, and `most_sessions` keeps the newest. `progress` hears
    the bytes read and the bytes in all. What was learned before `cancelled` said so is kept.
    """
    marks, miner, problems = _Marks(store), Miner(store, actor, most_notes), list[str]()
    current, is_cancelled = project or current, cancelled or bool
    logs = logs_of([named(name) for name in dict.fromkeys(harnesses)] or installable())
    fresh = [log for log in logs if session or not marks.has(log)]
    found = _sessions(store, fresh, project, problems, is_cancelled, marks)
    chosen = _chosen(found, session, most_sessions)
    chosen.sort(key=lambda x: (not current or x.project.id != current.id, x.start["time"]))
    done, skipped, total = 0, 0, sum(each.log.size for each in chosen)

    def proceed(position: int) -> bool:
        if progress:
            progress(min(done + position, total), total)
        return not is_cancelled()

    for log, start, owner in chosen:
        if not proceed(0):
            break
        reading = Reading(log, proceed)
        try:
            miner.learn(owner, start, reading.items())
        except (OSError, Refused, Stale) as error:  # one log must not bar the way to the others
            problems.append(f"{log.path}: {getattr(error, 'strerror', error)}")
        else:
            if reading.unread:
                problem = "{path}: calls with no known outcome: {n}"
                problems.append(Phrase(problem, path=log.path, n=reading.unread))
            if not reading.stopped and not miner.has_left_notes:
                marks.add(log, miner.actor.batch)
        done, skipped = done + log.size, skipped + reading.skipped
    return miner.report(current)._replace(
        unchanged=len(logs) - len(fresh),
        skipped_rows=skipped,
        problems=tuple(problems),
        cancelled=is_cancelled(),
    )


def session_hits(
    store: Store, query: str, project: Project, limit: int = 3, but_not: str = ""
) -> list[SessionHit]:
    """What was said in the project's sessions other than `but_not`: the best message of each.

    The logs themselves are searched, newest first and for a bounded time, so that the store need
    keep no copy of a conversation.
    """
    question, deadline = Question(query), time.monotonic() + _SEARCH_SECONDS
    if not limit or not question.words:
        return []

    def is_late() -> bool:
        return time.monotonic() > deadline

    hits, forgotten = [], store.changes.buried_at(project.id)
    for log, start, _ in _sessions(store, logs_of(installable()), project, [], is_late):
        if start["session"] == but_not or start["agent"] or start["time"] <= forgotten:
            continue
        try:
            items = Reading(log, lambda _: not is_late()).items(question.may_be_in)
            hits += question.best(start, items)
        except OSError:
            continue
    return sorted(hits, key=lambda hit: -hit.score)[:limit]


def recent_commands(store: Store, project: Project | None) -> list[str]:
    """Masked, from the logs of the project's latest sessions, read for a bounded time."""
    deadline, commands = time.monotonic() + _SEARCH_SECONDS, []

    def is_late() -> bool:
        return time.monotonic() > deadline

    for log, _, _ in islice(_sessions(store, logs_of(installable()), project, [], is_late), 20):
        with suppress(OSError):
            items = Reading(log, lambda _: not is_late()).items()
            calls = (x for x in items if x["event"] == "call" and runs_commands(x["tool"]))
            commands += [command_of(call["tool"], call["arguments"]) for call in calls]
    return [mask(command[:2000]) for command in dict.fromkeys(commands) if command]


def _sessions(
    store: Store,
    logs: list[Log],
    project: Project | None,
    problems: list[str],
    is_cancelled: Callable[[], bool],
    marks: "_Marks | None" = None,
) -> Iterator[_Session]:
    owner_of = cache(partial(project_at, store))
    for log in logs:
        if is_cancelled():
            return
        try:
            start = Reading(log).start()
            owner = owner_of(start["cwd"]) if start else None
        except (OSError, ValueError) as error:
            problems.append(f"{log.path}: {getattr(error, 'strerror', error)}")
            continue
        if not start or not owner:
            problems.append(Phrase("{path}: it names no session or no folder", path=log.path))
            if marks:
                marks.add(log, "")
        elif owner.mode != "ignored" and (not project or owner.id == project.id):
            yield _Session(log, start, owner)


def _chosen(found: Iterable[_Session], wanted: str, most: int | None) -> list[_Session]:
    """A subagent's log comes with its session."""
    sessions = [
        each
        for each in found
        if each.start["session"]
        .removeprefix("session-")
        .startswith(wanted.removeprefix("session-"))
    ]
    if wanted and not sessions:
        raise NotFound(
            "No log here is of the session {wanted!r}. Leave the id out.", wanted=wanted[:80]
        )
    newest = set(list(dict.fromkeys(each.start["session"] for each in sessions))[:most])
    return [each for each in sessions if each.start["session"] in newest]


class _Marks:
    """Which logs were mined, in the cache. Without it they are read again and add nothing."""

    def __init__(self, store: Store) -> None:
        self._path = os.path.join(store.root, "cache", "mined.ndjson")
        rows = map(fields.parse_or_empty, (atomic.read(self._path) or b"").splitlines())
        is_undone = cache(store.changes.is_undone)
        self._read = {
            fields.text(row, "log") for row in rows if not is_undone(fields.text(row, "batch"))
        }

    def has(self, log: Log) -> bool:
        return self._key(log) in self._read

    def add(self, log: Log, batch: str) -> None:
        row = json.dumps({"log": self._key(log), "batch": batch})
        atomic.append_lines(self._path, row.encode() + b"\n", durable=False)

    @staticmethod
    def _key(log: Log) -> str:
        return digest(log.path, str(log.size), str(log.modified))
