"""The working tree that a call acts in."""

import os

from pitfall.memory.capture.prefilter import command_in
from pitfall.records.event import Event
from pitfall.store.disk.checkouts import is_repository
from pitfall.store.disk.checkouts import top_of as top_of


def top_for(event: Event) -> str:
    """The top of the call's folder; from one that only holds repositories, the one entered."""
    cwd = event.get("cwd") or "."
    top, words = top_of(cwd), command_in(event)[:300].lstrip("( ").split(None, 2)
    chosen = (event.get("arguments") or {}).get("workdir")
    to = words[1].rstrip(";").strip("'\"") if words[1:] and words[0] == "cd" else chosen
    if not to or is_repository(top):
        return top
    entered = top_of(os.path.normpath(os.path.join(cwd, str(to))))
    return entered if entered.startswith(top + os.sep) and is_repository(entered) else top


def size_of(folder: str, path: str) -> int:
    """The file's size in bytes, or 0 if there is no such file."""
    try:
        return os.path.getsize(os.path.join(folder, path)) if path else 0
    except (OSError, ValueError):
        return 0
