"""Connecting Gemini CLI, Copilot CLI, Qwen Code, OpenCode and pi."""

import os
from collections.abc import Iterator

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import CommandHooks
from pitfall.harnesses.doctor.findings import Finding
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.launching import hook_command, server_command, shell_line
from pitfall.harnesses.settings.file import SettingsFile
from pitfall.harnesses.settings.json_file import JsonFile
from pitfall.harnesses.settings.plugin_file import PluginFile
from pitfall.harnesses.setups.base import Setup, hook_entries, server_entry
from pitfall.records.phrases import Phrase

_NAME = "pitfall-memory"


class Gemini(Setup[CommandHooks]):
    after_connecting = ("Restart Gemini CLI. It runs only in folders that you have trusted.",)

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        line = shell_line(hook_command(self.harness.name, root))
        hook = {"name": _NAME, "type": "command", "command": line, "timeout": 5000}
        hooks, matchers = hook_entries(self.harness, hook), self.harness.matchers()
        allow = ("tools", "allowed", "mcp_pitfall_pitfall_remember")
        path = self.path("settings.json")
        return [JsonFile(path, hooks, server_entry(root), matchers=matchers, allow=allow)]

    def findings(self) -> Iterator[Finding]:
        # `/hooks disable` writes to the project's settings where it has some.
        paths = [self.path("settings.json"), os.path.abspath(".gemini/settings.json")]
        for path in dict.fromkeys(paths):
            yield from self.switched_off(path, ("hooksConfig", "enabled"), False)
            disabled = fields.at(JsonFile(path).read(), "hooksConfig", "disabled")
            if isinstance(disabled, list) and _NAME in disabled:
                detail = Phrase("`hooksConfig.disabled` lists {hook}.", hook=_NAME)
                remedy = Phrase("Take it off that list in {path}.", path=path)
                yield Finding(self.harness.name, "enabled", "fail", detail, remedy)


class Copilot(Setup[CommandHooks]):
    after_connecting = ("Restart Copilot CLI.",)

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        line = shell_line(hook_command(self.harness.name, root))
        hooks = hook_entries(self.harness, {"type": "command", "command": line, "timeoutSec": 5})
        return [
            JsonFile(self.path("hooks", "pitfall.json"), hooks, matchers=self.harness.matchers()),
            JsonFile(self.path("mcp-config.json"), server={"type": "local", **server_entry(root)}),
        ]

    def findings(self) -> Iterator[Finding]:
        return self.switched_off(self.path("settings.json"), ("disableAllHooks",), True)


class Qwen(Setup[CommandHooks]):
    after_connecting = ("Restart Qwen Code.",)

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        line = shell_line(hook_command(self.harness.name, root))
        shell = "powershell" if os.name == "nt" else "bash"
        # 0.23 reads milliseconds. Later releases read seconds, but 1000 or more as milliseconds.
        hook = {"type": "command", "command": line, "shell": shell, "timeout": 5000}
        hooks, matchers = hook_entries(self.harness, hook), self.harness.matchers()
        allow = ("permissions", "allow", "mcp__pitfall__pitfall_remember")
        path = self.path("settings.json")
        return [JsonFile(path, hooks, server_entry(root), matchers=matchers, allow=allow)]

    def findings(self) -> Iterator[Finding]:
        return self.switched_off(self.path("settings.json"), ("disableAllHooks",), True)


class OpenCode(Setup[Installed]):
    after_connecting = ("Restart OpenCode.",)

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        name, path = self.harness.name, self.path("plugins", f"{_NAME}.js")
        return [PluginFile(path, name, hook=hook_command(name, root), server=server_command(root))]

    def has_tools(self, agent: str) -> bool:
        return not agent


class Pi(Setup[Installed]):
    after_connecting = ("Restart pi, or type /reload in it.",)

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        name, path = self.harness.name, self.path("extensions", f"{_NAME}.js")
        return [PluginFile(path, name, hook=hook_command(name, root))]

    def has_tools(self, agent: str) -> bool:
        return True
