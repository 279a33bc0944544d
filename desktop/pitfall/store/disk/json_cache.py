"""JSON copies of what is slow to read, so that the hook need not import YAML."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from pitfall import __version__
from pitfall.store.disk import atomic, config

_in_memory: dict[str, list[Any]] = {}


def cached(root: str, name: str, sources: Iterable[str], build: Callable[[], Any]) -> Any:
    """What `build` returns, built again whenever one of the `sources` has changed."""
    path = os.path.join(root, "cache", f"{name}.json")
    stamp = [__version__, *map(_stamp, sources)]
    kept = _in_memory.get(path)
    if not kept or kept[0] != stamp:
        kept = _read(path)
        if not kept or kept[0] != stamp:
            text = json.dumps([stamp, build()])
            kept = json.loads(text)
            with suppress(OSError):  # a store that cannot be written is merely slower to read
                atomic.replace(path, text.encode(), durable=False)
        _in_memory[path] = kept
    return kept[1]


def settings(root: str) -> dict[str, Any]:
    """The settings in force in the store at `root`. Raises NewerFormat."""
    declarations = os.path.join(os.path.dirname(__file__), "settings.py")
    sources = [os.path.join(root, "config.yaml"), declarations]
    values: dict[str, Any] = cached(root, "settings", sources, lambda: config.read(root).values)
    return values


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_mtime_ns}:{status.st_size}:{status.st_ino}"


def _read(path: str) -> list[Any] | None:
    try:
        kept = json.loads(atomic.read(path) or b"")
    except (OSError, ValueError):
        return None
    return kept if isinstance(kept, list) and len(kept) == 2 else None
