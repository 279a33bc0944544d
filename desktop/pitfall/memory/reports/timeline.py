"""One session in order: what it was told, what failed, and what the agent did next."""

from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from typing import Any, Literal, NamedTuple

from pitfall.learn import claims
from pitfall.learn.command.tool_names import runs_commands
from pitfall.learn.record import BARE_GLOB, Run
from pitfall.memory.gate import Gate
from pitfall.memory.reports.session_runs import SessionRuns
from pitfall.memory.reports.sessions import Session
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Fix
from pitfall.records.phrases import Phrase, translate
from pitfall.store.store import Store

EventKind = Literal[
    "start", "briefing", "failure", "call", "hint", "question", "answer", "stop", "used",
    "fix_failed", "end",
]  # fmt: skip

_SAID: Mapping[str, EventKind] = {
    "briefing": "briefing", "hint": "hint", "asked": "question", "answered": "answer",
    "stop": "stop",
}  # fmt: skip
_EXPIRED = Phrase("(Its text is no longer kept.)")
_MAX_OPEN_CALLS = 8
# Among events of one moment: a stop precedes its sequel, and a failure its hint.
_ORDER = (
    "start", "briefing", "stop", "failure", "call", "used", "fix_failed", "hint", "question",
    "answer", "end",
)  # fmt: skip


class Event(NamedTuple):
    """By `kind`, `text` is:

    - briefing, hint, question, stop: exactly what the model was told; answer: what it replied;
    - failure: the call, and on a last line its error;
    - call: a call that followed the failure or the stop that `evidence` names;
    - used, fix_failed: a told fix that the agent then ran, and that passed or failed;
    - start, end: nothing.
    """

    time: str
    kind: EventKind
    text: str
    lessons: tuple[str, ...] = ()  # ids of those that still exist; none for ordinary work
    evidence: str = ""  # the id of the journal's entry and of its evidence
    command: str = ""  # of a failure, a call or a stop; another tool is named before its arguments
    error: str = ""  # of a failure, or of a call that failed
    outcome: Literal["", "passed", "failed"] = ""  # of a call; empty if it is not known
    is_cure: bool = False  # the call is among those that got past the failure


def timeline(store: Store, session: Session, language: str = "") -> list[Event]:
    """Oldest first. It is for a person: the texts are masked, but have not passed the gate."""
    entries, gate = store.entries.select(session=session.id), Gate(store, language=language)
    kept, runs = store.evidence(entries), SessionRuns(store, entries)
    expired = translate(_EXPIRED, gate.language)
    events = [x for entry in entries if (x := _event(entry, kept.get(entry.id), expired))]
    known = {x.time for x in events if x.kind == "failure"}
    # The latest failure first, since a call belongs to the nearest one before it.
    for entry in reversed([x for x in entries if x.kind in ("failure", "stop")]):
        is_open = session.is_running and not runs.next_pass(entry)
        calls = [x for x in _sequel(entry, kept.get(entry.id), runs, is_open) if x[0] not in known]
        known.update(moment for moment, _ in calls)
        events += (call for _, call in calls)
    events += _uses(gate, entries, kept, session)
    ids = {key for event in events for key in event.lessons}
    survivors = {x.id: store.lessons.survivor(x).id for x in store.lessons.many(ids)}
    linked = (
        x._replace(lessons=tuple(dict.fromkeys(filter(None, map(survivors.get, x.lessons)))))
        for x in events
    )
    return sorted(linked, key=lambda event: (event.time, _ORDER.index(event.kind)))


def _event(entry: Entry, evidence: Evidence | None, expired: str) -> Event | None:
    if entry.kind == "start" or entry.kind == "end":
        return Event(entry.time, entry.kind, "")
    lessons = entry.told or (entry.lesson,)
    command = _call_text(evidence.tool, evidence.command) if evidence else ""
    if entry.kind in _SAID:
        text = (evidence and evidence.said) or expired
        return Event(entry.time, _SAID[entry.kind], text, lessons, entry.id, command)
    if entry.kind != "failure":
        return None
    error = evidence.symptom if evidence else ""
    text = f"{command}\n{error}".strip() or expired
    return Event(entry.time, "failure", text, lessons, entry.id, command, error, "failed")


def _sequel(
    entry: Entry, evidence: Evidence | None, runs: SessionRuns, is_open: bool
) -> Iterator[tuple[str, Event]]:
    """The calls after a failure or a stop, each with a key that is the same for one call.

    A pitfall keeps them when its episode ends. Until then, and for ordinary work, the record
    has their forms.
    """
    links = {"lessons": (entry.lesson,), "evidence": entry.id}
    if evidence and evidence.episode:
        for at, row in enumerate(evidence.episode):
            call = _stored_call(row, entry.time)._replace(**links)  # type: ignore[arg-type]
            yield str(row.get("time") or f"{entry.id} {at}"), call
    elif entry.kind == "failure":
        passed = runs.next_pass(entry)
        later = runs.after(entry) if is_open else [passed] if passed else []
        for time, group in islice(groupby(later, lambda run: run.time), _MAX_OPEN_CALLS):
            yield time, _recorded_call(list(group))._replace(**links)  # type: ignore[arg-type]


def _stored_call(row: Mapping[str, Any], after: str) -> Event:
    command = _call_text(str(row.get("tool", "")), str(row.get("command", "")))
    return Event(
        str(row.get("time") or after),
        "call",
        command,
        command=command,
        error=str(row.get("output", "")) if row.get("failed") else "",
        outcome="failed" if row.get("failed") else "passed",
        is_cure=bool(row.get("in_fix")),
    )


def _recorded_call(runs: list[Run]) -> Event:
    command = "; ".join(run.text or _form_text(run) for run in runs)
    has_passed = all(run.outcome == "passed" for run in runs)
    return Event(
        runs[0].time, "call", command, command=command, outcome="passed" if has_passed else ""
    )


def _form_text(run: Run) -> str:
    options = (x.removesuffix(BARE_GLOB) for x in run.marks.split() if not x.endswith("="))
    return " ".join((run.opening, *options, "…"))


def _call_text(tool: str, command: str) -> str:
    return command if runs_commands(tool) or not command else f"{tool} {command}"


def _uses(
    gate: Gate, entries: list[Entry], kept: Mapping[str, Evidence], session: Session
) -> Iterator[Event]:
    """The first use of each fix after it was told. One that the agent found by itself is none."""
    tellings: dict[str, list[Entry]] = {}
    for entry in (x for x in entries if x.kind in ("briefing", "hint", "stop")):
        for key in entry.told or (entry.lesson,):
            tellings.setdefault(key, []).append(entry)
    counted = [x for x in entries if x.kind in ("fix_worked", "fix_failed")]
    wanted = (
        tellings.keys() if session.is_running else tellings.keys() & {x.lesson for x in counted}
    )
    for lesson in gate.store.lessons.many(sorted(wanted)):
        for fix in (each.fix for each in gate.fixes(lesson)):
            told = [x.time for x in tellings[lesson.id] if _tells(kept.get(x.id), fix)]
            uses = [(x.time, x.kind == "fix_worked") for x in counted if x.fix == fix.score_key]
            if told and session.is_running:  # its uses are counted only when its runs are settled
                runs = claims.uses_of(fix, gate.place_of(lesson).record)
                uses += [
                    (x.time, True) for x in runs if x.session == session.id and x.got_under_way
                ]
            for kind, has_worked in (("used", True), ("fix_failed", False)):
                moments = [
                    t for t, worked in uses if told and t >= told[0] and worked == has_worked
                ]
                if moments:
                    yield Event(min(moments), kind, fix.text, (lesson.id,))  # type: ignore[arg-type]


def _tells(evidence: Evidence | None, fix: Fix) -> bool:
    """True if the text held this fix, in whichever language."""
    said = evidence.said if evidence else ""
    changes = [part.what for part in fix.parts if part.what]
    return fix.text.rstrip(".") in said or (bool(changes) and all(x in said for x in changes))
