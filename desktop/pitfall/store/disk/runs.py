"""runs/: for each project, a line for every shell call. Written without the lock."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from pitfall.store.disk import atomic, ndjson
from pitfall.store.disk.machine import writer_name

# About five thousand calls. Reading no more keeps a briefing's cost the same in any store.
_LATEST_BYTES = 1024 * 1024


def append(root: str, project_id: str, row: Mapping[str, Any]) -> None:
    """Files the row under its own day. One that cannot be written is a little less evidence."""
    name = f"{row['time'][:10]}.{writer_name(root)}.ndjson"
    try:
        path = os.path.join(root, "runs", project_id, name)
        atomic.append_lines(path, ndjson.encode([row]), durable=False)
    except OSError:
        return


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
    return b"\n".join(reversed(pieces)).splitlines()


def ids_on(root: str, project_id: str, day: str) -> set[str]:
    """The ids of the calls that are filed under a day. Every line starts with its id."""
    paths = (path for path in _files(root, project_id) if os.path.basename(path)[:10] == day)
    lines = (line for path in paths for line in (atomic.read(path) or b"").splitlines())
    return {line[7:15].decode("ascii", "replace") for line in lines}


def stamp(root: str, project_id: str) -> str:
    """A text that changes whenever the project gains runs."""
    paths = _files(root, project_id)
    return " ".join([str(len(paths)), *(str(os.path.getsize(path)) for path in paths[-4:])])


def erase(root: str, project_id: str, texts: Collection[str], until: str | None = None) -> None:
    """Removes the project's lines that hold any of `texts`, from the days up to `until`."""
    unwanted = [ndjson.encode([{"": text}])[5:-3] for text in texts]
    for path in _files(root, project_id):
        if until is None or os.path.basename(path)[:10] <= until:
            lines = (atomic.read(path) or b"").splitlines(keepends=True)
            kept = [line for line in lines if not any(text in line for text in unwanted)]
            if not kept:
                atomic.remove(path)
            elif len(kept) < len(lines):
                atomic.replace(path, b"".join(kept))


def projects(root: str) -> list[str]:
    return atomic.names_in(os.path.join(root, "runs"))


def _files(root: str, project_id: str) -> list[str]:
    folder = os.path.join(root, "runs", project_id)
    return [os.path.join(folder, x) for x in atomic.names_in(folder) if x.endswith(".ndjson")]
