"""One tool call of an agent."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pitfall.records.event import has_failed


class Call(NamedTuple):
    id: str
    tool: str
    arguments: Mapping[str, Any]
    output: str = ""
    exit_code: int | None = None
    is_error: bool = False
    timed_out: bool = False
    cancelled: bool = False
    cwd: str = ""
    root: str = ""  # the top of its project's working tree
    made: tuple[str, ...] = ()  # the names in it of files that the agent made in this session
    time: str = ""  # when it ended
    seconds: int = 0  # how long it took, if its start was announced

    @property
    def has_failed(self) -> bool:
        return has_failed(self._asdict())
