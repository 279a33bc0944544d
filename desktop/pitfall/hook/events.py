"""From a harness's payload to the text for its model. Errors are noted, and never raised."""

from __future__ import annotations

import sys

from pitfall.hook.deadline import Overdue, on_worker
from pitfall.memory.live import dispatch
from pitfall.store.disk import git_driver, heartbeat, json_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pitfall.harnesses.fields import Json
    from pitfall.harnesses.interface import Harness
    from pitfall.memory.live.received import Received

DEADLINE = 2.0


def receive(harness: Harness, root: str, payload: Json, more: bool = False) -> list[Received]:
    if not json_cache.settings(root)["enabled"]:
        heartbeat.beat(root, harness.name, "event")
        return []
    git_driver.install(root)
    received = []

    def has_tools(agent: str) -> Callable[[], bool]:
        return lambda: harness.has_tools(root, agent)

    for event in harness.events(payload, root):
        event["harness"], event["more"] = harness.name, more
        if event["event"] != "call":
            event["reads"] = harness.instruction_files
        if harness.context_limit:
            event["limit"] = harness.context_limit
        heartbeat.beat(root, harness.name, "event")
        received.append(dispatch.receive(root, event, has_tools(event.get("agent", ""))))
    return received


def context_for(harness: Harness, received: list[Received]) -> str:
    told = []
    for each in received:
        context = dispatch.answer(each)
        if context and not each.event.get("silent"):
            told.append(context)
            if each.event["event"] in ("start", "compact"):
                heartbeat.beat(each.root, harness.name, "briefing")
    while harness.context_limit and len("\n".join(told).encode()) > harness.context_limit:
        del told[0]
    return "\n".join(told)


def guarded(harness: Harness, root: str, work: Callable[[], str]) -> str:
    try:
        return work()
    except Overdue:
        note_error(harness, root, f"Gave up on an event after {DEADLINE:.0f} s.")
    except Exception as error:
        note_error(harness, root, f"{type(error).__name__}: {error}")
    return ""


def note_error(harness: Harness, root: str, message: str) -> None:
    """While the error is being handled."""
    error = sys.exception()

    def note() -> str:
        trace = ""
        if json_cache.settings(root)["debug"]:
            from traceback import format_exception

            trace = "\n" + "".join(format_exception(error, limit=-4, chain=False))
        heartbeat.note_error(root, harness.name, message + trace)
        return ""

    try:
        on_worker(0.25, note)
    except (Exception, Overdue):
        return  # the store itself may be what is wrong
