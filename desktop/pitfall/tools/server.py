"""The tools over MCP, on standard input and output, and the hook's events that come the same way.

The SDK takes over a second to import, and Codex makes its first request without a server that is
not ready by then. So the few messages that a tool server needs are answered here.
"""

import json
import os
import sys
from collections.abc import Callable
from threading import Lock, Thread

from pitfall import __version__, tools
from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import HOOK_TOOL
from pitfall.records.errors import PitfallError
from pitfall.store.disk import json_cache
from pitfall.tools.declaration import Json

# From this version on there is no handshake, and each request names the version in its `_meta`.
_STATELESS = "2026-07-28"
_HANDSHAKES = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
_META = "io.modelcontextprotocol/"
_SERVER = {"name": "pitfall-memory", "version": __version__}
_OFFER = {
    "capabilities": {"tools": {}, "prompts": {}},
    "instructions": (
        "Long-term memory for this project. It holds past observations: the user's instructions and"
        " the repository come first."
    ),
}
_CACHEABLE = ("server/discover", "tools/list", "prompts/list")
_MODELS_CALL = ("claudecode/toolUseId", "callId")  # in `_meta`, from Claude Code and from Codex
_PROMPT = {"name": "review", "description": "Review my pitfalls: write or drop each unproven one."}
_REVIEW = (
    'Review my pitfalls: call pitfall_list with status "unconfirmed", and do as its `next` says.'
)
_PARSE_ERROR, _NO_METHOD, _BAD_PARAMETERS, _INTERNAL = -32700, -32601, -32602, -32603
_BAD_VERSION = -32022


class Server:
    """`hook` takes the arguments and `_meta` of a call of the hook's tool, and returns its text."""

    def __init__(self, root: str, folder: str, hook: Callable[[Json, Json], str]) -> None:
        self._root, self._folder, self._hook = root, folder, hook
        self._sink, self._writing = sys.stdout.buffer, Lock()
        self._awaited: set[str] = set()  # the ids, as JSON, of requests that are not cancelled

    def serve(self) -> None:
        """Answers until the input ends.

        A tool may take long, so each call has a thread. The hook's events are answered in order on
        this one, the main thread, where an alarm can end one that is overdue.
        """
        sys.stdout = sys.stderr  # one stray line would end the connection
        for line in filter(bytes.strip, sys.stdin.buffer):
            try:
                request = fields.parse(line)
            except ValueError:
                self._send(None, _error(_PARSE_ERROR, "Expected one JSON object on each line."))
                continue
            if request.get("method") == "notifications/cancelled":
                self._awaited.discard(json.dumps(fields.at(request, "params", "requestId")))
            elif "id" in request and "method" in request:
                self._awaited.add(json.dumps(request["id"]))
                if request["method"] == "tools/call" and not _is_event(request.get("params")):
                    Thread(target=self._reply, args=[request]).start()
                else:
                    self._reply(request)

    def _reply(self, request: Json) -> None:
        try:
            answer = self._answer(request["method"], dict(request.get("params") or {}))
        except (KeyError, TypeError, ValueError) as error:
            answer = _error(_BAD_PARAMETERS, f"The parameters are not valid: {error}")
        except Exception as error:
            answer = _error(_INTERNAL, str(error))
        if (key := json.dumps(request["id"])) in self._awaited:
            self._awaited.discard(key)
            self._send(request["id"], answer)

    def _send(self, request_id: object, answer: Json) -> None:
        with self._writing:
            message = {"jsonrpc": "2.0", "id": request_id, **answer}
            self._sink.write(json.dumps(message).encode() + b"\n")
            self._sink.flush()

    def _answer(self, method: str, given: Json) -> Json:
        """The `result` or the `error`, in the form of the request's version of the protocol."""
        version = fields.at(given, "_meta", f"{_META}protocolVersion")
        if version not in (None, _STATELESS, *_HANDSHAKES):
            versions = {"supported": [_STATELESS, *_HANDSHAKES], "requested": version}
            return _error(_BAD_VERSION, "Unsupported protocol version", data=versions)
        if version == _STATELESS and f"{_META}clientCapabilities" not in given["_meta"]:
            raise ValueError(f"`_meta` lacks {_META}clientCapabilities")
        result = self._result(method, given)
        if result is None:
            return _error(_NO_METHOD, "There is no such method.")
        if version == _STATELESS or method == "server/discover":
            result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": _SERVER}}
            if method in _CACHEABLE:
                result |= {"ttlMs": 0, "cacheScope": "private"}  # the settings decide them
        return {"result": result}

    def _result(self, method: str, given: Json) -> Json | None:
        if method == "server/discover":
            return {"supportedVersions": [_STATELESS, *_HANDSHAKES], **_OFFER}
        if method == "initialize":
            wanted = given.get("protocolVersion")
            version = wanted if wanted in _HANDSHAKES else _HANDSHAKES[0]
            return {"protocolVersion": version, "serverInfo": _SERVER, **_OFFER}
        if method == "tools/list":
            declared = tools.declared(json_cache.settings(self._root))
            return {"tools": list(map(_described, declared))}
        if method == "tools/call" and _is_event(given):
            arguments, meta = fields.mapping(given, "arguments"), fields.mapping(given, "_meta")
            return _text(self._hook(arguments, meta), is_error=False)
        if method == "tools/call":
            return self._call(given)
        if method == "prompts/list":
            return {"prompts": [_PROMPT] * json_cache.settings(self._root)["pitfallTools"]}
        if method == "prompts/get":
            text = {_PROMPT["name"]: _REVIEW}[given["name"]]
            return {"messages": [{"role": "user", "content": {"type": "text", "text": text}}]}
        return {} if method == "ping" else None

    def _call(self, given: Json) -> Json:
        from pitfall.memory.opening import open_store  # which would delay the first answer

        # Codex names its session in each call, Claude Code in the environment; others do not.
        session = fields.at(given, "_meta", "sessionId") or os.environ.get("CLAUDE_CODE_SESSION_ID")
        name, arguments = str(given["name"]), dict(given.get("arguments") or {})
        try:
            with open_store(self._root) as store:
                result = tools.call(store, name, arguments, str(session or ""), self._folder)
        except PitfallError as error:
            return _text(str(error), is_error=True)
        return _text(json.dumps(result, ensure_ascii=False), tools.has_failed(result))


def _is_event(given: object) -> bool:
    """Whether a tool call is a harness's hook. To a model there is no such tool."""
    is_models = any(key in fields.mapping(given, "_meta") for key in _MODELS_CALL)
    is_from_harness = bool(fields.text(given, "arguments", "harness"))
    return fields.text(given, "name") == HOOK_TOOL and is_from_harness and not is_models


def _text(text: str, is_error: bool) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}


def _error(code: int, message: str, **more: object) -> Json:
    return {"error": {"code": code, "message": message, **more}}


def _described(tool: Json) -> Json:
    hints = {"readOnlyHint": tool["readOnly"], "destructiveHint": tool["destructive"]}
    return {
        "name": tool["name"],
        "description": tool["description"],
        "inputSchema": tool["parameters"],
        "annotations": hints | {"openWorldHint": False},
    }
