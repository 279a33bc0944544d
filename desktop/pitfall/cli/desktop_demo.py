"""desktop and demo."""

import tempfile
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from pitfall import ui
from pitfall.cli import lessons, repairs, screen
from pitfall.cli.invocation import Invocation
from pitfall.cli.screen import BAD, CODE, DIM, GOOD, STRONG, WARY, Span, counted
from pitfall.records.errors import Unusable
from pitfall.records.text import clip
from pitfall.trials.demo_script import STORIES

if TYPE_CHECKING:
    from pitfall.trials.demo import Demo, Turn


def desktop(
    run: Invocation,
    screenshot: Annotated[
        str | None, Option(metavar="DIR", help="Save a PNG per tab there, and exit.")
    ] = None,
    install_launcher: Annotated[
        bool, Option("--install-launcher", help="Add the app to the system's menu, and exit.")
    ] = False,
) -> None:
    """Open the app."""
    from pitfall import launchers

    if install_launcher:
        done, path = "Added the app to the menu: ", launchers.install_launcher(run.root)
    else:
        _open_app(run.root, screenshot)
        done, path = "Saved a picture of each tab in ", screenshot or ""
    if path and not run.answered({"path": path}):
        screen.say((done, GOOD), (path, CODE))


def demo(run: Invocation) -> None:
    """See it learn from real failing commands, in a scratch store."""
    from pitfall.trials import demo as demonstration

    if "store" not in run.meta:
        run.meta["store"] = tempfile.mkdtemp(prefix="pitfall-demo-")
    with screen.progress("Running an agent's week") as progress:
        played = demonstration.run(run.root, progress)
    run.meta["project"] = played.folder
    learned = run.memory.select(None, None, ["pitfall"])
    learned.sort(key=lambda lesson: -lesson.tally.occurrences)
    places = {"store": played.root, "project": played.folder, "briefing": played.briefing}
    if run.answered(places | {"lessons": lessons.rows(run, learned)}):
        return
    _tell_the_story(played)
    screen.title(f"What it learned in {counted(len(played.sessions), 'session')}")
    lessons.listing(run, learned, indent=2)
    screen.title("What the next session is told")
    screen.say(played.briefing, indent=2)
    screen.title("What to fix for good")
    repairs.listing(run.memory.repairs(None, 1), run.project_names)
    screen.title("Look around")
    screen.say(
        f"Waiting for your ruling: {counted(len(run.memory.disputes()), 'conflict')}.", indent=2
    )
    commands = ("repairs", "session", "review", "conflicts", "summary week", "usage")
    screen.table([[(f'pitfall --store "{played.root}" {x}', CODE)] for x in commands], indent=2)
    screen.hint("\nYour own store was not touched. `pitfall connect` starts the real thing.")
    if ui.has_display():
        _open_app(played.root, None)


def _open_app(root: str, screenshot: str | None) -> None:
    try:
        if code := ui.run(root, screenshot):
            raise typer.Exit(code)
    except ImportError as error:
        raise Unusable(
            f"Qt cannot be loaded ({error}). Install its system libraries; see docs/install.md."
        ) from error


def _tell_the_story(played: "Demo") -> None:
    screen.say(("A scripted agent works on a small project. The commands are really run.", STRONG))
    for number, story in STORIES.items():
        screen.title(f"Session {number}: {story}")
        screen.table([[_turn(turn)] for turn in played.sessions[number - 1]], indent=2)


def _turn(turn: "Turn") -> list[Span]:
    last_line = clip(turn.output.strip().rpartition("\n")[2], 200)
    spans: list[Span] = [("$ ", DIM), turn.command]
    if last_line:
        spans.append((f"\n  {last_line}", BAD if turn.exit_code else GOOD))
    return [*spans, (turn.hint and f"\n  {turn.hint}", WARY)]
