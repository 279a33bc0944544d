"""Reverting a change, or a whole import or mining run. Meaning goes back; counts never do."""

from typing import NamedTuple

from pitfall.records.change import Actor, Change, FileChange
from pitfall.records.errors import NotFound, Refused, Stale
from pitfall.records.ids import sha256
from pitfall.store import files, history
from pitfall.store.store import Store
from pitfall.store.writing import Write, draft

_SEARCHED_FOR_THE_LATEST = 5000


class Undone(NamedTuple):
    change: Change  # the undo itself
    target: Change  # for a batch, its last change
    kept: tuple[str, ...] = ()  # ids in a batch that a later change had overtaken


def undo(store: Store, target: str | None, actor: Actor) -> Undone:
    """`target` is a change's id or a batch's. None means the latest that a hook did not make."""
    if actor.who != "person":
        raise Refused("Only a person can undo a change.")
    with store.locked():
        store.scan()
        if target is None:
            latest = _latest(store)
            target = latest.batch or latest.id
        batch = store.changes.select(batch=target) if target else []
        changes = batch or [store.changes.get(target)]
        undoes = target if batch else changes[0].id
        if store.changes.is_undone(undoes):
            raise Refused("That was undone already.")
        if not batch and (obstacle := obstacle_to_undoing(store, changes[0])):
            raise obstacle
        net = _net_effect(changes)
        writes = [write for file in net if (write := _reverting(store, file))]
        kept = {file.id for file in net} - {write.id for write in writes}
        record = draft("undo", actor)._replace(about=changes[0].about, undoes=undoes)
        return Undone(store.apply(record, writes), changes[0], tuple(sorted(kept)))


def obstacle_to_undoing(store: Store, change: Change) -> Refused | Stale | None:
    if change.op == "forget":
        return Refused("Forgetting cannot be undone: the text is gone.")
    if not _net_effect([change]):
        return Refused(f"That {change.op} changed no lesson, so there is nothing to undo.")
    for file in _net_effect([change]):
        if not _reverting(store, file):
            return Stale(f"A later change to {file.id} has overtaken this one. Undo that first.")
    return None


def _latest(store: Store) -> Change:
    for change in store.changes.select(limit=_SEARCHED_FOR_THE_LATEST):
        is_deliberate = change.who != "hook" or change.batch
        if is_deliberate and change.op not in ("undo", "conflict-shown") and _net_effect([change]):
            undone = (store.changes.is_undone(key) for key in (change.id, change.batch))
            if not any(undone):
                return change
    raise NotFound("There is nothing to undo. `pitfall audit` lists the changes.")


def _net_effect(newest_first: list[Change]) -> list[FileChange]:
    net: dict[str, FileChange] = {}
    for file in (file for change in newest_first for file in change.files):
        net[file.path] = net.get(file.path, file)._replace(before=file.before)
    # A project stays registered: other lessons may have come to live in it.
    return [
        file
        for file in net.values()
        if file.before != file.after and (file.before or not file.path.endswith("/project.yaml"))
    ]


def _reverting(store: Store, file: FileChange) -> Write | None:
    """None if the file has changed since, or its earlier version was erased."""
    current = files.read(f"{store.root}/{file.path}")
    earlier = history.read(store.root, file.before) if file.before else None
    if ("" if current is None else sha256(current)) != file.after or (file.before and not earlier):
        return None
    return Write(file.path, file.id, file.after, earlier)
