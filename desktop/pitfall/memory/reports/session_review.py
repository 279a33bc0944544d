"""A session's failures, each with its verdict: new, repeated, or back after being resolved."""

from typing import NamedTuple

from pitfall.memory.gate import Gate
from pitfall.memory.reports.summaries import Line, summarise
from pitfall.memory.root_causes import commonest_causes, root_cause_label
from pitfall.records.ids import session_id
from pitfall.records.journal import Evidence
from pitfall.records.lesson import GLOBAL
from pitfall.records.untrusted import as_code, quoted
from pitfall.store.store import Store

_MAX_CAUSES = 3


class Review(NamedTuple):
    failures: int  # ordinary work included
    text: str


def current_session(store: Store, project_id: str, claimed: str = "") -> str:
    """`claimed`, unless that is unknown or over: then the project's latest session, or ""."""
    if claimed:
        last = store.entries.select(session=session_id(claimed), limit=1)
        if not last or last[0].kind != "end":
            return session_id(claimed)
    latest = store.entries.select(project=project_id, limit=20)
    return next((entry.session for entry in reversed(latest) if entry.session), "")


def review(gate: Gate, session: str, limit: int) -> Review:
    store, project_id = gate.store, gate.place.project.id
    causes = _commonest_causes(store, project_id)
    heading = [f"Commonest root causes here: {causes}."] if causes else []
    summary = summarise(store, "session", session, project_id) if session else None
    if not summary or not summary.failures:
        return Review(0, "\n".join([*heading, "No failure was recorded in this session."]))
    hits = sum(line.times for line in summary.lines)
    heading.append(
        f"Failures in this session: {summary.failures}, of which pitfalls: {hits}."
        " The rest were ordinary work."
    )
    items = [
        _item(gate, line, _last_evidence(store, session, line)) for line in summary.lines[:limit]
    ]
    if left_out := len(summary.lines[limit:]):
        items.append(f"- and {left_out} more; raise `limit` to see them")
    return Review(summary.failures, "\n".join([*heading, *items]))


def _commonest_causes(store: Store, project_id: str) -> str:
    commonest = commonest_causes(store.lessons.select([project_id, GLOBAL], ["active"]))[
        :_MAX_CAUSES
    ]
    return ", ".join(f"{root_cause_label(cause)} ({count})" for cause, count in commonest)


def _last_evidence(store: Store, session: str, line: Line) -> Evidence | None:
    last = store.entries.select(kind="failure", session=session, lesson=line.lesson.id, limit=1)
    return next(iter(store.evidence(last).values()), None)


def _item(gate: Gate, line: Line, evidence: Evidence | None) -> str:
    lesson = line.told or gate.tell(line.lesson)
    if line.reoffended:
        verdict = "was resolved, and is back"
    elif line.is_new:
        verdict = "new"
    else:
        verdict = f"repeated, {lesson.tally.occurrences - line.times}× in other sessions"
    rows = [f"- {lesson.title}: {line.times}× ({verdict}) [{lesson.id}]"]
    if evidence and (command := gate.command(evidence.command)):
        rows.append(f"  Call: {evidence.tool} {as_code(command, 200)}")
    if symptom := (evidence and gate.error_line(evidence.symptom)) or lesson.symptom:
        rows.append(f"  Symptom: {quoted(symptom, 200)}")
    advice = lesson.advice if lesson.status == "active" else f"none, as it is {lesson.status}."
    return "\n".join([*rows, f"  Advice: {advice or 'no fix is known yet.'}"])
