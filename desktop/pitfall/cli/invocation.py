"""What every command gets: the store, the project, and the choice between JSON and plain output."""

import json
import os
import sys
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pitfall.cli.screen import warn
from pitfall.locations import store_root
from pitfall.records.errors import NotFound, Refused

if TYPE_CHECKING:
    from pitfall.front import Memory
    from pitfall.records.lesson import Lesson
    from pitfall.records.project import Project

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, or their beginnings.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]

_MAX_INPUT = 1024 * 1024
_MAX_WARNINGS = 5


def shared_options() -> list[Any]:
    """Accepted before the command and after it. Their values go to the context's `meta`."""

    def keep(context: typer.Context, option: typer.CallbackParam, value: object) -> None:
        if value == "":  # an unset shell variable, most likely; the default would be a surprise
            raise typer.BadParameter("it is empty; name a folder")
        if value:
            context.meta[str(option.name)] = value

    def option(flag: str, text: str, metavar: str | None = None) -> Any:
        return typer.Option(flag, help=text, metavar=metavar, callback=keep, expose_value=False)

    def declaration(
        json: Annotated[bool, option("--json", "Report as JSON.")] = False,
        project: Annotated[
            str | None, option("--project", "A project's folder or name.", "DIR")
        ] = None,
        store: Annotated[
            str | None, option("--store", "Instead of $PITFALL_HOME or ~/.pitfall.", "DIR")
        ] = None,
    ) -> None: ...

    app = typer.Typer(add_completion=False)
    app.command()(declaration)
    return list(typer.main.get_command(app).params)


class Invocation(typer.Context):
    @property
    def wants_json(self) -> bool:
        return "json" in self.meta

    @property
    def is_interactive(self) -> bool:
        streams = (sys.stdin, sys.stdout)
        return not self.wants_json and all(stream and stream.isatty() for stream in streams)

    @property
    def root(self) -> str:
        return store_root(self.meta.get("store"))

    @cached_property
    def memory(self) -> "Memory":
        from pitfall.front import Memory  # `mcp` and `--version` start sooner without the core

        memory = self.with_resource(Memory(self.root))
        memory.refresh()
        return memory

    @cached_property
    def project_names(self) -> dict[str, str]:
        return {key: project.name for key, project in self.memory.projects().items()}

    @cached_property
    def project(self) -> "Project":

        return self.memory.project(os.path.expanduser(self.meta.get("project", ".")))

    @property
    def named_project(self) -> "Project | None":
        """For the commands that cover every project unless `--project` narrows them."""
        return self.project if "project" in self.meta else None

    @property
    def folder(self) -> str:

        named = os.path.expanduser(self.meta.get("project", "."))
        folder = named if os.path.isdir(named) else self.memory.folder_of(self.project)
        if folder is None:
            raise NotFound(f"{named} has no folder on this machine. Give --project a folder.")
        return os.path.abspath(folder)

    @property
    def place(self) -> str:
        """The folder that the command is run in, or "" for a project named by its name."""
        named = os.path.expanduser(self.meta.get("project", "."))
        return os.path.abspath(named) if os.path.isdir(named) else ""

    def lessons(self, ids: list[str]) -> list["Lesson"]:
        """Each one once, however often it is named."""
        return list({lesson.id: lesson for lesson in map(self.memory.lesson, ids)}.values())

    def answered(self, data: object) -> bool:
        """Prints `data` if JSON was asked for. Otherwise the plain output is to follow."""
        if self.wants_json:
            print_json(data)
        return self.wants_json

    def warn_of_skipped_files(self) -> None:

        problems = self.memory.skipped_files()
        for problem in problems[:_MAX_WARNINGS]:
            warn(f"Skipped {os.path.join(self.root, str(problem))}")
        if left_out := len(problems[_MAX_WARNINGS:]):
            warn(f"Skipped {left_out} more; `pitfall audit --verify` lists them.")


def harness_named(run: Invocation, name: str) -> str:
    from pitfall.harnesses import named

    try:
        return named(name.lower()).name
    except NotFound as error:
        run.fail(str(error))


def print_json(data: object) -> None:
    """ASCII, so that no console's code page can spoil it."""
    print(json.dumps(plain(data), indent=2))


def plain(value: object) -> Any:
    """Records as JSON objects rather than arrays."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, list | tuple) else value


def text_or_input(text: str) -> str:
    """`-` stands for standard input."""
    if text != "-":
        return text
    data = sys.stdin.buffer.read(_MAX_INPUT + 1)
    if len(data) > _MAX_INPUT:
        raise Refused("The input is larger than 1 MB. Shorten it.")
    if not data:
        raise Refused("Standard input is empty or closed. Pipe the text in, or give it for `-`.")
    return data.decode("utf-8-sig").replace("\r\n", "\n")
