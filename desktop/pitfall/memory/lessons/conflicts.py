"""Raising conflicts, and showing those that wait for a person."""

import time
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from pitfall.memory.gate import Gate, holds
from pitfall.memory.gate.told import Hold
from pitfall.records import times
from pitfall.records.change import HOOK, PERSON, Actor
from pitfall.records.conflict import Conflict, ConflictKind, Side
from pitfall.records.ids import digest, new_id, sha256
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.sameness import fingerprint, is_approved
from pitfall.records.secrets import masked
from pitfall.store.store import Store

_LABELS = ("topic", "title", "category", "context", "tags")
_MAX_OF_THE_LEARNER = 50  # open conflicts, beyond which the learner's held fixes wait their turn
_AT_ONCE = 50  # lessons
_SECONDS = 3


class Party(NamedTuple):
    """One side of a conflict as it stands now."""

    lesson: Lesson
    fix: Fix | None = None
    labels: tuple[str, ...] = ()  # those of a held lesson that are risky, and so must be seen

    @property
    def text(self) -> str:
        if self.fix:
            return self.fix.text
        texts = (fix.text for fix in self.lesson.fixes if fix.state == "ok")
        body = self.lesson.content or "\n".join(texts) or self.lesson.headline
        return "\n".join((*self.labels, body))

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
    """The conflicts that wait for a ruling: oldest first, those put off until later at the end."""
    gate = Gate(store)
    found = (dispute_of(gate, conflict) for conflict in store.conflicts.all() if conflict.is_open)
    return sorted(filter(None, found), key=lambda dispute: dispute.conflict.ruled)


def disputed_ids(store: Store) -> set[str]:
    """The ids of the lessons that are in force against a newcomer that waits for a ruling."""
    gate = Gate(store)
    found = (dispute_of(gate, x) for x in store.conflicts.all() if x.is_open and x.a)
    return {each.a.lesson.id for each in found if each and each.a}


def waiting_topics(gate: Gate, project_id: str) -> list[str]:
    """The topic of each fact of that project that waits for a ruling, or "…" if it is risky."""
    own = (x for x in gate.store.conflicts.all() if x.project == project_id and not x.b.fix)
    waiting = (each.b.lesson for x in own if (each := dispute_of(gate, x)))
    return [gate.remark(lesson.topic) or "…" for lesson in waiting if lesson.kind == "fact"]


def dispute_of(gate: Gate, conflict: Conflict) -> Dispute | None:
    """A conflict with its sides. None once it is ruled on, or its newcomer is no longer held."""
    store = gate.store
    newcomer = store.lessons.find(conflict.b.lesson) if conflict.is_open else None
    if newcomer is None:
        return None
    if conflict.b.fix:
        newcomer = store.lessons.survivor(newcomer)
    if conflict.kind == "risky-fix":
        held = gate.holds(newcomer) if conflict.b.fix or newcomer.status == "active" else ()
        hold = next((x for x in held if x.fix == conflict.b.fix), None)
        return hold and Dispute(conflict, None, _held_party(gate, newcomer, hold), hold.reason)
    if newcomer.status != "pending":
        return None
    in_force = _in_force(store, conflict.a.lesson) if conflict.a else None
    return Dispute(conflict, Party(in_force) if in_force else None, Party(newcomer))


def show(store: Store) -> list[Dispute]:
    """The disputes, noting in their files what was shown, so that a later ruling can go by id."""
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

    Without `lessons`, it looks at those that are new or have changed, for a few seconds at most.
    One that has only the learner's fixes waits until it has recurred and Conflicts has room.
    """
    gate, deadline = Gate(store), time.monotonic() + _SECONDS
    if lessons is not None:
        _raise(gate, [lesson for lesson in lessons if lesson.status == "active"], actor)
        return
    for only_learned in (False, True):
        room = _MAX_OF_THE_LEARNER - store.conflicts.count_of_the_held() if only_learned else inf
        waiting = store.lessons.unchecked(only_learned) if room > 0 else []
        while waiting and room > 0 and time.monotonic() < deadline:
            some = waiting[: int(min(room, _AT_ONCE))]
            room -= _raise(gate, store.lessons.many(some), actor)
            del waiting[: len(some)]


def _raise(gate: Gate, lessons: list[Lesson], actor: Actor) -> int:
    """Returns how many conflicts it opened."""
    found = [(lesson, gate.holds(lesson)) for lesson in lessons]
    due = [(lesson, hold) for lesson, held in found for hold in held if hold.is_due]
    opened = _open(gate, due, actor) if due else 0
    gate.store.lessons.note_checked([x for x, held in found if all(hold.is_due for hold in held)])
    return opened


def _open(gate: Gate, due: list[tuple[Lesson, Hold]], actor: Actor) -> int:
    store, new, reasons = gate.store, [], set()
    with store.locked():
        stored, survivors = {x.id: x for x in store.conflicts.all()}, store.lessons.survivor_ids()
        sides = (x.b for x in stored.values() if x.is_open and x.kind == "risky-fix")
        known = {(survivors.get(side.lesson, side.lesson), side.fix) for side in sides}
        for lesson, hold in (x for x in due if (x[0].id, x[1].fix) not in known):
            side = _held_party(gate, lesson, hold).side()
            # Whichever machine raises it writes the same file, so that a sync is clean.
            key, created = digest(*side[:3]), lesson.updated or lesson.created
            earlier = stored.get(key, Conflict())
            conflict = Conflict(key, "risky-fix", lesson.project, created, None, side)
            new.append(conflict._replace(path=earlier.path, version=earlier.version))
            reasons.add(hold.reason)
        if new:
            reason = "; ".join(sorted(reasons))
            store.commit("conflict", actor, put=new, reason=reason, about=new[0].b.lesson)
    return len(new)


def _held_party(gate: Gate, lesson: Lesson, hold: Hold) -> Party:
    if hold.fix:
        return Party(lesson, next(fix for fix in lesson.fixes if fix.id == hold.fix))
    rule = [lesson.forbids] * bool(lesson.forbids)
    return Party(lesson, None, (*rule, *risky_labels(gate, lesson).values()))


def risky_labels(gate: Gate, lesson: Lesson) -> dict[str, str]:
    """By field, the labels of a model's lesson that advise something risky and are not approved."""
    if lesson.personal or is_approved(lesson) or (lesson.author == "hook" and not lesson.content):
        return {}
    texts = {name: getattr(lesson, name) for name in _LABELS} | {"tags": "\n".join(lesson.tags)}
    place = gate.place_of(lesson)
    return {name: text for name, text in texts.items() if holds.risk_in(text, place)}


def was_ruled_against(store: Store, loser: Lesson, in_force: list[Lesson]) -> bool:
    """Whether a person has rejected `loser`, outright or in favour of what is in force."""
    if loser.status != "superseded" or loser.replaced_by not in {"", *(x.id for x in in_force)}:
        return False
    ruled = (x for x in store.conflicts.all() if not x.is_open)
    if not loser.replaced_by:
        return any(x.ruling == "keep-a" and x.b.lesson == loser.id for x in ruled)
    return any(side and side.lesson == loser.id for x in ruled for side in (x.a, x.b))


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
