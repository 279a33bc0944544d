"""Any agent: it sends events in the memory's own shape."""

from collections.abc import Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.fields import Json
from pitfall.harnesses.interface import Harness
from pitfall.records import times
from pitfall.records.event import Event

_KINDS = ("start", "before", "call", "compact", "turn_end", "end")
_TOOLS = {"shell": "bash", "sh": "bash", "zsh": "bash", "powershell": "pwsh", "write": "edit"}


class Generic(Harness):
    name = "generic"
    instruction_files = ("AGENTS.md",)

    def events(self, payload: Json, root: str) -> Iterator[Event]:
        if payload.get("event") not in _KINDS:
            return
        event: Event = _call(payload) if payload["event"] in ("before", "call") else {}
        event["event"] = payload["event"]
        event["session"] = _name(payload, "session")
        event["agent"] = _name(payload, "agent")
        event["cwd"] = fields.text(payload, "cwd")
        if time := times.read(payload.get("time")):
            event["time"] = time
        yield event


def _name(payload: Json, key: str) -> str:
    value = payload.get(key)
    return str(value) if isinstance(value, str | int) else ""


def _call(payload: Json) -> Event:
    event = fields.call(
        _name(payload, "call_id"),
        fields.tool_name(fields.text(payload, "tool"), _TOOLS),
        fields.mapping(payload, "arguments"),
        fields.prose(payload, "output"),
        payload.get("is_error") is True,
    )
    event["exit_code"] = fields.integer(payload.get("exit_code"))
    event["timed_out"] = payload.get("timed_out") is True
    event["cancelled"] = payload.get("cancelled") is True
    return event


HARNESS = Generic()
