"""Starting the processes that the trials kill, stop and starve."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from subprocess import PIPE

from pitfall.harnesses.launching import hook_command
from pitfall.memory.opening import open_store
from tests.faults.checks import CHECKOUT


def writer_command(*arguments):
    return [sys.executable, "-m", "tests.faults.writer", *map(str, arguments)]


def run_writer(*arguments, before=()):
    command = [*before, *writer_command(*arguments)]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=120)


@contextmanager
def running(command):
    with subprocess.Popen(command, cwd=CHECKOUT, stdin=PIPE, stdout=PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def crowd(root, size, rounds):
    """Yields a function that says whether they are all done. Checks that nothing was lost."""
    with ExitStack() as stack:
        commands = (writer_command("keep_writing", root, f"w{n}", rounds) for n in range(size))
        writers = [stack.enter_context(running(command)) for command in commands]
        yield lambda: all(writer.poll() is not None for writer in writers)
        assert [writer.wait() for writer in writers] == [0] * size
    with open_store(root) as store:
        assert store.lessons.count(kinds=["note"]) == 1 + size * rounds
        assert store.lessons.get("pytest").tally.occurrences == 1 + size * rounds
        assert store.lessons.get("note").context == str(size * rounds)


def start(folder, session="s1"):
    return {"event": "start", "session": session, "cwd": str(folder)}


def call(folder, command, output="", exit_code=0, session="s1"):
    details = {"tool": "bash", "arguments": {"command": command}, "output": output}
    return {**start(folder, session), "event": "call", "exit_code": exit_code, **details}


def not_found(folder, program="jest", session="s1"):
    return call(folder, program, f"bash: {program}: command not found", 127, session)


def run_hook(root, *events, before=()):
    """The context for each event, from one hook process that must end well."""
    lines = "".join(json.dumps(event) + "\n" for event in events)
    command = [*before, *hook_command("generic", str(root))]
    done = subprocess.run(command, input=lines.encode(), capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    answers = [json.loads(line)["context"] for line in done.stdout.splitlines()]
    assert len(answers) == len(events)
    return answers


def teach(root, folder, session="taught"):
    """One session that finds `jest` missing and gets past it."""
    fixed = call(folder, "npx jest", "3 passed", session=session)
    run_hook(root, start(folder, session), not_found(folder, session=session), fixed)
