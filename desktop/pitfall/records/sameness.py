"""When two lessons are the same."""

from pitfall.records.ids import digest, sha256
from pitfall.records.lesson import Lesson
from pitfall.records.text import normalise, well_formed


def topic_key(topic: str) -> str:
    """`Indent style`, `indent_style` and `indent-style` are one topic."""
    return "-".join(normalise(topic).replace("_", " ").replace("-", " ").split())


def fingerprint(lesson: Lesson) -> str:
    """Equal for duplicates."""
    heading = lesson.title if lesson.kind == "pitfall" or not lesson.content else ""
    parts = (topic_key(lesson.topic), *map(normalise, (heading, lesson.symptom, lesson.content)))
    return sha256(well_formed("\0".join(parts)).encode())


def tombstones(lesson: Lesson) -> tuple[str, ...]:
    """Digests by which a forgotten lesson is recognised, without keeping any of its text."""
    marks = (fingerprint(lesson), *lesson.signatures)
    found = [digest(lesson.project, mark) for mark in marks]
    return (*found, digest(lesson.origin)) if lesson.origin else tuple(found)
