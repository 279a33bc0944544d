"""guard add, guard list and guard remove."""

from typing import Annotated, Literal

import typer
from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation
from pitfall.cli.screen import CODE, DIM, GOOD, STRONG, Cell, Span, counted, short
from pitfall.memory.guard.rules import Guarded, checked_command
from pitfall.records.lesson import GLOBAL
from pitfall.records.text import clip

_MAX_SHOWN = 10


def guard(
    run: Invocation,
    action: Annotated[
        Literal["list", "add", "remove"], Argument(help="list, add or remove.")
    ] = "list",
    what: Annotated[
        str, Argument(metavar="[COMMAND|ID]", help="What to forbid, or a rule's id.")
    ] = "",
    say: Annotated[
        str, Option(metavar="TEXT", help="What to do instead.", show_default=False)
    ] = "",
    everywhere: Annotated[bool, Option("--global", help="In every project.")] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only show what it would have stopped.")
    ] = False,
) -> None:
    """List, add or remove rules that stop a command before it runs."""
    if action == "list":
        _list(run)
    elif not what or (action == "add" and not (say or dry_run)):
        run.fail("Give `add COMMAND --say TEXT`, with the command in quotes, or `remove ID`")
    elif action == "add":
        _add(run, what, say, everywhere, dry_run)
    else:
        change = run.memory.remove_rule(what)
        if not run.answered({"id": change.about, "change": change.id}):
            screen.say(("Removed the rule. ", GOOD), (f"`pitfall undo {short(change.id)}`", DIM))


def _add(run: Invocation, command: str, say: str, everywhere: bool, dry_run: bool) -> None:
    command, scope = checked_command(command), GLOBAL if everywhere else run.project.id
    recent = run.memory.recent_commands(None if everywhere else run.project)
    stopped = run.memory.would_stop(scope, command, recent)
    if not run.wants_json:
        screen.say(f"It would have stopped {counted(len(stopped), 'recent call')}.")
        for text in stopped[:_MAX_SHOWN]:
            screen.say((clip(text, 200), CODE), indent=2)
    if dry_run:
        run.answered({"id": None, "would_stop": stopped})
        return
    if run.is_interactive:
        typer.confirm("Save the rule?", default=True, abort=True)
    scope = GLOBAL if everywhere else run.memory.register(run.project).id
    rule = run.memory.add_rule(scope, command, say)
    if not run.answered({"id": rule.id, "would_stop": stopped}):
        screen.say(("Saved: ", GOOD), rule.title, (f" ({short(rule.id)})", DIM))


def _list(run: Invocation) -> None:
    found = run.memory.guarded(run.project.id)
    rows = [
        {
            "id": each.lesson.id,
            "command": each.command,
            "say": each.lesson.content,
            "by": "person" if each.lesson.forbids else "lesson",
            "global": each.lesson.project == GLOBAL,
            "stops": each.stops,
            "false_stops": each.false_stops,
            "latest": [stop._asdict() for stop in each.latest],
        }
        for each in found
    ]
    if run.answered(rows):
        return
    if not found:
        screen.say("The guard stops nothing here yet.")
        screen.hint('`pitfall guard add "npm install" --say "Use pnpm."` adds a rule.')
        return
    screen.table(map(_row, found), ["ID", "BY", "STOPS", "COMMAND"])


def _row(each: Guarded) -> list[Cell]:
    lesson = each.lesson
    spans: list[Span] = [(each.command, STRONG), f"\n{lesson.content or lesson.title}"]
    for stop in each.latest:
        then = f", then {clip(stop.then, 80)}" if stop.then else ""
        spans.append((f"\n{screen.ago(stop.time)}: {clip(stop.command, 80)}{then}", DIM))
    stops = f"{each.stops}" + (f" ({each.false_stops} false)" if each.false_stops else "")
    return [(short(lesson.id), DIM), "you" if lesson.forbids else "lesson", stops, spans]
