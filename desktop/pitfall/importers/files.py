"""Reading another program's files, which may be damaged, without changing them."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pitfall.memory.exchange.import_batch import ImportBatch
from pitfall.records import times
from pitfall.records.errors import Refused, Unreadable, line_of
from pitfall.records.phrases import Phrase

MAX_BYTES = 128 * 1024 * 1024
BULLET = re.compile(r"\s*-\s+")

Row = Mapping[str, Any]


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refused(
                "{path} is larger than 128 MB, the most that is imported. Split it.", path=path
            )
        return path.read_bytes()
    except OSError as error:
        raise Refused(
            "Cannot read {path}: {reason}. Check its permissions.", path=path, reason=error.strerror
        ) from None


def read_lines(path: Path) -> list[str]:
    try:
        return re.split(r"\r\n?|\n", read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error) from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path))
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error) from None
    except (ValueError, RecursionError) as error:
        cause = Phrase("it is not valid JSON ({error})", error=getattr(error, "msg", error))
        raise Unreadable(str(path), getattr(error, "lineno", 1), cause) from None


def _not_utf8(path: Path, error: UnicodeDecodeError) -> Unreadable:
    line = line_of(error)
    return Unreadable(str(path), line, "it is not saved as UTF-8")


def json_rows(path: Path, data: bytes, incoming: ImportBatch) -> Iterator[tuple[str, Row]]:
    """The objects of a file of JSON lines, each with its place. A damaged line is skipped."""
    for number, line in enumerate(data.splitlines(), 1):
        where = f"{path}, line {number}"
        try:
            row = json.loads(line.decode("utf-8-sig").strip() or "{}")
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            incoming.skip(where, "It is not a complete JSON object in UTF-8.")
        elif row:
            yield where, row


def text(row: Row, name: str) -> str:
    value = row.get(name)
    return value.strip() if isinstance(value, str) else ""


def items(row: Row, name: str, kind: type) -> list[Any]:
    value = row.get(name)
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []


def number(row: Row, name: str, default: float, least: float, most: float) -> float:
    value = row.get(name)
    return max(least, min(most, value)) if isinstance(value, int | float) else default


def time(value: object, default: str = "") -> str:
    return times.read(value) or default


def modified(path: Path) -> str:
    """The best date there is for what a file does not date."""
    return time(path.stat().st_mtime, times.now())
