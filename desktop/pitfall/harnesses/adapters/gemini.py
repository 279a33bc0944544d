"""Gemini CLI. Its hooks have no call ids and say nothing of compaction."""

import os
from collections.abc import Iterable, Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import CommandHooks
from pitfall.harnesses.fields import Json, mapping, mappings, prose, remark, text
from pitfall.harnesses.log_cursor import MAX_READ, LogCursor, tail
from pitfall.records.event import Event, Item
from pitfall.records.ids import sha256

_TOOLS = {
    "run_shell_command": fields.NATIVE_SHELL,
    "replace": "edit",
    "write_file": "edit",
    "read_file": "read",
}
_SNAPSHOT = "<state_snapshot>"
# By the user's policy, by the user, and a result that a hook has hidden.
_REFUSALS = ("Tool execution denied", "[Operation Cancelled]", "Tool result blocked")
_REWRITTEN = "\n\n[System] Tool input parameters"
_TRAILERS = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")  # the last first


class Gemini(CommandHooks):
    name = "gemini"
    title = "Gemini CLI"
    program = "gemini"
    instruction_files = ("GEMINI.md",)
    home_variable = "GEMINI_CLI_HOME"
    default_home = "~"
    context_limit = 30_000
    has_call_ids = False
    denial = "Tool execution blocked: "
    log_patterns = ("tmp/*/chats/**/*.jsonl", "tmp/*/chats/**/*.json")
    row_types = frozenset(("user", "gemini", "info", "warning", "error"))
    guarded_tools = "^(run_shell_command|read_file)$"
    hooks = (
        ("SessionStart", "start"),
        ("BeforeAgent", "call"),  # a chance to brief again after compaction
        ("BeforeTool", "before"),
        ("AfterTool", "call"),
        ("AfterAgent", "turn_end"),
        ("SessionEnd", "end"),
    )

    def home(self) -> str:
        return os.path.join(super().home(), ".gemini")

    def asked(self, payload: Json) -> Event:
        return _call(text(payload, "tool_name"), mapping(payload, "tool_input"), "", False)

    def stop(self, payload: Json, reason: str) -> Json:
        # Gemini shows the person neither the call nor the reason by itself.
        return {"decision": "deny", "reason": reason, "systemMessage": reason}

    def calls(self, payload: Json, cursor: LogCursor) -> Iterator[Event]:
        response = mapping(payload, "tool_response")
        # Gemini drops context that comes with a tool's error.
        silent = bool(response.get("error"))
        if payload["hook_event_name"] == "AfterTool":
            said = text(response, "error", "message") or prose(response, "llmContent")
            event = _call(text(payload, "tool_name"), mapping(payload, "tool_input"), said, silent)
            yield event | {"silent": silent}
        if not silent and _was_compacted(cursor):
            yield {"event": "compact"}

    def answer(self, payload: Json, context: str) -> Json:
        # With nothing on standard output Gemini would show the user our standard error.
        return super().answer(payload, context) or {}

    def logs(self) -> list[str]:
        """A chat that was one JSON document is copied into lines when it is resumed."""
        found = set(super().logs())
        return sorted(path for path in found if f"{path}l" not in found)

    def knows(self, row: Json) -> bool:
        changes = ("sessionId", "$set", "$patch", "$rewindTo")
        return super().knows(row) or any(key in row for key in changes)

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item]:
        done: set[str] = set()  # a message is written again whenever it changes
        for row in rows:
            if "sessionId" in row:
                yield _start(path, row)
            said = _said(row)
            if said and text(row, "id") not in done:
                done.add(text(row, "id"))
                yield _remark(row, said)
            for each in mappings(row, "toolCalls"):
                over = each.get("status") in ("success", "error", "cancelled")
                if over and text(each, "id") not in done:
                    done.add(text(each, "id"))
                    yield from _logged_call(each)


def _call(name: str, arguments: Json, said: str, failed: bool) -> Event:
    arguments = {key: value for key, value in arguments.items() if key != "wait_for_previous"}
    event = fields.call("", fields.tool_name(name, _TOOLS), arguments, error=failed)
    said = said.partition("\n\n<hook_context>")[0]
    before, rewritten, note = said.rpartition(_REWRITTEN)
    said = before if rewritten and "\n" not in note else said
    said = said.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if fields.is_shell(event) and said.startswith("Output: "):
        event["output"], event["exit_code"] = _shell_result(said.removeprefix("Output: "))
    elif fields.is_shell(event) or failed:
        event["output"] = said
        event["timed_out"] = said.startswith("Command was automatically cancelled")
        event["cancelled"] = said.startswith(("Command was cancelled by user", *_REFUSALS))
        is_known = failed or event["timed_out"] or event["cancelled"]
        event["unread"] = not (is_known or "background" in said[:80].lower())
    return event


def _shell_result(said: str) -> tuple[str, int | None]:
    trailers = {}
    for name in _TRAILERS:
        rest, _, last = said.rpartition("\n")
        if last.startswith(f"{name}: "):
            said, trailers[name] = rest, last.partition(": ")[2]
    code = trailers.get("Exit Code", "" if "Signal" in trailers else "0")
    return "" if said == "(empty)" else said, fields.integer(code)


def _was_compacted(cursor: LogCursor) -> bool:
    rows = cursor.new_rows("compactions", holding=_SNAPSHOT.encode())
    fresh = {text(row, "id") for row in rows if _is_summary(row)}
    fresh = fresh and fresh - cursor.seen()
    for message in fresh:
        cursor.see(message)
    return bool(fresh)


def _is_summary(row: Json) -> bool:
    return row.get("type") == "user" and "</state_snapshot>" in prose(row, "content")


def _said(row: Json) -> str:
    """A message without the context that we or Gemini added to it."""
    parts = [text(part, "text") for part in mappings(row, "content")] or [text(row, "content")]
    spoken = (part.rpartition("</hook_context>")[2] for part in parts)
    return "\n".join(part for part in spoken if not part.startswith("<session_context>")).strip()


def _remark(row: Json, said: str) -> Item:
    time = text(row, "timestamp")
    if _is_summary(row):
        return remark("summary", fields.between(said, _SNAPSHOT, "</state_snapshot>"), time)
    return remark("error" if row.get("type") == "error" else "message", said, time)


def _logged_call(logged: Json) -> Iterator[Item]:
    results = mappings(logged, "result")
    response = mapping(results[0], "functionResponse", "response") if results else {}
    name, arguments, time = text(logged, "name"), mapping(logged, "args"), text(logged, "timestamp")
    said = text(response, "error") or text(response, "output")
    event = _call(name, arguments, said, failed=logged["status"] == "error")
    if logged["status"] == "cancelled":
        event["cancelled"] = True
    yield event | {"call_id": text(logged, "id"), "time": time}
    if name == "write_todos":
        yield remark("todos", fields.finished(mappings(arguments, "todos"), "description"), time)


def _start(path: str, header: Json) -> Event:
    chats, session, agent = os.path.dirname(path), text(header, "sessionId"), ""
    if os.path.basename(chats) != "chats":  # a subagent's log, in a folder named for its parent
        chats, session, agent = os.path.dirname(chats), os.path.basename(chats), session
    folder, time = _project_folder(os.path.dirname(chats)), text(header, "startTime")
    return {"event": "start", "session": session, "agent": agent, "cwd": folder, "time": time}


def _project_folder(logs: str) -> str:
    """A log does not name its folder. A marker beside it does, and so does Gemini's registry."""
    if marker := tail(os.path.join(logs, ".project_root"), 4096).decode("utf-8", "replace").strip():
        return marker
    home = os.path.dirname(os.path.dirname(logs))
    registry = tail(os.path.join(home, "projects.json"), MAX_READ)
    for folder, name in mapping(fields.parse_or_empty(registry), "projects").items():
        # Older releases named the logs' folder by a hash.
        if os.path.basename(logs) in (name, sha256(folder.encode())):
            return folder
    return ""


HARNESS = Gemini()
