"""When two lessons are the same."""

from pitfall.records.ids import digest, sha256
from pitfall.records.lesson import SHARED, Lesson
from pitfall.records.text import normalise, well_formed


def topic_key(topic: str) -> str:
    """`Indent style`, `indent_style` and `indent-style` are one topic."""
    return "-".join(normalise(topic).replace("_", " ").replace("-", " ").split())


def fingerprint(lesson: Lesson) -> str:
    """A hash of a lesson's words, which is equal for duplicates."""
    heading = lesson.title if lesson.kind == "pitfall" or not lesson.content else ""
    parts = (topic_key(lesson.topic), *map(normalise, (heading, lesson.symptom, lesson.content)))
    return sha256(well_formed("\0".join(parts)).encode())


def words_digest(lesson: Lesson) -> str:
    """Changes with any word of the lesson's own that could be told. An approval names it."""
    labels = (lesson.topic, lesson.title, lesson.category, lesson.context, *lesson.tags)
    shared = (fix.text for fix in lesson.fixes if fix.reason == SHARED)
    return digest(*labels, lesson.content, lesson.forbids, *shared)


def is_approved(lesson: Lesson) -> bool:
    return bool(lesson.approved) and lesson.approved == words_digest(lesson)


def tombstones(lesson: Lesson) -> tuple[str, ...]:
    """Digests by which a forgotten lesson is recognised, without keeping any of its text."""
    marks = (fingerprint(lesson), *lesson.signatures)
    found = [digest(lesson.project, mark) for mark in marks]
    return (*found, digest(lesson.origin)) if lesson.origin else tuple(found)
