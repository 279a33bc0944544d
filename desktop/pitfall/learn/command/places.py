"""Folders as places: relative to the project's root, which is "".

A folder outside the project keeps its absolute path.
"""

import posixpath
import re

_TEMPORARY = ("/tmp/", "/temp/", "/var/folders/", "$tmp", "$env:temp", "$(mktemp")
# Git Bash, WSL, macOS and `~` all spell the way to the root differently.
_OTHER_SPELLING = r"(?:/mnt|/cygdrive)?/[A-Za-z]/|[A-Za-z]:/|/private/|~/|\$HOME/"
_ROOT_VARIABLES = ("$(git rev-parse --show-toplevel)", "$CLAUDE_PROJECT_DIR")


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "\\", "$")) or path[1:3] in (":\\", ":/")


def is_temporary(place: str) -> bool:
    return is_absolute(place) and any(name in f"{_plain(place).lower()}/" for name in _TEMPORARY)


def place_of(path: str, root: str) -> str:
    """The place of an absolute path. A worktree that is kept inside the project counts as it."""
    path, root = _plain(path), _plain(root)
    name = f"/{root.rpartition('/')[2]}/"
    if f"{path}/".lower().startswith(f"{root}/".lower()) and root:
        inside = path[len(root) + 1 :]
    elif root and name in f"{path}/" and re.match(_OTHER_SPELLING, path) and not is_temporary(path):
        inside = f"{path}/".partition(name)[2].rstrip("/")
    else:
        return path
    _, worktrees, rest = inside.partition("worktrees/")
    return rest.partition("/")[2] if worktrees and inside.startswith(".") else inside


def moved(place: str, to: str, root: str) -> str:
    """The place that `cd to` leads to from `place`."""
    for variable in _ROOT_VARIABLES:
        to = to.replace(variable, root or "/")
    if is_absolute(to):
        return place_of(to, root)
    reached = _plain(posixpath.join(place, _plain(to)))
    if reached.startswith("..") or is_absolute(reached):
        return place_of(reached if is_absolute(reached) else f"{_plain(root)}/{reached}", root)
    return "" if reached == "." else reached


def first_move(start: str, to: str, root: str) -> str:
    """Like `moved`, for a call's first `cd`: some harnesses report the folder after the call."""
    is_there = not is_absolute(to) and f"/{start}".endswith(f"/{_plain(to)}")
    return start if is_there else moved(start, to, root)


def _plain(path: str) -> str:
    return path and posixpath.normpath(path.replace("\\", "/"))
