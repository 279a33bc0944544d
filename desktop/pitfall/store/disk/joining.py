"""Two copies of one lesson that were changed apart, and what they make together."""

import re

from pitfall.records.combining import combined
from pitfall.records.lesson import Lesson

_LINES = r"(?:(?!<{7} |>{7} |\|{7}|={7}\n).*+\n)*+"
_HUNK = rf"(?m)^<{{7}} .*+\n({_LINES})(?:\|{{7}}.*+\n{_LINES})?={{7}}\n({_LINES})>{{7}} .*+\n?"
_SAID = ("title", "content", "topic", "status")


def sides(text: str) -> tuple[str, str] | None:
    """Ours and theirs, if git left its conflict markers in `text`."""
    text = text.replace("\r\n", "\n")
    if "<<<<<<< " in text and re.search(_HUNK, text):
        return re.sub(_HUNK, r"\1", text), re.sub(_HUNK, r"\2", text)
    return None


def contradict(ours: Lesson, theirs: Lesson) -> bool:
    """Whether `joined` would lose something that theirs says."""
    return any(
        len({getattr(ours, name), getattr(theirs, name)} - {Lesson._field_defaults[name]}) > 1
        for name in _SAID
    )


def joined(ours: Lesson, theirs: Lesson) -> Lesson:
    """Ours with its blanks filled in, and the lists of both in an order that both agree on."""
    sides = sorted((ours, theirs), key=lambda x: str((x.fixes, x.signatures, x.tags)))
    both = combined(*(side._replace(author="hook", hand_edited=False) for side in sides))
    blanks = (name for name, x in Lesson._field_defaults.items() if getattr(ours, name) == x)
    return ours._replace(**{name: getattr(theirs, name) for name in blanks})._replace(
        author="person" if "person" in (ours.author, theirs.author) else ours.author,
        tags=both.tags,
        signatures=both.signatures,
        fixes=both.fixes,
        extra={**theirs.extra, **ours.extra},
    )
