"""Stands in for Claude Code or Codex as the client of `pitfall mcp`."""

import json
import subprocess
from contextlib import contextmanager
from itertools import count

from pitfall.harnesses import adapter
from pitfall.harnesses.setups.base import hook_entries

_ids = count()


def install_program(folder, name, version):
    """A program that only says its version."""
    program = folder / name
    program.write_text(f'#!/bin/sh\necho "{name} {version}"\n')
    program.chmod(0o755)


def hook_call(harness, sent):
    """The `params` of the call that the harness makes in place of sending a command `sent`."""
    entry = hook_entries(adapter(harness), {"timeout": 0}, served=True)[sent["hook_event_name"]]
    arguments = dict(entry["input"])
    for key in (key for key, value in arguments.items() if value == f"${{{key}}}"):
        value = sent[key] if harness == "codex" else sent.get(key, "")
        arguments[key] = (
            value if harness == "codex" or isinstance(value, str) else json.dumps(value)
        )
    meta = {"threadId": sent.get("agent_id") or sent["session_id"]} if harness == "codex" else {}
    return {"name": entry["tool"], "arguments": arguments, "_meta": meta}


class Client:
    def __init__(self, server):
        self._server = server

    def send(self, method, params, **more):
        line = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more})
        self._server.stdin.write(line.encode() + b"\n")
        self._server.stdin.flush()

    def next_answer(self):
        return json.loads(self._server.stdout.readline())

    def ask(self, method, params):
        self.send(method, params, id=(key := next(_ids)))
        answer = self.next_answer()
        assert answer["id"] == key
        return answer

    def hook(self, params):
        """What a command would have printed."""
        result = self.ask("tools/call", params)["result"]
        assert not result["isError"]
        return result["content"][0]["text"]

    def remaining_answers(self):
        self._server.stdin.close()
        return list(map(json.loads, self._server.stdout))


@contextmanager
def client_of(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield Client(server)
