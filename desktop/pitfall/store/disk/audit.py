"""The audit log: one chain of hashed records for each writer, in a file a month."""

import json
import os
from collections.abc import Mapping
from typing import Any

from pitfall.records.change import Change, FileChange
from pitfall.records.ids import sha256
from pitfall.store.disk import atomic, ndjson

_TEXT_FIELDS = set(Change._fields) - {"seq", "files", "tombstones"}
_TAIL_BYTES = 8 * 1024


def writer_of(path: str) -> str:
    """The writer in a log's name, even in `2026-01.<writer> (conflicted copy).ndjson`."""
    return path.partition(".")[2][:16]


def own_logs(root: str, writer: str) -> list[str]:
    names = atomic.names_in(os.path.join(root, "audit"))
    return [f"audit/{name}" for name in names if name[7:] == f".{writer}.ndjson"]


def hash_of(row: Mapping[str, Any]) -> str:
    """A record's hash, over every key but `hash`, including those that a later release adds."""
    content = {key: value for key, value in row.items() if key != "hash"}
    return sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode())


def change_from(row: Mapping[str, Any]) -> Change | None:
    try:
        change = Change(**{name: row[name] for name in Change._fields if name in row})
        changed = [[file[name] for name in FileChange._fields] for file in row.get("files", ())]
        texts = [getattr(change, name) for name in _TEXT_FIELDS]
        texts += [*change.tombstones, *(value for file in changed for value in file)]
        "".join(texts).encode()
    except (TypeError, KeyError, UnicodeError):
        return None
    if not isinstance(change.seq, int) or not 0 < change.seq < 2**62:
        return None
    return change._replace(
        files=tuple(map(FileChange._make, changed)), tombstones=tuple(change.tombstones)
    )


def last_change(root: str, writer: str) -> Change | None:
    for path in reversed(own_logs(root, writer)):
        with open(f"{root}/{path}", "rb") as file:
            size, wanted = file.seek(0, os.SEEK_END), _TAIL_BYTES
            while True:
                file.seek(max(0, size - wanted))
                for line in reversed(file.read().split(b"\n")):
                    if change := change_from(ndjson.row(line) or {}):
                        return change
                if wanted >= size:
                    break
                wanted *= 8
    return None


def append(root: str, writer: str, drafts: list[Change]) -> tuple[str, list[Change]]:
    """Chains `drafts` to the writer's last record. Returns the log's path and the records."""
    last = last_change(root, writer)
    rows, changes = [], []
    for draft in drafts:
        last = draft._replace(seq=last.seq + 1 if last else 1, prev=last.hash if last else "")
        row = ndjson.sparse(last)
        if last.files:
            row["files"] = [file._asdict() for file in last.files]
        last = last._replace(hash=hash_of(row))
        rows.append({**row, "hash": last.hash})
        changes.append(last)
    # Never an earlier month than the last: a clock that jumps back must not reorder the chain.
    path = max([f"audit/{drafts[0].time[:7]}.{writer}.ndjson", *own_logs(root, writer)])
    atomic.append_lines(f"{root}/{path}", ndjson.encode(rows))
    return path, changes
