"""DeepSeek Harness. resources/plugins/dsh.mjs forwards its events to one long-lived hook."""

import os
from collections.abc import Iterable, Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.adapters import generic
from pitfall.harnesses.fields import Json, between, mapping, mappings, prose, remark, text
from pitfall.harnesses.interface import Installed
from pitfall.records import times
from pitfall.records.event import Event, Item

_TOOLS = {"write": "edit", "powershell": "pwsh"}
_REFUSALS = ("tool call aborted", "the user rejected")
_EXIT_MARKERS = ("[exit code: ", "[Command finished with exit code ")
_TIMEOUT_MARKERS = ("[timed out after ", "[Command timed out")
_OTHER_MARKERS = ("[killed by signal: ", "[stopped: ", "[status: ")
_ROW_FAMILIES = """
    session session-log-deepseek permission sandbox approval agent turn step system user assistant
    request tool job todo compaction subagent
"""
_MAX_MARKERS = 4
_MAX_JOBS = 1000


class Dsh(Installed):
    name = "dsh"
    title = "DeepSeek Harness"
    program = "dsh"
    instruction_files = ("AGENTS.md", "CLAUDE.md")
    takes_requests = True
    home_variable = "DSH_HOME"
    default_home = "~/.dsh"
    log_patterns = ("sessions/*/*/session*.jsonl", "sessions/*/*/session*.jsonl.zstd")
    row_types = frozenset(_ROW_FAMILIES.split())

    def __init__(self) -> None:
        self._jobs = _Jobs()

    def events(self, payload: Json, root: str) -> Iterator[Event]:
        if "session_id" not in payload:
            yield from generic.HARNESS.events(payload, root)
            return
        shared = _whose(text(payload, "session_id"), payload)
        shared["silent"] = payload.get("silent") is True
        kind = payload.get("event")
        if kind == "briefing":
            yield shared | {"event": "compact" if payload.get("again") else "start"}
        elif kind in ("pre-tool", "post-tool"):
            asked = _asked(payload.get("call_id"), payload.get("tool"), payload.get("arguments"))
            if kind == "pre-tool":
                yield shared | asked | {"event": "before"}
                return
            yield shared | self._jobs.follow(_answered(asked, mapping(payload, "result")))
        elif kind == "turn/end":
            yield shared | {"event": "turn_end", "silent": True}
        elif kind == "end" and not shared["agent"]:
            yield shared | {"event": "end", "silent": True}

    def logs(self) -> list[str]:
        """A migrated session keeps its older logs; the highest version has it all."""
        by_version = sorted(super().logs(), key=_version)
        return list({os.path.dirname(path): path for path in by_version}.values())

    def knows(self, row: Json) -> bool:
        return text(row, "type").partition("/")[0] in self.row_types

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item]:
        reader, created = _LogReader(), ""
        for row in rows:
            kind = text(row, "type")
            if kind == "session":
                created = times.read(row.get("createdAt"))
                yield _whose(text(row, "id"), row) | {"event": "start", "time": created}
            # Pruning logs a result a second time.
            elif text(row, "surfaceOp", "op") != "replace":
                for item in reader.read(kind, mapping(row, "data")):
                    item["time"] = times.read(row.get("time")) or created
                    if item["time"] >= created:  # a fork begins with a copy of its parent's rows
                        yield item


def _version(path: str) -> int:
    return fields.integer(between(os.path.basename(path), ".v", ".")) or 0


def _whose(session: str, header: Json) -> Event:
    parent = text(header, "parentSession") if header.get("origin") == "subagent" else ""
    agent = session if parent else ""
    return {"session": parent or session, "agent": agent, "cwd": text(header, "cwd")}


def _asked(call_id: object, name: object, arguments: object) -> Event:
    tool = fields.tool_name(text(name), _TOOLS)
    given = fields.parse_or_empty(arguments) if isinstance(arguments, str) else mapping(arguments)
    return fields.call(text(call_id), tool, given)


def _answered(event: Event, result: Json) -> Event:
    """A failed command is no error to DSH: only its value or its text shows the exit code."""
    said, value = prose(result, "content"), mapping(result, "value")
    if result.get("isError"):
        event["output"], event["is_error"] = said.removeprefix("Error: "), True
        event["cancelled"] = event["output"].startswith(_REFUSALS)
    elif fields.is_shell(event) or event["tool"] == "job_output":
        _read_markers(event, said)
        event["unread"] = not (said or value.get("kind"))
        # A command can print a marker itself, so the value is trusted where there is one.
        if value.get("kind") == "foreground":
            event["exit_code"] = fields.integer(value.get("exitCode"))
            event["timed_out"] = value.get("timedOut") is True
            event["cancelled"] = value.get("aborted") is True
    if folder := text(result, "meta", "cwd"):
        event["cwd"] = folder
    return event


def _promotion(said: str) -> str:
    """The marker of a command that outlasted its wait. It follows what was printed until then."""
    closing = said.rstrip("\n").rsplit("\n", _MAX_MARKERS)[-_MAX_MARKERS:]
    return next((line for line in closing if line.startswith("[still running after ")), "")


def _read_markers(event: Event, said: str) -> None:
    """Takes DSH's closing markers off the text. Its note of a sandbox denial stays."""
    event["timed_out"] = bool(_promotion(said))
    running = event["timed_out"] or said.startswith("started background job ")
    event["exit_code"] = None if running or not fields.is_shell(event) else 0
    for _marker in range(_MAX_MARKERS):
        rest, _, last = said.rstrip("\n").rpartition("\n")
        if last.startswith(_EXIT_MARKERS) or last.startswith("[status: completed, exit code"):
            event["exit_code"] = fields.integer(last.rpartition(" ")[2].rstrip("]"))
        elif last.startswith(_TIMEOUT_MARKERS):
            event["timed_out"], event["exit_code"] = True, None
        elif last.startswith(_OTHER_MARKERS):
            event["exit_code"] = event["exit_code"] or None
            event["cancelled"] = last.startswith("[stopped: ")
        elif not last.startswith("(Omitted "):
            break
        said = rest
    said = said.removeprefix("[stderr]\n").replace("\n[stderr]\n", "\n")
    event["output"] = "" if said == "(no output)" else said


class _Jobs:
    """A background command's outcome shows only when the model reads the job's output."""

    def __init__(self) -> None:
        self._started: dict[str, Event] = {}

    def follow(self, event: Event) -> Event:
        if fields.is_shell(event) and event["exit_code"] is None:
            notice = _promotion(event["output"]) or event["output"].partition("\n")[0]
            job = notice.partition("background job ")[2].strip("]. ")
            if job and len(self._started) < _MAX_JOBS:
                self._started[job] = event
        elif event["tool"] == "job_output" and event["exit_code"] is not None:
            if started := self._started.pop(text(event["arguments"], "job_id"), None):
                return event | {"tool": started["tool"], "arguments": started["arguments"]}
            return event | {"exit_code": None}
        return event


class _LogReader:
    def __init__(self) -> None:
        self._waiting: dict[str, Event] = {}
        self._ran: dict[str, str] = {}  # by call; a plugin may have rewritten what was asked
        self._jobs = _Jobs()

    def read(self, kind: str, data: Json) -> Iterator[Item]:
        if kind == "tool/call":
            asked = _asked(data.get("callId"), data.get("name"), data.get("arguments"))
            self._waiting[asked["call_id"]] = asked
        elif kind in ("job/registered", "job/settled"):
            self._ran[text(data, "toolCall", "callId")] = text(data, "label")
        elif kind == "tool/result":
            yield from self._result(data)
        elif kind == "tool/ptc-dispatch":
            asked = _asked(data.get("subCallId"), data.get("name"), data.get("arguments"))
            yield self._finished(asked, data)
        elif kind == "compaction/summary":
            yield remark("summary", prose(data, "summary"), "")
        elif kind == "turn/end":
            yield remark("error", text(data, "reason", "error", "message"), "")
        elif kind == "todo/write":
            yield remark("todos", fields.finished(mappings(data, "todos"), "content"), "")
        elif kind == "session/title":
            yield remark("title", text(data, "title"), "")
        elif kind == "user/message" and text(data, "source", "kind") == "user":
            yield remark("message", prose(data, "content"), "")
        elif kind == "assistant/message":
            parts = mappings(data, "message", "content")
            yield remark("message", prose([p for p in parts if p.get("type") == "text"]), "")

    def _result(self, data: Json) -> Iterator[Event]:
        message = mapping(data, "message")
        if asked := self._waiting.pop(text(message, "source", "callId"), None):
            # Version 3 wraps the result in one more part.
            wrapped = [p for p in mappings(message, "content") if p.get("type") == "tool-result"]
            result = {**(wrapped[0] if wrapped else message), "meta": data.get("meta")}
            yield self._finished(asked, result)

    def _finished(self, asked: Event, result: Json) -> Event:
        if (command := self._ran.pop(asked["call_id"], "")) and fields.is_shell(asked):
            asked["arguments"] = asked["arguments"] | {"command": command}
        return self._jobs.follow(_answered(asked, result))


HARNESS = Dsh()
