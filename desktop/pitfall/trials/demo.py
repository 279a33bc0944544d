"""A scripted agent's week in a small project. Its commands really run, and really fail."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from pitfall.memory.briefing import render as briefing
from pitfall.memory.gate import Gate
from pitfall.memory.lessons import edit, save
from pitfall.memory.live import dispatch
from pitfall.memory.opening import open_store
from pitfall.memory.projects import project_at
from pitfall.memory.reports import summary_files
from pitfall.records import times
from pitfall.records.change import PERSON
from pitfall.records.errors import Refused, Unusable
from pitfall.store.disk import heartbeat
from pitfall.trials import demo_script

_HARNESS = "generic"
_KEPT_VARIABLES = ("SYSTEMROOT", "PATH", "LD_LIBRARY_PATH", "PYTHONHOME")  # Python may need them
_A_CALL, _BETWEEN_CALLS = timedelta(seconds=1), timedelta(seconds=20)


class Turn(NamedTuple):
    command: str
    output: str
    exit_code: int
    hint: str  # what the model was told right after it, or instead of running it


class Demo(NamedTuple):
    root: str
    folder: str  # the project's
    sessions: list[list[Turn]]
    briefing: str  # what the next session would get


def run(root: str, progress: Callable[[int, int, str], None] | None = None) -> Demo:
    """Fills the store `root`, which must be new or empty, and puts the project inside it."""
    if os.path.exists(root) and (not os.path.isdir(root) or os.listdir(root)):
        raise Refused(
            "The demo needs a new or empty folder, and {root} is not. Name another.", root=root
        )
    python, folder = _python(), Path(os.path.realpath(root), "shop")
    (folder / ".git").mkdir(parents=True)
    for name, text in demo_script.FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")

    def play(number: int) -> list[Turn]:
        days_ago, commands = demo_script.SESSIONS[number - 1]
        if progress:
            progress(number - 1, last, commands[0])
        session = _Session(root, folder, f"demo-{number}", days_ago, len(commands))
        session.tell("start")
        turns = [session.call(python, command) for command in commands]
        if number < last:  # the last one is still running
            session.tell("end")
        return turns

    last = len(demo_script.SESSIONS)
    sessions = list(map(play, range(1, last)))
    with open_store(root) as store:
        project = project_at(store, str(folder))
        for actor, draft, content, reason in demo_script.SAVED:
            lesson = draft._replace(content=content, project=draft.project or project.id)
            saved = save.save(store, lesson, actor, reason=reason).lesson
    sessions.append(play(last))
    with open_store(root) as store:
        edit.edit(store, saved, PERSON, demo_script.WHY, content=demo_script.CORRECTION)
        summary_files.catch_up(store)
        summary_files.write(store, "week")
        return Demo(root, str(folder), sessions, briefing.render(Gate(store, project)).text)


class _Session:
    def __init__(self, root: str, folder: Path, name: str, days_ago: int, calls: int) -> None:
        self._root, self._folder, self._name = root, folder, name
        self._time = datetime.now(UTC) - timedelta(days_ago) - (calls + 3) * _BETWEEN_CALLS

    def tell(self, kind: str, **more: Any) -> str:
        self._time += _A_CALL if kind == "call" else _BETWEEN_CALLS
        event: Any = {"event": kind, "session": self._name, "cwd": str(self._folder)}
        event |= {"harness": _HARNESS, "time": times.stamp(self._time), **more}
        heartbeat.beat(self._root, _HARNESS, "briefing" if kind == "start" else "event")
        return dispatch.handle(self._root, event)

    def call(self, python: str, command: str) -> Turn:
        arguments = {"command": command}
        if reason := self.tell("before", tool="bash", arguments=arguments):
            return Turn(command, "", 0, reason)
        output, code = _execute(python, command, self._folder)
        hint = self.tell("call", tool="bash", arguments=arguments, output=output, exit_code=code)
        return Turn(command, output, code, hint)


def _execute(python: str, command: str, folder: Path) -> tuple[str, int]:
    """Runs `[cd DIR &&] [NAME=VALUE] python ARGUMENTS` without a shell, as there may be none."""
    words = shlex.split(command)
    if words[0] == "cd":
        folder, words = folder / words[1], words[3:]
    start = words.index("python")
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment |= demo_script.ENVIRONMENT | dict(word.split("=", 1) for word in words[:start])
    ran = subprocess.run(
        [python, "-S", "-B", *words[start + 1 :]],  # -S: whatever is installed stays out of it
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    return ran.stdout, ran.returncode


def _python() -> str:
    if not getattr(sys, "frozen", False):
        folder, name = os.path.split(sys.executable)
        return os.path.join(folder, name.replace("pythonw", "python"))
    if found := shutil.which("py" if os.name == "nt" else "python3"):
        return found
    raise Unusable("The demo runs real Python commands, and Python is not on the PATH. Install it.")
