"""When an agent needs its person: it is stuck on one failure, or it cannot remove the cause."""

from collections.abc import Iterable
from itertools import pairwise, takewhile
from typing import NamedTuple

from pitfall.memory import rulebook
from pitfall.memory.reports.sessions import Session, SessionRuns
from pitfall.records import times
from pitfall.records.call import runs_commands
from pitfall.records.ids import digest
from pitfall.records.journal import Entry
from pitfall.records.lesson import Lesson
from pitfall.store.store import Store

STUCK_AFTER = 4  # tries
_MAX_LOOKED_AT = 50
_AT_ONCE, _LONGEST_SPAN = 2, 300  # seconds
_HALF = 8  # of a target: what the call was aimed at, then the whole call


class Stuck(NamedTuple):
    """A session whose latest failures are one failure, with no pass between or since."""

    session: str
    project: str
    harness: str
    times: int
    first: str  # the id of the first of them, the same while it lasts: notify once for each
    evidence: str  # the id of the latest
    lesson: str  # empty for ordinary work
    command: str  # masked; for a tool other than the shell, its name
    error: str


def stuck_sessions(store: Store, newest: Iterable[Entry]) -> list[Stuck]:
    """Among the sessions that have a failure in these entries. Mined ones are never stuck."""
    sessions = {x.session: None for x in newest if x.kind == "failure" and not x.batch}
    return [stuck for session in sessions if session and (stuck := _stuck(store, session))]


def marked(store: Store, session: Session) -> Session:
    """The session, with whether it is running and stuck on one failure."""
    is_possible = session.is_running and session.failures >= STUCK_AFTER
    return session._replace(is_stuck=is_possible and _stuck(store, session.id) is not None)


def needs_person(store: Store, lesson: Lesson) -> bool:
    """True if only a person can remove its cause: a login, a key or a permission."""
    rule = rulebook.load(store.root).named(lesson.rule)
    return rule is not None and rule.needs_person


def _stuck(store: Store, session: str) -> Stuck | None:
    failures = store.entries.select(session=session, kind="failure", limit=_MAX_LOOKED_AT)
    streak = failures[-1:]
    for later, earlier in pairwise(reversed(failures)):
        if not _is_alike(earlier, later):
            break
        streak.append(earlier)
    if len(streak) < STUCK_AFTER or store.entries.select(session=session, limit=1)[0].kind == "end":
        return None
    latest, runs = streak[0], SessionRuns(store, failures)
    evidence = store.evidence([latest]).get(latest.id)
    is_shell = evidence is None or runs_commands(evidence.tool)

    def has_moved_on(failure: Entry) -> bool:
        if is_shell:
            return runs.next_pass(failure) is not None
        # A pass of another tool leaves no trace, so any sign of other work must do.
        is_same_aim = failure.target[:_HALF] == latest.target[:_HALF]
        has_ended = runs.after(failure) or store.entries.has(digest(failure.id, "cost"))
        return bool(has_ended) or not is_same_aim or _seconds(failure, latest) > _LONGEST_SPAN

    streak = list(takewhile(lambda failure: not has_moved_on(failure), streak))
    tries = 1 + sum(not _is_parallel(earlier, later) for later, earlier in pairwise(streak))
    if tries < STUCK_AFTER:
        return None
    command = (evidence.command if is_shell else evidence.tool) if evidence else ""
    return Stuck(
        *(session, latest.project, latest.harness, len(streak), streak[-1].id, latest.id),
        *(latest.lesson, command, evidence.symptom if evidence else ""),
    )


def _is_parallel(earlier: Entry, later: Entry) -> bool:
    """Different calls that fail at once were sent together, and are one try."""
    return earlier.target != later.target and _seconds(earlier, later) < _AT_ONCE


def _seconds(earlier: Entry, later: Entry) -> float:
    return (times.parse(later.time) - times.parse(earlier.time)).total_seconds()


def _is_alike(one: Entry, other: Entry) -> bool:
    is_same_call = bool(one.target) and one.target[_HALF:] == other.target[_HALF:]
    return is_same_call or (bool(one.signature) and one.signature == other.signature)
