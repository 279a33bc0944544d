"""Correcting the lines of instruction files that cause a pitfall, and taking that back.

What an undo needs is kept outside the store, since the files are this machine's. It holds digests
of the lines and only the words that changed.
"""

import json
import os
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from pitfall.locations import state_folder
from pitfall.memory.briefing.promoted import MAX_BYTES
from pitfall.memory.exchange.repository import FileEdit, require_person, write
from pitfall.memory.repairs.instruction_files import lines_of, text_of
from pitfall.memory.repairs.ranking import Repair
from pitfall.records.change import Actor
from pitfall.records.errors import NotFound, Refused, Stale, Unreadable, Unusable, line_of
from pitfall.records.ids import digest
from pitfall.store.disk import atomic
from pitfall.store.store import Store


class _Corrected(NamedTuple):
    """One line as it was left. It is found again by its text, so it may have moved."""

    file: str
    lesson: str
    digest: str
    alike: int  # how many lines of the file read the same
    ordinal: int  # which of them it is
    start: int
    old: str
    new: str


def preview(repair: Repair) -> list[FileEdit]:
    """What `apply` would write, a file each. Raises Refused, or Stale if a line has changed."""
    return _planned(repair)[0]


def apply(store: Store, repair: Repair, actor: Actor) -> list[FileEdit]:
    """Writes the corrected lines. Every other byte of their files stays."""
    require_person(actor)
    with store.locked():
        edits, corrected = _planned(repair)
        # Before the files, so that no line is ever written that cannot be taken back.
        kept = [x for x in _kept(repair.id) if _place(lines_of(text_of(x.file)), x) is not None]
        _keep(repair.id, kept + corrected)
        write(edits)
        for lesson in dict.fromkeys(each.lesson for each in corrected):
            store.commit("correct", actor, about=lesson)
    return edits


def is_applied(repair_id: str) -> bool:
    """True if `revert` has something to take back."""
    return bool(_kept(repair_id))


def revert(store: Store, repair_id: str, actor: Actor) -> list[FileEdit]:
    """Puts the lines back. Raises Stale, and writes nothing, if one has changed since.

    `repair_id` may be a beginning, and its repair need not be listed any more.
    """
    require_person(actor)
    wanted = repair_id.strip().lower()
    ids = [name for name in atomic.names_in(_folder()) if wanted and name.startswith(wanted)]
    with store.locked():
        if not (corrected := _kept(ids[0]) if len(ids) == 1 else []):
            raise NotFound(
                "{prefix!r} does not name one repair whose lines were corrected on this machine.",
                prefix=repair_id[:60],
            )
        files = dict.fromkeys(each.file for each in corrected)
        edits = [_reverted(file, [x for x in corrected if x.file == file]) for file in files]
        write(edits)
        atomic.remove(os.path.join(_folder(), ids[0]))
        for lesson in dict.fromkeys(each.lesson for each in corrected):
            store.commit("uncorrect", actor, about=lesson)
    return edits


def _planned(repair: Repair) -> tuple[list[FileEdit], list[_Corrected]]:
    sources = [source for source in repair.sources if source.corrected]
    if not sources:
        raise Refused("This repair has no line to correct. Give its task to an agent instead.")
    edits, corrected = [], []
    for file in dict.fromkeys(source.file for source in sources):
        mark, lines = _read(file)
        before, own = mark + "".join(lines), [x for x in sources if x.file == file]
        for source in own:
            if [_bare(x) for x in lines[source.line - 1 : source.line]] != [source.text]:
                raise Stale(
                    "Line {line} of {file} changed since it was shown. Look at it again.",
                    line=source.line,
                    file=file,
                )
            end = lines[source.line - 1].removeprefix(source.text)
            lines[source.line - 1] = source.corrected_text + end
        edits.append(FileEdit(file, before, mark + "".join(lines)))
        for source in own:
            key = digest(source.corrected_text)
            alike = _lines_with(lines, key)
            place = (key, len(alike), alike.index(source.line - 1))
            start, old, new = _difference(source.text, source.corrected_text)
            corrected.append(_Corrected(file, source.lesson, *place, start, old, new))
    return edits, corrected


def _reverted(file: str, corrected: list[_Corrected]) -> FileEdit:
    mark, lines = _read(file)
    restored = list(lines)
    for each in corrected:
        if (at := _place(lines, each)) is None:
            raise Stale(
                "The corrected line of {file} has changed since. Edit it by hand.", file=file
            )
        restored[at] = lines[at][: each.start] + each.old + lines[at][each.start + len(each.new) :]
    return FileEdit(file, mark + "".join(lines), mark + "".join(restored))


def _place(lines: list[str], corrected: _Corrected) -> int | None:
    alike = _lines_with(lines, corrected.digest)
    return alike[corrected.ordinal] if len(alike) == corrected.alike else None


def _lines_with(lines: list[str], key: str) -> list[int]:
    return [at for at, line in enumerate(lines) if digest(_bare(line)) == key]


def _difference(old: str, new: str) -> tuple[int, str, str]:
    """Where two lines begin to differ, and the part of each that does."""

    def shared(one: str, other: str) -> int:
        return sum(takewhile(bool, map(eq, one, other)))

    start = shared(old, new)
    end = shared(old[start:][::-1], new[start:][::-1])
    return start, old[start : len(old) - end], new[start : len(new) - end]


def _bare(line: str) -> str:
    return line.rstrip("\r\n")


def _read(path: str) -> tuple[str, list[str]]:
    """Its byte order mark, if it has one, and its lines with their ends."""
    try:
        data = atomic.read(path, MAX_BYTES + 1) or b""
        if len(data) > MAX_BYTES:
            raise Unreadable(path, 1, "it is larger than 1 MB")
        text = data.decode()
    except OSError as error:
        raise Unusable(
            "Cannot read {path}: {reason}. Check its permissions.", path=path, reason=error.strerror
        ) from error
    except UnicodeDecodeError as error:
        raise Unreadable(path, line_of(error), "it is not UTF-8 text; save it as UTF-8") from None
    return "\ufeff" * text.startswith("\ufeff"), lines_of(text.removeprefix("\ufeff"))


def _folder() -> str:
    return os.path.join(state_folder(), "corrections")


def _kept(repair_id: str) -> list[_Corrected]:
    try:
        rows = json.loads(atomic.read(os.path.join(_folder(), repair_id)) or b"[]")
        return list(map(_Corrected._make, rows))
    except (OSError, ValueError, TypeError):
        return []


def _keep(repair_id: str, corrected: list[_Corrected]) -> None:
    atomic.replace(os.path.join(_folder(), repair_id), json.dumps(corrected).encode())
