"""Live calls wait in the inbox, from where whoever holds the lock learns from them in order."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pitfall.learn.command import programs
from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.episodes import Attempt, Episode
from pitfall.learn.failure.diagnosis import diagnose
from pitfall.memory import rulebook
from pitfall.memory.capture import calls
from pitfall.memory.capture.learner import Learner
from pitfall.memory.capture.origin import Origin
from pitfall.memory.capture.session_state import SessionState
from pitfall.memory.capture.trail import Trail
from pitfall.memory.projects import project_at
from pitfall.records.call import Call
from pitfall.records.errors import Refused, Stale, Unreadable
from pitfall.records.event import Event
from pitfall.records.journal import Entry, Evidence
from pitfall.store.disk import atomic, heartbeat, inbox
from pitfall.store.store import Store

_HANGING = 1.0  # seconds of processor time
_GIVEN_UP_AFTER = 4  # calls
# What a damaged file in the inbox or the cache can cause. One must not hold up all the others.
_DAMAGE = (KeyError, IndexError, TypeError, ValueError, AttributeError)


def diagnosed(root: str, call: Call, inbox_path: str) -> Attempt:
    """A call on which a user's pattern runs away leaves the inbox, or it would stall everyone."""
    parsed = parse_call(call)
    with _discarded_if_it_hangs(inbox_path):
        return Attempt(call, parsed, diagnose(call, parsed, rulebook.load(root)))


@contextmanager
def _discarded_if_it_hangs(inbox_path: str) -> Iterator[None]:
    started = time.thread_time()
    try:
        yield
    except BaseException as error:
        if inbox_path and (isinstance(error, Exception) or time.thread_time() - started > _HANGING):
            atomic.remove(inbox_path)
        raise


def drain_inbox(store: Store, budget: float | None = None, own: Attempt | None = None) -> None:
    """For at most `budget` seconds. `own` is a call that the caller has diagnosed already."""
    deadline = None if budget is None else time.monotonic() + budget
    with store.locked():
        for path, item in inbox.take(store.root):
            if deadline is not None and time.monotonic() > deadline:
                return
            try:
                if "entries" in item:
                    _take_entries(store, item)
                else:
                    _take_call(store, path, item, own)
            except (*_DAMAGE, Refused, Stale, Unreadable) as error:
                harness = str(item.get("harness", ""))
                heartbeat.note_error(store.root, harness, f"Skipped an event: {error!r}")


def _take_entries(store: Store, item: Mapping[str, Any]) -> None:
    entries = [Entry._make(row) for row in item["entries"]]
    store.record([entry for entry in entries if not store.entries.has(entry.id)])
    for row in item.get("evidence", ()):
        store.restate(Evidence(*row))


def _take_call(store: Store, path: str, item: Any, own: Attempt | None) -> None:
    event: Event = item
    session = event.get("session", "")
    state = SessionState(store.root, session, event.get("agent", ""))
    call = calls.read_call(event, SessionState())[0]
    call = call._replace(made=tuple(item.get("made", ())), seconds=item.get("seconds", 0))
    project = project_at(store, call.root or ".")
    if project.mode == "ignored":
        return
    is_captured = calls.is_captured(call.tool, store.settings)
    if item.get("has_passed"):  # and its runs are in the record
        attempt = Attempt(call, parse_call(call))
    else:
        attempt = own if own and own.call.id == call.id else diagnosed(store.root, call, path)
        if is_captured:
            calls.record_runs(store.root, project.id, session, *attempt, state)
    rules = rulebook.load(store.root)
    trail = Trail.unpacked(state.trail(), rules)
    ended = Learner(store, rules, Origin.of(event, project)).take(attempt, trail, is_captured)
    known = [x for x in ended if x.retries] + list(filter(_is_given_up, trail.episodes))
    state.due.add_once(*(f"{x.failed.call.id} {_what_is_known(x)}" for x in known))
    state.keep_trail(trail.packed())


def _what_is_known(episode: Episode) -> str:
    """A "remedy", if the agent changed something to get past a trap, or dropped a refused job."""
    failure, retries = episode.failure, episode.retries
    if (
        not failure.is_sure
        or failure.job.is_scratch
        or failure.job.body
        or failure.nature == "guess"
    ):
        return "nothing"
    if not retries:
        return "remedy" if failure.never_ran and episode.failed.parsed.is_shell else "nothing"
    last = retries[-1]
    has_worked_on_it = any(job.activity not in programs.IDLE for _, job in last.done)
    is_changed = has_worked_on_it or last.later.parsed.text != last.failed.parsed.text
    return "remedy" if is_changed else "nothing"


def _is_given_up(episode: Episode) -> bool:
    """True once the agent has gone on to other work, with no more goes at the job."""
    work = [attempt for attempt in episode.since if not attempt.parsed.only_looks]
    is_over = not any(later.repeats(episode.failure) for later in episode.since)
    return is_over and (len(work) >= _GIVEN_UP_AFTER // 2 and len(episode.since) >= _GIVEN_UP_AFTER)


def end_episodes(store: Store, origin: Origin, trails: list[Any]) -> None:
    """Keeps the calls after each failure that is still open when its session ends."""
    rules = rulebook.load(store.root)
    for packed in trails:
        Learner(store, rules, origin).finish(Trail.unpacked(packed, rules).close())
