"""Changing settings."""

from collections.abc import Mapping

from pitfall.records.change import Actor
from pitfall.store import config
from pitfall.store.settings import setting_named
from pitfall.store.store import Store


def configure(store: Store, values: Mapping[str, object], actor: Actor) -> None:
    """Values may be typed, or text as a person writes it. None restores the default."""
    changes = {}
    for name, value in values.items():
        setting = setting_named(name)
        changes[setting.name] = setting.default if value is None else setting.checked(value)
    with store.locked():
        changed = [f"{key}: {new}" for key, new in changes.items() if new != store.settings[key]]
        config.write(store.root, changes)
        if changed:
            store.commit("config", actor, reason=", ".join(changed))
