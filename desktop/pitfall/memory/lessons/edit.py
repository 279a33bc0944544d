"""Changing lessons. Each takes them as they were read, and raises Stale if they changed since."""

from collections.abc import Sequence
from typing import Any

from pitfall.memory.gate import Gate
from pitfall.memory.lessons.conflicts import risky_labels
from pitfall.memory.lessons.limits import require_room
from pitfall.memory.lessons.permissions import require_own, require_right_to_change
from pitfall.records.change import Actor, Change
from pitfall.records.combining import combined
from pitfall.records.errors import NotFound, Refused
from pitfall.records.lesson import GLOBAL, RECIPE, Fix, Lesson, Status
from pitfall.records.sameness import words_digest
from pitfall.store.store import Store

EDITABLE = (
    "title", "content", "topic", "category", "context", "tags", "importance", "root_cause",
    "severity", "symptom",
)  # fmt: skip


def edit(store: Store, lesson: Lesson, actor: Actor, reason: str = "", **fields: Any) -> Change:
    """Sets `fields`, which are among EDITABLE. What a person edits becomes theirs."""
    require_right_to_change(store, lesson, actor)
    require_own(lesson)
    if unknown := fields.keys() - set(EDITABLE):
        raise Refused(
            "{names} cannot be edited; try {editable}.",
            names=", ".join(sorted(unknown)),
            editable=", ".join(EDITABLE),
        )
    # Changing something else about a lesson does not approve text that waits for approval.
    stays_held = "content" not in fields and any(not x.fix for x in Gate(store).holds(lesson))
    is_adopted = actor.who == "person" and not stays_held
    edited = (adopted(store, lesson) if is_adopted else lesson)._replace(**fields)
    if actor.who == "model" and "content" in fields:
        edited = edited._replace(author="model")
    if not (edited.content.strip() or (edited.kind == "pitfall" and edited.title.strip())):
        raise Refused("The text would be blank. To remove a lesson, forget it.")
    if not (0 <= edited.importance <= 1 and 1 <= edited.severity <= 3):
        raise Refused("Importance goes from 0 to 1, and severity from 1 to 3.")
    require_room(store, edited, actor, freed=[lesson])
    return store.commit("edit", actor, put=[edited], reason=reason)


def set_status(
    store: Store, lessons: Sequence[Lesson], status: Status, actor: Actor, reason: str = ""
) -> Change | None:
    """Resolves, mutes or activates the lessons. Returns None if they were so already."""
    if status not in ("active", "resolved", "muted"):
        raise Refused("The status must be active, resolved or muted.")
    changed = []
    for lesson in lessons:
        updated = lesson._replace(status=status, replaced_by="", merged_into="")
        if status == "resolved":
            updated = updated._replace(reoffended=False)
        if updated != lesson:
            require_right_to_change(store, lesson, actor)
            _require_unfrozen(store, lesson)
            if status == "active" and lesson.status not in ("active", "pending"):
                require_room(store, updated, actor, freed=[])
            changed.append(updated)
    op = {"active": "activate", "resolved": "resolve", "muted": "mute"}[status]
    return store.commit(op, actor, put=changed, reason=reason) if changed else None


def invalidate(
    store: Store, lesson: Lesson, actor: Actor, replacement: Lesson | None = None
) -> Change:
    """Keeps a lesson on file, but no longer in force."""
    require_right_to_change(store, lesson, actor)
    _require_unfrozen(store, lesson)
    if replacement and replacement.id == lesson.id:
        raise Refused("A lesson cannot replace itself. Name another, or none.")
    return store.commit("invalidate", actor, put=[superseded_by(lesson, replacement)])


def mark_fix_wrong(
    store: Store, lesson: Lesson, fix_id: str, actor: Actor, reason: str = ""
) -> Change:
    """Marks the fix whose id starts so. It stays on file, so that it is never learned again."""
    require_right_to_change(store, lesson, actor)
    found = [fix for fix in lesson.fixes if fix_id and fix.id.startswith(fix_id)]
    if len(found) != 1:
        raise NotFound(
            "{fix_id!r} does not name one fix of lesson {id}. Show it to see them.",
            fix_id=fix_id,
            id=lesson.id,
        )
    marked = with_fix(lesson, found[0]._replace(state="wrong"))
    return store.commit("wrong-fix", actor, put=[marked], reason=reason)


def make_global(store: Store, lessons: Sequence[Lesson], actor: Actor) -> Change | None:
    for lesson in lessons:
        require_right_to_change(store, lesson, actor)
        require_own(lesson)
        _require_unfrozen(store, lesson)
        if lesson.source == RECIPE:
            raise Refused("{id} is a recipe, which holds only in its project.", id=lesson.id)
    gate, moved = Gate(store), []
    for lesson in (x for x in lessons if x.project != GLOBAL):
        # A person who gives a model's words to every project has approved them for that.
        is_approved = actor.who == "person" and lesson.author == "model" and not gate.holds(lesson)
        approved = words_digest(lesson) if is_approved else lesson.approved
        moved.append(lesson._replace(project=GLOBAL, approved=approved))
    for fact in (x for x in moved if x.topic and x.status == "active"):
        if any(x.status == "active" for x in store.lessons.by_topic(GLOBAL, fact.topic)):
            raise Refused(
                "There is a global fact on {topic} already. Edit that one instead.",
                topic=fact.topic,
            )
        require_room(store, fact, actor, freed=[])
    return store.commit("make-global", actor, put=moved) if moved else None


def merge(store: Store, survivor: Lesson, others: Sequence[Lesson], actor: Actor) -> Change:
    """Passes the counts, signatures and fixes of `others` to `survivor`, and retires them."""
    others = list({other.id: other for other in others if other.id != survivor.id}.values())
    if not others:
        raise Refused("Merging needs two different lessons.")
    _require_mergeable(store, survivor, others, actor)
    for other in others:
        survivor = combined(survivor, other)
    return store.commit("merge", actor, put=[survivor, *(merged(x, survivor) for x in others)])


def keepable(store: Store, ids: list[str], actor: Actor) -> list[Lesson]:
    """The lessons among `ids` that could survive a merge of all, the most frequent first."""
    lessons = store.lessons.many(ids)
    fit = [lesson for lesson in lessons if lesson.project == GLOBAL] or lessons
    if len(lessons) < 2:
        raise Refused("Merging needs two different lessons.")
    _require_mergeable(store, fit[0], lessons, actor)
    return sorted(fit, key=lambda lesson: -lesson.tally.occurrences)


def _require_mergeable(
    store: Store, survivor: Lesson, others: Sequence[Lesson], actor: Actor
) -> None:
    for lesson in (survivor, *others):
        require_right_to_change(store, lesson, actor)
        _require_unfrozen(store, lesson)
        if lesson.merged_into:
            raise Refused(
                "{id} was merged already. Use {merged_into} instead.",
                id=lesson.id,
                merged_into=lesson.merged_into,
            )
        if lesson.kind != survivor.kind:
            raise Refused(
                "A {kind} cannot be merged into a {other_kind}.",
                kind=lesson.kind,
                other_kind=survivor.kind,
            )
        if survivor.project not in (lesson.project, GLOBAL):
            raise Refused("They belong to different projects. Make the one to keep global first.")


def adopted(store: Store, lesson: Lesson) -> Lesson:
    """The lesson as a person's. Taking it over does not approve a risky label that they left."""
    risky = risky_labels(Gate(store), lesson)
    return lesson._replace(**{x: Lesson._field_defaults[x] for x in risky}, author="person")


def merged(lesson: Lesson, survivor: Lesson) -> Lesson:
    """The lesson as it stays on file once `survivor` has taken it in."""
    return superseded_by(lesson, survivor)._replace(merged_into=survivor.id)


def superseded_by(lesson: Lesson, successor: Lesson | None) -> Lesson:
    return lesson._replace(status="superseded", replaced_by=successor.id if successor else "")


def with_fix(lesson: Lesson, fix: Fix) -> Lesson:
    """The lesson with `fix` in place of the one that has its id."""
    return lesson._replace(fixes=tuple(fix if old.id == fix.id else old for old in lesson.fixes))


def _require_unfrozen(store: Store, lesson: Lesson) -> None:
    for conflict in store.conflicts.all() if lesson.status == "pending" else ():
        if conflict.is_open and conflict.b.lesson == lesson.id:
            raise Refused(
                "{id} is frozen in conflict {other_id}. Rule on that first.",
                id=lesson.id,
                other_id=conflict.id,
            )
