"""Bringing a project's instruction files and shared files in line with lessons that changed."""

from collections.abc import Sequence

from pitfall.memory.briefing.promoted import FILES, promoted_ids
from pitfall.memory.exchange.agents_md import demote, promote
from pitfall.memory.exchange.repository import FileEdit
from pitfall.memory.gate import Gate
from pitfall.memory.lessons.lesson_list import Row, rows_of
from pitfall.memory.team.sharing import obstacle_to_sharing, share, unshare
from pitfall.records.change import Actor
from pitfall.records.lesson import Lesson


def update_files(
    gate: Gate, lessons: Sequence[Lesson], actor: Actor, take_out: bool, dry_run: bool
) -> list[FileEdit]:
    """Rewrites what the files say of reworded lessons, and removes those that no longer advise.

    With `take_out`, the reworded ones are removed too. The files are those of the gate's
    checkout, or of each lesson's own if it has none.
    """
    by_top: dict[str, list[Row]] = {}
    for row in rows_of(gate, lessons):
        if (top := gate.place_of(row.lesson).top) and (row.is_promoted or row.is_shared):
            by_top.setdefault(top, []).append(row)
    store, edits = gate.store, []

    def sorted_out(rows: list[Row], op: str) -> tuple[list[Lesson], list[Lesson]]:
        """Those to write again, and those to remove."""
        changed = [x for x in rows if _is_void(x) or store.changes.is_outdated(x.lesson.id, op)]
        again = [x.lesson for x in changed if x.told.line and not (take_out or _is_void(x))]
        return again, [x.lesson for x in changed if take_out or _is_void(x)]

    for top, rows in by_top.items():
        gone: dict[str, Lesson] = {}
        for name in FILES:
            ids = promoted_ids(top, [name])
            again, void = sorted_out([x for x in rows if x.lesson.public_id in ids], "promote")
            edits += [promote(store, again, actor, top, name, None, dry_run)] if again else []
            gone |= {lesson.id: lesson for lesson in void}
        edits += demote(store, [*gone.values()], actor, top, dry_run) if gone else []
        again, void = sorted_out([row for row in rows if row.is_shared], "share")
        again = [lesson for lesson in again if not obstacle_to_sharing(gate.tell(lesson))]
        edits += share(store, again, actor, top, dry_run) if again else []
        edits += unshare(store, void, actor, top, dry_run) if void else []
    return [edit for edit in edits if edit.is_change]


def _is_void(row: Row) -> bool:
    """True if it no longer says what to do. To mute a teammate's lesson is a private matter."""
    if row.lesson.from_team:
        return any(fix.state == "wrong" for fix in row.lesson.fixes)
    return row.lesson.status != "active" or not row.told.advice
