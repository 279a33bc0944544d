"""The JSON files that keep commands and output, read and rewritten without knowing their keys."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from pitfall.store.disk import atomic

KEPT = ("evidence", "runs")
CACHED = ("cache/sessions", "cache/heartbeat")
_BOOKKEEPING = ("id", "time", "session", "checkout", "proof")


def paths(root: str, folders: Iterable[str] = KEPT) -> list[str]:
    """The paths of the files at any depth in these folders, relative to the store."""
    return sorted(
        os.path.relpath(os.path.join(place, name), root).replace(os.sep, "/")
        for folder in folders
        for place, _, names in os.walk(os.path.join(root, folder))
        for name in names
    )


def rows(root: str, path: str) -> list[Any]:
    return [row for _, row in _pieces(root, path)]


def rewrite(root: str, path: str, change: Callable[[Any], Any]) -> int:
    """Applies `change` to each row of a file, under the lock. Returns how many rows changed."""
    written, changed = [], 0
    for data, row in _pieces(root, path):
        if (new := change(row)) != row:
            changed += 1
            text = new if isinstance(new, str) else _compact(new) + "\n"
            data = text.encode("utf-8", "replace")
        written.append(data)
    if changed:
        atomic.replace(f"{root}/{path}", b"".join(written))
    return changed


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A record or JSON data with `change` made to every text at any depth, except ids and times."""
    if isinstance(value, str):
        return change(value)
    if hasattr(value, "_fields"):
        return type(value)(**with_texts(value._asdict(), change))
    if isinstance(value, tuple | list):
        return type(value)(with_texts(item, change) for item in value)
    if isinstance(value, Mapping):
        return {
            key if key.isidentifier() else change(key): x
            if key in _BOOKKEEPING
            else with_texts(x, change)
            for key, x in value.items()
        }
    return value


def texts_in(value: Any) -> list[str]:
    """The texts in a record or in JSON data that `with_texts` would pass to its `change`."""
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    with_texts(value, note)
    return found


def _pieces(root: str, path: str) -> Iterator[tuple[bytes, Any]]:
    """Each row of a file with its bytes. A line that a crash tore is given as text."""
    data = atomic.read(f"{root}/{path}") or b""
    for piece in [data] if path.endswith(".json") else data.splitlines(keepends=True):
        text = piece.decode("utf-8-sig", "replace")
        try:
            yield piece, json.loads(text)
        except (ValueError, RecursionError):
            yield piece, text


def _compact(row: Any) -> str:
    return json.dumps(row, ensure_ascii=False, separators=(",", ":"))
