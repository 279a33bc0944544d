"""Raising conflicts, and showing those that wait for a person."""

from collections.abc import Iterable
from typing import NamedTuple

from pitfall.memory.gate import Gate, holds
from pitfall.records import times
from pitfall.records.change import HOOK, PERSON, Actor
from pitfall.records.conflict import Conflict, ConflictKind, Side
from pitfall.records.ids import digest, new_id, sha256
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.sameness import fingerprint
from pitfall.records.secrets import masked
from pitfall.store.store import Store


class Party(NamedTuple):
    """One side of a conflict as it stands now."""

    lesson: Lesson
    fix: Fix | None = None

    @property
    def text(self) -> str:
        if self.fix:
            return self.fix.text
        texts = (fix.text for fix in self.lesson.fixes if fix.state == "ok")
        return self.lesson.content or "\n".join(texts) or self.lesson.headline

    @property
    def hash(self) -> str:
        fixes = [self.fix] if self.fix else []
        said = [part for fix in fixes for part in (fix.text, fix.command, *fix.steps)]
        return sha256("\0".join(said or [fingerprint(self.lesson), self.text]).encode())

    def side(self) -> Side:
        return Side(self.lesson.id, self.fix.id if self.fix else "", self.hash)


class Dispute(NamedTuple):
    """An open conflict with its sides. A ruling takes the Dispute that the person was shown."""

    conflict: Conflict
    a: Party | None  # in force; None for held words, or if it has gone since
    b: Party
    hold: str = ""  # why the gate holds B, as a clause

    @property
    def hashes(self) -> tuple[str, str]:
        return (self.a.hash if self.a else "", self.b.hash)


def disputes(store: Store) -> list[Dispute]:
    """Oldest first, with those put off until later at the end."""
    gate = Gate(store)
    found = (dispute_of(gate, conflict) for conflict in store.conflicts.all() if conflict.is_open)
    return sorted(filter(None, found), key=lambda dispute: dispute.conflict.ruled)


def dispute_of(gate: Gate, conflict: Conflict) -> Dispute | None:
    """None once it is ruled on, or its newcomer is no longer held."""
    store = gate.store
    newcomer = store.lessons.find(conflict.b.lesson) if conflict.is_open else None
    if newcomer is None:
        return None
    if conflict.b.fix:
        newcomer = store.lessons.survivor(newcomer)
        held = (
            x for x in gate.fixes(newcomer) if x.fix.id == conflict.b.fix and x.reason == "held"
        )
        stored = (fix for fix in newcomer.fixes if fix.id == conflict.b.fix)
        return next(
            (Dispute(conflict, None, Party(newcomer, next(stored)), x.hold) for x in held), None
        )
    if conflict.kind == "risky-fix":
        hold = newcomer.status == "active" and holds.of_words(newcomer, gate.place_of(newcomer))
        return Dispute(conflict, None, Party(newcomer), hold) if hold else None
    if newcomer.status != "pending":
        return None
    in_force = _in_force(store, conflict.a.lesson) if conflict.a else None
    return Dispute(conflict, Party(in_force) if in_force else None, Party(newcomer))


def show(store: Store) -> list[Dispute]:
    """`disputes`, for a door that cannot keep them until the ruling: files note what was shown."""
    found = disputes(store)
    changed = [d for d in found if d.hashes != hashes_shown(d.conflict)]
    if changed:
        store.commit("conflict-shown", PERSON, put=[as_shown(dispute) for dispute in changed])
    return disputes(store) if changed else found


def hashes_shown(conflict: Conflict) -> tuple[str, str]:
    return (conflict.a.hash if conflict.a else "", conflict.b.hash)


def as_shown(dispute: Dispute) -> Conflict:
    conflict, a, b, _ = dispute
    return conflict._replace(a=a.side() if a else None, b=conflict.b._replace(hash=b.hash))


def freeze(
    store: Store,
    kind: ConflictKind,
    in_force: Lesson,
    newcomer: Lesson,
    actor: Actor,
    reason: str = "",
    copy: Lesson | None = None,
    key: str = "",
) -> Conflict:
    """Saves `newcomer`, which has its id, as pending against `in_force`. `copy` is deleted.

    With `key` for its id, the conflict's file is the same on whichever machine raises it.
    """
    # Without signatures, so that failures keep counting for the lesson in force.
    pending: Lesson = masked(newcomer._replace(status="pending", signatures=()))
    status = "active" if newcomer.status == "pending" else newcomer.status
    sides = (Party(in_force).side(), Party(pending).side()._replace(status=status))
    created = newcomer.created if key else times.now()
    conflict = Conflict(key or new_id(), kind, newcomer.project, created, *sides)
    store.commit("conflict", actor, [pending, conflict], [copy] if copy else [], reason)
    return conflict


def raise_holds(store: Store, lessons: Iterable[Lesson] | None = None, actor: Actor = HOOK) -> None:
    """Opens a conflict for whatever the gate holds of these lessons and has none yet.

    Without `lessons`, of all that have changed since they were last found to hold nothing.
    """
    gate, clear = Gate(store), []
    known = {
        (x.b.lesson, x.b.fix) for x in store.conflicts.all() if x.is_open and x.kind == "risky-fix"
    }
    for lesson in store.lessons.uncleared() if lessons is None else lessons:
        held = gate.holds(lesson)
        if not held:
            clear.append(lesson)
        for hold in (x for x in held if x.is_due and (lesson.id, x.fix) not in known):
            side = Party(lesson, next((x for x in lesson.fixes if x.id == hold.fix), None)).side()
            # The same on whichever machine raises it.
            key, created = digest(*side[:3]), lesson.updated or lesson.created
            earlier = next((x for x in store.conflicts.all() if x.id == key), Conflict())
            conflict = Conflict(key, "risky-fix", lesson.project, created, None, side)
            conflict = conflict._replace(path=earlier.path, version=earlier.version)
            store.commit("conflict", actor, put=[conflict], reason=hold.reason, about=lesson.id)
    store.lessons.clear(clear)


def was_ruled_against(store: Store, loser: Lesson, in_force: list[Lesson]) -> bool:
    """Whether a person has already chosen between `loser` and what is in force."""
    if loser.status != "superseded" or loser.replaced_by not in {x.id for x in in_force}:
        return False
    ruled = (conflict for conflict in store.conflicts.all() if not conflict.is_open)
    return any(side and side.lesson == loser.id for c in ruled for side in (c.a, c.b))


def _in_force(store: Store, lesson_id: str) -> Lesson | None:
    """Another ruling may have replaced the lesson since; its successor then stands in."""
    seen = set()
    while lesson_id and lesson_id not in seen:
        seen.add(lesson_id)
        lesson = store.lessons.find(lesson_id)
        if lesson is None or lesson.status != "superseded":
            return lesson
        lesson_id = lesson.replaced_by
    return None
