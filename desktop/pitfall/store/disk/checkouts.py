"""What a folder on disk says about the project that it belongs to. Runs no git."""

import os
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pitfall.records.ids import digest
from pitfall.store.disk import atomic
from pitfall.store.disk.remotes import Remotes, is_bare, remotes_in, text_of

_MARKERS = ("AGENTS.md", "CLAUDE.md")


class Checkout(NamedTuple):
    top: str  # the top of this working tree
    folder: str  # the same for all worktrees of a repository: the main one, or where a bare one is
    remotes: Remotes = Remotes()
    stamp: str = ""  # tells this repository from another that is in its place later


def top_of(folder: str) -> str:
    """The root of the project that holds `folder`.

    That is the nearest git working tree, else the nearest folder with an instruction file, else
    `folder` itself. The search stops below the home folder, whose dotfiles make no project.
    """
    folder, home = folder.replace("\0", ""), _home()
    chain = []
    for each in ancestors(folder):
        if os.path.normcase(each) in home:
            break
        if os.path.exists(os.path.join(each, ".git")):
            return each
        chain.append(each)
    marked = (f for f in chain if any(os.path.isfile(os.path.join(f, m)) for m in _MARKERS))
    return next(marked, folder)


def checkout_id(top: str) -> str:
    """Tells one working tree from another without keeping its path."""
    return digest(os.path.normcase(top))[:8]


def ancestors(folder: str) -> Iterator[str]:
    """The folder and, if its path is absolute, each one above it."""
    yield folder
    while os.path.isabs(folder) and (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def is_repository(top: str) -> bool:
    """Whether `top` is a git working tree whose subfolders belong to it."""
    return os.path.exists(os.path.join(top, ".git")) and os.path.normcase(top) not in _home()


def checkout_at(folder: str) -> Checkout:
    """The checkout that holds `folder`, with links resolved. The folder need not exist."""
    folder = folder.replace("\0", "")
    if not os.path.isdir(folder):
        # A replayed or mined session may name a folder of another disk, or a deleted one.
        folder = folder.rstrip("/\\") or folder
        if not os.path.isabs(folder):
            return Checkout(folder, folder)
    top = top_of(os.path.realpath(folder))
    if not os.path.exists(os.path.join(top, ".git")):
        return Checkout(top, top)
    git, is_linked = _git_folder(top)
    folder = _holder(git) if is_linked else top
    try:
        # Git writes this file once, at init or clone.
        stamp = str(int(os.path.getmtime(os.path.join(git, "description")) * 1000))
    except OSError:
        stamp = ""
    remotes = remotes_in(os.path.join(git, "config"), folder)
    return Checkout(top if is_linked else working_tree_of(top), folder, remotes, stamp)


def working_tree_of(folder: str) -> str:
    """`folder`, unless it is or holds a bare repository: then its worktree of the main branch.

    If no worktree is on that branch, any other; if there is none, `folder`.
    """
    git, is_linked = _git_folder(folder)
    if not os.path.exists(git):
        git = folder  # perhaps git's own, which has no working tree even if it is not called bare
    elif is_linked or not is_bare(os.path.join(git, "config")):
        return folder
    listed, main_branch = os.path.join(git, "worktrees"), text_of(os.path.join(git, "HEAD"))
    trees = []
    for entry in (os.path.join(listed, name) for name in atomic.names_in(listed)):
        link = os.path.normpath(os.path.join(entry, text_of(os.path.join(entry, "gitdir")).strip()))
        if os.path.isfile(link):
            trees.append((text_of(os.path.join(entry, "HEAD")) != main_branch, link))
    return os.path.dirname(min(trees)[1]) if trees else folder


def _home() -> tuple[str, ...]:
    return _spellings(os.path.expanduser("~"))


@cache
def _spellings(folder: str) -> tuple[str, ...]:
    return tuple(map(os.path.normcase, (os.path.normpath(folder), os.path.realpath(folder))))


def _git_folder(top: str) -> tuple[str, bool]:
    """Where the repository's own files are, and whether `top` is a linked worktree of it."""
    git = os.path.join(top, ".git")
    if not os.path.isfile(git):
        return git, False
    git = os.path.normpath(os.path.join(top, text_of(git).removeprefix("gitdir:").strip()))
    common = text_of(os.path.join(git, "commondir")).strip()
    if not common and os.path.basename(os.path.dirname(git)) == "worktrees":
        common = "../.."  # git has pruned its entry, and left the folder
    return os.path.realpath(os.path.join(git, common)), bool(common)


def _holder(git: str) -> str:
    """The folder that people know a repository by: `shop` for `shop/.git` or `shop/.bare`."""
    parent, name = os.path.split(git)
    return parent if name in (".git", ".bare") or _git_folder(parent) == (git, False) else git
