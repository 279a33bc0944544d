"""Reading what harnesses write. A field that is absent or of another type reads as empty."""

import json
import os
from typing import Any

from pitfall.records.event import Event, Remark, RemarkKind

Json = dict[str, Any]

MAX_EVENT_BYTES = 16 * 1024 * 1024
NATIVE_SHELL = "pwsh" if os.name == "nt" else "bash"


def parse(data: bytes | str) -> Json:
    """A JSON object whose strings are all well-formed. Raises ValueError for anything else."""
    source = data if isinstance(data, str) else data.decode("utf-8", "replace")
    try:
        value = json.loads(source.removeprefix("\ufeff"))
        if "\\ud" in source or "\\uD" in source:
            value = json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError("the JSON is not an object")
    return value


def parse_or_empty(data: bytes | str) -> Json:
    try:
        return parse(data)
    except ValueError:
        return {}


def at(value: object, *keys: str) -> object:
    """What nested objects hold under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: object, *keys: str) -> str:
    found = at(value, *keys)
    return found if isinstance(found, str) else ""


def mapping(value: object, *keys: str) -> Json:
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def mappings(value: object, *keys: str) -> list[Json]:
    found = at(value, *keys)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def integer(value: object) -> int | None:
    """An exit code, given as a number or as digits."""
    if isinstance(value, bool) or not isinstance(value, int | str):
        return None
    digits = str(value).strip()
    return int(digits) if len(digits) < 12 and digits.removeprefix("-").isdecimal() else None


def prose(value: object, *keys: str) -> str:
    """Content that is a string, a part with "text", or a list of such parts."""
    found = at(value, *keys)
    parts = found if isinstance(found, list) else [found]
    return "\n".join(filter(None, (text(part) or text(part, "text") for part in parts)))


def between(whole: str, before: str, after: str) -> str:
    """The text after the first `before`, up to the next `after`."""
    return whole.partition(before)[2].partition(after)[0]


def tool_name(name: str, aliases: dict[str, str]) -> str:
    """The name that the memory knows a tool by. Our own tools lose their server's prefix."""
    plain = name.lower()
    return aliases.get(plain) or plain.removeprefix("mcp__pitfall__").removeprefix("mcp_pitfall_")


def call(call_id: str, tool: str, arguments: Json, output: str = "", error: bool = False) -> Event:
    """A "call" event whose exit code is not known yet."""
    return {
        "event": "call",
        "call_id": call_id,
        "tool": tool,
        "arguments": arguments,
        "output": output,
        "exit_code": None,
        "is_error": error,
    }


def patched_files(patch: str) -> list[str]:
    """The files that an `apply_patch` text changes."""
    # In code mode the patch is a JavaScript string, with its line ends escaped.
    lines = patch.replace("\\n", "\n").splitlines()
    heads = ("*** Update File: ", "*** Add File: ", "*** Delete File: ")
    return [line.partition(": ")[2] for line in lines if line.startswith(heads)]


def with_file_path(event: Event, key: str, patch: str = "") -> Event:
    """A read or an edit gains `file_path`: its argument `key`, or the first file of `patch`."""
    paths = [text(event["arguments"], key), *patched_files(patch)]
    if event["tool"] in ("read", "edit") and (path := next(filter(None, paths), "")):
        event["arguments"] = event["arguments"] | {"file_path": path}
    return event


def is_shell(event: Event) -> bool:
    return event.get("tool") in ("bash", "pwsh", "cmd")


def remark(kind: RemarkKind, words: str, time: str) -> Remark:
    return {"event": "remark", "kind": kind, "text": words, "time": time}


def finished(todos: list[Json], label: str) -> str:
    """A to-do list as one line if all of it was completed, else nothing."""
    done = all(todo.get("status") == "completed" for todo in todos)
    return "; ".join(text(todo, label) for todo in todos) if done else ""
