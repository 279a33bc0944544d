"""repairs: what to change so that a pitfall cannot happen again."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation, Yes
from pitfall.cli.screen import BAD, DIM, GOOD, STRONG, WARY, Cell, counted, short
from pitfall.cli.team import edit_row
from pitfall.memory.exchange.repository import FileEdit
from pitfall.memory.repairs.ranking import USUAL_LIMIT, Repair
from pitfall.memory.repairs.watches import Watch
from pitfall.memory.repairs.wording import cost_text

Action = Literal["list", "show", "apply", "revert", "done", "watches"]

_SHOWN = 10
_MAX_NAMES = 3


def repairs(
    run: Invocation,
    action: Annotated[
        Action,
        Argument(
            help="show prints a repair as a task for an agent; apply corrects the instruction"
            " that causes it, and revert undoes that; done marks it as repaired."
        ),
    ] = "list",
    key: Annotated[str | None, Argument(metavar="[ID]", help="An id, or its beginning.")] = None,
    limit: Annotated[
        int | None, Option(min=1, max=200, metavar="N", help="List that many.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="With apply, only show the change.")] = False,
    yes: Yes = False,
) -> None:
    """Show what to change to be rid of the costliest pitfalls."""
    project = run.named_project.id if run.named_project else None
    if (key is None) != (action in ("list", "watches")):
        run.fail(f"`{action}` takes no id" if key else f"`{action}` needs the id of a repair")
    if dry_run and action != "apply":
        run.fail("--dry-run goes only with `apply`")
    if action == "list":
        _list(run, project, limit)
    elif action == "watches":
        _watches(run, project)
    elif action == "revert":
        _show_edits(run, run.memory.take_back_correction(key or ""), "Restored")
    elif action == "apply":
        _apply(run, run.memory.repair(key or "", project), dry_run, yes)
    elif action == "done":
        _done(run, run.memory.repair(key or "", project))
    elif not run.answered(row(repair := run.memory.repair(key or "", project))):
        screen.verbatim(repair.task)


def row(repair: Repair) -> dict[str, Any]:
    """A repair as JSON. A source's whole line stays out, since it may hold anything."""
    sources = [
        {"file": x.file, "line": x.line, "corrected": x.corrected or None} for x in repair.sources
    ]
    return repair._asdict() | {"source": next(iter(sources), None), "sources": sources}


def watch_row(watch: Watch) -> dict[str, Any]:
    return watch._asdict() | {"came_back": watch.came_back, "text": watch.outcome}


def listing(found: Sequence[Repair], names: Mapping[str, str]) -> None:
    """`names` are those of the projects, by id."""
    rows: list[list[Cell]] = []
    for repair in found:
        shown = [names[key] for key in repair.projects[:_MAX_NAMES] if key in names]
        others = len(repair.projects) - len(shown)
        projects = ", ".join(shown) + f" and {others} more" * bool(others)
        cost = cost_text(repair.lost_calls, repair.lost_seconds)
        facts = f"{cost} in {counted(repair.sessions, 'session')}; {repair.where}; {projects}"
        rows += [[(short(repair.id), DIM), (repair.title, STRONG)]]
        rows += [["", [("Came back. " * repair.came_back, BAD), (facts, DIM)]], ["", repair.change]]
        for source in repair.sources[:_MAX_NAMES]:
            offer = f"; `pitfall repairs apply {short(repair.id)}` corrects it"
            told = f"Told to in {source.file}:{source.line}{offer * bool(source.corrected)}"
            rows.append(["", (told, WARY)])
        rows.append(["", ""])
    screen.table(rows[:-1], indent=2)


def watch_listing(watches: Sequence[Watch]) -> None:
    if watches:
        screen.title("Repaired")
    for watch in watches:
        screen.say(watch.title, indent=2)
        screen.say((watch.outcome, BAD if watch.came_back else GOOD), indent=4)


def _list(run: Invocation, project: str | None, limit: int | None) -> None:
    if run.wants_json:
        run.answered(list(map(row, run.memory.repairs(project, limit or USUAL_LIMIT))))
        return
    limit, run.memory.language = limit or _SHOWN, "en"
    found = run.memory.repairs(project, limit + 1)
    if found:
        screen.say(("To fix, the costliest first", STRONG))
        listing(found[:limit], run.project_names)
        more = " --limit N lists more." * (len(found) > limit)
        screen.hint(
            "\n`pitfall repairs show ID` prints a task for your agent, and"
            f" `pitfall repairs done ID` marks it as repaired.{more}"
        )
    else:
        screen.say("Nothing to fix: no active pitfall has hit two sessions.")
    watch_listing(run.memory.watches(project))


def _watches(run: Invocation, project: str | None) -> None:
    run.memory.language = "en"
    watches = run.memory.watches(project)
    if not run.answered(list(map(watch_row, watches))):
        watch_listing(watches)
        if not watches:
            screen.say("Nothing is watched. `pitfall repairs done ID` marks a repair.")


def _apply(run: Invocation, repair: Repair, dry_run: bool, yes: bool) -> None:
    if dry_run or (run.is_interactive and not yes):
        _show_edits(run, run.memory.correct(repair, dry_run=True), "Would correct")
        if dry_run:
            return
        typer.confirm("\nWrite it?", abort=True)
    _show_edits(run, run.memory.correct(repair, dry_run=False), "Corrected")
    if not run.wants_json:
        key = short(repair.id)
        screen.hint(
            f"`pitfall repairs revert {key}` undoes it;"
            f" `pitfall repairs done {key}` marks it as repaired."
        )


def _show_edits(run: Invocation, edits: Sequence[FileEdit], verb: str) -> None:
    if not run.answered(list(map(edit_row, edits))):
        for edit in edits:
            screen.say((f"{verb} ", GOOD), edit.path)
            screen.diff(edit.diff)


def _done(run: Invocation, repair: Repair) -> None:
    change = run.memory.mark_repaired(repair)
    lessons = [file.id for file in change.files]
    if not run.answered({"id": repair.id, "change": change.id, "lessons": lessons}):
        screen.say(("Repaired: ", GOOD), repair.title)
        screen.hint(
            f"Resolved {counted(len(lessons), 'lesson')}. `pitfall repairs` shows whether it stays"
            " away, and `pitfall undo` takes this back."
        )
