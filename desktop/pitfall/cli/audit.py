"""audit and undo."""

import difflib
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation
from pitfall.cli.screen import BAD, DIM, GOOD, WARY, Cell, counted, short
from pitfall.memory.lessons.audit_log import AuditRow
from pitfall.records.errors import NotFound
from pitfall.records.text import clip


def audit(
    run: Invocation,
    id: Annotated[
        str | None, Argument(help="A change, to see what it did; or a lesson, for its history.")
    ] = None,
    verify: Annotated[
        bool, Option("--verify", help="Check the log against itself and the files.")
    ] = False,
    limit: Annotated[int, Option(min=1, max=10**6, metavar="N", help="The most changes.")] = 50,
) -> None:
    """Show who changed what, newest first, or check the log."""
    if verify:
        _verify(run)
        return
    about = None
    if id:
        try:
            about = run.memory.lesson(id).id
        except NotFound:
            _show_change(run, id)
            return
    rows = run.memory.changes(about=about, limit=limit)
    if run.answered(list(map(_row, rows))):
        return
    if rows:
        _table(rows)
    else:
        screen.say("Nothing has been changed yet.")
    if not about and (total := run.memory.count_changes()) > limit:
        screen.hint(f"\nThe newest {limit} of {total:,}; `--limit` shows more.")


def undo(
    run: Invocation,
    id: Annotated[
        str | None, Argument(help="A change or a batch; else the latest not made by the hook.")
    ] = None,
) -> None:
    """Revert a change, or a whole import or mining run."""
    change, target, files, kept = run.memory.undo(id)
    if run.answered({"id": change.id, "undoes": change.undoes, "op": target.op, "kept": kept}):
        return
    if change.undoes == target.batch:
        what = f"the batch {target.batch}: {counted(files, 'file')}."
    else:
        subject = run.memory.changes(text=target.id, about=target.about or None)
        what = f"{target.op}: {''.join(clip(row.subject, 100) for row in subject[:1])}".rstrip(": ")
    screen.say(("Undid ", GOOD), what)
    screen.hint(f"`pitfall undo {short(change.id)}` redoes it.")
    if kept:
        screen.say(("Changed since, and so kept: ", WARY), ", ".join(map(short, kept)))


def _verify(run: Invocation) -> None:
    verdict = run.memory.verify()
    if not run.answered({"ok": verdict.ok, "records": verdict.records, "flaws": verdict.flaws}):
        checked = counted(verdict.records, "record")
        if verdict.ok:
            screen.say(("The log is whole, and the files agree with it", GOOD), f" ({checked}).")
        else:
            screen.say((f"{counted(len(verdict.flaws), 'flaw')} in {checked}:", BAD))
            screen.table([[(flaw.kind, BAD), str(flaw)] for flaw in verdict.flaws], indent=2)
            screen.hint(f"Correct these files in {run.root}, or restore them from a backup.")
    if not verdict.ok:
        raise typer.Exit(1)


def _show_change(run: Invocation, prefix: str) -> None:
    change = run.memory.change(prefix)
    rows = run.memory.changes(since=change.time, text=change.id, limit=1000)
    row = next(row for row in rows if row.change.id == change.id)
    versions = run.memory.versions(change)
    if run.answered(_row(row) | {"versions": versions}):
        return
    _table([row])
    for path, before, after in versions:
        lines = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
        screen.title(path)
        screen.diff("\n".join(list(lines)[2:]) or "Its text was forgotten.")


def _row(row: AuditRow) -> dict[str, Any]:
    kept = ("id", "time", "op", "who", "session", "batch", "about", "undoes")
    return {name: getattr(row.change, name) for name in kept} | {
        "subject": row.subject,
        "reason": row.reason,
    }


def _table(rows: list[AuditRow]) -> None:
    def what(row: AuditRow) -> Cell:
        reason = clip(row.reason, 100)
        return [clip(row.subject, 100), (f" ({reason})" if row.subject and reason else reason, DIM)]

    screen.table(
        (
            [
                (short(x.change.id), DIM),
                screen.local(x.change.time),
                x.change.who,
                x.change.op,
                what(x),
            ]
            for x in rows
        ),
        ("ID", "TIME", "WHO", "DID", "TO"),
    )
