"""Codex CLI. Its hooks carry no exit code, so the session's log is asked for it."""

import os
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import CommandHooks
from pitfall.harnesses.fields import Json, between, mapping, mappings, prose, remark, text
from pitfall.harnesses.interface import Unread
from pitfall.harnesses.log_cursor import MAX_READ, LogCursor, tail
from pitfall.records.event import Event, Item

_SHELL_CALLS = ("exec_command", "shell_command", "shell")
_PATCH_FAILED = "apply_patch verification failed"
_DENIED_BY_HOOK = "Command blocked by PreToolUse hook: "
_BAD_CALLS = ("unsupported call", "unsupported custom tool call", "failed to parse function")
# No `agent_id`: Codex fails a hook that names a field which its event lacks.
_CALL = ("session_id", "cwd", "transcript_path", "tool_name", "tool_input", "tool_use_id")
_SERVED = {"PreToolUse": _CALL, "PostToolUse": (*_CALL, "tool_response")}
# For code mode, in which the model calls its tools from JavaScript. No script is run.
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\$]|\\.|\$(?!\{))*+`"""
_FIELD = rf"""(?s)\b(cmd|command|workdir)["']?\s*:\s*({_STRING})\s*[,}}]"""
_ESCAPE = r"(?s)\\(u[0-9a-cefA-CEF][0-9a-fA-F]{3}|.)"
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_ROW_TYPES = """
    session_meta event_msg response_item compacted turn_context world_state token_usage_record
"""


class Codex(CommandHooks):
    name = "codex"
    title = "Codex"
    program = "codex"
    instruction_files = ("AGENTS.override.md|AGENTS.md",)
    home_variable = "CODEX_HOME"
    default_home = "~/.codex"
    context_limit = 10_000
    denial = _DENIED_BY_HOOK
    log_patterns = tuple(
        f"{folder}/**/rollout-*.jsonl{packed}"
        for folder in ("sessions", "archived_sessions")
        for packed in ("", ".zst")
    )
    row_types = frozenset(_ROW_TYPES.split())
    guarded_tools = "^Bash$"
    hooks = (
        ("SessionStart", "start"),
        ("SubagentStart", "start"),
        ("PreToolUse", "before"),
        ("PostToolUse", "call"),
        ("SubagentStop", "sweep"),
        ("Stop", "turn_end"),
        ("Interrupt", "turn_end"),
        ("SessionEnd", "end"),
    )
    served = _SERVED

    def payload_of(self, arguments: Json, meta: Json) -> Json:
        """A subagent is a thread other than the session's own."""
        thread = text(meta, "threadId")
        return arguments | {"agent_id": "" if thread == arguments.get("session_id") else thread}

    def asked(self, payload: Json) -> Event:
        arguments = mapping(payload, "tool_input")
        is_shell = text(payload, "tool_name") == "Bash"
        return fields.call(text(payload, "tool_use_id"), fields.NATIVE_SHELL * is_shell, arguments)

    def calls(self, payload: Json, cursor: LogCursor) -> Iterator[Event]:
        call_id, name = text(payload, "tool_use_id"), text(payload, "tool_name")
        arguments, output = mapping(payload, "tool_input"), prose(payload, "tool_response")
        if name == "apply_patch":
            yield from _edits(call_id, fields.patched_files(text(arguments, "command")))
        elif name != "Bash":
            yield fields.call(call_id, fields.tool_name(name, {}), arguments)
        elif item := _find_item(cursor.log, call_id):
            # The log has the whole output, where the hook may have only its last chunk.
            event = _executed(item)
            yield event | {"arguments": arguments, "output": event["output"] or output}
        else:
            # Unknown, which is not success: the sweep settles it when the turn ends.
            event = fields.call(call_id, fields.NATIVE_SHELL, arguments, output)
            yield event | {"unread": bool(cursor.log)}

    def answer(self, payload: Json, context: str) -> Json | None:
        # Codex puts context before the call's result and without a label.
        if context and payload.get("tool_name") == "Bash":
            command = " ".join(text(payload, "tool_input", "command")[:400].split())
            context = f"After `{command[:80]}`:\n{context}"
        return super().answer(payload, context)

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item | Unread]:
        reader = _LogReader()
        for row in rows:
            for item in reader.read(text(row, "type"), mapping(row, "payload")):
                if item["event"] != "unread":
                    item["time"] = text(row, "timestamp")
                yield item


def _find_item(log: str, call_id: str) -> Json:
    for most in (64 * 1024, MAX_READ):
        end = tail(log, most)
        for line in reversed(end.splitlines()):
            if call_id.encode() in line and b'"item_completed"' in line:
                item = mapping(fields.parse_or_empty(line), "payload", "item")
                if item.get("id") == call_id:
                    return item
        if len(end) < most:
            break
    return {}


def _shell_call(call_id: str, command: object) -> Event:
    """`command` is a line, or the arguments of the shell that ran one."""
    words = [text(word) for word in command] if isinstance(command, list) else [text(command)]
    if len(words) < 3 or words[-2].lower() not in ("-c", "-lc", "-command"):
        return fields.call(call_id, fields.NATIVE_SHELL, {"command": " ".join(words)})
    shell = "pwsh" if words[-2].lower() == "-command" else "bash"
    return fields.call(call_id, shell, {"command": words[-1]})


def _executed(item: Json) -> Event:
    event = _shell_call(text(item, "id"), item.get("command"))
    event["output"] = text(item, "aggregated_output")
    event["exit_code"] = fields.integer(item.get("exit_code"))
    event["cancelled"] = event["exit_code"] == -1 or item.get("status") == "declined"
    event["unread"] = event["exit_code"] is None and not event["cancelled"]
    event["by_user"] = item.get("source") == "user_shell"
    return event


def _edits(call_id: str, files: Iterable[str]) -> Iterator[Event]:
    for number, file in enumerate(files):
        yield fields.call(f"{call_id}:{number}" if number else call_id, "edit", {"file_path": file})


def _folder(url: str) -> str:
    if not url.startswith("file://"):
        return url
    path = unquote(url.removeprefix("file://"))
    return path[1:] if path[2:3] == ":" else path


def _exit_and_output(said: str) -> tuple[int | None, str]:
    """From a direct shell call's result, in the forms that Codex has had."""
    if said.startswith("{") and (result := fields.parse_or_empty(said)):
        return fields.integer(fields.at(result, "metadata", "exit_code")), text(result, "output")
    head, _, output = said.partition("Output:\n")
    code = between(head, "Process exited with code ", "\n") or between(head, "Exit code: ", "\n")
    return fields.integer(code), output


class _LogReader:
    """A call can be in the log twice, as an item and as the model saw it; the first counts."""

    def __init__(self) -> None:
        self._waiting: dict[str, Json] = {}
        self._done: set[str] = set()
        self._has_items = False  # older releases log a script's commands only as it prints them
        self._ran: list[str] = []  # the commands since the model's last call

    def read(self, row_type: str, payload: Json) -> Iterator[Item | Unread]:
        for item in self._items(row_type, payload):
            if item["event"] == "call":
                if item["call_id"] in self._done:
                    continue
                self._done.add(item["call_id"])
                self._ran.append(text(item["arguments"], "command"))
            yield item

    def _items(self, row_type: str, payload: Json) -> Iterator[Item | Unread]:
        kind = payload.get("type")
        if row_type == "session_meta":
            thread = text(payload, "id")
            session = text(payload, "session_id") or text(payload, "parent_thread_id") or thread
            agent = "" if thread == session else thread
            yield {
                "event": "start",
                "session": session,
                "agent": agent,
                "cwd": text(payload, "cwd"),
            }
        elif row_type == "compacted":
            yield remark("summary", text(payload, "message").partition("\n")[2], "")
        elif kind == "item_completed":
            self._has_items |= text(payload, "item", "type") in ("UserMessage", "CommandExecution")
            yield from _completed(mapping(payload, "item"))
        elif kind == "patch_apply_end" and payload.get("success"):
            yield from _edits(text(payload, "call_id"), mapping(payload, "changes"))
        elif kind == "task_complete":
            error = text(payload, "error", "message")
            yield remark(
                "error", text(fields.parse_or_empty(error), "error", "message") or error, ""
            )
        elif kind in ("user_message", "agent_message"):
            yield remark("message", text(payload, "message"), "")
        elif kind in ("function_call", "custom_tool_call"):
            self._waiting[text(payload, "call_id")] = payload
            self._ran.clear()
        elif kind in ("function_call_output", "custom_tool_call_output"):
            call_id, said = text(payload, "call_id"), prose(payload, "output")
            asked = self._waiting.pop(call_id, {})
            if asked.get("name") == "exec" and (_DENIED_BY_HOOK in said or not self._has_items):
                yield from self._scripted(text(asked, "input"), call_id, said)
            yield from _answered(asked, call_id, said)

    def _scripted(self, script: str, call_id: str, said: str) -> Iterator[Event | Unread]:
        """The command of a script that has no item, if there is just one that it can be."""
        left = [
            (tool, given)
            for tool, given in _calls_in(script)
            if (given.get("cmd") or given.get("command")) not in self._ran
        ]
        shells = [given for tool, given in left if tool in _SHELL_CALLS]
        printed, _, error = said.partition("Output:\n")[2].strip().partition("Script error:\n")
        result = fields.parse_or_empty(printed)
        code, event = fields.integer(result.get("exit_code")), None
        if len(shells) == 1 and shells[0].keys() - {"workdir"}:
            event = _asked_of_shell(call_id, shells[0])
        if event and len(left) == 1 and error.startswith(_DENIED_BY_HOOK):
            yield event | {"output": error, "is_error": True}
        elif event and code is not None and not self._has_items:
            yield event | {"output": text(result, "output"), "exit_code": code}
        elif error.startswith(_DENIED_BY_HOOK) or not self._has_items:
            for _ in shells[:1] if self._has_items else shells:
                yield {"event": "unread"}


def _calls_in(script: str) -> list[tuple[str, dict[str, str]]]:
    """Each tool that a script names, with its command and folder where these are literals."""
    _, *parts = re.split(r"\btools\.(\w+)\(", script)
    return [
        (tool, {name: _value(literal) for name, literal in reversed(re.findall(_FIELD, rest))})
        for tool, rest in zip(parts[::2], parts[1::2], strict=True)
    ]


def _value(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if code[1:] else _CONTROLS.get(code, code)

    return re.sub(_ESCAPE, character, literal[1:-1])


def _asked_of_shell(call_id: str, arguments: Json) -> Event:
    event = _shell_call(call_id, arguments.get("cmd") or arguments.get("command"))
    folder = text(arguments, "workdir")
    return event | {"cwd": folder} if os.path.isabs(folder) else event


def _completed(item: Json) -> Iterator[Item]:
    kind, call_id = item.get("type"), text(item, "id")
    if kind == "CommandExecution":
        folder = _folder(text(item, "cwd"))
        yield _executed(item) | ({"cwd": folder} if folder else {})
    elif kind == "FileChange" and item.get("status") == "completed":
        yield from _edits(call_id, mapping(item, "changes"))
    elif kind == "McpToolCall":
        tool = fields.tool_name(f"mcp__{text(item, 'server')}__{text(item, 'tool')}", {})
        failed = item.get("status") == "failed" or fields.at(item, "result", "isError") is True
        output = text(item, "error", "message") or prose(item, "result", "content")
        yield fields.call(
            call_id, tool, mapping(item, "arguments"), output if failed else "", failed
        )
    elif kind in ("UserMessage", "AgentMessage"):
        yield remark("message", prose(item, "content"), "")


def _answered(asked: Json, call_id: str, said: str) -> Iterator[Item]:
    name, arguments = text(asked, "name"), fields.parse_or_empty(text(asked, "arguments"))
    if name and said.startswith(_BAD_CALLS):
        yield fields.call(call_id, name.lower(), arguments, said, error=True)
    elif name in _SHELL_CALLS:
        code, output = _exit_and_output(said)
        event = _asked_of_shell(call_id, arguments)
        if said.startswith(_DENIED_BY_HOOK):
            yield event | {"output": said, "is_error": True}
        elif code is not None:
            timed_out = code == 124 and output.startswith("command timed out")
            yield event | {"exit_code": code, "output": output, "timed_out": timed_out}
        elif said.startswith(_PATCH_FAILED):  # Codex takes `apply_patch <<EOF` from the shell
            yield _failed_patch(call_id, text(asked, "arguments"), said)
    elif name == "apply_patch" and said.startswith(_DENIED_BY_HOOK):
        for edit in _edits(call_id, fields.patched_files(text(asked, "input"))[:1]):
            yield edit | {"output": said, "is_error": True}
    elif name and said.startswith("Tool call blocked by PreToolUse hook: "):
        yield fields.call(call_id, fields.tool_name(name, {}), arguments, said, error=True)
    elif name == "update_plan":
        yield remark("todos", fields.finished(mappings(arguments, "plan"), "step"), "")
    elif _PATCH_FAILED in said and "apply_patch" in name + text(asked, "input"):
        yield _failed_patch(call_id, text(asked, "input"), said)
    elif name == "apply_patch" and "Success" in said:
        yield from _edits(call_id, fields.patched_files(text(asked, "input")))


def _failed_patch(call_id: str, patch: str, said: str) -> Event:
    """A patch in the wrong format names no file."""
    files = fields.patched_files(patch)
    arguments = {"file_path": files[0]} if files else {}
    return fields.call(call_id, "edit", arguments, said[said.index(_PATCH_FAILED) :], error=True)


HARNESS = Codex()
