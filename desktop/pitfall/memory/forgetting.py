"""Erasing lessons and projects for good."""

from collections.abc import Sequence

from pitfall.memory.editing import require_right_to_change
from pitfall.records.change import Actor, Change
from pitfall.records.errors import Refused
from pitfall.records.lesson import Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import tombstones
from pitfall.store.store import Store


def forget(store: Store, lessons: Sequence[Lesson], actor: Actor) -> Change:
    """Erases their text everywhere, with that of the lessons merged into them. No undo."""
    if not lessons:
        raise Refused("Name a lesson to forget.")
    with store.locked():
        family = {x.id: x for one in lessons for x in (one, *store.lessons.merged_into(one))}
        for lesson in family.values():
            require_right_to_change(store, lesson, actor)
        return _erase(store, list(family.values()), actor)


def forget_project(store: Store, project: Project, actor: Actor) -> Change:
    """Its lessons, conflicts and evidence. Mining and import then skip all that came before."""
    if actor.who != "person":
        raise Refused("Only a person can forget a project.")
    with store.locked():
        store.scan([project.id])
        for problem in store.problems():
            if problem.path.startswith(f"lessons/{project.id}/"):
                raise problem
        return _erase(store, store.lessons.select([project.id]), actor, project)


def _erase(
    store: Store, lessons: list[Lesson], actor: Actor, project: Project | None = None
) -> Change:
    ids = {lesson.id for lesson in lessons}
    copies = [copy for copy in store.lessons.copies() if copy.id in ids]
    moot = [conflict for conflict in store.conflicts.all() if conflict.b.lesson in ids]
    marks = [mark for lesson in lessons for mark in tombstones(lesson)]
    stored = store.projects.get(project.id) if project else None
    # An ignored project's file stays, or it would be captured again.
    project_file = [stored] if stored and stored.mode != "ignored" else []
    return store.commit(
        "forget",
        actor,
        delete=[*lessons, *copies, *moot, *project_file],
        about=project.id if project else "",
        tombstones=[*marks, project.id] if project else marks,
    )
