"""The doctor's checks of what has arrived from a connected harness, and what has not."""

import os
import time
from collections.abc import Iterator
from itertools import islice

from pitfall.harnesses.doctor.findings import Finding, ago
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.logs import Log, Reading, logs_of
from pitfall.harnesses.setups.base import Setup
from pitfall.records import times
from pitfall.records.phrases import Phrase
from pitfall.store.disk import heartbeat

# A model may think for minutes between two events, but a session's first comes at once.
_LONGEST_SILENCE, _LONGEST_START = 600, 2
_UNREAD_IN_A_ROW = 3  # fewer may be calls of an odd kind


def server(setup: Setup[Installed], root: str, reconnect: str) -> Iterator[Finding]:
    """Whether per-call events could go to the MCP server, and if they do, whether they arrive."""
    name = setup.harness.name
    obstacle = next(setup.obstacles(), None) if setup.serves_from else None
    if not setup.is_served():
        if obstacle:
            detail = Phrase("Each call starts processes. {why}", why=obstacle.detail)
            yield Finding(name, "server", "note", detail)
        elif setup.should_be_served():
            detail = Phrase("Each call starts processes, which the MCP server could spare it.")
            yield Finding(name, "server", "note", detail, reconnect)
    elif obstacle:
        yield obstacle._replace(remedy=reconnect)
    elif missed := heartbeat.marks(root, name, "unguarded"):
        detail = Phrase(
            "Commands ran in {harness} that the MCP server did not hear, so the guard did not"
            " check them: {n}, the last {when}.",
            harness=_with_version(setup),
            n=len(missed),
            when=ago(heartbeat.last(root, name, "unguarded") or 0),
        )
        remedy = Phrase(
            "Restart {title} with the MCP server `pitfall` on. If you run it without, use"
            " `pitfall connect {name} --commands`.",
            title=setup.harness.title,
            name=name,
        )
        yield Finding(name, "server", "fail", detail, remedy)


def results(setup: Setup[Installed], root: str) -> Iterator[Finding]:
    """A finding if the harness's latest calls came with results that the adapter cannot read."""
    name = setup.harness.name
    if (count := len(heartbeat.marks(root, name, "unread"))) >= _UNREAD_IN_A_ROW:
        detail = Phrase(
            "{harness} sends results that cannot be read, so little is learned: the last {n}.",
            harness=_with_version(setup),
            n=count,
        )
        remedy = Phrase(
            "Update Pitfall Memory, then run `pitfall connect {name}` and `pitfall mine`.",
            name=name,
        )
        yield Finding(name, "results", "fail", detail, remedy)


def _with_version(setup: Setup[Installed]) -> str:
    return f"{setup.harness.title} {setup.version}".strip()


def signs_of_life(setup: Setup[Installed], root: str) -> Iterator[Finding]:
    """When it was last heard and briefed. A session that never reached the hook is a failure."""
    harness = setup.harness
    name, begin = harness.name, Phrase("Start a session in {title}.", title=harness.title)
    heard, briefed = (heartbeat.last(root, name, what) for what in ("event", "briefing"))
    if missed := _missed_session(setup, root, heard):
        last = Phrase("no event has arrived")
        if heard is not None:
            last = Phrase("the last event came {when}", when=ago(heard))
        detail = Phrase(
            "Capture has stopped: a session of {harness} ran {when}, but {last}.",
            harness=_with_version(setup),
            when=ago(missed.modified),
            last=last,
        )
        remedy = Phrase(
            "Run `pitfall connect {name}` and restart {title}; if it goes on, update Pitfall"
            " Memory. `pitfall mine` learns from the sessions that were missed.",
            name=name,
            title=harness.title,
        )
        yield Finding(name, "last event", "fail", detail, remedy)
    elif heard is None:
        yield Finding(name, "last event", "note", "None yet.", begin)
    else:
        yield Finding(name, "last event", "ok", ago(heard))
    if briefed is None:
        yield Finding(name, "last briefing", "note", "None yet.", begin)
    else:
        yield Finding(name, "last briefing", "ok", ago(briefed))


def _missed_session(setup: Setup[Installed], root: str, heard: float | None) -> Log | None:
    """The newest session, if it ran since connecting and we did not hear of it."""
    hooked = [file for file in setup.files(root) if file.hook_commands(file.text())]
    connected = max(os.path.getmtime(file.path) for file in hooked)
    for log in logs_of([setup.harness])[:1]:
        if not connected < log.modified <= time.time() + _LONGEST_SILENCE:
            return None
        if heard is None or _has_gone_on(log, heard):
            return log
    return None


def _has_gone_on(log: Log, heard: float) -> bool:
    """Whether a session began or made a call after `heard`. An idle one's log changes too."""
    is_later = log.modified > heard + _LONGEST_SILENCE
    try:
        items = Reading(log).items()
        opening = list(islice(items, 2))
        if not opening:
            return is_later  # a format that we cannot read
        # Some harnesses open a log at launch and call the hook only with the first prompt.
        if opening[1:] and opening[0]["time"] > times.from_epoch(heard + _LONGEST_START):
            return True
        since = times.from_epoch(heard + _LONGEST_SILENCE)
        return is_later and any(
            item["event"] == "call" and not item.get("cancelled") and item["time"] > since
            for item in items
        )
    except OSError:
        return is_later
