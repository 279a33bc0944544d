"""session: what one session was told and what it did, or the list of them."""

from typing import Annotated

from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Cell, counted, short
from pitfall.memory.repairs.wording import cost_text
from pitfall.memory.reports.sessions import Session
from pitfall.memory.reports.timeline import Moment
from pitfall.records import times
from pitfall.records.text import clip

_MAX_COMMAND = 200
_LABELS = {
    "start": ("Started", DIM), "briefing": ("Briefing", STRONG), "failure": ("Failed", BAD),
    "call": ("Then", DIM), "hint": ("Hint", WARY), "question": ("Asked", WARY),
    "answer": ("Answer", GOOD), "stop": ("Stopped", WARY), "used": ("Used", GOOD),
    "fix_failed": ("Fix failed", BAD), "end": ("Ended", DIM),
}  # fmt: skip


def session(
    run: Invocation,
    key: Annotated[
        str | None, Argument(metavar="[ID]", help="An id, or its beginning; else the latest.")
    ] = None,
    as_list: Annotated[bool, Option("--list", help="List sessions, the running first.")] = False,
    limit: Annotated[int, Option(min=1, max=100_000, metavar="N", help="List that many.")] = 20,
) -> None:
    """Show what a session was told, what failed and what followed."""
    project = run.named_project.id if run.named_project else None
    if as_list and key is not None:
        run.fail("name a session or give --list, not both")
    if as_list:
        _list(run, project, limit)
        return
    run.memory.language = "en"
    found, events = run.memory.session(key, project)
    if not run.answered(found._asdict() | {"events": events}):
        name = run.project_names.get(found.project, found.project)
        screen.say((f"Session {found.id}", STRONG), (" running" * found.is_running, GOOD))
        facts = (name, found.harness, screen.local(found.started), _failures(found))
        screen.hint("; ".join(filter(None, facts)) + "\n")
        screen.table(map(_event_row, events))


def _list(run: Invocation, project: str | None, limit: int) -> None:
    found, total = run.memory.sessions(project, limit)
    if run.answered(found):
        return
    if not found:
        screen.say("No session has been recorded yet.")
        return
    names = run.project_names
    screen.table(
        (
            [
                x.id,
                ("running", GOOD) if x.is_running else screen.local(x.last_active),
                x.harness,
                clip(names.get(x.project, x.project), 24),
                _failures(x),
            ]
            for x in found
        ),
        ("ID", "LAST ACTIVE", "HARNESS", "PROJECT", "FAILURES"),
    )
    if left_out := total - len(found):
        screen.hint(f"and {left_out:,} more; --limit N lists them")


def _failures(found: Session) -> str:
    lost = f", {cost_text(found.lost_calls, found.lost_seconds)} lost to pitfalls"
    return counted(found.failures, "failure") + lost * bool(found.lost_calls)


def _event_row(event: Moment) -> list[Cell]:
    command = (clip(event.command.strip().replace("\n", " ⏎ "), _MAX_COMMAND), CODE)
    is_linked = event.lessons and event.kind in ("failure", "used", "fix_failed")
    link = (f" [{short(event.lessons[0])}]" if is_linked else "", DIM)
    text: Cell = [event.text, link]
    if event.kind in ("failure", "call") and event.command:
        outcome = f" ({event.outcome})" * (event.kind == "call" and bool(event.outcome))
        text = [command, (outcome, DIM), f"\n{event.error}".rstrip(), link]
    elif event.command:
        text = [command, f"\n{event.text}"]
    return [(f"{times.parse(event.time).astimezone():%H:%M:%S}", DIM), _LABELS[event.kind], text]
