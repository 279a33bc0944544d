"""What happened: ids and times in the journal, the text behind them as evidence."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

EntryKind = Literal[
    "start", "briefing", "failure", "fix_worked", "fix_failed", "unaided", "reoffence", "end",
    "asked", "answered", "stop", "false_stop", "hint", "cost",
]  # fmt: skip


class Entry(NamedTuple):
    """Entries with one id count once. Stating a failure again with a `lesson` links the two."""

    id: str
    kind: EntryKind
    time: str
    session: str = ""
    project: str = ""
    harness: str = ""
    batch: str = ""
    environment: str = ""  # such as "linux/bash"
    lesson: str = ""
    fix: str = ""
    signature: str = ""  # a digest; empty for a failure that is ordinary work
    target: str = ""  # a digest of what the failed call was aimed at
    times: int = 1  # an imported count stands for many failures; for a cost, the further calls
    size: int = 0  # the bytes that were told; for a cost, seconds
    told: tuple[str, ...] = ()  # a briefing's lessons


class Evidence(NamedTuple):
    """Stated again, with the calls that followed, when a pitfall's episode ends."""

    id: str  # its entry's
    tool: str = "bash"
    command: str = ""
    output: str = ""
    exit_code: int | None = None
    symptom: str = ""
    # Each has `tool` and `command`, and may have `failed` with `output`, `folder` and `in_fix`.
    episode: Sequence[Mapping[str, Any]] = ()
    said: str = ""  # what the model was told, or what it answered
