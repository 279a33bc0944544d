"""Writing lessons into the repository, and taking them out again."""

import os
import re
from collections.abc import Sequence
from typing import Any

from pitfall.learn import remedies
from pitfall.memory.checkout import shared_file, shared_folder
from pitfall.memory.checkout.shared_file import Shared, SharedFix
from pitfall.memory.exchange.repository import WAITING, FileEdit, require_person, top_for, write
from pitfall.memory.gate import Gate, Told
from pitfall.memory.projects import project_at, register
from pitfall.memory.team.updates import take_in
from pitfall.records.call import ROOT
from pitfall.records.change import Actor
from pitfall.records.errors import NotFound, Refused, Unreadable
from pitfall.records.lesson import RECIPE, Lesson
from pitfall.records.phrases import Phrase
from pitfall.store.disk import atomic
from pitfall.store.store import Store

_HOME = (
    r"(?<![\w.>~-])(?:(?:/home|/Users|(?i:(?:[a-z]:|/mnt/[a-z]|/[a-z])[/\\]+users))[/\\]+[\w.-]+"
    r"|/root(?=/))"
)
_WORDS_IN_A_NAME = 6


def obstacle_to_sharing(lesson: Told) -> str:
    """Why the lesson cannot be shared, or nothing."""
    if lesson.author == "team":
        return Phrase("{id} came from the repository, so it is shared already.", id=lesson.id)
    if lesson.status != "active":
        return Phrase(
            "{id} is {status}. Only an active lesson can be shared.",
            id=lesson.id,
            status=lesson.status,
        )
    if not (lesson.has_remedy and lesson.advice):
        if any(hold.is_due for hold in lesson.holds):
            return Phrase(WAITING, id=lesson.id)
        return Phrase(
            "{id} is unconfirmed. Edit it to say what to do, then share it.", id=lesson.id
        )
    return ""


def share(
    store: Store, lessons: Sequence[Lesson], actor: Actor, place: str | None, dry_run: bool = False
) -> list[FileEdit]:
    """Writes a file for each lesson, or for none. `place` names the checkout to write in."""
    require_person(actor)
    top = top_for(store, lessons, place)
    there, edits, versions = shared_folder.read(top), [], []
    paths = {shared.id: path for path, shared in there.lessons.items()}
    gate = Gate(store, project_at(store, top), top, "en")
    for lesson in lessons:
        shared = _as_shared(gate, lesson, top)
        path = paths.get(lesson.id) or os.path.join(shared_folder.folder_in(top), _name(shared))
        before = there.lessons.get(path)
        if not before and os.path.lexists(path):
            raise Refused(
                "{path} is in the way. Correct or remove it, then share again.", path=path
            )
        text = _text(path) if before else ""
        edits.append(FileEdit(path, text, text if before == shared else shared_file.render(shared)))
        versions.append(shared.version)
    if len({*there.lessons, *(edit.path for edit in edits)}) > shared_folder.MAX_FILES:
        raise Refused(
            "A project shares at most {most} lessons. Unshare some first.",
            most=shared_folder.MAX_FILES,
        )
    if not dry_run:
        with store.locked():
            project = register(store, project_at(store, top), actor)
            noted = shared_folder.noting(project, shared_folder.OWN, versions)
            write(edits)
            if noted != project or any(edit.is_change for edit in edits):
                store.commit("share", actor, [noted] * (noted != project), about=lessons[0].id)
                for lesson in lessons[1:]:
                    store.commit("share", actor, about=lesson.id)
    return edits


def unshare(
    store: Store, lessons: Sequence[Lesson], actor: Actor, place: str | None, dry_run: bool = False
) -> list[FileEdit]:
    """Deletes their files. One's own lessons stay in the store, and a teammate's leave it."""
    require_person(actor)
    top = top_for(store, lessons, place)
    paths = {shared.id: path for path, shared in shared_folder.read(top).lessons.items()}
    found = [paths[x.public_id] for x in lessons if x.public_id in paths]
    if not found:
        raise NotFound("{id} is not shared in {top}.", id=lessons[0].id, top=top)
    edits = [FileEdit(path, _text(path), "") for path in dict.fromkeys(found)]
    if not dry_run:
        with store.locked():
            write(edits)
            store.commit("unshare", actor, about=lessons[0].id)
            take_in(store, project_at(store, top), top)
    return edits


def _as_shared(gate: Gate, lesson: Lesson, top: str) -> Shared:
    """What is told of a lesson, as its file will be read back. Raises Refused."""
    told = gate.tell(lesson)
    if obstacle := obstacle_to_sharing(told):
        raise Refused(obstacle)
    category = RECIPE * (told.category == RECIPE)
    shared = Shared(told.id, told.kind, told.topic, category, title=told.title, text=told.advice)
    if told.kind == "pitfall":
        shared = shared._replace(
            forbids=lesson.forbids,
            symptom=told.symptom,
            rule=told.rule,
            root_cause=told.root_cause * bool(lesson.root_cause),
            severity=told.severity,
            only_on=tuple(sorted(told.tally.environments)) if lesson.environmental else (),
            # A signature is made of an error's words, or is a model's own.
            signatures=tuple(sorted(filter(gate.remark, lesson.signatures))),
        )
    if (fix := told.fix) and told.kind == "pitfall":
        needs = tuple(filter(shared_file.is_inside, fix.needs))
        is_learned = remedies.has_parts(fix) and fix.text == remedies.worded(fix)
        parts = SharedFix(fix.job, fix.folder, fix.parts, needs) if is_learned else None
        shared = shared._replace(fix=parts, risk=fix.risk)
    try:
        return shared_file.parse("", shared_file.render(_without_homes(shared, top)).encode())
    except Unreadable as error:
        raise Refused("{id} cannot be shared: {cause}.", id=lesson.id, cause=error.cause) from None


def _without_homes(value: Any, top: str) -> Any:
    if isinstance(value, tuple):
        items = [_without_homes(item, top) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    if not isinstance(value, str):
        return value
    for place, name in ((top, ROOT), (os.path.expanduser("~"), "~")):
        if os.path.dirname(place) != place:
            spelled = r"[/\\]+".join(map(re.escape, re.split(r"[/\\]", place)))
            value = re.sub(rf"(?i)(?<![\w.>-]){spelled}(?![\w-]|\.\w)", name, value)
    return re.sub(_HOME, "~", value)


def _name(shared: Shared) -> str:
    """A file name. It has the id, so that what two people share apart never meets in one file."""
    words = re.findall(r"[a-z0-9]{1,20}", shared.headline.lower())[:_WORDS_IN_A_NAME]
    return "-".join([*words, shared.id[:8]]) + ".md"


def _text(path: str) -> str:
    return (atomic.read(path) or b"").decode()
