"""Which commands there are. Only the one that runs is imported, which keeps the start quick."""

from difflib import get_close_matches
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from pitfall import __version__
from pitfall.cli.invocation import Invocation, shared_options

# By section of the help: each command, and the module that has a function of that name.
SECTIONS = {
    "Set up": {
        "demo": "showing", "desktop": "showing", "connect": "connecting",
        "disconnect": "connecting", "doctor": "connecting", "config": "settings",
        "project": "settings", "uninstall": "connecting",
    },
    "Look": {
        "list": "browsing", "search": "browsing", "show": "browsing", "brief": "browsing",
        "summary": "reporting", "usage": "reporting",
    },
    "Change": {
        "save": "changing", "edit": "changing", "resolve": "changing", "mute": "changing",
        "activate": "changing", "wrong-fix": "changing", "merge": "changing",
        "promote": "changing", "forget": "changing",
    },
    "Judge": {
        "conflicts": "judging", "adjudicate": "judging", "audit": "auditing", "undo": "auditing",
    },
    "Bring in and take out": {"mine": "learning", "import": "learning", "export": "reporting"},
    "For models and scripts": {"tool": "serving", "mcp": "serving", "replay": "replaying"},
}  # fmt: skip
_PLACES = {
    name: (section, module)
    for section, modules in SECTIONS.items()
    for name, module in modules.items()
}


class _Command(TyperCommand):
    context_class = Invocation


class _Group(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_PLACES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _PLACES:
            close = get_close_matches(cmd_name, _PLACES, 1)
            hint = f" Did you mean `{close[0]}`?" if close else ""
            ctx.fail(f"There is no command {cmd_name[:60]!r}.{hint}")
        section, module = _PLACES[cmd_name]
        functions, name = vars(import_module(f"pitfall.cli.{module}")), cmd_name.replace("-", "_")
        app = typer.Typer(add_completion=False)
        declare = app.command(cmd_name, cls=_Command, rich_help_panel=section)
        declare(functions.get(f"{name}_") or functions[name])  # `list_`, `import_`
        command = typer.main.get_command(app)
        command.params += shared_options()
        return command


def group() -> Any:
    app = typer.Typer(cls=_Group, add_completion=False)
    app.callback(invoke_without_command=True, context_settings=_HELP)(_pitfall)
    command = typer.main.get_command(app)
    command.params += shared_options()
    return command


_HELP = {"help_option_names": ["--help", "-h"]}


def _pitfall(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Long-term failure memory for coding agents. New here? Try `pitfall demo`."""
    if version or not context.invoked_subcommand:
        print(f"pitfall {__version__}" if version else context.get_help())
        raise typer.Exit
