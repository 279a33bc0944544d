"""config and project."""

from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation
from pitfall.cli.screen import DIM, GOOD, STRONG, WARY, Cell, counted, short
from pitfall.records.errors import NotFound
from pitfall.records.project import Project
from pitfall.store.disk.settings import GROUPS, Setting, setting_named

_MODES = {
    "normal": "it learns, and may lend fixes that name nothing of it.",
    "isolated": "it learns, and lends nothing to other projects.",
    "ignored": "nothing is captured or told there.",
}


def config(
    run: Invocation,
    name: Annotated[str | None, Argument(help="A setting; else all are listed.")] = None,
    value: Annotated[str | None, Argument(help="Its new value.")] = None,
    reset: Annotated[bool, Option("--reset", help="Restore its default.")] = False,
) -> None:
    """List the settings, print one, or change one."""
    if reset and (name is None or value is not None):
        run.fail("--reset takes a setting's name and no value")
    if name is None:
        run.warn_of_skipped_files()
        if not run.answered(run.memory.settings):
            _list_settings(run.memory.settings)
        return
    setting, changes = setting_named(name), reset or value is not None
    if changes:
        run.memory.configure({setting.name: value})
    current = run.memory.settings[setting.name]
    if not run.answered({setting.name: current}):
        screen.say((f"{setting.name} is now " if changes else "", GOOD), _written(current))


def project(
    run: Invocation,
    action: Annotated[
        Literal["normal", "isolated", "ignored", "link", "unlink", "forget"] | None,
        Argument(help="This project's mode, or what to do with it; else all are listed."),
    ] = None,
    other: Annotated[
        str | None, Argument(help="For link: the name, id or former folder of the one to join.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Forget without asking.")] = False,
) -> None:
    """List projects; isolate, ignore, link or forget this one."""
    if (action == "link") != (other is not None):
        run.fail("link takes the project to join, and no other action does")
    if action is None:
        _list_projects(run)
    elif action == "forget":
        _forget(run, yes)
    elif action == "link" or action == "unlink":
        _relink(run, other)
    else:
        if run.project.mode != action:
            run.memory.set_mode(run.project, action)
        if not run.answered(_row(run, run.project._replace(mode=action))):
            screen.say((f"{run.project.name} is {action}: ", GOOD), _MODES[action])


def _relink(run: Invocation, other: str | None) -> None:
    if other is None:
        now = run.memory.unlink(run.folder)
        said = f"{run.folder} is now a project of its own."
    else:
        now = run.memory.link(run.project, other)
        said = f"{run.project.name} has joined {now.name}."
    if not run.answered(_row(run, now)):
        screen.say((said, GOOD))
        screen.hint("`pitfall undo` takes that back.")


def _written(value: object) -> str:
    return f"[{', '.join(value)}]" if isinstance(value, list) else str(value).lower()


def _list_settings(values: dict[str, Any]) -> None:
    def line(setting: Setting) -> list[Cell]:
        value, is_default = _written(values[setting.name]), values[setting.name] == setting.default
        default = "" if is_default else f" Default: {_written(setting.default)}."
        style = "" if is_default else f"{STRONG} {WARY}"
        return [f"  {setting.name}", (value, style), (setting.description + default, DIM)]

    rows: list[list[Cell]] = []
    for group, settings in GROUPS.items():
        rows += [[(group, STRONG), "", ""], *map(line, settings), ["", "", ""]]
    screen.table(rows)
    screen.hint("`pitfall config NAME VALUE` changes one.")


def _row(run: Invocation, known: Project) -> dict[str, Any]:
    return {
        "id": known.id,
        "name": known.name,
        "mode": known.mode,
        "lessons": run.memory.count([known.id]),
        "folder": run.memory.folder_of(known),
    }


def _list_projects(run: Invocation) -> None:
    rows = sorted(
        (_row(run, x) for x in run.memory.projects().values()), key=lambda row: row["name"]
    )
    if run.answered(rows):
        return
    if not rows:
        screen.say("No project is known yet.")
        return
    screen.table(
        (
            [
                (short(row["id"]), DIM),
                (row["name"], STRONG if row["id"] == run.project.id else ""),
                (row["mode"], "" if row["mode"] == "normal" else WARY),
                f"{row['lessons']:>7}",
                row["folder"] or ("not on this machine", DIM),
            ]
            for row in rows
        ),
        ("ID", "NAME", "MODE", "LESSONS", "FOLDER"),
    )


def _forget(run: Invocation, yes: bool) -> None:
    doomed = run.project
    count = counted(run.memory.count([doomed.id]), "lesson")
    if doomed.id not in run.memory.projects():
        raise NotFound(f"Nothing is known of {doomed.name}. `pitfall project` lists the projects.")
    if not yes:
        if not run.is_interactive:
            run.fail(f"This erases {doomed.name} and its {count} for good; add --yes to confirm")
        screen.say(f"This erases {doomed.name}: {count}, with their history and evidence.")
        typer.confirm("Erase for good?", abort=True)
    run.memory.forget_project(doomed)
    if not run.answered({"forgotten": [doomed.id]}):
        screen.say((f"Forgot {doomed.name} and its {count}.", GOOD))
