"""One audited change to the store."""

from typing import Literal, NamedTuple

Who = Literal["person", "model", "hook", "file"]


class Actor(NamedTuple):
    who: Who
    session: str = ""
    batch: str = ""  # shared by the changes of one import or mining run, which one undo reverts


PERSON, HOOK = Actor("person"), Actor("hook")


class FileChange(NamedTuple):
    """`before` and `after` name versions in history/; empty means that there was no file."""

    path: str
    id: str
    before: str
    after: str


class Change(NamedTuple):
    id: str
    seq: int
    time: str
    op: str
    who: Who
    session: str = ""
    batch: str = ""
    reason: str = ""  # names a text in history/
    about: str = ""  # the id of the record that it mainly concerns
    files: tuple[FileChange, ...] = ()
    undoes: str = ""  # the id of a change or a batch
    tombstones: tuple[str, ...] = ()
    prev: str = ""
    hash: str = ""
