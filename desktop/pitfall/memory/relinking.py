"""Joining and parting projects by hand, where folders and remotes do not tell the truth."""

import os

from pitfall.memory.projects import project_at, register, strictest
from pitfall.records.change import Actor
from pitfall.records.errors import NotFound, Refused
from pitfall.records.ids import new_id
from pitfall.records.lesson import RECIPE, Lesson
from pitfall.records.project import Project
from pitfall.records.sameness import fingerprint
from pitfall.records.text import well_formed
from pitfall.store.disk import runs
from pitfall.store.disk.checkouts import checkout_at
from pitfall.store.store import Store


def link(store: Store, project: Project, name: str, actor: Actor) -> Project:
    """Moves a project's folders, remotes and lessons to the one of that name, id or folder.

    Returns that one, which takes the stricter of the two modes.
    """
    with store.locked():
        target = _another(store, project, name)
        store.scan([project.id])
        for problem in store.problems():
            if problem.path.startswith(f"lessons/{project.id}/"):
                raise problem
        own = store.lessons.select([project.id])
        repeated = [lesson for lesson in own if _is_a_recipe_of(store, target, lesson)]
        lessons = [x._replace(project=target.id) for x in own if x not in repeated]
        for fact in (x for x in lessons if x.topic and x.status == "active"):
            for theirs in store.lessons.by_topic(target.id, fact.topic):
                if theirs.status == "active" and fingerprint(theirs) != fingerprint(fact):
                    raise Refused(
                        "{id} and {other_id} differ on {topic}. Forget one first.",
                        id=fact.id,
                        other_id=theirs.id,
                        topic=fact.topic,
                    )
        conflicts = [
            x._replace(project=target.id) for x in store.conflicts.all() if x.project == project.id
        ]
        added = [alias for alias in project.aliases if alias not in target.aliases]
        mode = strictest(project.mode, target.mode)
        target = target._replace(aliases=(*target.aliases, *added), mode=mode)
        emptied = [x._replace(aliases=()) for x in store.projects.all() if x.id == project.id]
        # Evidence and runs are filed under the old project, where `project forget` must reach them.
        failures = store.entries.select(kind="failure", project=project.id, limit=1)
        stays = failures or project.id in runs.projects(store.root)
        kept, gone = (emptied, []) if stays else ([], emptied)
        store.commit(
            "project", actor, put=[target, *kept, *lessons, *conflicts], delete=[*gone, *repeated]
        )
        return target


def _is_a_recipe_of(store: Store, target: Project, lesson: Lesson) -> bool:
    """True for a recipe as it was learned, if `target` has its own for the same job."""
    is_learned = lesson.source == RECIPE and lesson.author == "hook" and not lesson.personal
    return is_learned and any(store.lessons.by_signature(x, [target.id]) for x in lesson.signatures)


def unlink(store: Store, folder: str, actor: Actor) -> Project:
    """Makes a folder's checkout a new project of the same mode. The lessons stay behind."""
    checkout = checkout_at(folder)
    place = well_formed(checkout.folder)
    with store.locked():
        project = project_at(store, folder)
        if not project.path:
            raise NotFound(
                "Nothing is known of {name}, so there is nothing to leave.", name=project.name
            )
        project = register(store, project, actor)
        own = tuple(
            alias
            for alias in project.aliases
            if alias.folder == place or (alias.stamp and alias.stamp == checkout.stamp)
            if alias.machine == store.machine
        )
        # Saved first, since an undo takes back a change to a project but never its creation.
        new = register(store, Project(os.path.basename(place), project.mode, id=new_id()), actor)
        left = tuple(alias for alias in project.aliases if alias not in own)
        new = new._replace(aliases=own)
        store.commit("project", actor, put=[new, project._replace(aliases=left)])
        return new


def _another(store: Store, project: Project, name: str) -> Project:
    """The one project besides `project` with that name, id or folder, though the folder be gone."""
    folder = os.path.realpath(os.path.expanduser(name))
    found = [
        other
        for other in store.projects.all()
        if name and other.id != project.id and other.aliases
        if name == other.name
        or other.id.startswith(name)
        or any(alias.folder == folder for alias in other.aliases)
    ]
    if len(found) > 1:
        raise Refused("Several projects match {name!r}. Give the folder or the id.", name=name)
    if not found:
        raise NotFound(
            "No other project is known as {name!r}. `pitfall project` lists them.", name=name
        )
    return found[0]
