"""Each event of a running session. A passing call, and the check before one, end in this module.

They need no index, lock or YAML. The imports inside functions here are the one boundary past which
the store and the learner are loaded.
"""

import os
import time
from collections.abc import Callable

from pitfall.learn.failure.error_words import may_have_failed
from pitfall.memory.capture import calls
from pitfall.memory.capture.session_state import checksum
from pitfall.memory.guard import matching
from pitfall.memory.live.received import Received, Visit
from pitfall.records import times
from pitfall.records.event import Event
from pitfall.records.ids import new_id
from pitfall.records.phrases import translate
from pitfall.store.disk import atomic, inbox, json_cache
from pitfall.store.disk.settings import language

_MAX_QUEUED = 20  # as many calls as a failure is followed for
_SAVING_TOOLS = {
    "factTools": "memory_save",
    "noteTools": "retain",
    "pitfallTools": "pitfall_remember",
}


def handle(root: str, event: Event) -> str:
    """What to tell the model."""
    return answer(receive(root, event))


def receive(root: str, event: Event, has_tools: Callable[[], bool] = lambda: True) -> Received:
    """After this the event can no longer be lost, however little time is left to answer it."""
    received = Received(root, event, has_tools)
    if _kind(received) == "call":
        _keep_safe(received)
    return received


def answer(received: Received) -> str:
    """What to tell the model. Before a call, any text is the reason to stop it."""
    kind = _kind(received)
    if kind == "before":
        return _before(received)
    if kind == "call":
        return "\n".join(filter(None, (_after(received), _reminder(received))))
    if kind in ("start", "compact", "end") or (kind == "turn_end" and inbox.waiting(received.root)):
        from pitfall.memory.live import session

        return session.begin(received) if kind in ("start", "compact") else session.pause(received)
    return ""


def _kind(received: Received) -> str:
    is_heeded = received.settings["enabled"] and not calls.is_a_stop(received.event)
    return received.event.get("event", "") if is_heeded else ""


def _checkout(received: Received, top: str, is_own: bool = True) -> Visit:
    if known := received.checkout(top):
        return known
    from pitfall.memory.live import session

    return session.enter(received, top, is_own)


def _moment(event: Event) -> float:
    return times.parse(event["time"]).timestamp() if event.get("time") else time.time()


def _before(received: Received) -> str:
    event, state = received.event, received.state
    if event.get("silent"):
        return ""
    state.note_start_of_call(_moment(event))
    if not received.settings["guard"]:
        return ""
    call, parsed = calls.read_call(event, state)
    for top, jobs in matching.trees_of(call, parsed).items():
        for armed in _checkout(received, top, top == call.root).armed:
            is_spent = not armed.forbids and (armed.lesson in state.stopped or top != call.root)
            if not is_spent and matching.meets(armed, call, jobs, "prepared" in state.flags):
                from pitfall.memory.live import stops

                if reason := stops.stop(received, top, armed, call):
                    return reason
    return ""


def _keep_safe(received: Received) -> None:
    """Leaves the masked call in the inbox if it may teach something; else only its runs."""
    root, state = received.root, received.state
    event = received.event = received.event | {"call_id": received.event.get("call_id") or new_id()}
    call, parsed = calls.read_call(event, state)
    call = call._replace(seconds=state.seconds_of_call(_moment(event)))
    is_suspect = received.is_suspect = may_have_failed(call, parsed, _own_needles(root))
    # In this order, since whoever empties the inbox opens the failure first.
    is_queued = "failure" in state.queued[-_MAX_QUEUED:] and inbox.waiting(root)
    is_following = is_queued or state.is_following
    is_captured = calls.is_captured(call.tool, received.settings)
    known = received.checkout(call.root)
    if known and not known.project:
        return
    if is_suspect or is_following or state.open_stops:
        kept = received.call = calls.to_keep(call, parsed.is_shell, with_output=is_suspect)
        if received.settings["capture"] and (is_following or (is_suspect and is_captured)):
            told = {"arguments": kept.arguments, "output": kept.output, "time": kept.time}
            learned = {"made": kept.made, "seconds": kept.seconds, "has_passed": not is_suspect}
            received.inbox_path = received.post(event | told | learned)
            state.queued.add("failure" if is_suspect else "")
    if is_captured and parsed.is_shell and not is_suspect:
        project = (known or _checkout(received, call.root)).project
        if project:
            calls.record_runs(root, project, event.get("session", ""), call, parsed, None, state)


def _own_needles(root: str) -> list[str]:
    """Those of the user's rules, which may look for any words at all."""

    def collect() -> list[str]:
        from pitfall.memory import rulebook

        return list(rulebook.load(root).own_needles)

    folder = os.path.join(root, "rules")
    paths = [os.path.join(folder, name) for name in atomic.names_in(folder)]
    return list(json_cache.cached(root, "own-needles", paths, collect)) if paths else []


def _after(received: Received) -> str:
    if received.call is None:
        return ""
    from pitfall.memory.live import learning

    return learning.learn_and_tell(received, received.call)


def _reminder(received: Received) -> str:
    """For a session that has edited many files and saved nothing, once."""
    event, settings, state = received.event, received.settings, received.state
    tool = next((tool for name, tool in _SAVING_TOOLS.items() if settings[name]), "")
    is_wanted = settings["writeReminder"] and settings["inject"] and tool
    if (
        event.get("tool") != "edit"
        or event.get("is_error")
        or "saved" in state.flags
        or not is_wanted
    ):
        return ""
    state.edits.add_once(checksum(str((event.get("arguments") or {}).get("file_path"))))
    if (
        len(state.edits) < settings["remindAfterToolWrites"]
        or event.get("silent")
        or event.get("agent")
    ):
        return ""
    if not _checkout(received, calls.top_for(event)).project:
        return ""
    state.flags.add("saved")
    return translate(
        "Pitfall Memory: {files} files were edited and nothing was saved. If this session"
        " settled a preference, a decision or the cause of a trap, save it with {tool};"
        " otherwise ignore this.",
        language(settings),
        files=len(state.edits),
        tool=tool,
    )
