"""Reads a simple command as a job, by the table of programs."""

import re
from itertools import takewhile

from pitfall.learn.command import places, programs
from pitfall.learn.command.job import Job, is_assignment, is_option, program_name
from pitfall.learn.command.programs import Program, program
from pitfall.learn.command.shell import Command
from pitfall.learn.command.words import file_name, is_path, is_script, split_humps

_ASKS_ABOUT_ITSELF = ("--version", "-version", "-V", "--help", "-h", "/?")
_ONLY_IMPORTS = r"(?:import [\w., ]++[;\s]*+)++(?:print\([^()]*\)[;\s]*+)*+"
_PLAIN_WORD = r"[a-z][a-zA-Z_:-]*"
_MAX_WRAPPERS = 10


def read_job(command: Command) -> Job:
    """`command` starts with its program or a wrapper: the caller took variables off its front."""
    words, at, script = command.words, 0, ""
    wrappers: list[Job] = []
    while True:
        job, taken = _read_program(words[at:], command.body, bool(script))
        if "launches" not in job.traits or len(wrappers) == _MAX_WRAPPERS:
            break
        wrappers.append(job)
        at += taken
        script = words[at] if program(job.name).facts["inline"] and "-m" not in job.options else ""
    job = job._replace(
        launcher=words[:at] + job.launcher,
        typed=command.typed[: at + len(job.launcher)] + command.typed[at + taken :],
        script=script,
        writes=command.writes,
        joiner=command.joiner,
        background=command.background,
        wrappers=tuple(wrappers),
        stack=job.stack or next((x.stack for x in wrappers if x.stack), ""),
    )
    if "in-place" in job.traits:
        return job._replace(writes=job.operands[-1:], body=job.body or " ".join(job.operands))
    if job.activity == "write":
        paths = tuple(filter(is_path, job.operands)) or job.operands
        return job._replace(writes=job.writes or paths[:1])
    return job._replace(activity="write") if job.writes and job.activity in programs.IDLE else job


def _read_program(words: tuple[str, ...], body: str, is_run: bool) -> tuple[Job, int]:
    """The job of the first word, and how many words come before what it hands on."""
    known, is_file = _look_up(words[0], is_run)
    facts, launcher, arguments, taken = known.facts, words[:1], words[1:], 1
    plain = _plain_places(known, arguments)
    leading = arguments[: plain[0] + 1] if plain else arguments
    if inline := [at for at, word in enumerate(leading, 2) if word.lower() in facts["inline"]]:
        launcher = words[: inline[0]]
        taken = len(launcher) + (launcher[-1] != "-")
        body, arguments = "".join(words[len(launcher) : taken]) or body, words[taken:]
        plain = _plain_places(known, arguments)
    rows = known.rows_for([arguments[at] for at in plain[:4]])
    depth = max((len(row.verb) for row in rows), default=0)
    usual = programs.traits_of((row for row in rows if not row.conditions), ())
    if not depth and "unlisted" in usual and not (is_run and is_file):
        # Plain words right after a program are more likely its subcommand than files.
        first = [arguments[at] for at in plain[:1]] if known.rows else arguments[:2]
        depth = len(list(takewhile(re.compile(_PLAIN_WORD).fullmatch, first)))
        if depth == 2 and not first[1].isalpha():
            depth = 1  # a name, such as a branch's
    inner = None if inline else _launched_at(known, usual, arguments, plain, depth)
    own = arguments if inner is None else arguments[:inner]
    marks = ["1", "2"][: len(plain) - depth] + ["code"] * bool(body) + ["verb"] * bool(depth)
    spelled = (*launcher[1:], *own, *map(known.usual, own if facts["same"] else ()), body)
    traits = programs.traits_of(rows, spelled, marks)
    if inner is not None and traits & {"launches", "script-or-program"}:
        traits, arguments, taken = traits | {"launches"}, own, inner + 1
    else:
        traits = {trait.removesuffix("-or-program") for trait in traits - {"launches"}}
    places_of_verb = [at for at in plain[:depth] if at < len(arguments)]
    verb = " ".join(known.usual(arguments[at]) for at in places_of_verb)
    rest = [word for at, word in enumerate(arguments) if at not in places_of_verb]
    job = Job(
        name=program_name(words[0]),
        verb=verb.removeprefix("run ") if "script" in traits else verb,
        launcher=launcher,
        arguments=arguments,
        operands=tuple(word for word in rest if word.strip("-") and not is_option(word)),
        body=body,
        past_verb=max(places_of_verb, default=-1) + 1,
        targets=tuple(arguments[at] for at in plain[depth:] if at < len(arguments)),
        stack="".join(facts["stack"][:1]),
    )
    if is_file or "script" in traits:
        traits = _by_name(job, traits, words[0] if is_file else "")
    if "launches" not in traits and _is_question(job):
        may_act = "script" in traits or (job.operands and traits & programs.RISKS)
        traits = traits | {"probe"} if may_act else {"probe", "read-only"}
    if any(word.partition("=")[0] in facts["folder"] for word in job.options):
        traits.add("placed")
    return job._replace(activity=programs.activity_in(traits), traits=frozenset(traits)), taken


def _look_up(word: str, is_run: bool) -> tuple[Program, bool]:
    """What the table knows of a word, and whether the word is rather a file of someone's own."""
    if is_script(word):
        known = program(file_name(word).lower())
        return known, not known.rows
    known = program(program_name(word))
    is_near = ("/" in word or "\\" in word) and word[0] != "@" and not places.is_absolute(word)
    # `.venv/bin/pytest` is pytest, but `./test` is not the shell's `test`.
    if (is_run or is_near) and not known.facts["stack"]:
        return program(""), True
    return known, False


def _plain_places(known: Program, arguments: tuple[str, ...]) -> list[int]:
    """Where the arguments stand that are neither options, their values nor variables."""
    takes, found, is_value = {*known.facts["takes"], *known.facts["folder"]}, [], False
    for at, word in enumerate(arguments):
        if not (is_value or word[:1] in ("-", "+") or (is_assignment(word) and "==" not in word)):
            found.append(at)
        is_value = not is_value and (word in takes or (len(word) > 2 and word.lower() in takes))
    return found


def _launched_at(
    known: Program, traits: set[str], words: tuple[str, ...], plain: list[int], depth: int
) -> int | None:
    """Where among `words` the command starts that the program runs, if it may run one."""
    if "script-or-program" in traits:  # `pnpm vitest` rather than `pnpm test`
        word = words[plain[depth - 1]]
        is_program = program(word).facts["stack"] == known.facts["stack"] or is_script(word)
        return plain[depth - 1] if is_program else None
    later = (at for at in plain[depth:] if not words[at].rstrip("smh").replace(".", "").isdigit())
    return next(later, None) if "launches" in traits else None


def _by_name(job: Job, traits: set[str], path: str) -> set[str]:
    """A script's or a task's traits, going by the words of its name."""
    goals = (job.name,) if path else (job.verb, *(job.targets if "goals" in traits else ()))
    each = [programs.traits_of(program("(name)").rows, [split_humps(goal)]) for goal in goals]
    is_own = not places.is_absolute(path) and not path.startswith("..")
    is_safe = is_own and all("safe" in found for found in each)
    said = (traits | each[-1]) - {"unlisted", "unknown", "safe"}
    return said | {"script", "safe" if is_safe else "unknown"} | ({"own"} if is_own else set())


def _is_question(job: Job) -> bool:
    """It asks whether something is there, so "no" is an answer rather than a failure."""
    last = "".join(job.arguments[-1:])
    if last in _ASKS_ABOUT_ITSELF:
        return len(job.operands) <= (len(last) > 2)
    return job.body.startswith("import ") and bool(re.fullmatch(_ONLY_IMPORTS, job.body))
