"""Short ways to write a call, and to ask what is made of it."""

import tempfile
from functools import cache

from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.failure.diagnosis import diagnose
from pitfall.memory import rulebook
from pitfall.records.call import Call


@cache
def shipped_rules():
    with tempfile.TemporaryDirectory() as root:
        return rulebook.load(root)


def ran(command, output="", code=0, tool="bash"):
    return Call("", tool, {"command": command}, output, code)


def fails(command, output, code=1, tool="bash"):
    return ran(command, output, code, tool)


def refused(tool, output, **arguments):
    return Call("", tool, arguments, output, is_error=True)


def diagnosed(call, rules=None):
    return diagnose(call, parse_call(call), rules or shipped_rules())


def named(value):
    """A test's id."""
    return str(value.arguments.get("command", value.tool)) if isinstance(value, Call) else ""
