"""The start and the end of a session, and its first call in a working tree."""

from contextlib import suppress

from pitfall.memory import hook_store
from pitfall.memory.briefing import render
from pitfall.memory.briefing.pitfalls import pitfalls_in
from pitfall.memory.capture import settling
from pitfall.memory.capture.origin import Origin
from pitfall.memory.gate import Gate, Told
from pitfall.memory.guard.arming import armed_in
from pitfall.memory.live.received import Received, Visit
from pitfall.memory.projects import project_at, register
from pitfall.memory.reports import summary_files
from pitfall.records.errors import PitfallError
from pitfall.records.ids import digest, new_id
from pitfall.records.journal import Entry, Evidence
from pitfall.records.lesson import GLOBAL
from pitfall.records.project import Project
from pitfall.store.disk import inbox
from pitfall.store.disk.checkouts import top_of
from pitfall.store.index.scopes import lessons_of
from pitfall.store.store import Store

_SUMMARY_BUDGET = 0.15
_MAX_PULLED = 30


def begin(received: Received) -> str:
    """The briefing. A store that cannot be written still gives one."""
    event = received.event
    top = top_of(event.get("cwd") or ".")
    with hook_store.opened(received.root, event.get("more", False)) as store:
        project = project_at(store, event.get("cwd") or ".")
        if project.mode == "ignored":
            received.state.keep_checkout(top, Visit("", [], received.stamp()))
            return ""
        with suppress(PitfallError):
            store.reindex([project.id, GLOBAL], hook_store.INDEXING_BUDGET)
            _drain(store)
            settling.settle(store, project, top, hook_store.LOCK_WAIT)
        gate, pitfalls, _ = _arm(store, received, project, top)
        briefing, origin = _briefing(received, gate, pitfalls), Origin.of(event, project)
        entries = [] if event.get("agent") else [origin.boundary("start")]
        said = []
        if briefing.text:
            entries.append(
                origin.entry(new_id(), "briefing", size=briefing.size, told=briefing.told)
            )
            said.append(Evidence(entries[-1].id, said=briefing.text))
        _record(store, project, entries, said)
        with suppress(PitfallError, OSError):
            summary_files.catch_up(store, budget=_SUMMARY_BUDGET)
        return briefing.text


def enter(received: Received, top: str, is_own: bool) -> Visit:
    """Learns a working tree's project and arms the guard there. `is_own`: the shell is in it."""
    with hook_store.opened(received.root, received.event.get("more", False)) as store:
        project = project_at(store, top)
        if is_own and project.mode != "ignored" and not project.path:
            with (
                suppress(PitfallError),
                store.locked(hook_store.LOCK_WAIT, hook_store.INDEXING_BUDGET),
            ):
                project = register(store, project)
        return _arm(store, received, project, top)[2]


def pause(received: Received) -> str:
    """The end of a turn, or of the session. Nothing is told."""
    event, root = received.event, received.root
    with hook_store.opened(root, event.get("more", False)) as store, suppress(PitfallError):
        _drain(store)
        if event["event"] == "end" and not event.get("agent"):
            _end(store, received)
    return ""


def _end(store: Store, received: Received) -> None:
    from pitfall.memory.capture.queue import end_episodes
    from pitfall.memory.opening import tidy

    folder, trails = received.event.get("cwd") or ".", received.state.all_trails()
    if not inbox.waiting(store.root):
        received.state.clear()
    origin = Origin.of(received.event, project_at(store, folder))
    if origin.project.mode == "ignored":
        return
    settling.settle(store, origin.project, top_of(folder), hook_store.LOCK_WAIT)
    if store.entries.select(session=origin.actor.session, limit=1):
        with store.locked(hook_store.LOCK_WAIT, hook_store.INDEXING_BUDGET):
            end_episodes(store, origin, trails)
            store.record([origin.boundary("end")])
            summary_files.write_session(store, origin.actor.session)
            tidy(store)


def _arm(
    store: Store, received: Received, project: Project, top: str
) -> tuple[Gate, list[Told], Visit]:
    stamp, is_ignored = received.stamp(), project.mode == "ignored"
    if "trusted" in project.extra:
        from pitfall.memory.team.updates import take_in

        with suppress(PitfallError):
            take_in(store, project, top, hook_store.LOCK_WAIT, _MAX_PULLED)
    gate = Gate(store, project, top)
    harness, shell = received.event.get("harness", ""), received.event.get("shell", "")
    pitfalls = [] if is_ignored else pitfalls_in(gate, harness, shell)
    known = (
        Visit("", [], stamp) if is_ignored else Visit(project.id, armed_in(gate, pitfalls), stamp)
    )
    received.state.keep_checkout(top, known)
    return gate, pitfalls, known


def _briefing(received: Received, gate: Gate, pitfalls: list[Told]) -> render.Briefing:
    event, state = received.event, received.state
    agent = event.get("agent", "")
    if event.get("silent") or (agent and not received.settings["injectIntoSubagents"]):
        return render.Briefing()
    # Not every subagent is given the instruction files.
    reads = () if agent else event.get("reads", render.USUALLY_READ)
    harness, limit, shell = event.get("harness", ""), event.get("limit"), event.get("shell", "")
    briefing = render.render(gate, harness, limit, reads, pitfalls, shell)
    # A resumed session still has its briefing, and needs another only if there is news.
    gist = digest(agent, gate.place.project.id, *sorted(briefing.told))
    if event["event"] == "start" and event.get("session") and gist in state.briefings:
        return render.Briefing()
    state.briefings.add(*[gist] * bool(briefing.text))
    return briefing


def _drain(store: Store) -> None:
    if inbox.waiting(store.root):
        from pitfall.memory.capture.queue import drain_inbox

        with store.locked(hook_store.LOCK_WAIT, hook_store.INDEXING_BUDGET):
            drain_inbox(store, hook_store.DRAINING_BUDGET)


def _record(store: Store, project: Project, entries: list[Entry], said: list[Evidence]) -> None:
    scope = [project.id, GLOBAL]
    try:
        with store.locked(hook_store.LOCK_WAIT, hook_store.INDEXING_BUDGET):
            register(store, project)
            store.record([entry for entry in entries if not store.entries.has(entry.id)], said)
            if store.changes.unaudited([f"lessons/{key}/" for key in scope], lessons_of(scope)):
                store.scan(scope)
    except PitfallError:
        with suppress(OSError):
            inbox.leave(store.root, {"entries": entries, "evidence": said})
