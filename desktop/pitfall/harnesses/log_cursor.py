"""A running session's log: how far the hook has read it, and which calls it has heard of."""

import os
import time
from collections.abc import Iterator

from pitfall.harnesses.fields import Json, parse_or_empty
from pitfall.store.disk import atomic

MAX_READ = 4 * 1024 * 1024
KEPT_SECONDS = 14 * 24 * 3600


def tail(path: str, most: int) -> bytes:
    """The end of a file; nothing if it cannot be read."""
    return _read_from(path, _size(path) - most)


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def _read_from(path: str, offset: int) -> bytes:
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(offset, 0))
            return file.read(MAX_READ)
    except OSError:
        return b""


class LogCursor:
    """One log, and our marks for it in the store's cache. Each named reader has its own place."""

    def __init__(self, root: str, log: str, name: str = "", session: str = "") -> None:
        """`name` tells the log from others, if its file's name does not.

        The logs of one `session` share what is `seen`, since a subagent's may copy its parent's.
        """
        self.log = log = "" if "\0" in log else log
        self._folder = os.path.join(root, "cache", "trails")
        self._stem = os.path.join(self._folder, os.path.basename(name or log)[-100:])
        session = os.path.basename(session.replace("\0", ""))[-100:]
        self._shared = session and os.path.join(self._folder, session)

    def begin(self, *readers: str) -> None:
        """Starts new readers at the log's end. What it already holds is left to mining."""
        for reader in readers:
            if not self.has_begun(reader):
                self._write(reader, str(_size(self.log)), "w")

    def has_begun(self, reader: str) -> bool:
        """Whether the reader has a place. One that has none reads the log from its start."""
        return bool(self._read(reader))

    def new_rows(self, reader: str, holding: bytes = b"", peek: bool = False) -> Iterator[Json]:
        """The whole rows that were added since `reader` last asked without `peek`."""
        size, mark = _size(self.log), self._read(reader)
        offset = int(mark) if mark.isdecimal() and int(mark) <= size else 0
        offset = max(offset, size - MAX_READ)
        added = _read_from(self.log, offset)
        added = added[: added.rfind(b"\n") + 1]
        if added and not peek:
            self._write(reader, str(offset + len(added)), "w")
        return (parse_or_empty(line) for line in added.splitlines() if holding in line)

    def seen(self) -> set[str]:
        """The keys that were given to `see`."""
        return set(self._read("seen").splitlines())

    def see(self, key: str) -> None:
        self._write("seen", key + "\n", "a")

    def prune(self) -> None:
        """Removes the marks of sessions that ended long ago."""
        try:
            with os.scandir(self._folder) as marks:
                for mark in marks:
                    if time.time() - mark.stat().st_mtime > KEPT_SECONDS:
                        os.unlink(mark.path)
        except OSError:
            return

    def _path(self, name: str) -> str:
        return f"{self._shared if name == 'seen' and self._shared else self._stem}.{name}"

    def _read(self, name: str) -> str:
        return tail(self._path(name), MAX_READ).decode("utf-8", "replace")

    def _write(self, name: str, content: str, mode: str) -> None:
        if not self.log:
            return
        try:
            with open(self._path(name), mode, encoding="utf-8", opener=atomic.open_private) as file:
                file.write(content)
        except OSError:
            return  # a store that cannot be written can still brief
