"""What a harness tells the hook, in the `generic` shape, and what its log holds besides."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

RemarkKind = Literal["summary", "error", "todos", "title", "message"]


class Event(TypedDict, total=False):
    event: Literal["start", "before", "call", "compact", "turn_end", "end"]
    session: str
    cwd: str
    time: str
    agent: str  # empty or absent for the main agent
    harness: str
    limit: int  # the most bytes of context that the harness passes on
    reads: tuple[str, ...]  # the `Harness.instruction_files` that this session is given
    shell: str  # for "start" and "compact": the harness's usual one, "bash", "pwsh" or "cmd"
    more: bool  # its process will handle more events
    silent: bool  # no answer can reach the model, so nothing counts as told
    unguarded: int  # when a turn or session ends: how many of its commands the guard never saw

    # Only for "call", and the first three for "before". Adapters name every shell tool "bash",
    # "pwsh" or "cmd" (with "command"), file changes "edit" and file reads "read" (with
    # "file_path"); other names are lower-cased.
    call_id: str
    tool: str
    arguments: dict[str, Any]
    output: str
    exit_code: int | None
    is_error: bool
    timed_out: bool
    cancelled: bool  # stopped or refused by the user
    by_user: bool  # a command that the person typed, for which no hook runs
    unread: bool  # the result has a shape that the adapter does not know


def has_failed(result: Mapping[str, Any]) -> bool:
    """Whether a call went wrong by itself, and not because the user stopped it.

    `result` is its event, or anything else with the same keys.
    """
    wrong = result.get("is_error") or result.get("exit_code") or result.get("timed_out")
    return bool(wrong) and not result.get("cancelled")


class Remark(TypedDict):
    """A compaction's summary, a turn's error, a finished to-do list, a title, or what was said."""

    event: Literal["remark"]
    kind: RemarkKind
    text: str
    time: str


Item = Event | Remark
