"""What an adapter provides: events from a harness's payloads, and items from its logs."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from glob import glob
from typing import Literal, TypedDict

from pitfall.harnesses.fields import NATIVE_SHELL, Json, mapping, text
from pitfall.records.event import Event, Item


class Unread(TypedDict):
    """Stands for a call whose command or outcome the log does not give."""

    event: Literal["unread"]


class Harness(ABC):
    """What the hook needs of a harness: to read its payloads, and to word its answers."""

    name: str
    line_based = True  # one process answers many events; else one process per event
    takes_requests = False  # for tools and HTTP; the doctor's probe is answered by all
    context_limit = 0  # the most bytes of context that reach the model whole; 0 for no limit
    # Those at a project's root that it gives the model. Of "A|B", only the first that exists.
    instruction_files: tuple[str, ...] = ()

    @abstractmethod
    def events(self, payload: Json, root: str) -> Iterable[Event]:
        """What one payload of the harness tells the memory whose store is `root`."""

    def answer(self, payload: Json, context: str) -> Json | None:
        """What the hook prints, if anything."""
        return {"context": context}

    def stop(self, payload: Json, reason: str) -> Json:
        """What the hook prints to keep a call from running."""
        return {"context": reason, "stop": True}

    def reads(self, folder: str) -> tuple[str, ...]:
        """The `instruction_files` that a session started in `folder` is given."""
        return self.instruction_files

    def shell(self) -> str:
        """The shell that runs its commands on this machine: "bash", "pwsh" or "cmd"."""
        return NATIVE_SHELL


class Installed(Harness):
    """A harness with settings to connect through and logs to mine."""

    title: str
    program: str
    home_variable: str
    default_home: str
    log_patterns: tuple[str, ...]  # below `log_home`
    row_types: frozenset[str]  # a log's rows of other types are counted as skipped

    def home(self) -> str:
        return self.folder(self.home_variable, self.default_home)

    def log_home(self) -> str:
        return self.home()

    @staticmethod
    def folder(variable: str, default: str) -> str:
        """The folder that an environment variable names, or else `default`."""
        return os.path.abspath(os.path.expanduser(os.environ.get(variable, "").strip() or default))

    def logs(self) -> list[str]:
        """The paths of its session logs on this machine."""
        home = self.log_home()
        found = (glob(pattern, root_dir=home, recursive=True) for pattern in self.log_patterns)
        return [os.path.join(home, path) for paths in found for path in paths]

    def measure(self, path: str) -> Iterable[tuple[str, int, float]]:
        """The name, size and time of change of each session's log in that file. Raises OSError."""
        status = os.stat(path)
        return [(path, status.st_size, status.st_mtime)]

    def stored_rows(self, log: str) -> Iterator[Json] | None:
        """The rows of a log that is not a file of its own."""
        return None

    def knows(self, row: Json) -> bool:
        """Whether a log's row is of a type that this harness is known to write."""
        return str(row.get("type")) in self.row_types

    @abstractmethod
    def read_log(self, path: str, rows: Iterable[Json]) -> Iterator[Item | Unread]:
        """A "start" with session, folder and agent, then the calls and remarks in order."""


class PluginHooks(Installed):
    """A harness whose plugin forwards events to one long-lived hook.

    A payload is a `generic` event, but with the harness's own tool, arguments and `result`.
    """

    @abstractmethod
    def asked(self, call_id: str, name: str, arguments: Json) -> Event:
        """The call, by the names that the memory knows."""

    @abstractmethod
    def answered(self, event: Event, result: Json) -> Event:
        """The call with its outcome. `result` is shaped as in the harness's log."""

    def events(self, payload: Json, root: str) -> Iterator[Event]:
        kind = payload.get("event")
        event: Event = {}
        if kind in ("before", "call"):
            name, arguments = text(payload, "tool"), mapping(payload, "arguments")
            event = self.asked(text(payload, "call_id"), name, arguments)
            if kind == "call":
                event = self.answered(event, mapping(payload, "result"))
        elif kind not in ("compact", "turn_end", "end"):
            return
        yield event | {
            "event": payload["event"],
            "session": text(payload, "session"),
            "agent": text(payload, "agent"),
            "cwd": text(payload, "cwd"),
            "silent": payload.get("silent") is True or kind in ("turn_end", "end"),
        }
