"""Settings in JSON: hooks in groups under `hooks.<event>`, a server under `mcpServers`."""

import json
from collections.abc import Mapping

from pitfall.harnesses import fields
from pitfall.harnesses.command_hooks import HOOK_TOOL
from pitfall.harnesses.launching import is_our_hook, is_our_server, words_of
from pitfall.harnesses.settings import jsonc
from pitfall.harnesses.settings.file import SERVER, SettingsFile
from pitfall.records.errors import Unreadable

Path = tuple[jsonc.Key, ...]
Entry = Mapping[str, object]

_SERVER_PATH = ("mcpServers", SERVER)
_EMPTY_GROUP: Entry = {"hooks": []}


def command_of(entry: object) -> list[str]:
    """The program and arguments that a hook's or a server's entry runs."""
    arguments = fields.at(entry, "args")
    if isinstance(arguments, list):
        return [fields.text(entry, "command"), *map(str, arguments)]
    return words_of(fields.text(entry, "command"))


def calls_our_server(hook: object) -> bool:
    """Whether a hook is a call of our MCP server's hook tool."""
    return (fields.text(hook, "server"), fields.text(hook, "tool")) == (SERVER, HOOK_TOOL)


def our_hooks(settings: object) -> dict[tuple[str, int, int], object]:
    """Our entries in these settings, by event, place of the group and place in the group."""
    return {
        (event, group_place, place): hook
        for event, groups in fields.mapping(settings, "hooks").items()
        for group_place, group in enumerate(_listed(groups))
        for place, hook in enumerate(_listed(fields.at(group, "hooks")))
        if is_our_hook(command_of(hook)) or calls_our_server(hook)
    }


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


class JsonFile(SettingsFile):
    def __init__(
        self,
        path: str,
        hooks: Mapping[str, Entry] | None = None,
        server: Entry | None = None,
        keep_places: bool = False,
        matchers: Mapping[str, str] | None = None,
        allow: tuple[str, str, str] | None = None,
    ) -> None:
        """`keep_places` is for a harness that trusts a hook by its position in the file.

        `allow` is the two keys of its list of tools that run unasked, and our entry for that list.
        """
        super().__init__(path)
        self._hooks, self._server, self._keep_places = hooks or {}, server, keep_places
        self._matchers, self._allow = matchers or {}, allow

    def has_server(self, text: str) -> bool:
        return is_our_server(command_of(self._at(text, _SERVER_PATH)))

    def has_served_hooks(self, text: str) -> bool:
        return any(map(calls_our_server, our_hooks(self.settings(text)).values()))

    def read(self) -> dict[str, object]:
        """What the file holds now. Raises Unreadable if it does not parse."""
        return self.settings(self.text())

    def settings(self, text: str) -> dict[str, object]:
        try:
            settings = jsonc.loads(text) if text.strip() else {}
        except json.JSONDecodeError as error:
            raise Unreadable(
                self.path, error.lineno, "not valid JSON ({error})", error=error.msg
            ) from error
        except (RecursionError, ValueError) as error:
            raise Unreadable(self.path, 1, "not valid JSON ({error})", error=error) from error
        if not isinstance(settings, dict):
            raise Unreadable(self.path, 1, "the file should hold one JSON object")
        return settings

    def hook_commands(self, text: str) -> list[list[str]]:
        ours = our_hooks(self.settings(text)).values()
        return [command_of(hook) for hook in ours if not calls_our_server(hook)]

    def added(self, text: str) -> str:
        text = text if text.strip() else "{}\n"
        if self._hooks:
            text = self._without_hooks(text, keep=set(self._hooks))
        for event, hook in self._hooks.items():
            text = self._with_hook(text, event, hook)
        return self._with_server(text, self._server) if self._server else text

    def removed(self, text: str) -> str:
        if self._hooks:
            text = self._without_hooks(text, keep=set())
        if self._server and self.has_server(text):
            text = self._pruned(text, _SERVER_PATH)
        if self._allow and self._allow[2] in (tools := _listed(self._at(text, self._allow[:2]))):
            text = self._pruned(text, (*self._allow[:2], tools.index(self._allow[2])))
        return text

    def approved(self, text: str) -> str:
        if not self._allow or self._allow[2] in _listed(self._at(text, self._allow[:2])):
            return text
        text = self._ensured(text if text.strip() else "{}\n", self._allow[:1], {})
        text = self._ensured(text, self._allow[:2], [])
        return jsonc.append(text, self._allow[:2], None, self._allow[2])

    def _with_hook(self, text: str, event: str, hook: Entry) -> str:
        for (name, group, place), present in our_hooks(self.settings(text)).items():
            if name == event:
                path = ("hooks", event, group, "hooks", place)
                return text if present == hook else jsonc.replace(text, path, hook)
        text = self._ensured(self._ensured(text, ("hooks",), {}), ("hooks", event), [])
        groups = _listed(self._at(text, ("hooks", event)))
        chosen = {"matcher": self._matchers[event]} if event in self._matchers else {}
        if self._keep_places and {**chosen, **_EMPTY_GROUP} in groups:
            vacant = groups.index({**chosen, **_EMPTY_GROUP})
            return jsonc.append(text, ("hooks", event, vacant, "hooks"), None, hook)
        return jsonc.append(text, ("hooks", event), None, {**chosen, "hooks": [hook]})

    def _without_hooks(self, text: str, keep: set[str]) -> str:
        """Leaves the first of our hooks for each event in `keep`."""
        ours = list(our_hooks(self.settings(text)))
        first = {found[0]: found for found in reversed(ours)}
        for event, group, place in reversed(ours):
            if event in keep and first[event] == (event, group, place):
                continue
            path = ("hooks", event, group, "hooks", place)
            followed = group + 1 < len(_listed(self._at(text, path[:2])))
            if len(_listed(self._at(text, path[:4]))) > 1 or (self._keep_places and followed):
                text = jsonc.remove(text, path)
            else:
                text = self._pruned(text, path[:3])
        return text

    def _with_server(self, text: str, server: Entry) -> str:
        text = self._ensured(self._ensured(text, _SERVER_PATH[:1], {}), _SERVER_PATH, {})
        present = fields.mapping(self._at(text, _SERVER_PATH))
        if present and not is_our_server(command_of(present)):
            raise self.name_taken()
        wanted = {**present, **server}  # the user's own keys stay
        return text if present == wanted else jsonc.replace(text, _SERVER_PATH, wanted)

    def _at(self, text: str, path: Path) -> object:
        value: object = self.settings(text)
        for key in path:
            value = _listed(value)[key] if isinstance(key, int) else fields.at(value, key)
        return value

    def _ensured(self, text: str, path: tuple[str, ...], empty: object) -> str:
        parent = fields.mapping(self._at(text, path[:-1]))
        if path[-1] not in parent:
            return jsonc.append(text, path[:-1], path[-1], empty)
        if type(parent[path[-1]]) is not type(empty):
            cause = "`{name}` should be a list" if empty == [] else "`{name}` should be an object"
            raise Unreadable(self.path, jsonc.line_of(text, path), cause, name=".".join(path))
        return text

    def _pruned(self, text: str, path: Path) -> str:
        """Removes a member, and each container that this leaves empty."""
        text = jsonc.remove(text, path)
        if len(path) > 1 and not self._at(text, path[:-1]):
            return self._pruned(text, path[:-1])
        return text
