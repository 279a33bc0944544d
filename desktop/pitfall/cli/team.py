"""The commands that write lessons into the repository, and that let its lessons in."""

import os
from collections.abc import Sequence
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Ids, Invocation, Yes, text_or_input
from pitfall.cli.screen import DIM, GOOD, STRONG, WARY, counted, short
from pitfall.memory.checkout.shared_folder import FOLDER
from pitfall.memory.exchange.repository import FileEdit
from pitfall.memory.team.trust import Offer, Survey
from pitfall.records.errors import NotFound, Refused

DryRun = Annotated[bool, Option("--dry-run", help="Only show the change.")]


def share(run: Invocation, ids: Ids, dry_run: DryRun = False) -> None:
    """Write lessons into .pitfall-memory/, to commit for the team."""
    lessons = run.lessons(ids)
    edits = run.memory.share(lessons, run.folder, dry_run)
    if not run.answered([{"id": x.id} | edit_row(e) for x, e in zip(lessons, edits, strict=True)]):
        _show(edits, "Would write" if dry_run else "Wrote")
        if not dry_run:
            screen.hint(f"\nCommit {FOLDER}/. Each teammate then runs `pitfall trust` once.")


def unshare(run: Invocation, ids: Ids, dry_run: DryRun = False) -> None:
    """Delete lessons' files from .pitfall-memory/."""
    edits = run.memory.unshare(run.lessons(ids), run.folder, dry_run)
    if not run.answered(list(map(edit_row, edits))):
        _show(edits, "Would delete" if dry_run else "Deleted")


def trust(
    run: Invocation,
    ids: Annotated[
        list[str] | None, Argument(metavar="[ID]...", help="Held lessons to approve as well.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the lessons.")] = False,
    revoke: Annotated[bool, Option("--revoke", help="Take back trust and approvals.")] = False,
    yes: Yes = False,
) -> None:
    """Let this repository's shared lessons be told."""
    if revoke and (ids or dry_run):
        run.fail("--revoke goes alone")
    memory, project = run.memory, run.project
    found = memory.survey(project, run.folder)
    for problem in found.problems:
        screen.warn(f"Skipped {problem}")
    if not (found.offers or found.problems or found.is_trusted):
        raise NotFound(f"{found.top} has no lessons in {FOLDER}/. Pull, or `pitfall share` some.")
    approved = [_named(found, key) for key in ids or ()]
    is_asked = run.is_interactive and not (yes or dry_run or revoke)
    if is_asked and (new := [*found.that_are("untrusted"), *approved]):
        _list(new)
        typer.confirm("\nTell these to your agents, and what later pulls bring?", abort=True)
    if revoke:
        memory.distrust(found)
    elif not dry_run:
        memory.trust(found, [x.shared.version for x in approved])
    found = memory.survey(memory.projects().get(project.id, project), run.folder)
    if not run.answered(_report(found)):
        _show_trust(run, found, with_all=not (is_asked or revoke))


def promote(
    run: Invocation,
    ids: Ids,
    to: Annotated[
        Literal["AGENTS.md", "CLAUDE.md", "GEMINI.md"], Option(help="The file to write.")
    ] = "AGENTS.md",
    text: Annotated[
        str | None, Option("--text", metavar="TEXT", help="Your own words for it; - reads them.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Write rules into the project's AGENTS.md, or a file like it."""
    lessons = run.lessons(ids)
    if text is not None and len(lessons) > 1:
        run.fail("--text words one lesson; give one id")
    wording = {} if text is None else {lessons[0].id: text_or_input(text)}
    edit = run.memory.promote(lessons, run.folder, to, wording, dry_run)
    if not run.answered({"id": lessons[0].id, "ids": [x.id for x in lessons]} | edit_row(edit)):
        _show([edit], "Would write to" if dry_run else "Wrote to")


def demote(run: Invocation, ids: Ids, dry_run: DryRun = False) -> None:
    """Take promoted rules out of those files, back into the briefing."""
    edits = run.memory.demote(run.lessons(ids), run.folder, dry_run)
    if not run.answered(list(map(edit_row, edits))):
        _show(edits, "Would change" if dry_run else "Changed")


def offer_to_update(run: Invocation, ids: list[str]) -> None:
    """After a change to lessons, if the project's files still have their old text."""
    edits = run.memory.update_files(ids, run.place, dry_run=True)
    names = " and ".join(dict.fromkeys(os.path.basename(edit.path) for edit in edits))
    if edits and run.is_interactive:
        _show(edits, "The old text is still in")
        if typer.confirm("Make this change?", True):
            run.memory.update_files(ids, run.place)
    elif edits:
        screen.warn(
            f"The old text is still in {names}. `pitfall promote` and `pitfall share` write it"
            " again; `pitfall demote` and `pitfall unshare` take it out."
        )


def edit_row(edit: FileEdit) -> dict[str, Any]:
    return {"path": edit.path, "changed": edit.is_change, "diff": edit.diff}


def _show(edits: Sequence[FileEdit], verb: str) -> None:
    for edit in edits:
        screen.say((f"{verb if edit.is_change else 'Already in'} ", GOOD), edit.path)
        screen.diff(edit.diff)


def _named(found: Survey, key: str) -> Offer:
    wanted = key.strip().lower()
    named = [offer for offer in found.offers if wanted and offer.shared.id.startswith(wanted)]
    named = [offer for offer in named if offer.shared.id == wanted] or named
    if len(named) != 1:
        raise Refused(f"{key[:60]!r} does not name one shared lesson. --dry-run lists them.")
    return named[0]


def _report(found: Survey) -> dict[str, Any]:
    lessons = [
        {"id": x.id, "kind": x.kind, "title": x.headline, "text": x.text, "state": state}
        | {"forbids": x.forbids, "risks": [hold] * bool(hold), "path": path}
        for path, x, state, hold in found.offers
    ]
    skipped = [{"path": x.path, "line": x.line, "reason": x.cause} for x in found.problems]
    return {"trusted": found.is_trusted, "lessons": lessons, "skipped": skipped}


def _show_trust(run: Invocation, found: Survey, with_all: bool) -> None:

    name, count = found.project.name, counted(len(found.offers), "shared lesson")
    if found.is_trusted:
        screen.say((f"{name} is trusted", GOOD), f", with {count}.")
    else:
        screen.say((f"{name} is not trusted", WARY), f"; it has {count}.")
    _list(found.that_are("trusted", "untrusted", "yours") if with_all else [])
    if held := found.that_are("held"):
        screen.title("Held until you approve each with `pitfall trust ID`")
        _list(held)
    if disputed := sum(x.b.lesson.from_team for x in run.memory.disputes()):
        waiting = counted(disputed, "conflict")
        screen.say((f"\nFor your ruling: {waiting}. See `pitfall conflicts`.", WARY))


def _list(offers: Sequence[Offer]) -> None:
    """Whole, since this is what is agreed to."""
    rows: list[list[screen.Cell]] = []
    for _, shared, state, hold in offers:
        heading, stops = shared.heading, shared.forbids and f"\nStops `{shared.forbids}`."
        risks = f"\nIt {hold}." if state == "held" else ""
        said: list[screen.Span] = [(heading and f"{heading}\n", STRONG), shared.text, stops]
        rows.append([(short(shared.id), DIM), [*said, (risks, WARY)]])
    screen.table(rows, indent=2)
