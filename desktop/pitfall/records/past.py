"""What a harness's session log holds besides its events."""

from typing import Literal, TypedDict

from pitfall.records.event import Event

RemarkKind = Literal["summary", "error", "todos", "title", "message"]


class Remark(TypedDict):
    """A compaction's summary, a turn's error, a finished to-do list, a title, or what was said."""

    event: Literal["remark"]
    kind: RemarkKind
    text: str
    time: str


Item = Event | Remark
