"""Changes to a project's own files, which a person asks for and can see beforehand."""

import difflib
import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pitfall.memory.projects import folder_of, project_at
from pitfall.records.change import Actor
from pitfall.records.errors import NotFound, Refused, Unusable
from pitfall.records.lesson import GLOBAL, Lesson
from pitfall.records.phrases import Phrase
from pitfall.store.disk import atomic
from pitfall.store.disk.checkouts import checkout_at
from pitfall.store.store import Store

WAITING = Phrase("{id} waits for your approval. See `pitfall conflicts`.")


class FileEdit(NamedTuple):
    """A file's text before and after a change. An empty text stands for no file."""

    path: str
    before: str
    after: str

    @property
    def is_change(self) -> bool:
        return self.before != self.after

    @property
    def diff(self) -> str:
        name = os.path.basename(self.path)
        old, new = (text.removeprefix("\ufeff").splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(old, new, name, name, lineterm=""))


def require_person(actor: Actor) -> None:
    if actor.who != "person":
        raise Refused("Only a person can write into a project's files.")


def top_for(store: Store, lessons: Sequence[Lesson], place: str | None) -> str:
    """The working tree of their project: the one at `place`, if that is one of its checkouts."""
    projects = {lesson.project for lesson in lessons} - {GLOBAL}
    if len(projects) > 1:
        raise Refused("They belong to different projects. Take one project at a time.")
    here = os.path.abspath(place) if place and os.path.isdir(place) else None
    if here and projects <= {project_at(store, here).id}:
        return checkout_at(here).top
    project = store.projects.get(projects.pop()) if projects else None
    if known := project and folder_of(store, project):
        return known
    raise NotFound("The project's folder is not known on this machine. Name it with --project.")


def write(edits: Iterable[FileEdit]) -> None:
    for path, _, text in (edit for edit in edits if edit.is_change):
        try:
            if text:
                os.makedirs(os.path.dirname(path), exist_ok=True)
                atomic.replace_users_file(path, text.encode(), mode_if_new=0o644)
            else:
                atomic.remove(path)
        except OSError as error:
            cause = "Cannot write {path}: {reason}. Check its permissions."
            raise Unusable(cause, path=path, reason=error.strerror) from error
