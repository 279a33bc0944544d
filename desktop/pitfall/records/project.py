"""A project, and the names that it is known by."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from pitfall.records.lesson import NOTHING

Mode = Literal["normal", "isolated", "ignored"]


class Alias(NamedTuple):
    """Either a remote, or a folder on one machine."""

    remote: str = ""
    folder: str = ""
    machine: str = ""
    stamp: str = ""  # tells this checkout from a later one in the same place
    extra: Mapping[str, Any] = NOTHING


class Project(NamedTuple):
    name: str = ""
    mode: Mode = "normal"
    extra: Mapping[str, Any] = NOTHING
    aliases: tuple[Alias, ...] = ()

    id: str = ""
    path: str = ""
    version: str = ""
