"""Connecting Claude Code."""

import os
from collections.abc import Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import CommandHooks
from pitfall.harnesses.doctor.findings import Finding
from pitfall.harnesses.launching import any_shell_line, hook_command
from pitfall.harnesses.settings.file import SERVER, SettingsFile
from pitfall.harnesses.settings.json_file import JsonFile
from pitfall.harnesses.setups.base import Setup, hook_entries, is_before, server_entry
from pitfall.records.errors import Refused
from pitfall.records.phrases import Phrase

# Before these, a hook's event or type that it does not know makes it drop all of its settings.
_OLDEST, _SERVES_FROM = "2.1.101", "2.1.118"


class ClaudeCode(Setup[CommandHooks]):
    after_connecting = ("Restart Claude Code, so that it offers the memory tools.",)
    serves_from = _SERVES_FROM

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        # No `args`: a host that ignores them would have bare Python run the event as a program.
        line = any_shell_line(hook_command(self.harness.name, root))
        hook = {"type": "command", "command": line, "timeout": 5}
        hooks = hook_entries(self.harness, hook, served)
        if not served:
            del hooks["SubagentStop"]  # commands miss none of a subagent's calls
        allow = ("permissions", "allow", "mcp__pitfall__pitfall_remember")
        matchers = self.harness.matchers()
        return [
            JsonFile(self.path("settings.json"), hooks, matchers=matchers, allow=allow),
            JsonFile(self._state(), server={"type": "stdio", **server_entry(root)}),
        ]

    def require_fit(self) -> None:
        if is_before(self.version, _OLDEST):
            raise Refused(
                "With these hooks Claude Code {version} ignores all of its settings.json,"
                " permission rules included. Update it to 2.1.101 or later.",
                version=self.version,
            )

    def obstacles(self) -> Iterator[Finding]:
        yield from super().obstacles()
        for folder, project in fields.mapping(JsonFile(self._state()).read(), "projects").items():
            disabled = fields.at(project, "disabledMcpServers")
            if isinstance(disabled, list) and SERVER in disabled and os.path.isdir(folder):
                detail = Phrase("The MCP server is switched off in {path}.", path=folder)
                yield Finding(self.harness.name, "server", "fail", detail)
        if os.path.isdir(os.path.expanduser("~/.cursor")):
            detail = Phrase("Cursor reads these settings too, and may accept only commands.")
            yield Finding(self.harness.name, "server", "warn", detail)

    def findings(self) -> Iterator[Finding]:
        return self.switched_off(self.path("settings.json"), ("disableAllHooks",), True)

    def _state(self) -> str:
        is_moved = os.environ.get(self.harness.home_variable, "").strip()
        folder = self.harness.home() if is_moved else os.path.expanduser("~")
        return os.path.join(folder, ".claude.json")
