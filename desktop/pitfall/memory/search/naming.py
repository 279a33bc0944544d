"""Finds the lesson that a model means, by its id, its signature or its symptom."""

from pitfall.memory import rulebook
from pitfall.memory.capture.drafts import attempt_of
from pitfall.records.errors import NotFound, Refused
from pitfall.records.lesson import GLOBAL, Example, Lesson
from pitfall.records.project import Project
from pitfall.records.secrets import mask
from pitfall.records.text import normalise, one_line
from pitfall.store.store import Store

_SHORTEST_ID = 6  # a shorter text starts an id only by chance
_SHORTEST_SYMPTOM, _LONGEST_SYMPTOM = 20, 2000


def within_reach(store: Store, project: Project) -> list[str]:
    """The ids of this project, the user scope, and the projects that lend to others."""
    lending = (other.id for other in store.projects.all() if other.mode == "normal")
    return list(dict.fromkeys([project.id, GLOBAL, *lending]))


def lesson_named(store: Store, project: Project, key: str) -> Lesson:
    """The lesson with that signature, id or id prefix, or its survivor. Raises NotFound."""
    signed = store.lessons.by_signature(key.strip(), [project.id, GLOBAL])
    lesson = signed[0] if signed else store.lessons.survivor(store.lessons.get(key))
    if lesson.project not in within_reach(store, project):
        raise NotFound("{id} belongs to a project that the user keeps apart.", id=lesson.id)
    return lesson


def pitfall_named(store: Store, project: Project, key: str) -> Lesson | None:
    """Like `lesson_named`, but None unless `key` plainly names one pitfall."""
    try:
        known = lesson_named(store, project, key)
    except (NotFound, Refused):
        return None
    is_plain = len(key.strip()) >= _SHORTEST_ID or key.strip() in known.signatures
    return known if known.kind == "pitfall" and is_plain else None


def pitfall_showing(store: Store, project: Project, symptom: str) -> Lesson | None:
    """The project's one captured pitfall with that symptom, if there is exactly one."""
    said = one_line(mask(symptom[:_LONGEST_SYMPTOM]))
    if not said:
        return None
    failure = attempt_of(Example(output=said, exit_code=1), rulebook.load(store.root)).failure
    signature = failure.signature if failure and failure.rule else ""
    alike = [
        lesson
        for lesson in store.lessons.select([project.id], ["active"], ["pitfall"])
        if lesson.example
        if signature in lesson.signatures or _says_the_same(said, lesson.symptom)
    ]
    return alike[0] if len(alike) == 1 else None


def _says_the_same(first: str, second: str) -> bool:
    short, long = sorted((normalise(first), normalise(second)), key=len)
    return len(short) >= _SHORTEST_SYMPTOM and short in long
