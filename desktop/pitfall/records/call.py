"""One tool call of an agent."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pitfall.records.event import has_failed

ROOT = "<root>"  # stands for the top of the working tree
_SHELL_TOOLS = ("bash", "pwsh", "powershell", "sh", "zsh", "cmd", "shell")
NOTEBOOK_TOOLS = ("ipython", "jupyter", "python", "execute_ipython_cell")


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


def runs_commands(tool: str) -> bool:
    return tool in _SHELL_TOOLS or tool in NOTEBOOK_TOOLS
