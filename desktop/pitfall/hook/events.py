"""From a harness's payload to the answer that it gets. Errors are noted, and never raised."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from pitfall.harnesses.fields import Json, is_shell, text
from pitfall.harnesses.interface import Harness, Installed
from pitfall.hook.deadline import Overdue, in_own_process, on_worker
from pitfall.memory.live import dispatch
from pitfall.memory.live.received import Received
from pitfall.records.event import Event, has_failed
from pitfall.store.disk import git_driver, heartbeat, json_cache

if TYPE_CHECKING:
    from pitfall.harnesses.setups.base import Setup

DEADLINE = 2.0
KEEPING_LIMIT = 30.0  # for milliseconds of work, which only a dead disk stretches so far


def answer(harness: Harness, root: str, payload: Json, more: bool) -> Json | None:
    """What the harness is answered, if anything. For the main thread of a process of ours.

    `more` says that the process will handle more events.
    """
    began, received = time.monotonic(), list[Received]()

    def keep() -> str:
        received.extend(receive(harness, root, payload, more))
        return _lapse(harness, root, received[-1].event) if received else ""

    def work() -> str:
        left = DEADLINE - (time.monotonic() - began)
        if left <= 0:
            raise Overdue
        return in_own_process(left, lambda: context_for(harness, received))

    warning = guarded(harness, root, lambda: in_own_process(KEEPING_LIMIT, keep))
    context = guarded(harness, root, work) if received else ""
    if warning:
        return {"systemMessage": warning}  # which the person is shown, and not the model
    if context and received[-1].event["event"] == "before":
        return harness.stop(payload, context)
    reply = harness.answer(payload, context)
    asks = received[-1].asks if context and harness.line_based else ""
    return reply | {"asks": asks} if reply and asks else reply


def receive(harness: Harness, root: str, payload: Json, more: bool = False) -> list[Received]:
    """Hands the payload's events to the memory, after which they can no longer be lost."""
    if not json_cache.settings(root)["enabled"]:
        heartbeat.beat(root, harness.name, "event")
        return []
    received = []
    for event in harness.events(payload, root):
        event["harness"], event["more"] = harness.name, more
        event["reads"] = harness.instruction_files
        if event["event"] in ("start", "compact"):
            event["reads"], event["shell"] = harness.reads(event["cwd"]), harness.shell()
        if harness.context_limit:
            event["limit"] = harness.context_limit
        heartbeat.beat(root, harness.name, "event")
        if event["event"] == "call" and isinstance(harness, Installed):
            _note_whether_read(root, event)
        if event["event"] in ("start", "compact") or has_failed(event):
            git_driver.install(root)  # before this machine changes a lesson
        has_tools = partial(_has_tools, harness, event.get("agent", ""))
        received.append(dispatch.receive(root, event, has_tools))
    return received


def context_for(harness: Harness, received: list[Received]) -> str:
    """The text for the model, within the harness's limit."""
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
    """What `work` returns; or, if it fails or is overdue, "" and a note for the doctor."""
    try:
        return work()
    except Overdue:
        note_error(harness, root, f"Gave up on an event after {DEADLINE:.0f} s.")
    except Exception as error:
        note_error(harness, root, f"{type(error).__name__}: {error}")
    return ""


def note_error(harness: Harness, root: str, message: str) -> None:
    """Keeps `message` for the doctor, and with `debug` the traceback of the error being handled."""
    error = sys.exception()

    def note() -> str:
        trace = ""
        if error and json_cache.settings(root)["debug"]:
            from traceback import format_exception  # a tenth of a hook process's time

            trace = "\n" + "".join(format_exception(error, limit=-4, chain=False))
        heartbeat.note_error(root, harness.name, message + trace)
        return ""

    with suppress(Exception, Overdue):  # the store itself may be what is wrong
        on_worker(0.25, note)


def _note_whether_read(root: str, call: Event) -> None:
    """Counts the calls in a row that the adapter could not read, which the doctor reports."""
    command = text(call["arguments"], "command")
    is_refused = call["is_error"] or call.get("cancelled")
    if call.get("unread") or not call["tool"] or (is_shell(call) and not (command or is_refused)):
        heartbeat.mark(root, call["harness"], "unread", [""])
    elif is_shell(call) and call["exit_code"] is not None and call["output"]:
        heartbeat.unmark(root, call["harness"], "unread")


def _lapse(harness: Harness, root: str, event: Event) -> str:
    """A warning for the person, if the turn that `event` ends ran commands past the guard."""
    count, session = event.get("unguarded"), event.get("session", "")
    if count == 0 and session not in heartbeat.marks(root, harness.name, "unguarded"):
        heartbeat.unmark(root, harness.name, "unguarded")
    if not count or not _setup(harness).is_served():
        return ""
    heartbeat.mark(root, harness.name, "unguarded", [session] * count)
    warning = (
        f"Pitfall Memory's MCP server did not hear {count} of this turn's commands,"
        " so no guard rule was applied to them. Run `pitfall doctor`."
    )
    heartbeat.note_error(root, harness.name, warning)
    return warning if event["event"] == "turn_end" else ""


def _has_tools(harness: Harness, agent: str) -> bool:
    return not isinstance(harness, Installed) or _setup(harness).has_tools(agent)


def _setup(harness: Harness) -> "Setup[Installed]":
    # Seldom needed, and its parsers of settings files take longer to load than an event takes.
    from pitfall.harnesses.setups import setup_of

    return setup_of(harness.name)
