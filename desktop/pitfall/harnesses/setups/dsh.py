"""Connecting DSH, where the three plugins that Pitfall Memory replaces may still be mounted."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from pitfall.harnesses import fields
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.launching import hook_command
from pitfall.harnesses.settings.cordis import PATCH, PatchFile, PluginCopy
from pitfall.harnesses.settings.file import SettingsFile
from pitfall.harnesses.setups.base import Setup
from pitfall.records.phrases import Phrase

# By older plugin. They have the same names as ours.
_TOOLS = {
    "dsh-pitfall-memory": (
        "pitfall_list",
        "pitfall_remember",
        "pitfall_resolve",
        "pitfall_review",
        "pitfall_summary",
    ),
    "dsh-tool-memory": ("retain", "recall", "reflect", "memory_edit", "learn", "mine_sessions"),
    "dsh-memory": ("memory_save", "memory_read"),
}
_STORAGE_OF_TOOL_MEMORY = "@hy-sde-org/dsh-memory"  # not the plugin called dsh-memory


class Dsh(Setup[Installed]):
    after_connecting = ("A running `dsh web` follows within seconds; restart any other DSH.",)

    def files(self, root: str, served: bool = False) -> list[SettingsFile]:
        # A row without its file stops DSH from starting, so the file comes first and goes last.
        return [PluginCopy(self.path()), PatchFile(self.path(), hook_command("dsh", root))]

    def older_plugins(self) -> list[str]:
        modules = [x for x in _modules(Path(self.path())) if _STORAGE_OF_TOOL_MEMORY not in x]
        parts = {part for name in modules for part in re.split(r"[/\\]|\.m?js$", name)}
        return [plugin for plugin in _TOOLS if plugin in parts]

    def taken_tools(self) -> set[str]:
        return {tool for plugin in self.older_plugins() for tool in _TOOLS[plugin]}

    def has_tools(self, agent: str) -> bool:
        return "pitfall_remember" not in self.taken_tools()


def replacing_advice(plugins: list[str], home: str) -> str:
    """How to move on from the older plugins that are mounted in the DSH home `home`."""
    return Phrase(
        'Bring its memory over with `pitfall import "{home}"`, then remove {names}'
        " from DSH. Until then it keeps its tools, and ours of the same names are not offered.",
        home=home,
        names=", ".join(plugins),
    )


def _modules(home: Path) -> Iterator[str]:
    """Those that a patch or a profile's bundle list mounts."""
    for package in home.glob("profiles/*/package.json"):
        bundles = fields.at(fields.parse_or_empty(_read(package)), "dsh", "profile", "bundles")
        yield from map(str, bundles if isinstance(bundles, list) else ())
    patches = [
        row for file in (*home.glob(f"profiles/*/{PATCH}"), home / PATCH) for row in _rows(file)
    ]
    rows = [row for patch in patches for row in fields.mappings(patch, "insert")]
    off = {
        fields.text(x, "id") for x in patches + rows if fields.text(x, "disabled").lower() == "true"
    }
    yield from (fields.text(row, "name") for row in rows if fields.text(row, "id") not in off)


def _rows(file: Path) -> list[dict[str, object]]:
    try:
        return fields.mappings(yaml.load(_read(file), yaml.BaseLoader))
    except yaml.YAMLError:
        return []


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""
