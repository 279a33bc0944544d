"""Events that could not wait for the lock, kept for its next holder."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from typing import Any

from pitfall.store.disk import atomic


def _paths(root: str) -> list[str]:
    folder = os.path.join(root, "inbox")
    return [
        os.path.join(folder, name) for name in atomic.names_in(folder) if name.endswith(".json")
    ]


def waiting(root: str) -> bool:
    return bool(_paths(root))


def count(root: str) -> int:
    return len(_paths(root))


def leave(root: str, event: Mapping[str, Any], *, durable: bool = True) -> str:
    """Keeps an event, which must be masked already. Returns the path of its file."""
    path = os.path.join(root, "inbox", f"{time.time_ns():020}-{os.urandom(4).hex()}.json")
    atomic.replace(path, json.dumps(event).encode(), durable=durable)
    return path


def take(root: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The waiting events with their paths, oldest first. Each goes when the next is asked for."""
    for path in _paths(root):
        try:
            event = json.loads(atomic.read(path) or b"")
        except ValueError:
            event = None
        if isinstance(event, dict):
            yield path, event
        atomic.remove(path)
