"""Claude Code."""

import os
from collections.abc import Iterable, Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import LATER_OUTCOME, CommandHooks
from pitfall.harnesses.fields import Json, between, mapping, mappings, prose, remark, text
from pitfall.harnesses.log_cursor import MAX_READ, LogCursor, tail
from pitfall.records.event import Event, Item
from pitfall.store.disk.checkouts import ancestors

_TOOLS = {"powershell": "pwsh", "write": "edit", "multiedit": "edit", "notebookedit": "edit"}
_TOOL_ERROR = "<tool_use_error>"
_NOTIFICATION = "<task-notification>"
_DENIED_BY_HOOK = "PreToolUse:"
_REFUSALS = (
    "The user doesn't want to",
    "[Request interrupted",
    "Permission to use",
    "Claude requested permissions",
)
_FOREIGN_FIELDS = ("cursor_version", "conversation_id", "tool_result")
_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_WHOSE = ("session_id", "agent_id", "cwd", "transcript_path")
_CALL = (*_WHOSE, "tool_name", "tool_input", "tool_use_id")
_SERVED = {
    "PreToolUse": _CALL,
    "PostToolUse": (*_CALL, "tool_response"),
    "PostToolUseFailure": (*_CALL, "error", "is_interrupt"),
    "PostToolBatch": (*_WHOSE, "tool_calls"),
}
_SENT_AS_JSON = ("tool_input", "tool_response", "tool_calls", "is_interrupt")
_ROW_TYPES = """
    user assistant system attachment summary progress queue-operation last-prompt mode tools-used
    call-started cost-state atis-latch file-history-snapshot custom-title ai-title
    api-request api-request-route api-request-shape api-request-blob
"""


class ClaudeCode(CommandHooks):
    name = "claude-code"
    title = "Claude Code"
    program = "claude"
    instruction_files = ("|".join((*_OWN_FILES, "AGENTS.md")),)
    home_variable = "CLAUDE_CONFIG_DIR"
    default_home = "~/.claude"
    context_limit = 10_000
    log_patterns = ("projects/*/*.jsonl", "projects/*/*/subagents/**/agent-*.jsonl")
    row_types = frozenset(_ROW_TYPES.split())
    guarded_tools = "Bash|PowerShell|Read"
    hooks = (
        ("SessionStart", "start"),
        ("SubagentStart", "start"),
        ("UserPromptSubmit", "call"),  # how a background command's failure arrives
        ("PreToolUse", "before"),
        ("PostToolUse", "call"),
        ("PostToolUseFailure", "call"),
        ("PostToolBatch", "call"),  # the only sign of a call that its tool or a hook refused
        ("SubagentStop", "sweep"),
        ("Stop", "turn_end"),
        ("StopFailure", "turn_end"),
        ("SessionEnd", "end"),
    )
    served = _SERVED

    def reads(self, folder: str) -> tuple[str, ...]:
        """It skips AGENTS.md if one of its own files is in the session's folder or any above."""
        paths = (os.path.join(each, name) for each in ancestors(folder) for name in _OWN_FILES)
        users = os.path.normpath(os.path.expanduser("~/.claude/CLAUDE.md"))
        has_own = any(os.path.isfile(path) and os.path.normpath(path) != users for path in paths)
        return ("|".join(_OWN_FILES),) if has_own else self.instruction_files

    def shell(self) -> str:
        return "bash"  # Git Bash on Windows

    def payload_of(self, arguments: Json, meta: Json) -> Json:
        """It sends every value as text. What is no JSON, such as an MCP tool's reply, stays so."""
        payload = dict(arguments)
        for key in _SENT_AS_JSON:
            payload |= fields.parse_or_empty(f'{{"{key}": {text(arguments, key)}}}')
        return payload

    def cursor(self, payload: Json, root: str) -> LogCursor:
        """A subagent's events name the log of its parent, until it stops."""
        log, agent = text(payload, "transcript_path"), text(payload, "agent_id")
        if log and agent:
            log = os.path.join(log.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")
        return super().cursor(payload | {"transcript_path": log}, root)

    def events(self, payload: Json, root: str) -> Iterator[Event]:
        if not _is_foreign(payload):
            yield from super().events(payload, root)

    def asked(self, payload: Json) -> Event:
        return _asked(payload)

    def calls(self, payload: Json, cursor: LogCursor) -> Iterator[Event]:
        name = payload["hook_event_name"]
        if name == "PostToolUse":
            yield _succeeded(_asked(payload), payload.get("tool_response"))
        elif name == "PostToolUseFailure":
            stopped = payload.get("is_interrupt") is True
            yield _failed(_asked(payload), text(payload, "error"), stopped)
        elif name == "PostToolBatch":
            for each in mappings(payload, "tool_calls"):
                said = prose(each, "tool_response")
                never_ran = said.startswith((_TOOL_ERROR, _DENIED_BY_HOOK))
                if never_ran and text(each, "tool_use_id") not in cursor.seen():
                    yield _failed(_asked(each), said, stopped=False)
        elif (prompt := text(payload, "prompt")).startswith(_NOTIFICATION):
            started = _find_use(cursor.log, between(prompt, "<tool-use-id>", "<"))
            yield from _background_failure(prompt, started)

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item]:
        reader, started = _LogReader(), False
        for row in _own(rows):
            time, folder = text(row, "timestamp"), text(row, "cwd")
            if folder and not started:
                started = True
                session, agent = text(row, "sessionId"), text(row, "agentId")
                yield {
                    "event": "start",
                    "session": session,
                    "agent": agent,
                    "cwd": folder,
                    "time": time,
                }
            for item in reader.read(row):
                item["time"] = time
                if item["event"] == "call" and folder:
                    item["cwd"] = folder
                yield item


def _is_foreign(payload: Json) -> bool:
    """Cursor and Copilot CLI run these hooks too, and their failures would read as successes."""
    log = text(payload, "transcript_path")
    is_copilot = "timestamp" in payload and os.path.basename(log) in ("", "events.jsonl")
    return is_copilot or not payload.keys().isdisjoint(_FOREIGN_FIELDS)


def _own(rows: Iterable[Json]) -> Iterator[Json]:
    """A fork's log copies its parent's rows, marked as such or dated before its first prompt."""
    began = None
    for row in rows:
        time, kind = text(row, "timestamp"), row.get("type")
        if began is None and kind in ("queue-operation", "user", "assistant"):
            began = time if kind == "queue-operation" else ""
        if "forkedFrom" not in row and not "" < time < (began or ""):
            yield row


def _asked(payload: Json) -> Event:
    tool = fields.tool_name(text(payload, "tool_name"), _TOOLS)
    return fields.call(text(payload, "tool_use_id"), tool, mapping(payload, "tool_input"))


def _used(block: Json) -> Event:
    tool = fields.tool_name(text(block, "name"), _TOOLS)
    return fields.call(text(block, "id"), tool, mapping(block, "input"))


def _succeeded(event: Event, response: object) -> Event:
    if not fields.is_shell(event):
        return event
    streams = (text(response), text(response, "stdout"), text(response, "stderr"))
    event["output"] = "\n".join(filter(None, streams))
    details = mapping(response)
    event["unread"] = not isinstance(response, str) and "stdout" not in details
    event["timed_out"] = bool(details.get("timedOutAfterMs"))
    event["cancelled"] = details.get("interrupted") is True
    # A command that still runs has no exit code yet, and grep's harmless 1 is not passed on.
    if not details.get("backgroundTaskId") and not details.get("exitMeaning"):
        event["exit_code"] = 0
    return event


def _failed(event: Event, error: str, stopped: bool) -> Event:
    output = error.removeprefix(_TOOL_ERROR).removesuffix("</tool_use_error>")
    first, _, rest = output.partition("\n")
    if fields.is_shell(event) and first.startswith("Exit code "):
        event["exit_code"], output = fields.integer(first.removeprefix("Exit code ")), rest
        event["timed_out"] = output.startswith("Command timed out after")
    event["output"], event["is_error"], event["unread"] = output, True, not error
    event["cancelled"] = stopped or output.startswith(_REFUSALS)
    return event


def _find_use(log: str, call_id: str) -> Event | None:
    found = None
    for line in tail(log, MAX_READ).splitlines():
        row = fields.parse_or_empty(line) if call_id.encode() in line else {}
        for block in mappings(row, "message", "content"):
            if block.get("id") == call_id:
                found = _used(block)
        if found and (arguments := _rewritten(row)):
            found = fields.call(call_id, found["tool"], arguments)
    return found


def _rewritten(row: Json) -> Json:
    """The arguments that a hook put in a call's place. Only the hook's answer has them."""
    answer = text(row, "attachment", "stdout")
    if "updatedInput" not in answer:
        return {}
    return mapping(fields.parse_or_empty(answer), "hookSpecificOutput", "updatedInput")


def _background_failure(notice: str, started: Event | None) -> Iterator[Event]:
    summary = between(notice, "<summary>", "</summary>")
    label, found, code = summary.removeprefix('Background command "').rpartition(
        '" failed with exit code '
    )
    if between(notice, "<status>", "<") != "failed" or not found:
        return
    # The summary names the command only when the call had no description.
    started = started or fields.call("", "bash", {"command": label})
    file = between(notice, "<output-file>", "</output-file>")
    output = tail(file, 64_000).decode("utf-8", "replace") if file.endswith(".output") else ""
    call_id = between(notice, "<tool-use-id>", "<") + LATER_OUTCOME
    yield started | {"call_id": call_id, "output": output, "exit_code": fields.integer(code)}


class _LogReader:
    def __init__(self) -> None:
        self._waiting: dict[str, Event] = {}
        self._rewritten: set[str] = set()
        self._in_background: dict[str, Event] = {}
        self._tasks: dict[str, Json] = {}

    def read(self, row: Json) -> Iterator[Item]:
        kind = row.get("type")
        if kind == "assistant":
            for block in mappings(row, "message", "content"):
                if block.get("type") == "tool_use":
                    self._waiting[text(block, "id")] = _used(block)
            said = prose(row, "message", "content")
            yield remark("error" if row.get("isApiErrorMessage") else "message", said, "")
        elif kind == "user":
            for block in mappings(row, "message", "content"):
                if event := self._waiting.pop(text(block, "tool_use_id"), None):
                    yield from self._result(event, block, row)
            yield from self._prompt(prose(row, "message", "content"), row)
        elif kind == "attachment":
            call_id = text(row, "attachment", "toolUseID")
            if (asked := self._waiting.get(call_id)) and (arguments := _rewritten(row)):
                asked["arguments"] = arguments
                self._rewritten.add(call_id)
            yield from self._prompt(prose(row, "attachment", "prompt"), row)

    def _prompt(self, said: str, row: Json) -> Iterator[Item]:
        if row.get("isCompactSummary"):
            yield remark("summary", said.partition("Summary:")[2] or said, "")
        elif said.startswith(_NOTIFICATION):
            started = self._in_background.pop(between(said, "<tool-use-id>", "<"), None)
            yield from _background_failure(said, started)
        elif not row.get("isMeta") and not said.startswith(("<", "[Request interrupted")):
            yield remark("message", said, "")

    def _result(self, event: Event, block: Json, row: Json) -> Iterator[Item]:
        said, details = prose(block, "content"), mapping(row, "toolUseResult")
        is_unknown = "executedInput" in row and event["call_id"] not in self._rewritten
        if is_unknown and fields.is_shell(event):
            return  # another command ran, and the log does not say which
        if block.get("is_error"):
            decider = text(row, "permissionDecision", "source")
            by_hook = decider == "hook" or said.startswith(_DENIED_BY_HOOK)
            yield _failed(event, said, stopped=bool(row.get("toolDenialKind")) and not by_hook)
            return
        if details.get("backgroundTaskId"):
            self._in_background[event["call_id"]] = event.copy()
        yield _succeeded(event, details or said)
        yield remark("todos", self._finished(event["tool"], event["arguments"], details), "")

    def _finished(self, tool: str, arguments: Json, details: Json) -> str:
        if tool == "todowrite":
            return fields.finished(mappings(arguments, "todos"), "content")
        if tool == "taskcreate":
            self._tasks[text(details, "task", "id")] = dict(arguments)
        elif tool == "taskupdate" and (task := self._tasks.get(text(arguments, "taskId"))):
            task.update(arguments)
            kept = [each for each in self._tasks.values() if each.get("status") != "deleted"]
            if done := fields.finished(kept, "subject"):
                self._tasks.clear()
                return done
        return ""


HARNESS = ClaudeCode()
