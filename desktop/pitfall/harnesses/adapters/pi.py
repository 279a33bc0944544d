"""pi. Its extension is resources/plugins/pi.mjs."""

from collections.abc import Iterable, Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.fields import Json, mapping, mappings, prose, remark, text
from pitfall.harnesses.interface import PluginHooks
from pitfall.records import times
from pitfall.records.event import Event, Item

_TOOLS = {"powershell": "pwsh", "write": "edit"}
_EXITED = "Command exited with code "
_REFUSALS = ("Command aborted", "Operation aborted", "Blocked by user")
_ROW_TYPES = """
    session message model_change thinking_level_change usage compaction context_edit
    branch_summary custom custom_message label session_info
"""


class Pi(PluginHooks):
    name = "pi"
    title = "pi"
    program = "pi"
    instruction_files = ("AGENTS.override.md|AGENTS.md|CLAUDE.md",)
    takes_requests = True
    home_variable = "PI_CODING_AGENT_DIR"
    default_home = "~/.pi/agent"
    log_patterns = ("sessions/*/*.jsonl",)
    row_types = frozenset(_ROW_TYPES.split())

    def shell(self) -> str:
        return "bash"  # Git Bash on Windows

    def asked(self, call_id: str, name: str, arguments: Json) -> Event:
        event = fields.call(call_id, fields.tool_name(name, _TOOLS), arguments)
        return fields.with_file_path(event, "path")

    def answered(self, event: Event, result: Json) -> Event:
        said = prose(mappings(result, "content")[:1])  # extensions add parts, as ours does
        rest, _, last = said.rpartition("\n")
        if not result.get("isError"):
            if fields.is_shell(event):
                event["output"], event["exit_code"] = said.removeprefix("(no output)"), 0
                event["unread"] = not said
        elif fields.is_shell(event) and last.startswith(_EXITED):
            event["output"] = rest.rstrip("\n").removeprefix("(no output)")
            event["exit_code"] = fields.integer(last.removeprefix(_EXITED))
        else:
            event["output"], event["is_error"] = said, True
            event["timed_out"] = last.startswith("Command timed out after")
            event["cancelled"] = last.startswith(_REFUSALS)
        return event

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item]:
        waiting: dict[str, Event] = {}
        created = ""
        for row in rows:
            time = times.read(row.get("timestamp"))
            if row.get("type") == "session":
                created, session, folder = time, text(row, "id"), text(row, "cwd")
                yield {
                    "event": "start",
                    "session": session,
                    "agent": "",
                    "cwd": folder,
                    "time": time,
                }
            elif time >= created:  # a fork begins with a copy of its parent's rows
                for item in self._items(row, waiting):
                    item["time"] = time
                    yield item

    def _items(self, row: Json, waiting: dict[str, Event]) -> Iterator[Item]:
        message = mapping(row, "message")
        if row.get("type") == "compaction":
            yield remark("summary", text(row, "summary"), "")
        elif row.get("type") == "session_info":
            yield remark("title", text(row, "name"), "")
        elif message.get("role") in ("user", "assistant"):
            for part in mappings(message, "content"):
                if part.get("type") == "toolCall":
                    key = text(part, "id")
                    waiting[key] = self.asked(key, text(part, "name"), mapping(part, "arguments"))
            yield remark("message", prose(message, "content"), "")
            if message.get("stopReason") == "error":
                yield remark("error", text(message, "errorMessage"), "")
        elif event := waiting.pop(text(message, "toolCallId"), None):
            yield self.answered(event, message)


HARNESS = Pi()
