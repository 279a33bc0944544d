"""evidence/: the commands and output behind the journal's entries."""

import os
import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from pitfall.records.journal import Evidence
from pitfall.records.secrets import MASK, masked
from pitfall.records.text import head_and_tail
from pitfall.store.disk import atomic, ndjson, runs

_MAX_CHARACTERS = 4000


def append(root: str, log: str, evidence: Iterable[Evidence]) -> None:
    # Masked before it is cut, since half a secret no longer looks like one.
    rows = [
        item._replace(
            command=head_and_tail(item.command, _MAX_CHARACTERS),
            output=head_and_tail(item.output, _MAX_CHARACTERS),
        )
        for item in map(_masked, evidence)
    ]
    if rows:
        data = ndjson.encode(map(ndjson.sparse, rows))
        atomic.append_lines(os.path.join(root, "evidence", log), data, durable=False)


def read(root: str, log: str, ids: set[str]) -> dict[str, Evidence]:
    found = {}
    wanted = {entry_id.encode() for entry_id in ids}
    try:
        with open(os.path.join(root, "evidence", log), "rb") as file:
            for line in file:
                if _id_of(line) in wanted and (row := ndjson.row(line)):
                    item = Evidence(**{name: row[name] for name in Evidence._fields if name in row})
                    found[item.id] = item
    except FileNotFoundError:
        pass  # older than evidenceDays
    return found


def erase(root: str, ids: set[str]) -> None:
    """Removes the rows of these entries."""
    unwanted = {entry_id.encode() for entry_id in ids}
    _rewrite(root, lambda line: b"" if _id_of(line) in unwanted else line)


def unsay(root: str, openings: set[str]) -> None:
    """In what models were told, masks each of these texts and the rest of its line."""
    unwanted = re.compile(f"(?:{'|'.join(map(re.escape, openings))}).*")

    def without_them(line: bytes) -> bytes:
        row = ndjson.row(line) if b'"said":' in line else None
        if not (row and unwanted.search(said := str(row.get("said")))):
            return line
        return ndjson.encode([row | {"said": unwanted.sub(MASK, said)}])

    if openings:
        _rewrite(root, without_them)


def _rewrite(root: str, change: Callable[[bytes], bytes]) -> None:
    folder = os.path.join(root, "evidence")
    for name in atomic.names_in(folder):
        lines = (atomic.read(os.path.join(folder, name)) or b"").splitlines(keepends=True)
        if (changed := list(map(change, lines))) != lines:
            atomic.replace(os.path.join(folder, name), b"".join(changed))


def expire(root: str, today: date, days: int) -> None:
    """Removes evidence and runs older than `days`.

    It counts from the last earlier day of use, so that a clock that jumps ahead deletes nothing.
    """
    used = [name[:10] for name in atomic.names_in(os.path.join(root, "journal"))]
    earlier = [day for day in used if day < today.isoformat()]
    try:
        oldest_kept = date.fromisoformat(max(earlier)) - timedelta(days=days - 1)
    except (ValueError, OverflowError):
        return
    for folder in ("evidence", *(f"runs/{key}" for key in runs.projects(root))):
        for name in atomic.names_in(os.path.join(root, folder)):
            if name.endswith(".ndjson") and name[:10] < oldest_kept.isoformat():
                atomic.remove(os.path.join(root, folder, name))


def _masked(item: Evidence) -> Evidence:
    """The row without secrets. What was told is made of masked text, and is kept exactly."""
    cleaned: Evidence = masked(item._replace(said=""))
    return cleaned._replace(said=item.said)


def _id_of(line: bytes) -> bytes:
    """A row's id, read from the start of its line without parsing the rest."""
    return line[:120].removeprefix(b'{"id":"').partition(b'"')[0]
