"""Which repository a checkout's remote names, however it is written. Runs no git."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from pitfall.store.disk import atomic

Setting = tuple[str, str, str, str]  # section, subsection, key, value

_MAX_CONFIG_BYTES = 256 * 1024
_MAX_INCLUDE_DEPTH = 3
_SHARED = ("template", "boilerplate", "starter", "skeleton", "scaffold")
_SSH_DOORS = ("ssh.github.com", "altssh.gitlab.com", "altssh.bitbucket.org")


class Remotes(NamedTuple):
    """Only one remote is a checkout's own: projects may well share a template or an upstream."""

    own: tuple[str, ...] = ()  # that one's names, the best first
    written: str = ""  # the first remote as it is written, by which earlier releases went
    templates: tuple[str, ...] = ()


def remotes_in(config: str, folder: str) -> Remotes:
    """From the `config` file of the checkout in `folder`."""
    settings = list(_settings(config))
    urls: dict[str, str] = {}
    for section, name, key, value in settings:
        if (section, key) == ("remote", "url"):
            urls.setdefault(name, value)

    def plain(url: str) -> str:
        remote = plain_remote(url)
        return os.path.normpath(os.path.join(folder, remote)) if remote[:1] == "." else remote

    def is_own(name: str) -> bool:
        if name == "upstream":
            return plain(urls[name]).endswith("/" + os.path.basename(folder).lower())
        return name not in templates

    templates = {
        name: canonical(plain(url))
        for name, url in urls.items()
        if any(word in name.lower() for word in _SHARED)
    }
    first = plain(urls.get("origin") or next(iter(urls.values()), ""))
    found = Remotes((), first, tuple(templates.values()))
    if not (url := urls.get("origin") or next(map(urls.get, filter(is_own, urls)), "")):
        return found
    written, reached = plain(url), plain(_rewritten(url, [*_users_settings(), *settings]))
    # A rule either spells out a short name, or leads to a mirror that other machines do not use.
    names = (written, reached) if "." in written.partition("/")[0] else (reached,)
    return found._replace(own=tuple(dict.fromkeys(map(canonical, names))))


def is_bare(config: str) -> bool:
    """Whether that `config` file is of a repository with no working tree of its own."""
    return ("core", "", "bare", "true") in _settings(config)


def plain_remote(url: str) -> str:
    """`host/owner/name` for every way to write a remote, without credentials or port."""
    scheme, separator, rest = url.partition("://")
    if scheme == "file" or (not separator and (":" not in url or url[1:2] == ":")):
        return (rest or url).rstrip("/\\")
    if separator:
        authority, _, path = rest.partition("/")
    else:
        authority, _, path = url.rpartition(":")
    host = authority.rpartition("@")[2].partition(":")[0]
    return f"{host}/{path.partition('?')[0].strip('/').removesuffix('.git')}".lower()


def canonical(remote: str) -> str:
    """One name for a plain remote whose host has several."""
    match remote.split("/"):
        case [host, *path] if host in _SSH_DOORS:
            return "/".join([host.partition(".")[2], *path])
        case ["ssh.dev.azure.com" | "vs-ssh.visualstudio.com", "v3", owner, project, name]:
            within = [project]
        case ["dev.azure.com", owner, *within, "_git", name]:
            pass
        case [host, *within, "_git", name] if host.endswith(".visualstudio.com"):
            owner = host.partition(".")[0]
            within = [part for part in within if part != "defaultcollection"]
        case _:
            return remote
    return "/".join(["dev.azure.com", owner, *(within or [name]), "_git", name])


def text_of(path: str) -> str:
    """One of git's small files; nothing if it cannot be read."""
    try:
        return (atomic.read(path, _MAX_CONFIG_BYTES) or b"").decode("utf-8-sig", "replace")
    except (OSError, ValueError):
        return ""


def _rewritten(url: str, settings: list[Setting]) -> str:
    """By the longest `insteadOf` that fits, as git does."""
    rules = [
        (prefix, base)
        for section, base, key, prefix in settings
        if (section, key) == ("url", "insteadof") and url.startswith(prefix)
    ]
    prefix, base = max(rules, key=lambda rule: len(rule[0]), default=("", ""))
    return base + url.removeprefix(prefix)


def _users_settings() -> Iterator[Setting]:
    variable = os.environ.get
    yield from _settings(variable("GIT_CONFIG_SYSTEM") or "/etc/gitconfig")
    usual = (f"{variable('XDG_CONFIG_HOME') or '~/.config'}/git/config", "~/.gitconfig")
    for path in [chosen] if (chosen := variable("GIT_CONFIG_GLOBAL")) else usual:
        yield from _settings(os.path.expanduser(path))


def _settings(path: str, depth: int = 0) -> Iterator[Setting]:
    """Follows `include`, but not `includeIf`."""
    section = subsection = ""
    for line in map(str.strip, text_of(path).splitlines()):
        if line.startswith("["):
            heading, _, line = line[1:].partition('"]' if '"' in line else "]")
            section, _, subsection = heading.partition('"')
            section = section.strip().lower()
        key, _, value = map(str.strip, line.partition("="))
        value = value.partition(" #")[0].partition(" ;")[0].strip().strip('"')
        if (section, key.lower()) == ("include", "path") and depth < _MAX_INCLUDE_DEPTH:
            included = os.path.join(os.path.dirname(path), os.path.expanduser(value))
            yield from _settings(included, depth + 1)
        elif value:
            yield section, subsection, key.lower(), value
