"""The doctor's checks of the lessons that repositories hold."""

import os
from collections.abc import Iterator

from pitfall.harnesses.doctor.findings import Finding, skipped
from pitfall.memory.briefing.promoted import promoted_ids
from pitfall.memory.projects import folder_of, project_at
from pitfall.memory.team import trust, updates
from pitfall.records.phrases import Phrase
from pitfall.store.disk.checkouts import checkout_at
from pitfall.store.store import Store

_MAX_PROBLEMS = 5


def examine(store: Store, place: str) -> Iterator[Finding]:
    """Of the known projects, and of the one at `place`, which may be a new clone."""
    surveys = {found.top: found for found in updates.surveys(store)}
    if os.path.isdir(place) and (here := project_at(store, place)).mode != "ignored":
        top = checkout_at(place).top
        surveys[top] = trust.survey(store, here, top)
    for project in store.projects.all():
        if folder := folder_of(store, project):
            yield from _outdated(store, folder, "promote", promoted_ids(folder))
    for top, found in surveys.items():
        if count := len(found.that_are("untrusted")):
            detail = Phrase(
                "Shared lessons are waiting to be trusted in {top}: {count}.", top=top, count=count
            )
            yield Finding("team", "trust", "warn", detail, "Run `pitfall trust` there.")
        if count := len(found.that_are("held")):
            detail = Phrase(
                "Shared lessons that need their own approval in {top}: {count}.",
                top=top,
                count=count,
            )
            remedy = "`pitfall trust --dry-run` shows them, and `pitfall trust ID` approves one."
            yield Finding("team", "approval", "warn", detail, remedy)
        if count := len(found.that_are("trusted", "yours")):
            yield Finding(
                "team",
                "shared",
                "ok",
                Phrase("Shared lessons in {top}: {count}.", top=top, count=count),
            )
        yield from _outdated(store, top, "share", {x.shared.id for x in found.that_are("yours")})
        for problem in found.problems[:_MAX_PROBLEMS]:
            yield skipped("team", "shared", problem)


def _outdated(store: Store, top: str, op: str, ids: set[str]) -> Iterator[Finding]:
    """For the lessons that changed after they were written into the repository by `op`."""
    if changed := sorted(key[:8] for key in ids if store.changes.is_outdated(key, op)):
        detail = Phrase(
            "{top} still has the earlier words of: {ids}.",
            top=top,
            ids=", ".join(changed[:_MAX_PROBLEMS]),
        )
        remedy = Phrase(
            "Run `pitfall {write} ID` to update each, or `pitfall {remove} ID` to take it out.",
            write=op,
            remove="demote" if op == "promote" else "unshare",
        )
        yield Finding("team", "outdated", "warn", detail, remedy)
