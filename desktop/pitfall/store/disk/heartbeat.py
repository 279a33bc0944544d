"""When each harness was last heard from, and the hook's own errors. Never raises on writing."""

import json
import os
import time
from contextlib import suppress
from typing import Any

from pitfall.records.errors import NewerFormat
from pitfall.records.secrets import mask
from pitfall.store.disk import atomic, json_cache, ndjson

_MAX_ERROR_BYTES = 64 * 1024


def _path(root: str, name: str) -> str:
    return os.path.join(root, "cache", "heartbeat", name)


def beat(root: str, harness: str, what: str) -> None:
    """Notes the present as the time of a harness's last "event" or "briefing"."""
    path = _path(root, f"{harness}.{what}")
    with suppress(OSError, NewerFormat):
        try:
            os.utime(path)
        except FileNotFoundError:
            json_cache.settings(root)  # a store of a newer format gains no file
            os.close(atomic.open_private(path, os.O_WRONLY))


def last(root: str, harness: str, what: str) -> float | None:
    """When that was last noted or marked, in seconds since 1970."""
    try:
        return os.path.getmtime(_path(root, f"{harness}.{what}"))
    except OSError:
        return None


def mark(root: str, harness: str, trouble: str, notes: list[str]) -> None:
    """Adds a line for each call that met a trouble, "unread" or "unguarded"."""
    with suppress(OSError):
        data = "".join(f"{note}\n" for note in notes).encode()
        atomic.append_lines(_path(root, f"{harness}.{trouble}"), data, durable=False)


def marks(root: str, harness: str, trouble: str) -> list[str]:
    """The lines that were added since the trouble was last over."""
    with suppress(OSError):
        data = atomic.read(_path(root, f"{harness}.{trouble}")) or b""
        return data.decode("utf-8", "replace").splitlines()
    return []


def unmark(root: str, harness: str, trouble: str) -> None:
    """Notes that the trouble is over."""
    with suppress(OSError):
        os.remove(_path(root, f"{harness}.{trouble}"))


def harnesses(root: str) -> list[str]:
    """The names of the harnesses that have been heard from."""
    names = atomic.names_in(_path(root, ""))
    return [name.removesuffix(".event") for name in names if name.endswith(".event")]


def note_error(root: str, harness: str, message: str) -> None:
    """Keeps the message, masked, for the doctor."""
    path = _path(root, "errors.ndjson")
    row = {"time": time.time(), "harness": harness, "message": mask(message[:20_000])[:1000]}
    with suppress(OSError, NewerFormat):
        json_cache.settings(root)
        if os.path.exists(path) and os.path.getsize(path) > _MAX_ERROR_BYTES:
            os.replace(path, path + ".1")
        atomic.append_lines(path, json.dumps(row).encode() + b"\n", durable=False)


def errors(root: str) -> list[dict[str, Any]]:
    """Rows of `time` (epoch seconds), `harness` and `message`, oldest first."""
    path = _path(root, "errors.ndjson")
    data = (atomic.read(path + ".1") or b"") + (atomic.read(path) or b"")
    return [row for row in ndjson.rows(data) if {"time", "harness", "message"} <= row.keys()]
