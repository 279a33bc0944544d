"""The commands `tool` and `mcp`, by which scripts and models call the tools."""

import json
import sys
from functools import partial
from typing import Annotated

from typer import Argument, Option

from pitfall import tools
from pitfall.cli import screen
from pitfall.cli.invocation import Invocation, print_json, text_or_input
from pitfall.hook import answer_served
from pitfall.hook.deadline import THREAD_TURN_SECONDS
from pitfall.records.errors import PitfallError
from pitfall.tools.server import Server


def tool(
    run: Invocation,
    name: Annotated[str | None, Argument(help="A tool; else all are listed.")] = None,
    arguments: Annotated[
        str, Argument(metavar="[JSON]", help="Its arguments, as an object; - reads them.")
    ] = "{}",
    session: Annotated[
        str, Option(metavar="ID", help="The session to act for.", show_default=False)
    ] = "",
) -> None:
    """Call one tool as a model would, and print its result."""
    if name is None:
        declared = tools.declared(run.memory.settings)
        if not run.answered(declared):
            screen.table([(x["name"], screen.STRONG), x["description"]] for x in declared)
        return
    arguments = text_or_input(arguments)
    try:
        given = json.loads(arguments)
    except (ValueError, RecursionError) as error:
        run.fail(f"The arguments are not JSON ({error}). Mind the shell's quoting, or pipe to -")
    if not isinstance(given, dict):
        run.fail('The arguments must be a JSON object, like {"query": "pytest"}')
    result = run.memory.call_tool(name, given, session, run.folder)
    if sys.stdout.isatty() and not run.wants_json:
        screen.verbatim(json.dumps(result, indent=2, ensure_ascii=False))
    else:
        print_json(result)
    if tools.has_failed(result):
        raise PitfallError(result.get("error") or result["message"])


def mcp(run: Invocation) -> None:
    """Serve the tools over MCP, on standard input and output."""
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    Server(run.root, run.folder, partial(answer_served, run.root)).serve()
