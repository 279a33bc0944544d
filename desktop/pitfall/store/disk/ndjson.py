"""The line format of the journal, the evidence and the audit log."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_decode = json.JSONDecoder().decode


def encode(rows: Iterable[Mapping[str, Any]]) -> bytes:
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
    return "".join(lines).encode("utf-8", "replace")


def row(line: bytes) -> dict[str, Any] | None:
    """The object on a line, or None if the line is torn or foreign."""
    try:
        value = _decode(line.decode().removeprefix("\ufeff"))
        if b"\\u" in line:  # half a surrogate pair is valid JSON, but no text
            json.dumps(value, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def rows(data: bytes) -> Iterator[dict[str, Any]]:
    return filter(None, map(row, data.split(b"\n")))


def sparse(record: Any) -> dict[str, Any]:
    """A named tuple's fields, less those that have their default."""
    defaults = record._field_defaults
    return {
        name: value
        for name, value in record._asdict().items()
        if name not in defaults or value != defaults[name]
    }
