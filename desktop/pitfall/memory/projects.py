"""Which project a folder belongs to, and what a person can decide about it."""

import os
from contextlib import suppress

from pitfall.records.change import HOOK, Actor, Change
from pitfall.records.errors import NotFound, Refused
from pitfall.records.ids import digest
from pitfall.records.lesson import GLOBAL
from pitfall.records.project import Alias, Mode, Project
from pitfall.records.text import well_formed
from pitfall.store.disk import atomic
from pitfall.store.disk.checkouts import (
    Checkout,
    ancestors,
    checkout_at,
    is_repository,
    working_tree_of,
)
from pitfall.store.disk.remotes import canonical
from pitfall.store.queries import for_hook
from pitfall.store.store import Store

_STRICTNESS: tuple[Mode, ...] = ("normal", "isolated", "ignored")


def project_at(store: Store, folder: str) -> Project:
    """The project that `folder` belongs to. It is not saved, but a new one has its lasting id."""
    known = store.projects.all()
    if project := _of_removed_worktree(store, folder, known):
        return project
    checkout = checkout_at(folder)
    is_worktree = checkout.top != checkout.folder
    checkout = checkout._replace(folder=well_formed(checkout.folder))
    project = _known_as(known, checkout, store.machine) or _new_project(store, checkout, known)
    if project.name == ".bare":  # as 1.1.0 named it
        project = project._replace(name=_name_of(checkout))
    if is_worktree:
        _note_worktree(store, checkout.top, project)
    # A remote stays with the project that had it first.
    free = (x for x in checkout.remotes.own if not any(x in _remotes_of(other) for other in known))
    aliases = [Alias(remote=remote) for remote in free]
    aliases.append(Alias(folder=checkout.folder, machine=store.machine, stamp=checkout.stamp))
    had = {alias[:4] for alias in project.aliases}
    return project._replace(aliases=(*project.aliases, *(a for a in aliases if a[:4] not in had)))


def register(store: Store, project: Project, actor: Actor = HOOK) -> Project:
    """Saves a project that is new or has a new alias, and returns it as saved."""
    with store.locked():
        stored = store.projects.get(project.id)
        if stored is None:
            if os.path.exists(_file_of(store, project.id)):
                return project  # it does not parse, and is never overwritten
            updated = project._replace(path="", version="")
        else:
            had = {alias[:4] for alias in stored.aliases}
            added = [alias for alias in project.aliases if alias[:4] not in had]
            if not added:
                return stored
            updated = stored._replace(name=project.name, aliases=(*stored.aliases, *added))
        store.commit("project", actor, put=[updated])
        return store.projects.get(project.id) or project


def project_named(store: Store, name: str) -> Project:
    """By folder, name, id or id prefix."""
    if os.path.isdir(name):
        return project_at(store, os.path.abspath(name))
    found = [p for p in store.projects.all() if name and (p.name == name or p.id.startswith(name))]
    if len(found) > 1:
        raise Refused("Several projects match {name!r}. Give the folder or the id.", name=name)
    if not found:
        raise NotFound(
            "{name!r} is neither a folder nor a known project. Check the path.", name=name
        )
    return found[0]


def project_names(store: Store) -> dict[str, str]:
    return {GLOBAL: GLOBAL} | {project.id: project.name for project in store.projects.all()}


def folder_of(store: Store, project: Project) -> str | None:
    """A working tree of the project on this machine, if it still has one."""
    here = (alias.folder for alias in reversed(project.aliases) if alias.machine == store.machine)
    return next(map(working_tree_of, filter(os.path.isdir, here)), None)


def projects_below(store: Store, project: Project) -> dict[str, str]:
    """For a folder that only holds repositories, those that its sessions met pitfalls in.

    Each is given by id, with its path from that folder.
    """
    top = folder_of(store, project)
    if top is None or is_repository(top):
        return {}
    visited = filter(None, map(store.projects.get, for_hook.visited(store.index, project.id)))
    folders = {other.id: folder_of(store, other) for other in visited if other.mode != "ignored"}
    return {
        key: os.path.relpath(folder, top).replace(os.sep, "/")
        for key, folder in folders.items()
        if folder and folder.startswith(top + os.sep)
    }


def scope_of(store: Store, project: Project) -> list[str]:
    """The projects whose lessons hold in a session of this one."""
    return [project.id, GLOBAL, *projects_below(store, project)]


def set_mode(store: Store, project: Project, mode: Mode, actor: Actor) -> Change:
    with store.locked():
        return store.commit(
            "project", actor, put=[register(store, project, actor)._replace(mode=mode)]
        )


def strictest(*modes: Mode) -> Mode:
    """The one of `modes` that keeps most apart."""
    return max(modes, key=_STRICTNESS.index)


def _new_project(store: Store, checkout: Checkout, known: list[Project]) -> Project:
    # Derived, so that two machines which meet one remote apart agree on the id.
    parts = checkout.remotes.own[:1] or (store.machine, checkout.folder)
    key = digest(*parts)
    if any(other.id == key for other in known):
        key = digest(*parts, checkout.stamp)
    # It may be an earlier one of this place, restored from a backup, and must not be opened up.
    earlier = (p for p in _seen_at(known, checkout, store.machine) if _is_lost(p, store.machine))
    mode = strictest(_mode_if_unreadable(store, key), *(other.mode for other in earlier))
    return Project(_name_of(checkout), mode, id=key)


def _name_of(checkout: Checkout) -> str:
    name = checkout.folder.replace("\\", "/").rpartition("/")[2].removesuffix(".git")
    return name or checkout.folder


def _worktree_note(store: Store, top: str) -> str:
    return os.path.join(store.root, "cache", "worktrees", digest(well_formed(top)))


def _note_worktree(store: Store, top: str, project: Project) -> None:
    """Git forgets a worktree when it is removed, which an agent may do to the one it works in."""
    with suppress(OSError):
        if atomic.read(note := _worktree_note(store, top)) != project.id.encode():
            atomic.replace(note, project.id.encode(), durable=False)


def _of_removed_worktree(store: Store, folder: str, known: list[Project]) -> Project | None:
    """The project whose worktree held `folder`, if that worktree is gone."""
    with suppress(OSError, ValueError):
        for top in () if os.path.isdir(folder) else ancestors(os.path.realpath(folder)):
            if not os.path.isdir(top) and (key := atomic.read(_worktree_note(store, top))):
                return next((p for p in known if p.id.encode() == key and p.aliases), None)
    return None


def _file_of(store: Store, project_id: str) -> str:
    return os.path.join(store.root, "lessons", project_id, "project.yaml")


def _mode_if_unreadable(store: Store, project_id: str) -> Mode:
    """A slip in a project's file must not open up a project that is kept apart."""
    try:
        text = (atomic.read(_file_of(store, project_id)) or b"").lower()
    except OSError:
        return "normal"
    return "ignored" if b"mode: ign" in text else "isolated" if b"mode: iso" in text else "normal"


def _known_as(known: list[Project], checkout: Checkout, machine: str) -> Project | None:
    stamped = [(p, x) for p in known for x in p.aliases if _has_stamp(x, checkout)]
    if same := [p for p, alias in stamped if _is_at(alias, checkout, machine)]:
        return same[0]
    own = checkout.remotes.own
    names = {*own, canonical(checkout.remotes.written)} - {""}
    clones = [p for p in known if own and _has_remote(p, names, machine)]
    # A moved checkout keeps its stamp. So may a copy, but then the original is still there.
    for project, alias in [] if clones else stamped:
        is_copy = any(_has_stamp(alias, there) for there in _checkouts_of(project, machine))
        if alias.machine == machine and not is_copy:
            return project
    # A later checkout in the same place takes over if the remotes agree, or if the place was a
    # plain folder until now. Another repository, such as the next one mounted there, does not.
    for project in _seen_at(known, checkout, machine):
        is_gone, remotes = not checkout.stamp and not names, _remotes_of(project)
        was_plain = not remotes and not any(alias.stamp for alias in project.aliases)
        if is_gone or was_plain or remotes & names:
            return project
    return next(iter(clones), None)


def _seen_at(known: list[Project], checkout: Checkout, machine: str) -> list[Project]:
    return [p for p in known if any(_is_at(alias, checkout, machine) for alias in p.aliases)]


def _is_lost(project: Project, machine: str) -> bool:
    """It has neither a remote nor a checkout by which it could be recognised."""
    return not (_remotes_of(project) or _checkouts_of(project, machine))


def _has_remote(project: Project, names: set[str], machine: str) -> bool:
    """Not one that it was cloned from, and now calls its template."""
    if not (shared := _remotes_of(project) & names):
        return False
    here = _checkouts_of(project, machine)
    return not here or any(shared.difference(each.remotes.templates) for each in here)


def _checkouts_of(project: Project, machine: str) -> list[Checkout]:
    """Those that are still where they were seen."""
    seen = ((x, checkout_at(x.folder)) for x in project.aliases if x.machine == machine)
    return [there for x, there in seen if _has_stamp(x, there) and _is_at(x, there, machine)]


def _is_at(alias: Alias, checkout: Checkout, machine: str) -> bool:
    is_there = os.path.normcase(alias.folder) == os.path.normcase(checkout.folder)
    is_ours = alias.machine == machine or _has_stamp(alias, checkout)
    return bool(alias.folder) and is_there and is_ours


def _has_stamp(alias: Alias, checkout: Checkout) -> bool:
    return bool(alias.stamp) and alias.stamp == checkout.stamp


def _remotes_of(project: Project) -> set[str]:
    return {canonical(alias.remote) for alias in project.aliases if alias.remote}
