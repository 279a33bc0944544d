"""One session in order: what it was told, what failed, and what the agent did next."""

from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from typing import Any, Literal, NamedTuple

from pitfall.learn import claims
from pitfall.learn.command.parsed_call import parse_command
from pitfall.learn.record import BARE_GLOB, Run
from pitfall.memory.gate import Gate
from pitfall.memory.reports.sessions import Session, SessionRuns
from pitfall.records.call import runs_commands
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import Fix
from pitfall.records.phrases import Phrase, translate
from pitfall.records.text import one_line
from pitfall.store.store import Store

EventKind = Literal[
    "start", "briefing", "failure", "call", "hint", "question", "answer", "stop", "used",
    "fix_failed", "end",
]  # fmt: skip

_SAID: Mapping[str, EventKind] = {
    "briefing": "briefing", "hint": "hint", "asked": "question", "answered": "answer",
    "stop": "stop",
}  # fmt: skip
_USES: Mapping[str, EventKind] = {"fix_worked": "used", "fix_failed": "fix_failed"}
_EXPIRED = Phrase("(Its text is no longer kept.)")
_MAX_OPEN_CALLS = 8
# Among events of one moment: a stop precedes its sequel, and a failure its hint.
_ORDER = (
    "start", "briefing", "stop", "failure", "call", "used", "fix_failed", "hint", "question",
    "answer", "end",
)  # fmt: skip


class Moment(NamedTuple):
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


def timeline(store: Store, session: Session, language: str = "") -> list[Moment]:
    """Oldest first. It is for a person: the texts are masked, but have not passed the gate."""
    entries, gate = store.entries.select(session=session.id), Gate(store, language=language)
    kept, runs = store.evidence(entries), SessionRuns(store, entries)
    expired = translate(_EXPIRED, gate.language)
    events = [x for entry in entries if (x := _event(entry, kept.get(entry.id), expired))]
    events += _calls_after_failures(entries, kept, runs, session.is_running)
    events += list(_calls_after_stops(entries, kept, events))
    events += _uses(gate, entries, kept, session)
    ids = {key for event in events for key in event.lessons}
    survivors = {x.id: store.lessons.survivor(x).id for x in store.lessons.many(ids)}
    linked = (
        x._replace(lessons=tuple(dict.fromkeys(filter(None, map(survivors.get, x.lessons)))))
        for x in events
    )
    return sorted(linked, key=lambda event: (event.time, _ORDER.index(event.kind)))


def _event(entry: Entry, evidence: Evidence | None, expired: str) -> Moment | None:
    if entry.kind == "start" or entry.kind == "end":
        return Moment(entry.time, entry.kind, "")
    lessons = entry.told or (entry.lesson,)
    command = _call_text(evidence.tool, evidence.command) if evidence else ""
    if entry.kind in _SAID:
        text = (evidence and evidence.said) or expired
        return Moment(entry.time, _SAID[entry.kind], text, lessons, entry.id, command)
    if entry.kind != "failure":
        return None
    error = evidence.symptom if evidence else ""
    text = f"{command}\n{error}".strip() or expired
    return Moment(entry.time, "failure", text, lessons, entry.id, command, error, "failed")


def _calls_after_failures(
    entries: list[Entry], kept: Mapping[str, Evidence], runs: SessionRuns, is_running: bool
) -> Iterator[Moment]:
    """Each once, under the nearest failure before it.

    A pitfall keeps them when its episode ends. Until then, and for ordinary work, the record
    has their forms.
    """
    failures = [entry for entry in entries if entry.kind == "failure"]
    shown = {failure.time for failure in failures}
    stored = [(x, kept[x.id].episode) for x in reversed(failures) if x.id in kept]
    for failure, episode in stored:
        for row in episode:
            if row.get("time") not in shown:  # the first release kept no time
                yield _linked(_stored_call(row, failure.time), failure)
        shown.update(str(row.get("time")) for row in episode)
    have_ended = {failure.id for failure, episode in stored if episode}
    for failure in (x for x in reversed(failures) if x.id not in have_ended):
        passed = runs.next_pass(failure)
        later = [passed] if passed else []
        if is_running and not passed and (failure.lesson or failure is failures[-1]):
            later = [
                run for run in runs.after(failure) if not parse_command(run.opening).only_looks
            ]
        for time, group in islice(groupby(later, lambda run: run.time), _MAX_OPEN_CALLS):
            if time not in shown:
                shown.add(time)
                yield _linked(_recorded_call(list(group)), failure)


def _calls_after_stops(
    entries: list[Entry], kept: Mapping[str, Evidence], events: list[Moment]
) -> Iterator[Moment]:
    """What ran next, unless it is among the `events` already."""
    calls = sorted(x for x in events if x.kind in ("failure", "call"))
    for stop in (x for x in entries if x.kind == "stop" and x.id in kept):
        following = next((one_line(x.command) for x in calls if x.time >= stop.time), "")
        for call in (_stored_call(row, stop.time) for row in kept[stop.id].episode):
            start = call.command.removesuffix("…")
            if following != start and not (start != call.command and following.startswith(start)):
                yield _linked(call, stop)


def _linked(call: Moment, entry: Entry) -> Moment:
    return call._replace(lessons=(entry.lesson,), evidence=entry.id)


def _stored_call(row: Mapping[str, Any], after: str) -> Moment:
    command = _call_text(str(row.get("tool", "")), str(row.get("command", "")))
    return Moment(
        str(row.get("time") or after),
        "call",
        command,
        command=command,
        error=str(row.get("output", "")) if row.get("failed") else "",
        outcome="failed" if row.get("failed") else "passed",
        is_cure=bool(row.get("in_fix")),
    )


def _recorded_call(runs: list[Run]) -> Moment:
    command = "; ".join(run.text or _form_text(run) for run in runs)
    has_passed = all(run.outcome == "passed" for run in runs)
    return Moment(
        runs[0].time, "call", command, command=command, outcome="passed" if has_passed else ""
    )


def _form_text(run: Run) -> str:
    options = (x.removesuffix(BARE_GLOB) for x in run.marks.split() if not x.endswith("="))
    return " ".join((run.opening, *options, "…"))


def _call_text(tool: str, command: str) -> str:
    return command if runs_commands(tool) or not command else f"{tool} {command}"


def _uses(
    gate: Gate, entries: list[Entry], kept: Mapping[str, Evidence], session: Session
) -> Iterator[Moment]:
    """The first use of each fix after it was told. One that the agent found by itself is none."""
    tellings: dict[str, list[Entry]] = {}
    for entry in (x for x in entries if x.kind in ("briefing", "hint", "stop")):
        for key in entry.told or (entry.lesson,):
            tellings.setdefault(key, []).append(entry)
    counted = [entry for entry in entries if entry.kind in _USES]
    used = tellings.keys() if session.is_running else tellings.keys() & {x.lesson for x in counted}
    for lesson in gate.store.lessons.many(sorted(used)):
        for fix in (each.fix for each in gate.fixes(lesson)):
            told = next((x.time for x in tellings[lesson.id] if _tells(kept.get(x.id), fix)), "~")
            uses = [(x.time, _USES[x.kind]) for x in counted if x.fix == fix.score_key]
            if session.is_running:  # its uses reach the journal only when its runs are settled
                runs = claims.uses_of(fix, gate.place_of(lesson).record)
                own = (run for run in runs if run.session == session.id and run.got_under_way)
                uses += [(run.time, "used") for run in own]
            first = {kind: time for time, kind in sorted(uses, reverse=True) if time >= told}
            text = fix.text or gate.tell(lesson).advice  # a recipe has no text of its own
            yield from (Moment(time, kind, text, (lesson.id,)) for kind, time in first.items())


def _tells(evidence: Evidence | None, fix: Fix) -> bool:
    """True if the text held this fix, in whichever language."""
    said = evidence.said if evidence else ""
    changes = [part.what for part in fix.parts if part.what]
    return fix.text.rstrip(".") in said or (bool(changes) and all(x in said for x in changes))
