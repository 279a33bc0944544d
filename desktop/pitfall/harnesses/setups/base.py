"""What connecting a harness takes, and the entries that several harnesses share."""

import os
import re
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Generic, TypeVar

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import HOOK_TOOL, CommandHooks
from pitfall.harnesses.doctor.findings import Finding
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.launching import server_command
from pitfall.harnesses.log_cursor import MAX_READ, tail
from pitfall.harnesses.settings.file import SERVER, SettingsFile
from pitfall.harnesses.settings.json_file import Entry, JsonFile
from pitfall.records.phrases import Phrase

AnyHarness = TypeVar("AnyHarness", bound=Installed, covariant=True)

_VERSION = r"\d+\.\d+\.\d+"
_VERSION_SECONDS = 10


class Setup(ABC, Generic[AnyHarness]):
    """How one harness is connected, and what can be wrong with that."""

    after_connecting: tuple[str, ...] = ()  # what the person must do next
    serves_from = ""  # the first release whose per-call hooks can call our MCP server

    def __init__(self, harness: AnyHarness) -> None:
        self.harness = harness

    @abstractmethod
    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        """The files that connect it to the store `root`, in the order they are written.

        With `served`, per-call events go to the MCP server and start no process.
        """

    def commands(self) -> list[list[str]]:
        """The hook commands that its settings hold now."""
        return [command for file in self.files("") for command in file.hook_commands(file.text())]

    def is_served(self) -> bool:
        """Whether its settings now send per-call events to the MCP server."""
        return any(file.has_served_hooks(file.text()) for file in self.files(""))

    def should_be_served(self) -> bool:
        """Whether `connect` sends them there. If the version is unknown, they stay as they are."""
        if not self.serves_from or any(self.obstacles()):
            return False
        return bool(self.version) or self.is_served()

    def obstacles(self) -> Iterator[Finding]:
        """What keeps the MCP server from hearing its calls. "fail" where that is certain."""
        if is_before(self.version, self.serves_from):
            detail = Phrase(
                "Hooks can call the MCP server from {title} {first} on, and this is {version}.",
                title=self.harness.title,
                first=self.serves_from,
                version=self.version,
            )
            yield Finding(self.harness.name, "server", "fail", detail)

    @cached_property
    def version(self) -> str:
        """That of the program on the PATH, such as "2.1.0". Empty if it cannot be told."""
        program = shutil.which(self.harness.program)
        return _version_in_files(program) or _version_printed(program) if program else ""

    def require_fit(self) -> None:
        """Raises Refused if connecting would harm the release that is installed."""
        return

    def findings(self) -> Iterable[Finding]:
        """The doctor's checks that only this harness needs."""
        return ()

    def has_tools(self, agent: str) -> bool:
        """Whether the agent can call the memory's tools. Which a subagent has is not known."""
        return not agent and any(file.has_server(file.text()) for file in self.files(""))

    def taken_tools(self) -> set[str]:
        """Tool names that something else already offers in this harness."""
        return set()

    def older_plugins(self) -> list[str]:
        """The plugins that Pitfall Memory replaces and that are still mounted."""
        return []

    def path(self, *parts: str) -> str:
        """A path in the harness's home folder."""
        return os.path.join(self.harness.home(), *parts)

    def switched_off(self, path: str, keys: tuple[str, ...], off: bool) -> Iterator[Finding]:
        """A finding if the harness's switch for all hooks, in that JSON file, is `off`."""
        if fields.at(JsonFile(path).read(), *keys) is off:
            name = ".".join(keys)
            detail = Phrase("`{name}` switches every hook off.", name=name)
            remedy = Phrase("Remove `{name}` from {path}.", name=name, path=path)
            yield Finding(self.harness.name, "enabled", "fail", detail, remedy)


def hook_entries(harness: CommandHooks, command: Entry, served: bool = False) -> dict[str, Entry]:
    """By event: `command`, or with `served` a call of the server's hook tool where it has one."""
    entries = {event: command for event, _ in harness.hooks}
    for event, keys in harness.served.items() if served else ():
        given = {"harness": harness.name, "hook_event_name": event}
        entries[event] = {
            "type": "mcp_tool",
            "server": SERVER,
            "tool": HOOK_TOOL,
            "input": given | {key: f"${{{key}}}" for key in keys},
            "timeout": command["timeout"],
        }
    return entries


def server_entry(root: str) -> dict[str, object]:
    """The command of the MCP server, as most harnesses want it."""
    program, *arguments = server_command(root)
    return {"command": program, "args": arguments}


def is_before(version: str, other: str) -> bool:
    """False if either version is unknown."""
    ours, theirs = ([int(n) for n in re.findall(r"\d+", each)] for each in (version, other))
    return bool(ours) and ours < theirs


def _version_in_files(program: str) -> str:
    """An installer names the program after its version, Homebrew the folder; npm has a manifest."""
    folder, name = os.path.split(os.path.realpath(program))
    found = [name, os.path.basename(folder)]
    for package in (folder, os.path.dirname(folder)):
        manifest = fields.parse_or_empty(tail(os.path.join(package, "package.json"), MAX_READ))
        if os.path.basename(program) in fields.text(manifest, "name"):
            found.append(fields.text(manifest, "version").partition("-")[0])
    return next((each for each in found if re.fullmatch(_VERSION, each)), "")


def _version_printed(program: str) -> str:
    with suppress(OSError, subprocess.TimeoutExpired):
        ran = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_VERSION_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return "".join(re.findall(_VERSION, ran.stdout.decode("utf-8", "replace"))[:1])
    return ""
