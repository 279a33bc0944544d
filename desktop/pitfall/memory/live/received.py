"""An event of a running session, with what the hook knows about it."""

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pitfall.learn.record import Claim
from pitfall.memory.capture.session_state import SessionState
from pitfall.memory.guard.matching import Armed
from pitfall.records.call import Call
from pitfall.records.event import Event
from pitfall.store.disk import heartbeat, inbox, json_cache


class Visit(NamedTuple):
    """What a session keeps of a working tree, so that an ordinary call need not open the store."""

    project: str  # its id; empty if it is ignored
    armed: list[Armed]
    stamp: int


class Received:
    def __init__(self, root: str, event: Event, has_tools: Callable[[], bool]) -> None:
        """`has_tools` says whether the agent that sent it can call the memory's tools."""
        self.root, self.event, self.has_tools = root, event, has_tools
        self.settings = json_cache.settings(root)
        self.read_state()
        self.call: Call | None = None  # once it is masked, if the learner needs it
        self.is_suspect = False  # that call may have failed
        self.inbox_path = ""  # where it waits to be learned from
        self.asks = ""  # the lesson that its answer asks about

    def read_state(self) -> None:
        session, agent = self.event.get("session", ""), self.event.get("agent", "")
        self.state = SessionState(self.root, session, agent)

    def post(self, item: Mapping[str, Any]) -> str:
        """Leaves it in the inbox. Returns its path, or nothing if the store cannot be written."""
        try:
            return inbox.leave(self.root, item, durable=False)
        except OSError as error:
            harness = self.event.get("harness", "")
            heartbeat.note_error(self.root, harness, f"Cannot keep a failure: {error}")
            return ""

    def checkout(self, top: str) -> Visit | None:
        """None if the session has not been there, or a person has changed the store since."""
        try:
            project, armed, stamp = self.state.checkouts()[top]
            each = (Armed(*values) for values in armed)
            known = [one._replace(claim=one.claim and Claim(*one.claim)) for one in each]
        except (KeyError, TypeError, ValueError):
            return None
        return Visit(project, known, stamp) if stamp == self.stamp() else None

    def stamp(self) -> int:
        """Changes as soon as a person has changed the store."""
        try:
            return os.stat(os.path.join(self.root, "cache", "ruled")).st_mtime_ns
        except OSError:
            return 0
