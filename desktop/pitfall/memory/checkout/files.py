"""What a working tree and the PATH hold now, so that a line can be checked against them."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator

from pitfall.learn.command.job import Job
from pitfall.learn.command.words import is_path
from pitfall.records.call import ROOT
from pitfall.records.lesson import SHRUNK, Example
from pitfall.store.disk import atomic

_MAX_BYTES = 512 * 1024
_MANIFESTS = (
    r"(?i)package\.json|pyproject\.toml|setup\.(?:py|cfg)|\S*requirements\S*\.(?:txt|in)|pipfile"
    r"|environment\.ya?ml|tox\.ini|cargo\.toml|go\.mod|gemfile|\S+\.gemspec|composer\.json|mix\.exs"
    r"|pom\.xml|build\.gradle\S*|\S+\.[cf]sproj|pubspec\.yaml|package\.swift|\.?mise\.toml|brewfile"
    r"|\.tool-versions|\.pre-commit-config\.yaml|deno\.jsonc?|cmakelists\.txt|meson\.build"
)
_MADE = ("node_modules", "target", "vendor", "dist", "build", "env")
_MAX_FOLDERS = 200
# By the program that runs them: where a project's scripts are, and its lock files.
_SCRIPTS = dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "package.json") | {
    "make": "Makefile", "just": "justfile", "composer": "composer.json", "task": "Taskfile.yml",
}  # fmt: skip
_LOCKS = {"npm": "package-lock.json", "pipenv": "Pipfile.lock", "bundle": "Gemfile.lock"}


def has(top: str, need: str) -> bool:
    """True if the tree has that file, or for `file#word`, if the file defines that word."""
    path, _, word = need.partition("#")
    if not word:
        return os.path.exists(os.path.join(top, path))
    return bool(re.search(rf'(?m)(?:^|"){re.escape(word)}[":\s]', _text(os.path.join(top, path))))


def has_come(top: str, absent: str) -> bool:
    """True if what `absent_for` named is there now."""
    if "#" in absent or "/" in absent:
        return bool(top) and has(top, absent)
    return bool(absent) and shutil.which(absent) is not None


def has_shrunk(top: str, example: Example) -> bool:
    """True if the file that a tool refused as too large is now smaller in this tree, or gone."""
    if not (top and example.file):
        return False
    try:
        return os.path.getsize(os.path.join(top, example.file)) < SHRUNK * example.size
    except (OSError, ValueError):
        return True


def absent_for(top: str, job: Job, key: str) -> str:
    """What an error's `key` names that is really missing: a program, a script, or nothing."""
    if key and key == job.verb and job.name in _SCRIPTS:
        absent = _inside(job.folder, f"{_SCRIPTS[job.name]}#{key}")
        return absent if has(top, absent.partition("#")[0]) and not has(top, absent) else ""
    is_program = key == job.launcher[0] and not is_path(key)
    return key if key and is_program and shutil.which(key) is None else ""


def relied_on(top: str, job: Job, words: list[str]) -> tuple[str, ...]:
    """The files that `words` name, and the job's lock file and script, that the tree has now."""
    runner, folder = job.launcher[0], job.folder
    locks = (f"{runner}.lock", f"{runner}-lock.yaml", f"{runner}.lockb", _LOCKS.get(runner, "?"))
    needs = [folder, *(_inside(place, lock) for place in (folder, "") for lock in locks)]
    if job.is_own_script and job.name in _SCRIPTS:
        needs.append(_inside(folder, f"{_SCRIPTS[job.name]}#{job.verb}"))
    for word in (word.strip("'\";()") for word in words):
        if word.startswith(f"{ROOT}/"):
            needs.append(_inside("", word.removeprefix(f"{ROOT}/")))
        elif is_path(word) or word.startswith(".env"):
            needs.append(_inside(folder, word))
    inside = (need for need in dict.fromkeys(needs) if need and not os.path.isabs(need))
    return tuple(need for need in inside if top and not need.startswith("..") and has(top, need))


def instructions(top: str, reads: Iterable[str]) -> str:
    """The text of the tree's instruction files that a harness `reads`."""
    names = (name for choices in reads for name in choices.split("|") if top)
    return "\n".join(_text(os.path.join(top, name)) for name in names)


def is_made(path: str) -> bool:
    """True for a path inside an environment, the installed packages or a build's output."""
    return any(part in _MADE or part.endswith("venv") for part in path.split("/"))


def declared_in(top: str) -> frozenset[str]:
    """Every name in the manifests of the tree and of its packages, as `package_key` writes it."""
    words = (re.findall(r"[@\w][\w@./-]*", _text(path)) for path in _manifests(top) if top)
    return frozenset(package_key(word) for found in words for word in found)


def package_key(name: str) -> str:
    return name.lower().replace("_", "-")


def _manifests(top: str) -> Iterator[str]:
    for count, (folder, folders, names) in enumerate(os.walk(top)):
        is_deep = folder.count(os.sep) - top.count(os.sep) >= 2 or count > _MAX_FOLDERS
        folders[:] = [x for x in folders if not (is_deep or x[0] == "." or is_made(x))]
        yield from (os.path.join(folder, x) for x in names if re.fullmatch(_MANIFESTS, x))


def _inside(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path)).replace(os.sep, "/")


def _text(path: str) -> str:
    return atomic.read_text(path, _MAX_BYTES)
