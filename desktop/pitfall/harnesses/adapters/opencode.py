"""OpenCode, versions 1 and 2. Its plugin is resources/plugins/opencode.mjs."""

import os
from collections.abc import Iterable, Iterator

from pitfall.harnesses import fields, opencode_database
from pitfall.harnesses.fields import Json, at, mapping, mappings, prose, remark, text
from pitfall.harnesses.interface import PluginHooks
from pitfall.records import times
from pitfall.records.event import Event, Item

_TOOLS = dict.fromkeys(("bash", "shell"), fields.NATIVE_SHELL) | dict.fromkeys(
    ("write", "multiedit", "apply_patch", "patch"), "edit"
)
_REFUSALS = ("The user ", "Tool execution aborted")  # rejected, dismissed, has specified a rule
_ROW_TYPES = """
    session message text reasoning tool file patch snapshot agent subtask retry compaction
    step-start step-finish
"""


class OpenCode(PluginHooks):
    name = "opencode"
    title = "OpenCode"
    program = "opencode"
    instruction_files = ("AGENTS.md|CLAUDE.md",)
    home_variable = "XDG_CONFIG_HOME"
    default_home = "~/.config"
    log_patterns = ("opencode*.db",)
    row_types = frozenset(_ROW_TYPES.split())

    def home(self) -> str:
        return os.path.join(super().home(), "opencode")

    def log_home(self) -> str:
        return os.path.join(self.folder("XDG_DATA_HOME", "~/.local/share"), "opencode")

    def asked(self, call_id: str, name: str, arguments: Json) -> Event:
        tool = fields.tool_name(name.removeprefix("pitfall_"), _TOOLS)
        event = fields.call(call_id, tool, arguments)
        key = "filePath" if "filePath" in arguments else "path"
        return fields.with_file_path(event, key, text(arguments, "patchText"))

    def answered(self, event: Event, result: Json) -> Event:
        if result.get("status") == "error":
            event["output"] = text(result, "error") or text(result, "error", "message")
            event["is_error"] = True
            event["cancelled"] = event["output"].startswith(_REFUSALS)
        elif event["tool"] == "invalid":  # what OpenCode calls in place of a malformed call
            event["tool"] = text(event["arguments"], "tool").lower() or "invalid"
            event["output"], event["is_error"] = text(event["arguments"], "error"), True
            event["arguments"] = {}
        elif fields.is_shell(event):
            _read_shell(event, result)
        return event

    def measure(self, path: str) -> Iterable[tuple[str, int, float]]:
        return opencode_database.sessions(path)

    def stored_rows(self, log: str) -> Iterator[Json]:
        return opencode_database.rows(log)

    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item]:
        created = ""
        for row in rows:
            time = times.read(row.get("created"))
            if row.get("type") == "session":
                created, own, parent = time, text(row, "id"), text(row, "parent")
                whose: Event = {"session": parent or own, "agent": own if parent else ""}
                yield whose | {"event": "start", "cwd": text(row, "directory"), "time": time}
                yield remark("title", text(row, "title"), time)
            elif time >= created:  # a fork begins with a copy of its parent's messages
                ended = at(row, "state", "time", "end") or at(row, "time", "completed")
                yield from self._items(row, times.read(ended) or time)

    def _items(self, row: Json, time: str) -> Iterator[Item]:
        kind, state = row.get("type"), mapping(row, "state")
        if kind == "text" and not row.get("synthetic"):
            yield remark("summary" if row.get("is_summary") else "message", text(row, "text"), time)
        elif kind == "message" and text(row, "error", "name") not in ("", "MessageAbortedError"):
            yield remark("error", text(row, "error", "data", "message"), time)
        elif kind == "message" and text(row, "error", "type") not in ("", "aborted"):
            yield remark("error", text(row, "error", "message"), time)
        elif kind == "tool" and state.get("status") in ("completed", "error"):
            event = self.asked(text(row, "callID"), text(row, "tool"), mapping(state, "input"))
            yield self.answered(event, state) | {"time": time}
            if event["tool"] == "todowrite":
                todos = mappings(state, "input", "todos")
                yield remark("todos", fields.finished(todos, "content"), time)


def _read_shell(event: Event, result: Json) -> None:
    """Version 1 has the output in `metadata` too, and version 2 as the first part of `content`."""
    details, said = mapping(result, "metadata"), prose(mappings(result, "content")[:1])
    output = text(details, "output") or said or text(result, "output")
    event["output"] = output.removeprefix("(no output)")
    event["exit_code"] = fields.integer(details.get("exit"))
    if event["exit_code"] is None:
        note = (text(result, "output") or said).rpartition("<shell_metadata>")[2]
        event["timed_out"] = details.get("timeout") is True or "exceeding timeout" in note
        event["cancelled"] = "User aborted" in note
        is_known = event["timed_out"] or event["cancelled"] or details.get("status") == "running"
        event["unread"] = not is_known


HARNESS = OpenCode()
