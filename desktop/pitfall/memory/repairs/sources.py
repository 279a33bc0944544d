"""Finds the lines of instruction files that tell an agent to run a form that fails."""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from pitfall.learn import remedies
from pitfall.learn.claims import Support
from pitfall.learn.command import places
from pitfall.learn.command.job import Job, is_option
from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.command.words import is_path
from pitfall.learn.record import Claim, changes_environment, mark_of
from pitfall.memory.capture.calls import form_of
from pitfall.memory.gate import Gate, Told
from pitfall.memory.repairs import instruction_files
from pitfall.memory.repairs.instruction_files import Instruction, instructions_in, lines_of
from pitfall.records.call import ROOT, Call
from pitfall.records.lesson import Fix, FixPart

_MAX_FOR_A_LESSON = 10


class SourceLine(NamedTuple):
    """A line that tells the agent to run the form that fails. Its texts are the file's own."""

    file: str  # an absolute path
    line: int  # from 1
    text: str  # the whole line, without its end
    command: str  # the part of it that fails
    corrected: str  # what a told fix makes of `command`; empty if none applies
    lesson: str
    is_in_project: bool  # else it is one of the user's files for all projects

    @property
    def corrected_text(self) -> str:
        """The whole line with the correction; empty if there is none."""
        return self.corrected and re.sub(_whole(self.command), lambda _: self.corrected, self.text)


class SourceFinder:
    """It keeps the files that it reads, so make a new one for each request."""

    def __init__(self) -> None:
        self._text = cache(instruction_files.text_of)
        self._project_files = cache(instruction_files.project_files)

    @cached_property
    def _home_files(self) -> list[str]:
        return instruction_files.home_files()

    def sources(self, gate: Gate, told: Told) -> list[SourceLine]:
        """Those of one pitfall. The gate is its project's."""
        found: dict[tuple[str, int], SourceLine] = {}
        for claim in (each.claim for each in told.support if _blames_the_form(each, told)):
            for path, folder in self._files(gate.place.top, claim):
                for source in self._in_file(gate, told, claim, path, folder):
                    found.setdefault((os.path.realpath(path), source.line), source)
                    if len(found) == _MAX_FOR_A_LESSON:
                        return list(found.values())
        return list(found.values())

    def _files(self, top: str, claim: Claim) -> Iterator[tuple[str, str | None]]:
        """Each with the folder of the project that it speaks for; None for the user's own."""
        below = claim.folder if claim.folder and not places.is_absolute(claim.folder) else ""
        for folder in dict.fromkeys(("", below)) if top else ():
            yield from ((path, folder) for path in self._project_files(top, folder))
        yield from ((path, None) for path in self._home_files)

    def _in_file(
        self, gate: Gate, told: Told, claim: Claim, path: str, folder: str | None
    ) -> Iterator[SourceLine]:
        text, top = self._text(path), gate.place.top
        word = [*claim.marks.split(), *claim.opening.split()[-1:], ""][0].partition("=")[0]
        for instruction in instructions_in(text, word) if word in text else ():
            job = _failing_job(instruction, claim, told.fix, top, folder or "")
            if job is None or _names_another_folder(instruction, claim, told.fix, top):
                continue
            line = lines_of(text)[instruction.number - 1].rstrip("\r\n")
            command = " ".join((*job.variables, *job.typed)).strip()
            # What works in one project must not be written into a file that all of them read.
            fix = told.fix if told.fix and (folder is not None or told.fix.portable) else None
            corrected = _corrected(job, fix) if fix else ""
            is_one_place = len(re.findall(_whole(command), line)) == 1
            breaks_a_string = path.endswith(".toml") and _quotes(corrected) != _quotes(command)
            if (
                not is_one_place
                or breaks_a_string
                or not _may_offer(gate, command, corrected, claim, fix)
            ):
                corrected = ""
            yield SourceLine(
                path, instruction.number, line, command, corrected, told.id, folder is not None
            )


def _blames_the_form(support: Support, told: Told) -> bool:
    """False if the command is right, and fails for the code's sake or for a missing step."""
    kinds = {part.kind for part in told.fix.parts} if told.fix else set()
    if support.has_ended or support.is_mixed or "first" in kinds:
        return False
    is_misused = told.root_cause == "command-usage" and support.claim.marks and not support.passes
    return bool(not support.claim.is_exact or is_misused or kinds & {"add", "drop", "quote"})


def _jobs(command: str, top: str, folder: str = "") -> tuple[Job, ...]:
    cwd = os.path.join(top, folder) if folder else top
    return parse_call(Call("", "bash", {"command": command}, cwd=cwd, root=top)).jobs


def _failing_job(
    instruction: Instruction, claim: Claim, fix: Fix | None, top: str, folder: str
) -> Job | None:
    jobs = _jobs(f"{instruction.earlier}\n{instruction.command}", top, folder)
    first = len(_jobs(instruction.earlier, top, folder)) if instruction.earlier.strip() else 0
    # An install or an activation may bring a program, but no script, subcommand or option.
    may_be_brought = not (claim.marks or (claim.is_prefix and " " in claim.opening))
    for at, job in enumerate(jobs):
        has_fallback = any(each.joiner == "||" for each in jobs[at : at + 2])
        if at >= first and not has_fallback and _fails(job, claim, fix, top):
            return job
        if may_be_brought and changes_environment(job):
            break
    return None


def _fails(job: Job, claim: Claim, fix: Fix | None, top: str) -> bool:
    run = form_of(job, top)
    return claim.covers(run) and not (fix and remedies.was_used(fix, run))


def _names_another_folder(
    instruction: Instruction, claim: Claim, fix: Fix | None, top: str
) -> bool:
    """True for "In `web/`, run ..." when the command failed somewhere else."""
    if claim.folder is None:
        return False
    prose = instruction.context.replace(instruction.command, "")
    named = {x.strip("./") for x in re.findall(r"[\w.-]+/[\w./-]*|[\w.-]+(?=`)", prose)}
    right = {part.what for part in fix.parts if part.kind == "folder"} if fix else set()
    return not right.isdisjoint(re.findall(r"[\w/-]+", prose)) or any(
        os.path.isdir(os.path.join(top, name)) for name in named - {"", claim.folder}
    )


def _corrected(job: Job, fix: Fix) -> str:
    """The job with every change of the fix. Empty if one of them does not plainly apply."""
    if not remedies.has_parts(fix) or fix.folder not in ("", job.folder):
        return ""
    words, prefix = list(job.typed), list(job.variables)
    for part in fix.parts:
        if part.kind != "quote" and ("…" in part.what or ROOT in part.what):
            return ""
        if part.kind == "set":
            prefix.append(part.what)
        elif part.kind == "folder" and _is_movable(job, part):
            prefix.insert(0, f"(cd {part.what} &&")
        elif (changed := _with_part(words, job, part)) == words:
            return ""
        else:
            words = changed
    command = " ".join((*prefix, *words))
    return command + ")" * command.startswith("(")


def _is_movable(job: Job, part: FixPart) -> bool:
    """True if the job means the same after a `cd` to the one folder where it passes."""
    has_path = any(is_path(word) and word not in (".", "./...") for word in job.operands)
    is_plain = re.fullmatch(r"[\w.][\w./-]*", part.what)
    return bool(is_plain) and not (has_path or job.folder or part.instead_of)


def _with_part(words: list[str], job: Job, part: FixPart) -> list[str]:
    """The words unchanged if the part does not apply."""
    old, new = part.instead_of.split(), part.what.split()
    if part.kind == "use" and words[: len(old)] == old:
        rest = words[len(old) :]
        return [*(word for word in new if not (is_option(word) and word in rest)), *rest]
    if part.kind == "add":
        opening = len(words) - len(job.arguments) + job.past_verb
        return [*words[:opening], *new, *words[opening:]]
    if part.kind == "quote":
        return [_quoted(word) if re.match(r"-[\w-]+=[^'\"]*\*", word) else word for word in words]
    for at, word in enumerate(words if part.kind == "drop" else ()):
        may_have_a_value = "=" not in word and not all(map(is_option, words[at + 1 : at + 2]))
        if is_option(word) and mark_of(word) == part.what and not may_have_a_value:
            return [*words[:at], *words[at + 1 :]]
    return words


def _quoted(option: str) -> str:
    name, _, value = option.partition("=")
    return option if "$" in value or "{" in value else f"{name}='{value}'"


def _may_offer(gate: Gate, command: str, corrected: str, claim: Claim, fix: Fix | None) -> bool:
    """The gate has judged the fix. It must also let through the command that the fix goes into."""
    top = gate.place.top
    fails_too = any(_fails(job, claim, fix, top) for job in _jobs(corrected, top))
    return gate.command(command) == command and not (fails_too or gate.place.forbids(corrected))


def _quotes(text: str) -> list[str]:
    return re.findall(r"""['"\\]""", text)


def _whole(command: str) -> str:
    """A pattern for the command, where it is not part of a longer word."""
    words = r"[ \t\xa0]+".join(map(re.escape, command.split(" ")))
    return rf"(?<![\w./-]){words}(?![\w/-]|[:.]\w)"
