"""Checks each link from a harness to its briefing, and names the remedy for the one that fails."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator

from pitfall.harnesses import fields, installable
from pitfall.harnesses.connecting import standing
from pitfall.harnesses.doctor import store_checks, traffic_checks
from pitfall.harnesses.doctor.findings import Finding, ago
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.launching import require_lasting_place
from pitfall.harnesses.settings.file import connection
from pitfall.harnesses.setups import setup_of
from pitfall.harnesses.setups.base import Setup
from pitfall.harnesses.setups.dsh import replacing_advice
from pitfall.records.errors import PitfallError
from pitfall.records.phrases import Phrase
from pitfall.records.text import clip
from pitfall.store.disk import heartbeat, volumes

_PROBE_SECONDS = 10


def examine(root: str, place: str = "") -> list[Finding]:
    """Every finding: each harness's in the order of its chain, then the store's.

    Only "fail" is a broken link. `place` is a folder whose shared lessons are checked too.
    """
    findings = [found for harness in installable() for found in _of_harness(harness, root)]
    if (heard := heartbeat.last(root, "generic", "event")) is not None:
        findings.append(Finding("generic", "last event", "ok", ago(heard)))
    elif all(finding.state != "ok" for finding in findings):
        detail = "No harness is connected, so nothing is being learned."
        findings.append(Finding("harnesses", "connected", "fail", detail, "Run `pitfall connect`."))
    return [*findings, *store_checks.examine(root, place), *_shared_cache(root)]


def broken_links(root: str) -> list[Finding]:
    """For each connected harness that does not work, its first broken link."""
    connected = (harness for harness in installable() if standing(harness).connected)
    chains = (_of_harness(harness, root) for harness in connected)
    first = (next((found for found in chain if found.state == "fail"), None) for chain in chains)
    return [found for found in first if found]


def _shared_cache(root: str) -> Iterator[Finding]:
    cache = os.path.join(root, "cache")
    if volumes.is_on_network(cache):
        detail = "The store is on a network drive, where its index is slow and relies on locks."
        remedy = "Keep a store on each machine and sync them, or use it from one at a time."
        yield Finding("store", "location", "warn", detail, remedy)
    elif synced := volumes.synced_folder(cache):
        detail = Phrase(
            "{synced} is synced, and the store's index belongs to one machine.", synced=synced
        )
        remedy = Phrase(
            "Have the sync tool leave out {cache} and {inbox}.",
            cache=cache,
            inbox=os.path.join(root, "inbox"),
        )
        yield Finding("store", "location", "warn", detail, remedy)


def _of_harness(harness: Installed, root: str) -> Iterator[Finding]:
    try:
        yield from _chain(setup_of(harness.name), root)
    except PitfallError as error:
        remedy = Phrase("Then run `pitfall connect {name}`.", name=harness.name)
        yield Finding(harness.name, "settings", "fail", str(error), remedy)


def _chain(setup: Setup[Installed], root: str) -> Iterator[Finding]:
    harness, name = setup.harness, setup.harness.name
    reconnect = Phrase("Run `pitfall connect {name}`.", name=name)
    if commands := setup.commands():
        yield _connection(setup, root, reconnect)
        if problem := _probe(commands[0], root):
            yield Finding(name, "command", "fail", problem, reconnect)
        else:
            answers = Phrase("{command} answers.", command=commands[0][0])
            yield Finding(name, "command", "ok", answers)
        yield from setup.findings()
        yield from traffic_checks.server(setup, root, reconnect)
        yield from traffic_checks.signs_of_life(setup, root)
        yield from traffic_checks.results(setup, root)
    elif standing(harness).found:
        yield Finding(name, "connected", "warn", "Found, but not connected.", reconnect)
    else:
        remedy = Phrase("If you use it, start it once and run `pitfall connect {name}`.", name=name)
        yield Finding(name, "connected", "note", "Not found on this machine.", remedy)
    if older := setup.older_plugins():
        detail = Phrase("Still mounted: {names}.", names=", ".join(older))
        advice = replacing_advice(older, harness.home())
        yield Finding(name, "older plugins", "warn", detail, advice)


def _connection(setup: Setup[Installed], root: str, reconnect: str) -> Finding:
    """Whether its settings are as `connect` would write them, with or without `--commands`."""
    require_lasting_place()
    setup.require_fit()
    name, planned = setup.harness.name, map(connection, setup.files(root, setup.is_served()))
    edits = [edit for edit in planned if edit.before != edit.after]
    if not edits:
        return Finding(name, "connected", "ok", Phrase("In {home}.", home=setup.harness.home()))
    detail = Phrase(
        "Incomplete, or made by another installation or release: {names}.",
        names=", ".join(edit.path for edit in edits),
    )
    diff = "".join(edit.diff() for edit in edits)
    if re.search(r'(?m)^\+.*(?:"PreToolUse":|"BeforeTool"|tools/pre-execute)', diff):
        detail = Phrase(
            "{detail} It goes on learning and briefing, but lacks the guard.", detail=detail
        )
    lacks_server = setup.is_served() and not setup.has_tools("")
    is_broken = lacks_server or any(edit.before is None for edit in edits)
    return Finding(name, "connected", "fail" if is_broken else "warn", detail, reconnect)


def _probe(command: list[str], root: str) -> str:
    """What is wrong with the registered command, if anything."""
    if not command or not shutil.which(command[0]):
        problem = "The registered program {name} does not exist or cannot be run."
        return Phrase(problem, name="".join(command[:1]))
    try:
        ran = subprocess.run(
            command,
            input=json.dumps({"request": "probe"}).encode() + b"\n",
            capture_output=True,
            timeout=_PROBE_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Phrase(
            "{command} does not answer: {error}", command=shlex.join(command), error=error
        )
    store = fields.text(fields.parse_or_empty(ran.stdout), "result", "store")
    if not store:
        last_words = ran.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        said = clip(last_words, 200) or Phrase("it prints nothing")
        return Phrase("{command} does not answer: {error}.", command=command[0], error=said)
    if os.path.realpath(store) != os.path.realpath(root):
        return Phrase("It writes to the store {store}, not to {root}.", store=store, root=root)
    return ""
