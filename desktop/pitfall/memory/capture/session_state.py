"""What the hook remembers of a running session, in cache/sessions/."""

import json
import os
import time
from contextlib import suppress
from typing import Any
from zlib import crc32

from pitfall.records.ids import session_id
from pitfall.store.disk import atomic

_KEPT_SECONDS = 14 * 24 * 3600


class Notes(list[str]):
    """Lines that a session has noted under one name, in order, repeats included."""

    def __init__(self, path: str, name: str, lines: list[str]) -> None:
        super().__init__(line[len(name) + 1 :] for line in lines if line.startswith(f"{name} "))
        self._path, self._name = path, name

    def add(self, *values: str) -> None:
        """The session's agents only append to its file, so this needs no lock."""
        self.extend(values)
        data = "".join(f"{self._name} {value}\n" for value in values).encode("utf-8", "replace")
        if self._path and values:
            with suppress(OSError), open(self._path, "ab", 0, opener=atomic.open_private) as file:
                file.write(data)

    def add_once(self, *values: str) -> None:
        self.add(*(value for value in dict.fromkeys(values) if value not in self))


class SessionState:
    """Losing it costs at most a fix not learned or a hint told again, so nothing here raises.

    Without a store's `root`, its notes are only kept in memory.
    """

    def __init__(self, root: str = "", session: str = "", agent: str = "") -> None:
        self._folder = os.path.join(root, "cache", "sessions")
        self._session = os.path.join(self._folder, f"s{session_id(session)}")
        self._agent = f"{self._session}.a{session_id(agent)}"
        path, own = root and f"{self._session}.notes", session_id(agent)
        lines = _read(path).decode("utf-8", "replace").splitlines() if path else []
        self.flags = Notes(path, "flag", lines)  # "prepared" its environment; "saved" something
        self.briefings = Notes(path, "briefed", lines)  # digests
        self.made = Notes(path, "made", lines)  # checksums of the names of files
        self.edited = Notes(path, "edited", lines)  # the same
        self.edits = Notes(path, "edit", lines)  # checksums of whole paths
        self.queued = Notes(path, "queued", lines)  # for each call left in the inbox: why
        self.hits = Notes(path, "hit", lines)  # a lesson and a call
        self.asked = Notes(path, "asked", lines)  # lessons
        # Each agent has its own of these.
        self.hinted = Notes(path, f"hinted:{own}", lines)  # lessons
        self.due = Notes(path, f"due:{own}", lines)  # failures that may be asked about now
        self.considered = Notes(path, f"considered:{own}", lines)  # those of `due` that were
        self.stopped = Notes(path, f"stopped:{own}", lines)  # lessons
        self.stops = Notes(path, f"stop:{own}", lines)  # the guard's stops, as JSON
        self.followed = Notes(path, f"followed:{own}", lines)  # one for each whose sequel is known

    @property
    def open_stops(self) -> list[str]:
        return self.stops[len(self.followed) :]

    @property
    def is_following(self) -> bool:
        """A failure of this agent is waiting for its fix."""
        return os.path.exists(f"{self._agent}.trail")

    def trail(self) -> Any:
        return _load(f"{self._agent}.trail")

    def keep_trail(self, packed: object) -> None:
        _keep(f"{self._agent}.trail", packed)

    def all_trails(self) -> list[Any]:
        """Those of all the session's agents."""
        paths = (os.path.join(self._folder, name) for name in atomic.names_in(self._folder))
        own = (path for path in paths if path.startswith(f"{self._session}."))
        return [_load(path) for path in own if path.endswith(".trail")]

    def checkouts(self) -> dict[str, Any]:
        """What the session knows of each working tree that it has been in, by its path."""
        known = _load(f"{self._session}.checkouts")
        return known if isinstance(known, dict) else {}

    def keep_checkout(self, top: str, known: object) -> None:
        _keep(f"{self._session}.checkouts", self.checkouts() | {top: known})

    def note_start_of_call(self, moment: float) -> None:
        with suppress(OSError):
            os.close(atomic.open_private(f"{self._agent}.started", os.O_WRONLY))
            os.utime(f"{self._agent}.started", (moment, moment))

    def seconds_of_call(self, moment: float) -> int:
        """How long the call that ends at `moment` took. 0 if its start was not announced."""
        try:
            seconds = moment - os.path.getmtime(f"{self._agent}.started")
            os.remove(f"{self._agent}.started")
        except OSError:
            return 0
        return max(0, round(seconds))

    def clear(self) -> None:
        """Removes this session's files, and those of sessions that never sent an end."""
        with suppress(OSError), os.scandir(self._folder) as found:
            for file in found:
                is_own = file.path.startswith(f"{self._session}.")
                if is_own or time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                    atomic.remove(file.path)


def checksum(text: str) -> str:
    """Tells texts apart without keeping them."""
    return f"{crc32(text.encode('utf-8', 'replace')):08x}"


def _read(path: str) -> bytes:
    try:
        return atomic.read(path) or b""
    except OSError:
        return b""


def _load(path: str) -> Any:
    try:
        return json.loads(_read(path))
    except ValueError:
        return None


def _keep(path: str, value: object) -> None:
    with suppress(OSError):
        if value:
            atomic.replace(path, json.dumps(value).encode(), durable=False)
        else:
            atomic.remove(path)
