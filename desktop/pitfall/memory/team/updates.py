"""Trusting a repository's lessons, and following what a pull or a checkout does to them."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pitfall.memory.checkout import shared_folder
from pitfall.memory.checkout.shared_folder import APPROVED, TRUSTED
from pitfall.memory.projects import folder_of, register
from pitfall.memory.team import trust
from pitfall.memory.team.copies import Plan
from pitfall.memory.team.trust import Survey
from pitfall.records import times
from pitfall.records.change import HOOK, Actor, Change
from pitfall.records.errors import Busy, Refused, Stale, Unusable
from pitfall.records.project import Project
from pitfall.store.disk import atomic
from pitfall.store.disk.checkouts import checkout_at
from pitfall.store.store import Store


def grant(
    store: Store, project: Project, top: str, actor: Actor, approved: Iterable[str]
) -> Change:
    """Trusts the project. `approved` are the versions of held lessons that the person was shown."""
    if project.mode == "ignored":
        raise Refused("{name} is set to be ignored, so nothing is told there.", name=project.name)
    with store.locked():
        shown = trust.survey(store, project, top).that_are("untrusted")
        approved = (*approved, *(offer.shared.version for offer in shown))
        project = shared_folder.noting(register(store, project, actor), APPROVED, approved)
        project = project._replace(extra={**project.extra, TRUSTED: True})
        return _decide(store, project, top, actor, "trust")


def revoke(store: Store, project: Project, top: str, actor: Actor) -> Change:
    """Takes back the trust and every approval."""
    with store.locked():
        project = register(store, project, actor)
        kept = {k: v for k, v in project.extra.items() if k not in (TRUSTED, APPROVED)}
        return _decide(store, project._replace(extra=kept), top, actor, "distrust")


def _decide(store: Store, project: Project, top: str, actor: Actor, op: str) -> Change:
    if actor.who != "person":
        raise Refused("Only a person can decide on a repository's lessons.")
    store.scan([project.id])
    plan = Plan(store, _surveys(store, project, top), seen=times.now())
    change = store.commit(op, actor, [project, *plan.put.values()], plan.delete)
    _note(store, project, top, "")
    return change


def take_in(
    store: Store, project: Project, top: str, wait: float = 5, most: int | None = None
) -> None:
    """Brings a trusted project's copies up to date with that tree, `most` lessons at a time."""
    stamp = project.version + shared_folder.stamp(top)
    if not trust.is_trusted(project) or _followed(store, project).get(top) == stamp:
        return
    surveyed = _surveys(store, project, top)
    with store.locked(wait):
        store.scan([project.id])
        plan = Plan(store, surveyed, most)
        if plan.put or plan.delete:
            store.commit("pull", HOOK, plan.put.values(), plan.delete)
        _note(store, project, top, stamp * plan.is_complete)


def _surveys(store: Store, project: Project, top: str) -> list[Survey]:
    """A survey of each checkout that has been followed, with `top` last."""
    others = (other for other in _followed(store, project) if other != top)
    return [trust.survey(store, project, each) for each in (*others, top)]


def take_in_all(store: Store) -> None:
    for project in filter(trust.is_trusted, store.projects.all()):
        if top := top_of(store, project):
            with suppress(Busy, Unusable, Stale):  # the store can still be read
                take_in(store, project, top)


def surveys(store: Store) -> Iterator[Survey]:
    """A survey of each project on this machine that has shared files."""
    for project in store.projects.all():
        top = project.mode != "ignored" and top_of(store, project)
        if top and os.path.lexists(os.path.join(top, shared_folder.FOLDER)):
            yield trust.survey(store, project, top)


def fresh_surveys(store: Store) -> list[Survey]:
    """Takes in what pulls have brought, and returns `surveys`."""
    take_in_all(store)
    return list(surveys(store))


def survey_at(store: Store, project: Project, place: str) -> Survey:
    """A survey of the working tree that the folder `place` is in."""
    return trust.survey(store, project, checkout_at(place).top)


def top_of(store: Store, project: Project) -> str | None:
    """The project's checkout whose shared files changed last."""
    followed = list(_followed(store, project)) if trust.is_trusted(project) else []
    return followed[-1] if followed else folder_of(store, project)


def _followed(store: Store, project: Project) -> dict[str, str]:
    """The checkouts that are still there, each with the stamp of its files when they were read."""
    try:
        stamps = dict(json.loads(atomic.read(_path(store, project)) or b""))
    except (OSError, ValueError, TypeError):
        stamps = {}
    return {top: stamp for top, stamp in stamps.items() if os.path.isdir(top)}


def _note(store: Store, project: Project, top: str, stamp: str) -> None:
    others = {other: x for other, x in _followed(store, project).items() if other != top}
    with suppress(OSError):  # the files are then merely read again
        atomic.replace(
            _path(store, project), json.dumps(others | {top: stamp}).encode(), durable=False
        )


def _path(store: Store, project: Project) -> str:
    return os.path.join(store.root, "cache", f"team-{project.id}.json")
