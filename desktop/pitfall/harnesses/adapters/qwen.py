"""Qwen Code. Its hooks are shaped like Claude Code's, and its logs are its own."""

import os
import re
import sys
from collections.abc import Iterable, Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import CommandHooks
from pitfall.harnesses.fields import Json, mapping, mappings, prose, remark, text
from pitfall.harnesses.log_cursor import LogCursor
from pitfall.records.event import Event, Item

_TOOLS = {
    "write_file": "edit",
    "notebook_edit": "edit",
    "read_file": "read",
}
# The labels before a command's output and its error differ from release to release.
_REPORT = (
    r"(?sm)(?>.*?^Directory: [^\n]*\nOutput(?: \([^\n)]*\))?: )(.*)\n(?:Execution )?Error: (.*)"
)
_REFUSALS = ("Command was cancelled", "[Operation Cancelled]", "Qwen Code requires permission")


class Qwen(CommandHooks):
    name = "qwen"
    title = "Qwen Code"
    program = "qwen"
    instruction_files = ("AGENTS.md", "QWEN.md")
    home_variable = "QWEN_HOME"
    default_home = "~/.qwen"
    keeps_briefing = False
    log_patterns = ("projects/*/chats/*.jsonl", "projects/*/subagents/*/agent-*.jsonl")
    row_types = frozenset(("user", "assistant", "tool_result", "system"))
    guarded_tools = "^(run_shell_command|read_file)$"
    # No SubagentStart: its context does not reach the subagent.
    hooks = (
        ("SessionStart", "start"),
        ("PreToolUse", "before"),
        ("PostToolUse", "call"),
        ("PostToolUseFailure", "call"),
        ("PostToolBatch", "call"),  # the only sign of a call that its tool or a hook refused
        ("Stop", "turn_end"),
        ("SessionEnd", "end"),
    )

    def log_home(self) -> str:
        return self.folder("QWEN_RUNTIME_DIR", self.home())

    def shell(self) -> str:
        return _shell()

    def asked(self, payload: Json) -> Event:
        name, arguments = text(payload, "tool_name"), mapping(payload, "tool_input")
        return _asked(text(payload, "tool_call_id"), name, arguments)

    def calls(self, payload: Json, cursor: LogCursor) -> Iterator[Event]:
        name = self.event_name(payload)
        if name == "PostToolUse":
            yield _answered(self.asked(payload), prose(payload, "tool_response", "llmContent"))
        elif name == "PostToolUseFailure":
            stopped = payload.get("is_interrupt") is True
            yield _answered(self.asked(payload), text(payload, "error"), True, stopped)
        for each in mappings(payload, "tool_calls"):
            response = mapping(each, "tool_response")
            if response.get("execution_status") == "not_started":
                stopped = each.get("status") == "cancelled"
                yield _answered(self.asked(each), text(response, "error"), True, stopped)

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item]:
        waiting: dict[str, Event] = {}
        started = False
        for row in rows:
            if "forkedFrom" in row:
                continue
            time, folder = text(row, "timestamp"), text(row, "cwd")
            if folder and not started:
                started = True
                whose: Event = {"session": text(row, "sessionId"), "agent": text(row, "agentId")}
                yield whose | {"event": "start", "cwd": folder, "time": time}
            for item in _items(row, waiting):
                item["time"] = time
                if item["event"] == "call" and folder:
                    item["cwd"] = folder
                yield item


def _shell() -> str:
    """On Windows it runs Git Bash if it was started from there, and else what COMSPEC names."""
    variable = os.environ.get
    is_git_bash = variable("MSYSTEM", "").startswith(("MINGW", "MSYS")) or any(
        word in variable("TERM", "") for word in ("msys", "cygwin")
    )
    if sys.platform != "win32" or is_git_bash:
        return "bash"
    is_powershell = variable("COMSPEC", "").lower().endswith(("powershell.exe", "pwsh.exe"))
    return "pwsh" if is_powershell else "cmd"


def _asked(call_id: str, name: str, arguments: Json) -> Event:
    if name == "tool_call":  # the way to a tool that is not declared, as ours are not
        name, arguments = text(arguments, "name") or name, mapping(arguments, "arguments")
    tool = _shell() if name == "run_shell_command" else fields.tool_name(name, _TOOLS)
    return fields.call(call_id, tool, arguments)


def _answered(event: Event, said: str, failed: bool = False, stopped: bool = False) -> Event:
    report, has_code, rest = said.rpartition("\nExit Code: ")
    if fields.is_shell(event) and has_code:
        if labelled := re.fullmatch(_REPORT, report):
            parts = (labelled[1].removeprefix("(empty)"), labelled[2].removeprefix("(none)"))
            report = "\n".join(filter(None, parts))
        event["output"] = report
        event["exit_code"] = fields.integer(rest.partition("\n")[0])
    elif fields.is_shell(event) or failed:
        event["output"] = said
        event["timed_out"] = said.startswith("Command timed out after")
        is_known = event["timed_out"] or said.startswith(("Background ", *_REFUSALS))
        event["unread"] = not (is_known or (failed and said))
    event["is_error"], event["cancelled"] = failed, stopped or said.startswith(_REFUSALS)
    return event


def _items(row: Json, waiting: dict[str, Event]) -> Iterator[Item]:
    parts = mappings(row, "message", "parts")
    for part in parts:
        if asked := mapping(part, "functionCall"):
            key = text(asked, "id")
            waiting[key] = _asked(key, text(asked, "name"), mapping(asked, "args"))
        elif event := waiting.pop(text(part, "functionResponse", "id"), None):
            response = mapping(part, "functionResponse", "response")
            said = text(response, "error") or text(response, "output")
            stopped = text(row, "toolCallResult", "status") == "cancelled"
            yield _answered(event, said, "error" in response, stopped)
            if event["tool"] == "todo_write":
                todos = mappings(event["arguments"], "todos")
                yield remark("todos", fields.finished(todos, "content"), "")
    if row.get("subtype") == "chat_compression":
        for summary in mappings(row, "systemPayload", "compressedHistory")[:1]:
            said = prose(mappings(summary, "parts")[:1])
            yield remark("summary", fields.between(said, "<state_snapshot>", "</state_s"), "")
    elif row.get("type") in ("user", "assistant") and not row.get("subtype"):
        yield remark("message", prose([part for part in parts if not part.get("thought")]), "")


HARNESS = Qwen()
