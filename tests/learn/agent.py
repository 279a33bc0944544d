"""Short ways to write what an agent did, and to ask the learner what it makes of that."""

import tempfile
from functools import cache
from typing import NamedTuple

from pitfall.learn import remedies
from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.cures import cure_in
from pitfall.learn.episodes import Attempt
from pitfall.learn.failure.diagnosis import diagnose
from pitfall.memory import rulebook
from pitfall.memory.capture.trail import Trail
from pitfall.records import times
from pitfall.records.call import Call


@cache
def shipped_rules():
    with tempfile.TemporaryDirectory() as root:
        return rulebook.load(root)


def ran(command, output="", code=0, shell="bash", **arguments):
    return Call("", shell, {"command": command, **arguments}, output, code)


def fails(command, output, code=1, **more):
    return ran(command, output, code, **more)


def times_out(command, output="command timed out after 10012 milliseconds", **more):
    return ran(command, output, 124, **more)


def used(tool, path, error="", **arguments):
    return Call("", tool, {"file_path": path, **arguments}, error, is_error=bool(error))


class Learned(NamedTuple):
    text: str
    calls: list[int]
    reason: str
    concerns: list[str]
    portable: bool
    is_proven: bool


def learned(calls, passed_in=None):
    """The cure of each failure whose job passed later, by the failure's position."""
    trail, found = Trail(), {}
    for number, call in enumerate(calls):
        call = call._replace(id=str(number), cwd=call.cwd or "/shop", root="/shop")
        call = call._replace(time=times.now())
        parsed = parse_call(call)
        for episode, *_ in trail.follow(
            Attempt(call, parsed, diagnose(call, parsed, shipped_rules()))
        ):
            if cure := episode.retries and cure_in(episode.retries, passed_in or {}):
                fix = cure.fix
                concerns = remedies.concerns(fix, episode.failed.parsed.text, lambda _: True)
                found[int(episode.failed.call.id)] = Learned(
                    remedies.worded(fix),
                    list(map(int, cure.calls)),
                    fix.reason,
                    [concern.reason for concern in concerns],
                    fix.portable,
                    fix.standing == "proven",
                )
    return found
