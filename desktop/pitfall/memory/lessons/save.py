"""Adding to memory: duplicates are dropped, contradictions frozen, and limits kept."""

from typing import Literal, NamedTuple

from pitfall.memory.gate import Gate
from pitfall.memory.lessons import conflicts
from pitfall.memory.lessons.answers import goes_against_a_fix
from pitfall.memory.lessons.edit import adopted, superseded_by
from pitfall.memory.lessons.limits import IN_FORCE, lessons_under_cap, reject, require_room
from pitfall.memory.lessons.permissions import is_guarded
from pitfall.records import times
from pitfall.records.change import HOOK, Actor
from pitfall.records.conflict import Conflict, ConflictKind
from pitfall.records.errors import Refused
from pitfall.records.ids import new_id
from pitfall.records.lesson import MAX_LESSON_BYTES, Lesson
from pitfall.records.sameness import tombstones
from pitfall.records.secrets import masked
from pitfall.records.text import normalise
from pitfall.store.disk import documents
from pitfall.store.store import Store

Mode = Literal["new", "update", "append"]

BESIDE = "beside"  # a key of the file: the fact that this one was knowingly added to
_ARCHIVED_AT_ONCE = 50


class Saved(NamedTuple):
    action: Literal["created", "updated", "deduped", "conflicted"]
    lesson: Lesson  # when "deduped", the one that was there; it may have lost a ruling
    conflict: Conflict | None = None


def create(
    store: Store, lesson: Lesson, actor: Actor, reason: str = "", op: str = "save"
) -> Lesson:
    """Writes a new lesson as it is. `save` is the way for what a person or a model says."""
    lesson = _stamped(lesson)
    with store.locked():
        store.commit(op, actor, put=[lesson], reason=reason)
        return store.lessons.get(lesson.id)


def save(
    store: Store,
    lesson: Lesson,
    actor: Actor,
    mode: Mode = "new",
    reason: str = "",
    about: str = "",
) -> Saved:
    """Saves a fact, a note or a pitfall into `lesson.project`, which should be registered.

    A fact meets those of its topic. A pitfall meets the one whose id is `about`, or else the one
    with its signature or title. A project's summary (source "summary") replaces the last.
    A refusal is audited, then raised.
    """
    with store.locked():
        store.scan([lesson.project])
        lesson = _checked(store, lesson, actor)
        rivals = store.lessons.many([about]) or _rivals(store, lesson)
        overrules = mode == "update" and actor.who == "person"
        for duplicate in store.lessons.duplicates_of(lesson):
            has_lost = not overrules and conflicts.was_ruled_against(store, duplicate, rivals)
            if duplicate.status not in ("superseded", "archived") or has_lost:
                # What a person says too becomes theirs, so that no model can take it back.
                adopts = (
                    actor.who == "person"
                    and duplicate.status == "active"
                    and not duplicate.personal
                )
                put = [adopted(store, duplicate)] if adopts else []
                store.commit("duplicate", actor, put, about=duplicate.id, reason=reason)
                return Saved("deduped", store.lessons.get(duplicate.id))
        replaces = mode == "update" or lesson.kind == "pitfall" or lesson.source == "summary"
        guarded = (
            rival
            for rival in rivals
            if is_guarded(store, rival) or goes_against_a_fix(Gate(store), rival, lesson.content)
        )
        protected = [] if actor.who == "person" else list(guarded)
        protected += [rival for rival in rivals if rival.from_team]
        if rivals and replaces and not protected:
            require_room(store, lesson, actor, freed=rivals)
            return _update(store, rivals, lesson, actor, reason)
        require_room(store, lesson, actor, freed=[])
        if rivals and mode != "append" and (protected or store.settings["conflictFreeze"]):
            kind: ConflictKind = "advice" if lesson.kind == "pitfall" else "topic"
            in_force = (protected or rivals)[0]
            conflict = conflicts.freeze(store, kind, in_force, lesson, actor, reason)
            return Saved("conflicted", store.lessons.get(lesson.id), conflict)
        if rivals:
            lesson = lesson._replace(extra={**lesson.extra, BESIDE: rivals[0].id})
        return Saved("created", create(store, lesson, actor, reason))


def as_saved(lesson: Lesson, actor: Actor) -> Lesson:
    """The lesson stamped and masked, but not written. Raises Refused if blank or too large."""
    texts = (lesson.title, lesson.topic, lesson.content, lesson.symptom, lesson.context)
    if sum(map(len, texts)) > MAX_LESSON_BYTES:  # before the time that masking takes
        raise Refused("A lesson holds at most 64 KB. Shorten it.")
    if not (lesson.content.strip() or (lesson.kind == "pitfall" and lesson.title.strip())):
        raise Refused("The text is blank. Say what should be remembered.")
    lesson = lesson._replace(
        author="person" if actor.who == "file" else actor.who,
        session=lesson.session or actor.session,
        content=lesson.content.strip(),
        topic=lesson.topic.strip(),
    )
    saved: Lesson = masked(_stamped(lesson))
    documents.render(saved)  # the limit is on the file, front matter and all
    return saved


def is_forgotten(store: Store, lesson: Lesson) -> bool:
    """Whether the lesson, or its project, was forgotten, so that mining and import leave it out."""
    project_forgotten = store.changes.buried_at(lesson.project)
    if project_forgotten and lesson.created <= project_forgotten:
        return True
    # An export keeps the id, though the lesson may have been reworded or moved since.
    if lesson.id and store.changes.select(op="forget", about=lesson.id, limit=1):
        return True
    return any(map(store.changes.is_buried, tombstones(masked(lesson))))


def is_known(store: Store, lesson: Lesson) -> bool:
    """Whether the lesson, or what it came from, is in the store already."""
    came_before = lesson.origin and store.lessons.by_origin(lesson.origin)
    return bool(came_before or store.lessons.duplicates_of(masked(lesson)))


def archive_overflow(store: Store) -> None:
    """Archives the longest-quiet captured lessons while there are more than `maxLessonsStored`."""
    most = store.settings["maxLessonsStored"]
    while store.lessons.count(statuses=IN_FORCE) > most:
        with store.locked():
            over = lessons_under_cap(store) - most
            quiet = store.lessons.least_recent(max(0, min(over, _ARCHIVED_AT_ONCE)))
            if not quiet:
                return
            store.commit("archive", HOOK, put=[x._replace(status="archived") for x in quiet])


def _stamped(lesson: Lesson) -> Lesson:
    return lesson._replace(id=lesson.id or new_id(), created=lesson.created or times.now())


def _checked(store: Store, lesson: Lesson, actor: Actor) -> Lesson:
    project = store.projects.get(lesson.project)
    if project and project.mode == "ignored" and actor.who != "person":
        reject(store, actor, "The user set this project to be ignored, so nothing is saved for it.")
    try:
        return as_saved(lesson, actor)
    except Refused as refusal:
        reject(store, actor, str(refusal))


def _rivals(store: Store, lesson: Lesson) -> list[Lesson]:
    """What is in force on the same subject, oldest first."""
    project, found = [lesson.project], []
    if lesson.kind == "pitfall":
        found = [x for key in lesson.signatures for x in store.lessons.by_signature(key, project)]
        if not found:
            pitfalls = store.lessons.select(project, kinds=["pitfall"])
            found = [x for x in pitfalls if normalise(x.headline) == normalise(lesson.headline)]
        return [x for x in found if x.status not in ("pending", "superseded")][:1]
    if lesson.source == "summary":
        found = [x for x in store.lessons.select(project, kinds=["note"]) if x.source == "summary"]
    elif lesson.topic:
        found = store.lessons.by_topic(lesson.project, lesson.topic)
    return sorted((x for x in found if x.status == "active"), key=lambda x: x.created)


def _update(store: Store, rivals: list[Lesson], new: Lesson, actor: Actor, reason: str) -> Saved:
    first, *others = rivals
    said = ("title", "content", "symptom", "category", "context", "tags")
    updated = (adopted(store, first) if new.author == "person" else first)._replace(
        **{name: getattr(new, name) for name in said if getattr(new, name)},
        author=new.author,
        status="muted" if first.status == "muted" else "active",
    )
    rest = [superseded_by(other, first) for other in others]
    store.commit("update", actor, put=[updated, *rest], reason=reason)
    return Saved("updated", store.lessons.get(first.id))
