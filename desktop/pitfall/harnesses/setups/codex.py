"""Connecting Codex, which skips without a word any hook that the user has not trusted."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from threading import Timer

from pitfall import __version__
from pitfall.harnesses import fields, installable
from pitfall.harnesses.command_hooks import HOOK_TOOL, CommandHooks
from pitfall.harnesses.doctor.findings import Finding
from pitfall.harnesses.fields import Json
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.launching import hook_command, is_our_hook, shell_line
from pitfall.harnesses.settings.file import SERVER, SettingsFile
from pitfall.harnesses.settings.json_file import JsonFile, calls_our_server
from pitfall.harnesses.settings.toml_file import TomlFile
from pitfall.harnesses.setups.base import Setup, hook_entries, server_entry
from pitfall.records.phrases import Phrase

_PATIENCE = 10
_TRUST = "Start `codex` and accept the hooks when it asks, or use /hooks there."


class Codex(Setup[CommandHooks]):
    after_connecting = (
        "Codex runs no new hook until you trust it: restart `codex` and accept the hooks when it"
        " asks, or use /hooks. Until then `codex exec` skips them without a word.",
    )
    serves_from = "0.150.0"  # 0.146 ignores a hooks.json that has such a hook

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        # Any change to these definitions makes every user trust them again. 3 s is the most
        # that Codex allows at a session's end.
        line = shell_line(hook_command(self.harness.name, root))
        hook = {"type": "command", "command": line, "timeout": 3}
        hooks, matchers = hook_entries(self.harness, hook, served), self.harness.matchers()
        # Codex hides the other variables, and mining must find every harness.
        variables = ["PITFALL_HOME", *(each.home_variable for each in installable())]
        return [
            JsonFile(self.path("hooks.json"), hooks, keep_places=True, matchers=matchers),
            TomlFile(self.path("config.toml"), server_entry(root) | {"env_vars": variables}),
        ]

    def obstacles(self) -> Iterator[Finding]:
        yield from super().obstacles()
        config = TomlFile(self.path("config.toml"), {})
        server = fields.mapping(config.settings(config.text()), "mcp_servers", SERVER)
        allowed = server.get("enabled_tools")
        is_left_out = isinstance(allowed, list) and HOOK_TOOL not in allowed
        if server.get("enabled") is False or is_left_out:
            detail = Phrase("The MCP server is off or limited in {path}.", path=config.path)
            yield Finding(self.harness.name, "server", "fail", detail)

    def findings(self) -> list[Finding]:
        return [_trust(self.harness)]


def _trust(codex: Installed) -> Finding:
    path = os.path.join(codex.home(), "hooks.json")
    if strays := sorted(JsonFile(path).read().keys() - {"hooks", "description"}):
        detail = Phrase("Codex ignores {path}, for its key `{key}`.", path=path, key=strays[0])
        return Finding(codex.name, "trusted", "fail", detail, "Remove that key.")
    listing = list_hooks(codex)
    if listing is None:
        return _from_config(codex, path)
    hooks = fields.mappings(listing, "hooks")
    ours = [x for x in hooks if is_our_hook([fields.text(x, "command")]) or calls_our_server(x)]
    if not ours:
        detail = Phrase("Codex does not load our hooks.")
        return Finding(codex.name, "trusted", "fail", detail, "See why with /hooks in `codex`.")
    idle = [x for x in ours if x.get("trustStatus") != "trusted" or x.get("enabled") is False]
    if idle:
        detail = Phrase(
            "{n} of {all} hooks are not trusted or are off.", n=len(idle), all=len(ours)
        )
        return Finding(codex.name, "trusted", "fail", detail, _TRUST)
    return Finding(codex.name, "trusted", "ok", Phrase("Codex trusts all {n} hooks.", n=len(ours)))


def _from_config(codex: Installed, hooks_path: str) -> Finding:
    """Only Codex can tell whether a hash is current, but no hash at all means no trust."""
    config = TomlFile(os.path.join(codex.home(), "config.toml"), {})
    states = fields.mapping(config.settings(config.text()), "hooks", "state")
    if not any(key.startswith(f"{hooks_path}:") for key in states):
        return Finding(codex.name, "trusted", "fail", "The hooks are not trusted yet.", _TRUST)
    detail = "Hooks were trusted once; `codex` could not be asked whether that still holds."
    return Finding(codex.name, "trusted", "note", detail, "Look at /hooks in `codex`.")


def list_hooks(codex: Installed) -> Json | None:
    """What Codex itself says of its hooks and their trust. None if it cannot be asked."""
    program = shutil.which(codex.program)
    if not program:
        return None
    client = {"clientInfo": {"name": "pitfall-memory", "version": __version__}}
    messages = [
        {"id": 1, "method": "initialize", "params": client},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [codex.home()]}},
    ]
    with (
        suppress(OSError),
        subprocess.Popen(
            [program, "app-server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as server,
    ):
        # npm's launcher passes this signal on to the real program; it could not pass on a kill.
        timer = Timer(_PATIENCE, server.terminate)
        timer.start()
        try:
            assert server.stdin
            assert server.stdout
            server.stdin.write("".join(f"{json.dumps(each)}\n" for each in messages).encode())
            server.stdin.flush()
            for reply in map(fields.parse_or_empty, server.stdout):
                if reply.get("id") == 2:
                    return next(iter(fields.mappings(reply, "result", "data")), None)
        finally:
            timer.cancel()
            server.terminate()
    return None
