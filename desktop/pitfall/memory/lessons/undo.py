"""Reverting a change, or a whole import or mining run. Meaning goes back; counts never do."""

from time import sleep
from typing import NamedTuple

from pitfall.memory.settings import adjustments, change_back
from pitfall.records.change import Actor, Change, FileChange
from pitfall.records.errors import NotFound, Refused, Stale
from pitfall.records.ids import new_id, sha256
from pitfall.records.lesson import GLOBAL
from pitfall.store.disk import atomic as files
from pitfall.store.disk import history, runs
from pitfall.store.store import Store
from pitfall.store.writing import Write, draft

_SEARCHED_FOR_THE_LATEST = 5000
_AT_ONCE = 100
_PAUSE = 0.01  # between changes, so that a waiting hook gets the lock


class Undone(NamedTuple):
    change: Change  # the undo itself; if it took several, the last, whose id is their batch's
    target: Change  # for a batch, its last change
    files: int
    kept: tuple[str, ...]  # ids in a batch that a later change had overtaken


def undo(store: Store, target: str | None, actor: Actor) -> Undone:
    """Reverts the change or batch whose id starts with `target`, or the latest not a hook's."""
    if actor.who != "person":
        raise Refused("Only a person can undo a change.")
    store.scan()
    if target is None:
        latest = _latest(store)
        target = latest.batch or latest.id
    if batch := store.changes.batch_named(target):
        return _undo_batch(store, batch, actor)
    with store.locked():
        change = store.changes.get(target)
        _require_not_undone(store, change.id)
        if obstacle := obstacle_to_undoing(store, change):
            raise obstacle
        if change.op == "config":
            return Undone(change_back(store, change, actor), change, 1, ())
        writes = _reversal(store, _whole_effect(store, change))
        record = draft("undo", actor)._replace(about=change.about, undoes=change.id)
        return Undone(store.apply(record, writes), change, len(writes), ())


def _undo_batch(store: Store, batch: str, actor: Actor) -> Undone:
    """Undoes it in short changes. Only the last names the batch, so one cut short can go on."""
    _require_not_undone(store, batch)
    changes = store.changes.select(batch=batch)
    left = [file for file in _net_effect(changes) if _version(store, file) != file.before]
    own, reverted, kept = new_id(), 0, set[str]()
    actor = actor._replace(batch=own if len(left) > _AT_ONCE else "")
    while True:
        part, left = left[:_AT_ONCE], left[_AT_ONCE:]
        with store.locked():
            writes = _reversal(store, part)
            record = draft("undo", actor)._replace(about=changes[0].about)
            record = store.apply(record if left else record._replace(id=own, undoes=batch), writes)
        reverted += len(writes)
        kept |= {file.id for file in part} - {write.id for write in writes}
        if not left:
            with store.locked():  # or the recipes would be drawn from them again
                for project in runs.projects(store.root):
                    runs.erase(store.root, project, [batch])
            return Undone(record, changes[0], reverted, tuple(sorted(kept)))
        sleep(_PAUSE)


def _require_not_undone(store: Store, change_or_batch: str) -> None:
    if store.changes.is_undone(change_or_batch):
        raise Refused("That was undone already.")


def obstacle_to_undoing(store: Store, change: Change) -> Refused | Stale | None:
    if change.op in ("forget", "erase"):
        return Refused("Forgetting cannot be undone: the text is gone.")
    if not _has_effect(store, change):
        return Refused("That {op} changed no lesson, so there is nothing to undo.", op=change.op)
    overtaken = [file.id for file in _whole_effect(store, change) if not _reverting(store, file)]
    overtaken += [x.name for x in adjustments(store, change) if store.settings[x.name] != x.new]
    if overtaken:
        return Stale(
            "A later change to {overtaken} has overtaken this one. Undo that first.",
            overtaken=overtaken[0],
        )
    return None


def _has_effect(store: Store, change: Change) -> bool:
    return bool(_net_effect([change]) or adjustments(store, change))


def _latest(store: Store) -> Change:
    for change in store.changes.select(limit=_SEARCHED_FOR_THE_LATEST):
        is_deliberate = change.who != "hook" or change.batch
        is_own_step = not change.undoes and change.op not in ("undo", "conflict-shown")
        if is_deliberate and is_own_step and _has_effect(store, change):
            undone = (store.changes.is_undone(key) for key in (change.id, change.batch))
            if not any(undone):
                return change
    raise NotFound("There is nothing to undo. `pitfall audit` lists the changes.")


def _whole_effect(store: Store, change: Change) -> list[FileChange]:
    """What a change did, with the automatic merges that followed from making lessons global."""
    effect = _net_effect([change])
    if change.op != "make-global":
        return effect
    steps = [change]
    for merge in reversed(store.changes.select(op="merge", who="hook", since=change.time)):
        versions = {file.path: file.after for file in effect}
        follows = [versions[x.path] == x.before for x in merge.files if x.path in versions]
        is_global = all(x.path.startswith(f"lessons/{GLOBAL}/") for x in merge.files)
        if follows and all(follows) and is_global and not store.changes.is_undone(merge.id):
            steps.insert(0, merge)
            effect = _net_effect(steps)
    return effect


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


def _reversal(store: Store, changed: list[FileChange]) -> list[Write]:
    return [write for file in changed if (write := _reverting(store, file))]


def _reverting(store: Store, file: FileChange) -> Write | None:
    """The write that restores a file. None if it changed since, or its old version is erased."""
    earlier = history.read(store.root, file.before) if file.before else None
    if _version(store, file) != file.after or (file.before and not earlier):
        return None
    return Write(file.path, file.id, file.after, earlier)


def _version(store: Store, file: FileChange) -> str:
    current = files.read(f"{store.root}/{file.path}")
    return "" if current is None else sha256(current)
