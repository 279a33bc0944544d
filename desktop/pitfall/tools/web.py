"""The endpoints under /dsh-pitfall-memory/api/. The DSH plugin listens, and checks who asks."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from pitfall import __version__
from pitfall.memory.briefing.pitfalls import ranked
from pitfall.memory.gate import Gate, Told
from pitfall.memory.lessons import edit
from pitfall.memory.periods import Period
from pitfall.memory.projects import project_names
from pitfall.memory.reports import summary_files
from pitfall.memory.reports.summaries import available, summarise
from pitfall.memory.reports.summary_text import markdown
from pitfall.memory.root_causes import root_cause_label
from pitfall.records import times
from pitfall.records.change import PERSON
from pitfall.records.errors import NotFound, PitfallError, Refused, Stale
from pitfall.records.lesson import GLOBAL
from pitfall.store.disk import heartbeat
from pitfall.store.disk.settings import language
from pitfall.store.store import Store
from pitfall.tools import pitfalls
from pitfall.tools.declaration import Json, Parameter, checked

_MAX_ROWS, _MAX_CARDS, _MAX_RECENT = 300, 12, 20
_STATUS = Parameter("status", choices=pitfalls.LISTED, required=True)
_PERIODS: dict[str, Period] = {"daily": "day", "weekly": "week"}
_SOURCES = {"capture": "auto", "starter": "seed"}


def answer(store: Store, method: str, endpoint: str, query: Mapping[str, Any], body: Any) -> Json:
    """The response's `status` and its JSON `body`."""
    if endpoint not in _ENDPOINTS:
        return _error(404, f"There is no such endpoint. Use {', '.join(_ENDPOINTS)}.")
    allowed, respond = _ENDPOINTS[endpoint]
    if method.upper() != allowed:
        return _error(405, f"Use {allowed} for {endpoint}.")
    if allowed == "POST" and not isinstance(body, dict):
        return _error(400, "The body must be a JSON object.")
    try:
        result = {"value": respond(store, query)} if allowed == "GET" else respond(store, body)
    except (NotFound, Refused, Stale) as error:
        return _error(400, str(error))
    except PitfallError as error:
        return _error(500, str(error))
    return {"status": 200, "body": {"ok": True} | result}


def _error(status: int, message: str) -> Json:
    return {"status": status, "body": {"ok": False, "error": message}}


def _pitfalls(gate: Gate, category: str = "") -> list[Told]:
    return pitfalls.listed(gate, gate.store.lessons.select(None, pitfalls.LISTED), category)


def _overview(store: Store, _: object) -> Json:
    gate = Gate(store)
    lessons = _pitfalls(gate)
    cards = ranked(gate, (told for told in lessons if told.line and told.advice))[:_MAX_CARDS]
    return {
        "version": __version__,
        "storeFile": os.path.join(store.root, "lessons"),
        "dir": store.root,
        "total": len(lessons),
        "byStatus": dict.fromkeys(pitfalls.LISTED, 0) | Counter(x.status for x in lessons),
        "byCategory": Counter(x.category for x in lessons),
        "ruleCards": [
            {"root": x.root_cause, "rootLabel": root_cause_label(x.root_cause, gate.language)}
            | {"icon": "", "line": x.line + x.counts, "lessonId": x.id}
            for x in cards
        ],
        "heartbeat": _heartbeat(store.root),
    }


def _heartbeat(root: str) -> list[Json]:
    beats = [
        {"at": times.from_epoch(moment), "event": what, "harness": harness}
        for harness in heartbeat.harnesses(root)
        for what in ("event", "briefing")
        if (moment := heartbeat.last(root, harness, what))
    ]
    beats += [
        {"at": times.from_epoch(row.pop("time")), "event": "error"} | row
        for row in heartbeat.errors(root)
    ]
    return sorted(beats, key=lambda beat: beat["at"])[-_MAX_RECENT:]


def _list(store: Store, query: Mapping[str, Any]) -> Json:
    wanted = _STATUS._replace(choices=(*pitfalls.LISTED, "all"))
    status = checked("list", (wanted,), {"status": query.get("status") or "all"})["status"]
    gate = Gate(store)
    found = _pitfalls(gate, str(query.get("category", "")))
    found = [lesson for lesson in found if status in ("all", lesson.status)]
    names = project_names(store) | {GLOBAL: "*"}
    rows = [
        pitfalls.row(lesson)
        | {
            "severity": lesson.severity,
            "source": _SOURCES.get(lesson.source, "auto" if lesson.author == "hook" else "manual"),
            "firstSeen": lesson.tally.first_seen or lesson.created,
            "projects": [names.get(lesson.project, lesson.project)],
            "example": _example(gate, lesson),
        }
        for lesson in found[:_MAX_ROWS]
    ]
    return {"total": len(found), "lessons": rows}


def _example(gate: Gate, told: Told) -> Json | None:
    lesson = gate.store.lessons.get(told.id)
    if lesson.example is None:
        return None
    tool, command = lesson.example.tool, gate.failed_command(lesson)
    return {"at": told.created, "tool": tool, "command": command, "symptom": told.symptom}


def _summaries(store: Store, _: object) -> Json:
    sessions = available(store, "session")[:_MAX_RECENT]
    value: Json = {"session": [f"session-{heading.key}" for heading in sessions]}
    for name, key in _latest_keys(store).items():
        summary = summarise(store, _PERIODS[name], key) if key else None
        value |= {
            name: key,
            f"{name}Text": markdown(summary, language(store.settings)) if summary else "",
        }
    return value


def _set_status(store: Store, body: Mapping[str, Any]) -> Json:
    given = checked("set-status", (Parameter("id", required=True), _STATUS), body)
    lesson = store.lessons.get(given["id"])
    edit.set_status(store, [lesson], given["status"], PERSON)
    return {"id": lesson.id, "status": given["status"]}


def _refresh(store: Store, _: object) -> Json:
    keys = _latest_keys(store)
    for name, key in keys.items():
        if key:
            summary_files.write(store, _PERIODS[name], key)
    return keys


def _latest_keys(store: Store) -> Json:
    """The last day and the last week that had a failure; empty if none had."""
    return {
        name: "".join(heading.key for heading in available(store, period)[:1])
        for name, period in _PERIODS.items()
    }


_ENDPOINTS: dict[str, tuple[str, Callable[[Store, Mapping[str, Any]], Json]]] = {
    "overview": ("GET", _overview),
    "list": ("GET", _list),
    "summaries": ("GET", _summaries),
    "set-status": ("POST", _set_status),
    "refresh": ("POST", _refresh),
}
