"""The doctor's checks of the store, its audit log and the hook's own errors."""

import os
import time
from collections.abc import Iterator

from pitfall.harnesses.doctor import team_checks
from pitfall.harnesses.doctor.findings import Finding, ago, skipped
from pitfall.memory import rulebook
from pitfall.memory.lessons.leaks import find_secrets
from pitfall.memory.opening import open_store
from pitfall.memory.reports.self_check import verify
from pitfall.records.errors import PitfallError
from pitfall.records.phrases import Phrase
from pitfall.records.text import clip
from pitfall.store.disk import heartbeat
from pitfall.store.store import Store

_SWITCHES = {
    "enabled": Phrase("The hook is switched off."),
    "capture": Phrase("Failures are not recorded."),
    "inject": Phrase("Sessions are not briefed."),
}
_RECENT_SECONDS = 24 * 3600
_MAX_FLAWS = 5
_MAX_PATHS = 3


def examine(root: str, place: str) -> Iterator[Finding]:
    try:
        with open_store(root) as store:
            yield from team_checks.examine(store, place)
            yield from _store(store)
            yield from _audit(store)
            yield from _secrets(store)
    except (PitfallError, OSError) as error:
        remedy = "Mend that, or choose another store with --store or PITFALL_HOME."
        yield Finding("store", "store", "fail", str(error), remedy)
    yield _hook_errors(root)


def _store(store: Store) -> Iterator[Finding]:
    with store.locked(wait=2):
        count = store.lessons.count()
    yield Finding(
        "store",
        "store",
        "ok",
        Phrase("{root} can be written. Lessons: {count}.", root=store.root, count=count),
    )
    if os.name != "nt" and os.stat(store.root).st_mode & 0o077:
        remedy = Phrase('Run `chmod 700 "{root}"`.', root=store.root)
        yield Finding("store", "privacy", "warn", "Other users can read the store.", remedy)
    for problem in rulebook.problems(store.root):
        yield skipped("store", "rules", problem)
    for name, effect in _SWITCHES.items():
        if not store.settings[name]:
            yield Finding(
                "store",
                "settings",
                "warn",
                effect,
                Phrase("Run `pitfall config {name} true`.", name=name),
            )


def _audit(store: Store) -> Iterator[Finding]:
    verdict = verify(store)
    if verdict.ok:
        yield Finding(
            "store",
            "audit",
            "ok",
            Phrase("Agrees with the files. Records: {records}.", records=verdict.records),
        )
    for flaw in verdict.flaws[:_MAX_FLAWS]:
        remedy = (
            "Correct the file. See `pitfall audit --verify`."
            if flaw.kind == "unreadable"
            else "Restore it from a backup. See `pitfall audit --verify`."
        )
        yield Finding("store", "audit", "fail", str(flaw), remedy)


def _secrets(store: Store) -> Iterator[Finding]:
    secrets, paths = find_secrets(store)
    names = ", ".join(paths[:_MAX_PATHS])
    if secrets:
        detail = "What looks like a secret is in the store. Files: {n}, such as {names}."
        remedy = "Run `pitfall doctor --erase-secrets`, and change those secrets."
    else:
        detail = (
            "An earlier release kept output and long tokens that may be private. Files: {n}, such"
            " as {names}."
        )
        remedy = "Run `pitfall doctor --erase-secrets`."
    if paths:
        yield Finding("store", "secrets", "warn", Phrase(detail, n=len(paths), names=names), remedy)


def _hook_errors(root: str) -> Finding:
    try:
        recent = [x for x in heartbeat.errors(root) if time.time() - x["time"] < _RECENT_SECONDS]
    except OSError:
        recent = []  # the store's own check has named the cause
    if not recent:
        return Finding("store", "hook errors", "ok", "None in the last day.")
    last = recent[-1]
    detail = Phrase(
        "{n} in the last day. The latest, from {harness} {when}: {message}",
        n=len(recent),
        harness=last["harness"],
        when=ago(last["time"]),
        message=clip(last["message"], 300),
    )
    remedy = (
        "The agent was not affected, and `pitfall mine` learns what was missed. If they go on,"
        " `pitfall config debug true` keeps tracebacks in the store's cache/heartbeat."
    )
    return Finding("store", "hook errors", "warn", detail, remedy)
