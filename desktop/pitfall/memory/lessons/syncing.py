"""Settling what two machines did apart: what agrees is joined, and the rest is a conflict."""

from contextlib import suppress

from pitfall.memory.lessons import edit
from pitfall.memory.lessons.conflicts import freeze
from pitfall.memory.lessons.save import BESIDE
from pitfall.records.change import HOOK, Actor
from pitfall.records.errors import Refused
from pitfall.records.ids import digest, new_id
from pitfall.records.lesson import Lesson
from pitfall.records.sameness import fingerprint
from pitfall.store.disk import git_driver, joining
from pitfall.store.store import Store

_FILE = Actor("file")


def settle(store: Store) -> None:
    """Settles what a sync left. It takes the lock only if there is something to settle."""
    git_driver.install(store.root)
    _settle_copies(store)
    _merge_same_causes(store)
    for facts in store.lessons.sharing_a_topic():
        _settle_topic(store, [x for x in facts if BESIDE not in x.extra])


def _settle_copies(store: Store) -> None:
    """A sync tool's copy, or the other side of a git merge, that differs in more than its fixes."""
    for copy in store.lessons.copies():
        with store.locked(), suppress(Refused):  # too large together, so both files stay
            original = store.lessons.get(copy.id)
            if copy.path == original.path:
                continue
            learned = {name: getattr(copy, name) for name in ("fixes", "signatures")}
            filed = {name: getattr(copy, name) for name in ("path", "version", "updated")}
            if copy.version == original.version:
                store.commit("duplicate", _FILE, delete=[copy])
            elif original._replace(**learned, **filed) == copy:
                store.commit("sync", HOOK, [joining.joined(original, copy)], [copy])
            else:
                newcomer = copy._replace(id=new_id(), path="", version="")
                freeze(store, "sync-copy", original, newcomer, HOOK, copy=copy)


def _merge_same_causes(store: Store) -> None:
    for lessons in store.lessons.sharing_a_cause():
        first, *others = sorted(lessons, key=lambda lesson: (lesson.created, lesson.id))
        others = [x for x in others if not x.personal and not _was_parted(store, x)]
        with suppress(Refused):
            edit.merge(store, first, others, HOOK)


def _was_parted(store: Store, lesson: Lesson) -> bool:
    """True if the lesson was merged where it is now, and stands alone again on purpose."""
    ops = (change.op for change in store.changes.select(about=lesson.id))
    return next((op for op in ops if op in ("merge", "make-global")), "") == "merge"


def _settle_topic(store: Store, facts: list[Lesson]) -> None:
    """Settles facts of one topic. Each machine writes the same files, so their sync is clean."""
    facts.sort(key=lambda x: (x.author != "person", x.created, x.id))
    for other in facts[1:]:
        first = facts[0]
        if not _were_saved_apart(store, first, other):
            continue
        if fingerprint(first) == fingerprint(other):
            store.commit("duplicate", HOOK, put=[edit.superseded_by(other, first)])
        elif store.settings["conflictFreeze"] or first.personal:
            freeze(store, "topic", first, other, HOOK, key=digest(first.id, other.id))


def _were_saved_apart(store: Store, one: Lesson, other: Lesson) -> bool:
    """True if two machines saved the facts, and nobody has put them side by side since."""
    changes, ids = store.changes, {one.id, other.id}
    if changes.first_writer(one.id) == changes.first_writer(other.id):
        return False
    since = max(one.created, other.created)
    later = (change for key in ids for change in changes.select(about=key, since=since))
    disputed = ({x.a.lesson, x.b.lesson} for x in store.conflicts.all() if x.a)
    return ids not in disputed and not any(x.op in ("activate", "undo") for x in later)
