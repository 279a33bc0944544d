"""Requests that share the hook's process: the doctor's probe, and a plugin's tool and web calls."""

from pitfall import __version__, tools
from pitfall.harnesses.fields import Json, mapping, text
from pitfall.harnesses.interface import Harness
from pitfall.harnesses.setups import setup_of
from pitfall.hook.events import note_error
from pitfall.memory.opening import open_store
from pitfall.records.errors import PitfallError
from pitfall.store.disk import json_cache
from pitfall.tools import web


def reply(harness: Harness, root: str, request: Json) -> Json:
    """The request's `result`, or an `error` that is worded for the model."""
    try:
        return {"result": _result(harness, root, request)}
    except PitfallError as error:
        return {"error": str(error)}
    except Exception as error:
        note_error(harness, root, f"{type(error).__name__}: {error}")
        return {"error": f"Pitfall Memory failed ({error}). `pitfall doctor` names the remedy."}


def _result(harness: Harness, root: str, request: Json) -> object:
    kind = request["request"]
    if kind == "probe":
        return {"version": __version__, "store": root}
    if kind == "offer":
        settings, taken = json_cache.settings(root), setup_of(harness.name).taken_tools()
        return {
            "tools": [tool for tool in tools.declared(settings) if tool["name"] not in taken],
            "web": settings["enabled"] and settings["webApi"] and "pitfall_list" not in taken,
        }
    if kind == "web" and not json_cache.settings(root)["webApi"]:
        return {"status": 404, "body": {"ok": False, "error": "The setting webApi is off."}}
    with open_store(root) as store:
        if kind == "web":
            method, endpoint = text(request, "method"), text(request, "endpoint")
            query, body = mapping(request, "query"), request.get("body")
            return web.answer(store, method, endpoint, query, body)
        subagent = request.get("origin") == "subagent"
        session = text(request, "parentSession" if subagent else "session_id")
        arguments, folder = mapping(request, "arguments"), text(request, "cwd")
        return tools.call(store, text(request, "tool"), arguments, session, folder)
