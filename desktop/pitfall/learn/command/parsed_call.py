"""A call of any tool as a list of jobs."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from pitfall.learn.command import places, programs, shell
from pitfall.learn.command.job import Job, is_assignment
from pitfall.learn.command.programs import names, program
from pitfall.learn.command.read_job import read_job
from pitfall.learn.command.words import file_name
from pitfall.records.call import NOTEBOOK_TOOLS, Call, runs_commands
from pitfall.records.text import head_and_tail

MAX_COMMAND = 6000
_MAX_NESTING, _MAX_JOBS, _MAX_WORDS = 4, 600, 3000
_MAX_PLACE = 1000
_TARGETS = ("file_path", "notebook_path", "path", "url", "pattern", "query")
_FOLDERS = ("workdir", "cwd", "directory", "dir_path")
_KEYWORDS = names("if then else elif do while until ! try catch finally time")
# Arguments that describe one task, as opposed to choosing how the tool behaves.
_PROSE = names("description justification explanation instruction reason thought prompt")
_Jobs = tuple[tuple[Job, ...], tuple[Job, ...]]


class ParsedCall(NamedTuple):
    tool: str
    text: str  # the command, shortened if long; for another tool, its arguments as JSON
    jobs: tuple[Job, ...]
    switches: tuple[str, ...] = ()  # short arguments such as `timeout=600`
    powershell: bool = False
    start: str = ""  # the place where the shell was
    inner: tuple[Job, ...] = ()  # those inside `$(...)` or a wrapped shell, and bare assignments
    is_remote: bool = False  # some of it runs on another machine or in a container

    @property
    def is_shell(self) -> bool:
        return runs_commands(self.tool)

    @property
    def misplaced(self) -> list[str]:
        """Paths written as if the shell were at the root, although it was left below it."""
        if not self.start or places.is_absolute(self.start) or not self.jobs:
            return []
        first, top = self.jobs[0], self.start.partition("/")[0]
        if first.name == "cd":
            return [word for word in first.operands if not places.is_absolute(word)]
        words = (word for job in self.jobs for word in (*job.operands, job.script))
        return [word for word in words if f"{word.removeprefix('./')}/".startswith(f"{top}/")]

    @property
    def only_looks(self) -> bool:
        return all(job.activity in programs.IDLE for job in self.jobs)


def command_of(tool: str, arguments: Mapping[str, Any]) -> str:
    """What evidence and examples keep of a call's arguments."""
    if not runs_commands(tool):
        return json.dumps(arguments, ensure_ascii=False)
    return head_and_tail(_whole_command(arguments), MAX_COMMAND)


def _whole_command(arguments: Mapping[str, Any]) -> str:
    command = arguments.get("command") or arguments.get("cmd") or arguments.get("code") or ""
    if isinstance(command, list):
        command = " ".join(json.dumps(word) if " " in str(word) else str(word) for word in command)
    return str(command)


def arguments_of(tool: str, command: str) -> dict[str, Any]:
    """The reverse of `command_of`, as far as a clipped or hand-edited text allows."""
    if runs_commands(tool):
        return {"command": command}
    try:
        arguments = json.loads(command)
    except ValueError:
        return {}
    return arguments if isinstance(arguments, dict) else {}


def parse_call(call: Call) -> ParsedCall:
    tool, arguments, root = call.tool, call.arguments, call.root
    text = command_of(tool, arguments)
    if not runs_commands(tool):
        return ParsedCall(tool, text, (_tool_job(tool, arguments),), _switches(arguments, _TARGETS))
    powershell = tool in ("pwsh", "powershell", "cmd") or shell.looks_like_powershell(text)
    start = places.place_of(call.cwd, root) if root else ""
    chosen = next((str(arguments[name]) for name in _FOLDERS if arguments.get(name)), "")
    folder = places.first_move(start, chosen, root) if chosen else start
    whole = _whole_command(arguments)
    script, cell = _cell(whole) if tool in NOTEBOOK_TOOLS else (whole, ())
    jobs, inner = _shell_jobs(script, powershell, folder, root, _MAX_NESTING)
    return ParsedCall(
        tool,
        text,
        tuple(_with_scratch(job, call.made) for job in (*jobs, *cell)),
        _switches(arguments, ("command", "cmd", "code", *_FOLDERS)),
        powershell,
        "" if chosen else start,
        inner,
        any("remote" in each.traits for job in jobs for each in (*job.wrappers, job)),
    )


def parse_command(command: str, powershell: bool = False) -> ParsedCall:
    """A command by itself, as if it were run in a project's root."""
    return parse_call(Call("", "pwsh" if powershell else "bash", {"command": command}))


def _with_scratch(job: Job, made: tuple[str, ...]) -> Job:
    runs = (job.launcher[-1], *job.operands[:1]) * (job.activity in ("run", "test", "start"))
    is_scratch = any(
        file_name(word) in made or word[:1] == "$" or places.is_temporary(word)
        for word in (job.launcher[0], *runs)
    )
    return job._replace(is_scratch=is_scratch or places.is_temporary(job.folder))


def _switches(arguments: Mapping[str, Any], but: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        f"{name}={json.dumps(value) if name not in _PROSE and _is_switch(name, value) else '…'}"
        for name, value in arguments.items()
        if name not in but
    )


def _is_switch(name: str, value: object) -> bool:
    if not isinstance(value, str):
        return isinstance(value, int | float)
    is_content = any(word in name.lower() for word in ("old", "new", "content", "text"))
    return (
        not is_content
        and 0 < len(value) <= 30
        and value.isprintable()
        and " " not in value
        and not places.is_absolute(value)
    )


def _tool_job(tool: str, arguments: Mapping[str, Any]) -> Job:
    targets = tuple(str(arguments[name]) for name in _TARGETS if arguments.get(name))
    traits = programs.traits_of(program("(tool)").rows, [tool.rpartition("__")[2]])
    job = Job(tool, programs.activity_in(traits), launcher=(tool,), operands=targets)
    if job.activity != "write":
        return job
    written = (arguments.get(name) for name in ("new_string", "new_str", "content"))
    return job._replace(writes=targets, body=next((t for t in written if isinstance(t, str)), ""))


def _cell(code: str) -> tuple[str, tuple[Job, ...]]:
    """A notebook cell's `!command` lines, and the rest of it as one piece of inline Python."""
    lines = [line.strip() for line in code.replace("\\\n", " ").splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")]
    commands = [line[1:].replace("env ", "export ", 1) for line in lines if line[0] in "!%"]
    python = read_job(shell.Command(("python", "-"), ("python", "-"), body=code))
    return "\n".join(commands), () if len(commands) == len(lines) else (python,)


@lru_cache(maxsize=64)
def _shell_jobs(text: str, powershell: bool, start: str, root: str, nesting: int) -> _Jobs:
    """The jobs of a command line that starts in the place `start`, and those inside `$(...)`."""
    jobs: list[Job] = []
    inner: list[Job] = []
    folders: dict[tuple[int, ...], str] = {(): start}  # a `cd` lasts as long as its subshell
    here_string, has_moved, launchers = "", False, dict[str, str]()
    for command in shell.split(text, powershell):
        around = (command.subshells[:depth] for depth in range(len(command.subshells), -1, -1))
        folder = next(folders[scope] for scope in around if scope in folders)
        for inside in command.substitutions:
            if not _is_too_much(inner):
                inner += chain(*_nested(inside, powershell, folder, root, nesting))
        if _is_too_much(inner) or _is_too_much(jobs):
            return (*jobs, read_job(shell.UNREAD)), tuple(inner)
        is_kept = command.words[1:2] == ("=",)  # in a variable, which is then piped
        if command.typed[-1 if is_kept else 0].startswith(("@'", '@"')):
            here_string = command.words[-1 if is_kept else 0]
            continue
        variables, command = _without_variables(command, powershell)
        command = _expanded(command, launchers)
        if not command.words:
            launchers |= (word.partition("=")[::2] for word in variables)
            inner += [Job("", "nothing", variables=variables, traits=names("safe"))][
                : len(variables)
            ]
            continue
        if here_string and command.joiner == "|":
            command = command._replace(body=here_string, joiner=";")
        job, here_string = _placed(read_job(command), variables, folder, root), ""
        if "moves" in job.traits:
            to = command.words[-1] if command.words[1:] else "~"
            move = places.moved if has_moved else places.first_move
            folder = start if to == "-" else move(folder, to, root)[:_MAX_PLACE]
            folders[command.subshells], has_moved = folder, True
            job = job._replace(name="cd", launcher=("cd",), arguments=(), operands=(to,))
            job = job._replace(folder=folder)
        if "shell" in job.traits and job.body:
            code = " ".join((job.body, *job.arguments))
            opened, within = _nested(code, "windows" in job.traits, job.folder, root, nesting)
            inner += within
            if opened and not (job.wrappers or variables or job.writes or command.body):
                jobs += (opened[0]._replace(joiner=job.joiner), *opened[1:])
                continue
            inner += opened
        jobs.append(job)
    return tuple(jobs), tuple(inner)


def _is_too_much(jobs: list[Job]) -> bool:
    """Past this, the rest of a command line is left unread."""
    return len(jobs) > _MAX_JOBS or sum(len(job.typed) for job in jobs) > _MAX_WORDS


def _nested(text: str, powershell: bool, start: str, root: str, nesting: int) -> _Jobs:
    """The jobs of a substitution or a wrapped shell. What is nested too deep is left unread."""
    if not nesting:
        return (read_job(shell.UNREAD),), ()
    return _shell_jobs(text, powershell, start, root, nesting - 1)


def _placed(job: Job, variables: tuple[str, ...], folder: str, root: str) -> Job:
    """`go -C api test` is `go test` in `api`."""
    for each in (*job.wrappers, job):
        words, options = each.arguments, program(each.name).facts["folder"]
        at = next((at for at, word in enumerate(words[:-1]) if word in options), None)
        if at is None or "--" in words[:at]:
            continue
        folder = places.moved(folder, words[at + 1], root)
        if each is job:
            job = job._replace(
                arguments=words[:at] + words[at + 2 :],
                operands=tuple(word for word in job.operands if word != words[at + 1]),
                past_verb=job.past_verb - 2 * (at < job.past_verb),
            )
    return job._replace(variables=variables, folder=folder)


def _without_variables(
    command: shell.Command, powershell: bool
) -> tuple[tuple[str, ...], shell.Command]:
    """Takes keywords and `A=1` off the front. Setting a variable for good becomes `export`."""
    words, typed = command.words, command.typed
    if words[0].lower().startswith(("$env:", "[console]::", "$outputencoding")):
        if "=" in "".join(words[:2]):
            assignment = re.sub(r"(?i)^\$env:", "", "".join(words))
            return (), command._replace(words=("export", assignment), typed=("", *typed))
    elif words[0].startswith("$") and words[1:2] == ("=",):
        words, typed = words[2:], typed[2:]
    at = 0
    while at < len(words) and (is_assignment(words[at]) or words[at] in _KEYWORDS):
        at += 1
    variables = tuple(word for word in typed[:at] if is_assignment(word))
    if at < len(words) and _is_expression(typed[at], powershell):
        at = len(words)
    return variables, command._replace(words=words[at:], typed=typed[at:])


def _expanded(command: shell.Command, values: Mapping[str, str]) -> shell.Command:
    """`$py -m pytest` or `$bin/pytest` as what it runs, if the same call set that variable."""
    name, slash, rest = "".join(command.words[:1]).partition("/")
    value = values.get(name[1:].strip("{}"), "").strip("'\"") if name[:1] == "$" else ""
    if not value or any(sign in value.removeprefix("$HOME/") for sign in "$`'\"\\"):
        return command
    words = tuple(f"{value}{slash}{rest}".split())
    return command._replace(words=words + command.words[1:], typed=words + command.typed[1:])


def _is_expression(first: str, powershell: bool) -> bool:
    """PowerShell computing a value, or what follows a parenthesis, rather than a program."""
    if "/" in first or "\\" in first or program(first.lower()).rows:
        return False
    return first[0] in ("$[-.,@'\"+" if powershell else "[-.,@+") or first[0].isdigit()
