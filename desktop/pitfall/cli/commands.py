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
        "demo": "desktop_demo", "desktop": "desktop_demo", "connect": "connect",
        "disconnect": "connect", "doctor": "connect", "config": "settings",
        "project": "settings", "uninstall": "connect",
    },
    "Look": {
        "list": "read", "search": "read", "show": "read", "brief": "read",
        "evidence": "evidence", "summary": "reports", "usage": "reports",
        "repairs": "repairs", "session": "session",
    },
    "Change": {
        "save": "edit", "edit": "edit", "resolve": "edit", "mute": "edit",
        "activate": "edit", "wrong-fix": "edit", "merge": "edit",
        "forget": "edit", "guard": "guard",
    },
    "For a team": {
        "share": "team", "unshare": "team", "trust": "team", "promote": "team", "demote": "team",
    },
    "Judge": {
        "review": "review", "conflicts": "conflicts", "adjudicate": "conflicts",
        "audit": "audit", "undo": "audit",
    },
    "Bring in and take out": {"mine": "mine_import", "import": "mine_import", "export": "reports"},
    "For models and scripts": {"tool": "mcp_tool", "mcp": "mcp_tool", "replay": "replay"},
}  # fmt: skip
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}
_HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


class _Command(TyperCommand):
    context_class = Invocation


class _Group(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _MODULES:
            close = get_close_matches(cmd_name, _MODULES, 1)
            hint = f" Did you mean `{close[0]}`?" if close else ""
            ctx.fail(f"There is no command {cmd_name[:60]!r}.{hint}")
        functions = vars(import_module(f"pitfall.cli.{_MODULES[cmd_name]}"))
        name, app = cmd_name.replace("-", "_"), _app()
        app.command(cmd_name, cls=_Command)(functions.get(f"{name}_") or functions[name])  # list_
        return _built(app)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _MODULES))
        for section, names in SECTIONS.items():
            with formatter.section(section):
                helps = {name: self.get_command(ctx, name).help.split("\n")[0] for name in names}
                formatter.write_dl([(name.ljust(width), text) for name, text in helps.items()])


def group() -> Any:
    app = _app(cls=_Group)
    app.callback(invoke_without_command=True, context_settings=_HELP)(_pitfall)
    return _built(app)


def _app(**more: Any) -> typer.Typer:
    return typer.Typer(add_completion=False, rich_markup_mode=None, **more)


def _built(app: typer.Typer) -> Any:
    command = typer.main.get_command(app)
    command.params += shared_options()
    return command


def _pitfall(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Long-term failure memory for coding agents. New here? Try `pitfall demo`."""
    if version or not context.invoked_subcommand:
        print(f"pitfall {__version__}" if version else context.get_help())
        raise typer.Exit
