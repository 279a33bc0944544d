"""GitHub Copilot CLI. Its payloads name no event, no call and no log."""

import os
from collections.abc import Iterable, Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import CommandHooks
from pitfall.harnesses.fields import Json, between, mapping, remark, text
from pitfall.harnesses.log_cursor import MAX_READ, LogCursor, tail
from pitfall.records.event import Event, Item, RemarkKind

_TOOLS = {"powershell": "pwsh", "view": "read", "create": "edit", "apply_patch": "edit"}
_JOB_READERS = ("read_bash", "read_powershell")
# A payload is of the first event whose fields it has.
_EVENTS = {
    "postToolUse": {"toolName", "toolResult"},
    "postToolUseFailure": {"toolName", "error"},
    "preToolUse": {"toolName"},
    "sessionStart": {"source"},
    "agentStop": {"stopReason"},
    "sessionEnd": {"reason"},
    "subagentStart": {"agentId"},
}
_COMPACTED = "session.compaction_complete"
_REMARKS: dict[str, tuple[RemarkKind, str]] = {
    "user.message": ("message", "content"),
    "assistant.message": ("message", "content"),
    _COMPACTED: ("summary", "summaryContent"),
    "session.title_changed": ("title", "title"),
    "session.error": ("error", "message"),
}
_DENIED_BY_HOOK = "Denied by preToolUse hook: "
_CONTEXT = " succeeded. Additional guidance from postToolUse hooks:"
_ROW_FAMILIES = """
    session user assistant system tool hook subagent skill permission abort model command mcp
    elicitation user_input external_tool exit_plan_mode tool_search workflow
"""


class Copilot(CommandHooks):
    name = "copilot"
    title = "Copilot CLI"
    program = "copilot"
    instruction_files = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")
    home_variable = "COPILOT_HOME"
    default_home = "~/.copilot"
    has_call_ids = False
    keeps_briefing = False
    denial = _DENIED_BY_HOOK
    log_patterns = ("session-state/*/events.jsonl",)
    row_types = frozenset(_ROW_FAMILIES.split())
    guarded_tools = "bash|powershell|view"
    hooks = (
        ("sessionStart", "start"),
        ("subagentStart", "start"),
        ("preToolUse", "before"),
        ("postToolUse", "call"),
        ("postToolUseFailure", "call"),
        ("agentStop", "turn_end"),
        ("sessionEnd", "end"),
    )

    def event_name(self, payload: Json) -> str:
        names = (name for name, needed in _EVENTS.items() if needed <= payload.keys())
        return next(names, "") if "sessionId" in payload else ""

    def whose(self, payload: Json) -> Event:
        session = text(payload, "parentAgentId") or text(payload, "sessionId")
        return {"session": session, "agent": text(payload, "agentId"), "cwd": text(payload, "cwd")}

    def cursor(self, payload: Json, root: str) -> LogCursor:
        session = os.path.basename(self.whose(payload)["session"])
        log = os.path.join(self.home(), "session-state", session, "events.jsonl")
        return LogCursor(root, log, f"copilot-{session}")

    def asked(self, payload: Json) -> Event:
        return _asked("", text(payload, "toolName"), payload.get("toolArgs"))

    def calls(self, payload: Json, cursor: LogCursor) -> Iterator[Event]:
        event, reader = self.asked(payload), _LogReader()
        if event["tool"] in _JOB_READERS:
            for line in tail(cursor.log, MAX_READ).splitlines():
                if b'"tool.execution_' in line:
                    list(reader.read(fields.parse_or_empty(line)))
        if "toolResult" in payload:
            yield from reader.finished(event, text(payload, "toolResult", "textResultForLlm"))
        else:
            yield _failed(event, text(payload, "error"))
        if "agentId" not in payload and _was_compacted(cursor):
            yield {"event": "compact"}

    def answer(self, payload: Json, context: str) -> Json | None:
        return {"additionalContext": context} if context else None

    def stop(self, payload: Json, reason: str) -> Json:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    def knows(self, row: Json) -> bool:
        return text(row, "type").partition(".")[0] in self.row_types

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item]:
        reader = _LogReader()
        for row in rows:
            for item in reader.read(row):
                item["time"] = text(row, "timestamp")
                yield item


def _asked(call_id: str, name: str, arguments: object) -> Event:
    """A patch comes as bare text, and older releases sent all arguments as JSON text."""
    given = mapping(arguments) or fields.parse_or_empty(text(arguments))
    event = fields.call(call_id, fields.tool_name(name.removeprefix("pitfall-"), _TOOLS), given)
    return fields.with_file_path(event, "path", text(arguments))


def _failed(event: Event, error: str, code: str = "") -> Event:
    is_refused = code in ("denied", "rejected") and not error.startswith(_DENIED_BY_HOOK)
    return event | {"output": error, "is_error": True, "cancelled": is_refused}


def _was_compacted(cursor: LogCursor) -> bool:
    """No event says so afterwards, and the briefing is gone."""
    cursor.begin("compactions")
    return any(
        row.get("type") == _COMPACTED and fields.at(row, "data", "success") and "agentId" not in row
        for row in cursor.new_rows("compactions", holding=_COMPACTED.encode())
    )


class _LogReader:
    def __init__(self) -> None:
        self._waiting: dict[str, Event] = {}
        self._jobs: dict[str, Event] = {}
        self._place: Event = {}

    def read(self, row: Json) -> Iterator[Item]:
        kind, data = text(row, "type"), mapping(row, "data")
        key = text(data, "toolCallId")
        if kind == "session.start":
            session, folder = text(data, "sessionId"), text(data, "context", "cwd")
            yield {"event": "start", "session": session, "agent": "", "cwd": folder}
        elif kind in ("session.context_changed", "session.resume"):
            if folder := text(data, "cwd") or text(data, "context", "cwd"):
                self._place = {"cwd": folder}
        elif kind == "tool.execution_start":
            asked = _asked(key, text(data, "toolName"), data.get("arguments"))
            self._waiting[key] = asked | self._place | {"agent": text(row, "agentId")}
        elif kind == "tool.execution_complete" and (event := self._waiting.pop(key, None)):
            if data.get("success"):
                said = text(data, "result", "content")
                result, has_context, _ = said.partition(_CONTEXT)
                said = result.rpartition("\n\n")[0] if has_context else said
                yield from self.finished(event, said)
            else:
                yield _failed(event, text(data, "error", "message"), text(data, "error", "code"))
        elif kind in _REMARKS and "agentId" not in row:
            yield remark(_REMARKS[kind][0], text(data, _REMARKS[kind][1]), "")

    def finished(self, event: Event, said: str) -> Iterator[Event]:
        """A command that outlasts its wait has no outcome until the model reads its output."""
        output, _, note = said.rpartition("\n")
        job = between(note, "shellId: ", " ").rstrip(">")
        has_ended = note.startswith("<") and " completed with exit code " in note
        if event["tool"] in _JOB_READERS and has_ended and (started := self._jobs.pop(job, None)):
            event = event | {"tool": started["tool"], "arguments": started["arguments"]}
        if not fields.is_shell(event):
            yield event | {"output": said if event["tool"] == "edit" else ""}
        elif has_ended:
            code = fields.integer(note.rpartition(" ")[2].rstrip(">"))
            yield event | {"output": output, "exit_code": code}
        else:
            self._jobs[job] = event
            if " is still running " not in note:
                is_detached = text(event["arguments"], "mode") == "async"
                yield event | {"output": said, "unread": not is_detached}


HARNESS = Copilot()
