"""Changing settings, and changing them back."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from pitfall.records.change import Actor, Change
from pitfall.records.errors import PitfallError
from pitfall.store.disk import config, json_cache
from pitfall.store.disk.settings import SETTINGS, setting_named
from pitfall.store.store import Store
from pitfall.store.writing import draft


class Adjustment(NamedTuple):
    """One line of a `config` change's reason."""

    name: str
    old: Any
    new: Any

    def __str__(self) -> str:
        return f"{self.name}: {json.dumps(self.old)} → {json.dumps(self.new)}"


def settings_or_defaults(root: str) -> dict[str, Any]:
    """The store's settings without opening it, or the defaults if they cannot be read."""
    try:
        return json_cache.settings(root)
    except (PitfallError, OSError):
        return {name: setting.default for name, setting in SETTINGS.items()}


def configure(store: Store, values: Mapping[str, object], actor: Actor) -> Change | None:
    """Changes settings to typed values, or to text as a person writes it. None is the default."""
    checked = {}
    for name, value in values.items():
        setting = setting_named(name)
        checked[setting.name] = setting.default if value is None else setting.checked(value)
    with store.locked():
        reason = _write(store, checked)
        return store.commit("config", actor, reason=reason) if reason else None


def adjustments(store: Store, change: Change) -> list[Adjustment]:
    """The settings that a change altered. Empty if its reason was too long to be kept whole."""
    lines = store.changes.reason(change).splitlines() if change.op == "config" else []
    try:
        return [
            Adjustment(SETTINGS[name].name, *map(json.loads, values.split(" → ")))
            for name, values in (line.split(": ", 1) for line in lines)
        ]
    except (KeyError, TypeError, ValueError):
        return []


def change_back(store: Store, change: Change, actor: Actor) -> Change:
    with store.locked():
        reason = _write(store, {name: old for name, old, _ in adjustments(store, change)})
        return store.apply(draft("config", actor)._replace(undoes=change.id), [], reason)


def _write(store: Store, values: dict[str, Any]) -> str:
    """Returns what differs from before, in words."""
    made = [Adjustment(name, store.settings[name], new) for name, new in values.items()]
    config.write(store.root, values)
    return "\n".join(str(each) for each in made if each.old != each.new)
