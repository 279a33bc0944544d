"""Erasing lessons and projects for good."""

from collections.abc import Iterable, Iterator, Sequence

from pitfall.memory.lessons.audit_log import former_lesson
from pitfall.memory.lessons.permissions import require_right_to_forget
from pitfall.records.change import Actor, Change
from pitfall.records.errors import NotFound, Refused
from pitfall.records.lesson import Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import tombstones
from pitfall.store.erasing import run_marks
from pitfall.store.store import Store


def named(store: Store, prefix: str) -> Lesson:
    """The lesson with that id or prefix, even one that was undone and is only in history/."""
    try:
        return store.lessons.get(prefix)
    except NotFound:
        wanted = prefix.strip().lower()
        ids = [key for key in store.changes.departed() if wanted and key.startswith(wanted)]
        found = list(_last_versions(store, ids))
        if len(found) != 1:
            raise
        return found[0]


def forget(store: Store, lessons: Sequence[Lesson], actor: Actor) -> Change:
    """Erases the lessons' text everywhere, with what was merged into them and earlier copies."""
    if not lessons:
        raise Refused("Name a lesson to forget.")
    copies = [x for x in _earlier_copies(store, lessons) if actor.who == "person" or not x.personal]
    with store.locked():
        family = [x for one in lessons for x in (one, *store.lessons.merged_into(one))]
        for lesson in family:
            survivor = store.lessons.survivor(lesson)
            if lesson.kind == "pitfall" and survivor.id not in {x.id for x in family}:
                raise Refused(
                    "{id} was merged into {other_id}, which holds its text now. Forget that one,"
                    " or undo the merge first.",
                    id=lesson.id,
                    other_id=survivor.id,
                )
            require_right_to_forget(store, lesson, actor)
        return _erase(store, list({x.id: x for x in (*family, *copies)}.values()), actor)


def forget_project(store: Store, project: Project, actor: Actor) -> Change:
    """Erases a project's lessons, conflicts, evidence and runs. Mining and import skip its past."""
    if actor.who != "person":
        raise Refused("Only a person can forget a project.")
    with store.locked():
        store.scan([project.id])
        for problem in store.problems():
            if problem.path.startswith(f"lessons/{project.id}/"):
                raise problem
        return _erase(store, store.lessons.select([project.id]), actor, project)


def _earlier_copies(store: Store, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The same lessons under other ids, which were invalidated, undone or deleted."""
    marks = {mark for lesson in lessons for mark in tombstones(lesson)}
    folders = {f"lessons/{lesson.project}/" for lesson in lessons}
    departed = _last_versions(store, (key for x in folders for key in store.changes.departed(x)))
    duplicates = (x for lesson in lessons for x in store.lessons.duplicates_of(lesson))
    return [
        *(x for x in duplicates if x.status == "superseded" and not x.merged_into),
        *(x for x in departed if marks.intersection(tombstones(x))),
    ]


def _last_versions(store: Store, ids: Iterable[str]) -> Iterator[Lesson]:
    """The last version in history/ of each of these lessons, which have no file."""
    for key in ids:
        files = (f for change in store.changes.select(about=key) for f in change.files)
        last = next((file for file in files if file.id == key), None)
        if lesson := last and former_lesson(store, last):
            yield lesson._replace(path="", version="")


def _erase(
    store: Store, lessons: list[Lesson], actor: Actor, project: Project | None = None
) -> Change:
    ids, on_file = {lesson.id for lesson in lessons}, [x for x in lessons if x.path]
    copies = [copy for copy in store.lessons.copies() if copy.id in ids]
    moot = [conflict for conflict in store.conflicts.all() if conflict.b.lesson in ids]
    marks = [mark for lesson in lessons for mark in (*tombstones(lesson), *run_marks(lesson))]
    departed = store.changes.departed(f"lessons/{project.id}/" if project else "lessons/")
    marks += [*departed, project.id] if project else ids.intersection(departed)
    stored = store.projects.get(project.id) if project else None
    # The file of a project that is kept apart stays, or it would no longer be.
    project_file = [stored] if stored and stored.mode == "normal" else []
    return store.commit(
        "forget",
        actor,
        delete=[*on_file, *copies, *moot, *project_file],
        about=project.id if project else lessons[0].id,
        tombstones=marks,
    )
