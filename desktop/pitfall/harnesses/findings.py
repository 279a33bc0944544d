"""What the doctor says about one link in the chain."""

from typing import Literal, NamedTuple

State = Literal["ok", "note", "warn", "fail"]


class Finding(NamedTuple):
    subject: str  # a harness's name, or "store"
    check: str
    state: State
    detail: str
    remedy: str = ""
