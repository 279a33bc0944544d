"""Something new that waits for a person's ruling."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from pitfall.records.lesson import GLOBAL, NOTHING, Status

ConflictKind = Literal["topic", "advice", "sync-copy", "risky-fix"]
Ruling = Literal["keep-a", "keep-b", "keep-both", "merge", "later"]


class Side(NamedTuple):
    lesson: str = ""
    fix: str = ""  # set when the side is one fix of that lesson
    hash: str = ""  # of the side's text when it was last shown
    status: Status = "active"  # what a pending side becomes if it is kept
    extra: Mapping[str, Any] = NOTHING


class Conflict(NamedTuple):
    id: str = ""
    kind: ConflictKind = "topic"
    project: str = GLOBAL
    created: str = ""
    a: Side | None = None  # in force; a risky fix has none
    b: Side = Side()  # the newcomer
    ruling: Ruling | None = None
    ruled: str = ""
    extra: Mapping[str, Any] = NOTHING

    path: str = ""
    version: str = ""

    @property
    def is_open(self) -> bool:
        return self.ruling in (None, "later")
