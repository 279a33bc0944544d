"""runs/: for each project, a line for every shell call. Written without the lock."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from pitfall.store.disk import atomic, ndjson
from pitfall.store.disk.machine import writer_name

# About five thousand calls. Reading no more keeps a briefing's cost the same in any store.
_LATEST_BYTES = 1024 * 1024
_ID_STARTS, _ID_ENDS = 7, 15  # every line starts with its id


def append(root: str, project_id: str, row: Mapping[str, Any]) -> None:
    """Files the row under its own day. One that cannot be written is a little less evidence."""
    name = f"{row['time'][:10]}.{writer_name(root)}.ndjson"
    with suppress(OSError):
        path = os.path.join(root, "runs", project_id, name)
        atomic.append_lines(path, ndjson.encode([row]), durable=False)


def latest(root: str, project_id: str) -> list[bytes]:
    """The project's newest lines, oldest first."""
    pieces, room = [], _LATEST_BYTES
    for path in reversed(_files(root, project_id)):
        try:
            with open(path, "rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - room))
                pieces.append(file.read())
        except OSError:
            continue
        if (room := room - len(pieces[-1])) <= 0:
            break
    # A sync tool's copy, git's merge and the sweep of a log can each repeat a call.
    return list({line[:_ID_ENDS]: line for line in b"\n".join(pieces[::-1]).splitlines()}.values())


def ids_on(root: str, project_id: str, day: str) -> set[str]:
    """The ids of the calls that are filed under a day."""
    paths = (path for path in _files(root, project_id) if os.path.basename(path)[:10] == day)
    lines = (line for path in paths for line in _lines(path))
    return {line[_ID_STARTS:_ID_ENDS].decode("ascii", "replace") for line in lines}


def stamp(root: str, project_id: str) -> str:
    """A text that changes whenever the project gains or loses runs. It is "0" if there are none."""
    size = 0
    for path in _files(root, project_id):
        with suppress(OSError):  # it has just expired
            size += os.path.getsize(path)
    return str(size)


def erase(root: str, project_id: str, texts: Collection[str], until: str | None = None) -> None:
    """Removes the project's lines that hold any of `texts` and are not later than `until`."""
    unwanted = [ndjson.encode([{"": text}])[5:-3] for text in texts]

    def is_unwanted(line: bytes) -> bool:
        if not any(text in line for text in unwanted):
            return False
        return until is None or str((ndjson.row(line) or {}).get("time", "")) <= until

    for path in _files(root, project_id):
        lines = _lines(path)
        kept = [line for line in lines if not is_unwanted(line)]
        if len(kept) < len(lines):  # an empty file stays, since git cannot merge a deleted one
            atomic.replace(path, b"".join(kept))


def projects(root: str) -> list[str]:
    """The ids of the projects that have a folder of runs."""
    return atomic.names_in(os.path.join(root, "runs"))


def _files(root: str, project_id: str) -> list[str]:
    try:
        with os.scandir(os.path.join(root, "runs", project_id)) as found:
            return sorted(x.path for x in found if x.name.endswith(".ndjson") and x.is_file())
    except OSError:
        return []


def _lines(path: str) -> list[bytes]:
    return (atomic.read(path) or b"").splitlines(keepends=True)
