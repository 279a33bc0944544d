"""evidence."""

from typing import Annotated

import typer
from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation, Yes, text_or_input
from pitfall.cli.screen import DIM, GOOD, counted, short
from pitfall.memory.lessons.leaks import Mention
from pitfall.records.text import clip

_MAX_ROWS = 30


def evidence(
    run: Invocation,
    text: Annotated[str, Argument(help="What to look for; - reads it from the input.")],
    erase: Annotated[bool, Option("--erase", help="Mask it there. This cannot be undone.")] = False,
    yes: Yes = False,
) -> None:
    """Search the kept commands and output for a text, or erase it."""
    text = text_or_input(text).strip("\n")
    rows, lessons = run.memory.sightings(text)
    asks = erase and run.is_interactive and not yes
    if not run.wants_json and (asks or not erase):
        _show(rows)
    if asks and rows:
        typer.confirm("\nErase it for good?", abort=True)
    erased = run.memory.erase_from_evidence(text) if erase else 0
    if run.answered({"rows": [] if erase else rows, "erased": erased, "lessons": lessons}):
        return
    if erase:
        screen.say((f"Erased it from {counted(erased, 'row')}.", GOOD))
    if lessons:
        command = f"pitfall forget {' '.join(map(short, lessons[:_MAX_ROWS]))}"
        screen.hint(f"It is in {counted(len(lessons), 'lesson')} too; `{command}` erases that.")


def _show(rows: list[Mention]) -> None:
    if not rows:
        screen.say("No evidence holds that text.")
        return
    screen.table(
        [[(x.path[:19], DIM), clip(x.command, 40), clip(x.line, 200)] for x in rows[-_MAX_ROWS:]],
        ("WHERE", "COMMAND", "LINE"),
    )
    if len(rows) > _MAX_ROWS:
        screen.hint(f"\nThe last {_MAX_ROWS} of {len(rows):,}; `--json` has them all.")
