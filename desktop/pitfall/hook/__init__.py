"""The door that harnesses call. Whatever happens, it answers validly and in time, and exits 0."""

import gc
import json
import sys
from typing import NoReturn

from pitfall.harnesses import NAMES, adapter
from pitfall.harnesses.adapters import generic
from pitfall.harnesses.command_hooks import CommandHooks
from pitfall.harnesses.fields import Json, parse, text
from pitfall.harnesses.interface import Harness
from pitfall.hook import events
from pitfall.hook.deadline import end_process, on_worker
from pitfall.hook.process import HookProcess
from pitfall.locations import store_root

USAGE = f"usage: pitfall-hook {'|'.join(NAMES)} [--store DIR]"


def handle(event: Json) -> str:
    """The text for the model, or "", for one `generic` event. It does not raise."""
    harness, root = generic.HARNESS, store_root()

    def work() -> str:
        payload = parse(json.dumps(event, default=str))
        return events.context_for(harness, events.receive(harness, root, payload))

    return events.guarded(harness, root, lambda: on_worker(events.DEADLINE, work))


def answer_served(root: str, arguments: Json, meta: Json) -> str:
    """What a command would print, for an event that came as a call of the MCP server's hook tool.

    For the server's main thread. It does not raise.
    """
    harness = adapter(text(arguments, "harness"))
    if not isinstance(harness, CommandHooks):
        return ""
    answer = events.answer(harness, root, harness.payload_of(arguments, meta), more=True)
    return json.dumps(answer) if answer else ""


def main() -> NoReturn:
    """`pitfall-hook HARNESS`: answers what comes on standard input."""
    sys.unraisablehook = lambda _: None  # the alarm can strike inside a finaliser
    gc.disable()  # collecting among the learner's imports costs milliseconds and frees nothing
    try:
        harness, root = _arguments(sys.argv[1:])
        if harness is None:
            print(USAGE, file=sys.stderr, flush=True)
        else:
            hook = HookProcess(harness, root, sys.stdin.buffer, sys.stdout.buffer)
            sys.stdout = sys.stderr  # one stray line would cost the model its context
            hook.serve()
    finally:
        end_process()


def _arguments(words: list[str]) -> tuple[Harness | None, str]:
    name, store, rest = "", "", iter(words)
    for word in rest:
        option, _, value = word.partition("=")
        if option == "--store":
            store = value or next(rest, "")
        elif not word.startswith("-"):
            name = name or word
    return adapter(name), store_root(store)
