"""A call that may have failed, or that follows a failure: diagnose, write, and answer."""

from contextlib import suppress

from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.episodes import Attempt
from pitfall.memory import hook_store
from pitfall.memory.capture import calls, queue
from pitfall.memory.capture.origin import Origin
from pitfall.memory.gate import Gate
from pitfall.memory.live import hints, questions, session, stops
from pitfall.memory.live.received import Received
from pitfall.memory.projects import project_at
from pitfall.records.call import Call
from pitfall.records.errors import Busy, Unusable
from pitfall.store.disk import atomic, heartbeat, inbox
from pitfall.store.store import Store


def learn_and_tell(received: Received, call: Call) -> str:
    """Returns a hint, a question, both or nothing."""
    root, state = received.root, received.state
    attempt = Attempt(call, parse_call(call))
    if received.is_suspect:
        attempt = queue.diagnosed(root, call, received.inbox_path)
    is_awaited = received.inbox_path and (inbox.count(root) > 1 or state.is_following)
    if not (attempt.failure or is_awaited or state.open_stops or not received.is_suspect):
        return _was_a_false_alarm(received, attempt)
    with hook_store.opened(root, received.event.get("more", False)) as store:
        project = project_at(store, call.root or ".")
        if project.mode == "ignored":
            _discard(received)
            return ""
        origin = Origin.of(received.event, project)
        stops.follow_up(received, origin, attempt)
        _drain(store, received, attempt)
        gate = Gate(store, project, call.root)
        said = [
            hints.hint(received, gate, origin, attempt),
            questions.question(received, gate, origin),
        ]
        _drain(store, received, attempt)
        return "\n".join(filter(None, said))


def _was_a_false_alarm(received: Received, attempt: Attempt) -> str:
    """Its output only looked like a failure's, so all that stays of it is its runs."""
    call, was_posted = attempt.call, bool(received.inbox_path)
    _discard(received)
    known = received.checkout(call.root) or session.enter(received, call.root, is_own=True)
    if was_posted and known.project:
        name = received.event.get("session", "")
        calls.record_runs(received.root, known.project, name, *attempt, received.state)
    return ""


def _drain(store: Store, received: Received, attempt: Attempt) -> None:
    """If the lock is taken, its next holder reads the inbox."""
    if not inbox.waiting(received.root):
        return
    try:
        with suppress(Busy), store.locked(hook_store.LOCK_WAIT, hook_store.INDEXING_BUDGET):
            queue.drain_inbox(store, hook_store.DRAINING_BUDGET, attempt)
    except Unusable as error:
        heartbeat.note_error(received.root, received.event.get("harness", ""), str(error))
    received.read_state()


def _discard(received: Received) -> None:
    if received.inbox_path:
        atomic.remove(received.inbox_path)
