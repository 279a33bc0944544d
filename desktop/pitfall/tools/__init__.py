"""The door that models call, through the DSH plugin, `pitfall mcp` or `pitfall tool`."""

import os
from collections.abc import Mapping
from typing import Any

from pitfall.memory.projects import project_at
from pitfall.records.errors import NotFound, Refused
from pitfall.store.disk.checkouts import top_of
from pitfall.store.store import Store
from pitfall.tools import facts, notes, pitfalls
from pitfall.tools.caller import Caller
from pitfall.tools.catalogue import SETS
from pitfall.tools.declaration import Json, checked, schema

# Each module has a function for every tool of its set, with the tool's name and parameters.
_MODULES = {"pitfallTools": pitfalls, "noteTools": notes, "factTools": facts}


def declared(settings: Mapping[str, Any]) -> list[Json]:
    return [
        {
            "name": tool.name,
            "description": tool.description,
            "parameters": schema(tool.parameters),
            "readOnly": tool.read_only,
            "destructive": tool.destructive,
        }
        for switch, tools in SETS.items()
        if settings["enabled"] and settings[switch]
        for tool in tools
    ]


def call(
    store: Store, name: str, arguments: Mapping[str, Any], session: str = "", cwd: str = ""
) -> Json:
    """The tool's result. A PitfallError is worded for the model."""
    known = {tool.name: (switch, tool) for switch, tools in SETS.items() for tool in tools}
    if name not in known:
        raise NotFound(f"There is no tool {name[:60]!r}. The tools are {', '.join(known)}.")
    switch, tool = known[name]
    for setting in ("enabled", switch):
        if not store.settings[setting]:
            raise Refused(f"{name} is off. The user can run `pitfall config {setting} true`.")
    arguments = checked(name, tool.parameters, arguments)
    folder = cwd or os.getcwd()
    caller = Caller(store, project_at(store, folder), session, top_of(folder))
    result: Json = getattr(_MODULES[switch], name)(caller, **arguments)
    return result


def has_failed(result: Json) -> bool:
    """Three tools report a refusal in their result, as the older plugins did."""
    return result.get("ok") is False
