"""Twins are the lessons that several projects have for one failure. A person can make them one."""

from pitfall.memory.lessons.edit import merged
from pitfall.records.change import Actor, Change
from pitfall.records.combining import combined
from pitfall.records.errors import Refused
from pitfall.records.lesson import GLOBAL, Fix, Lesson
from pitfall.store.store import Store


def twins_of(store: Store, lesson: Lesson) -> list[Lesson]:
    """Other projects' lessons for the same failure, if nothing ties either to its project."""
    if not _travels(store, lesson):
        return []
    found = {x.id: x for key in lesson.signatures for x in store.lessons.by_signature(key)}
    return [
        other
        for other in found.values()
        if other.project != lesson.project
        and other.content in ("", lesson.content)
        and _travels(store, other)
    ]


def join(store: Store, lesson: Lesson, actor: Actor) -> Change:
    """Makes the lesson global, with its twins' counts and fixes, in one change."""
    if actor.who != "person":
        raise Refused("Only a person can join the lessons of several projects.")
    twins = twins_of(store, lesson)
    if not twins:
        raise Refused("No other project has this lesson, or its fix holds only here.")
    kept, *others = sorted([lesson, *twins], key=lambda one: one.project != GLOBAL)
    for other in others:
        kept = combined(kept, other)
    kept = kept._replace(
        project=GLOBAL,
        fixes=tuple(fix for fix in kept.fixes if _fits_anywhere(fix) or fix.state == "wrong"),
    )
    return store.commit("make-global", actor, put=[kept, *(merged(x, kept) for x in others)])


def _fits_anywhere(fix: Fix) -> bool:
    return fix.portable or not fix.key


def _travels(store: Store, lesson: Lesson) -> bool:
    project = store.projects.get(lesson.project)
    if lesson.status != "active" or lesson.from_team or (project and project.mode != "normal"):
        return False
    told = (
        fix
        for fix in lesson.fixes
        if fix.state == "ok" and (fix.standing != "unconfirmed" or fix.is_vouched)
    )
    return all(map(_fits_anywhere, told)) and all(fix.state != "held" for fix in lesson.fixes)
