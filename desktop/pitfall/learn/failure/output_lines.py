"""The lines of an output that are a program speaking, rather than text that it displays."""

import re

from pitfall.learn.command import programs
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import mentions
from pitfall.learn.failure.error_words import SHELL_SPEAKS
from pitfall.learn.failure.rules import Words
from pitfall.records.untrusted import without_escapes

_MAX_LINE = 500
_SHORT_OUTPUT = 1500
# pnpm, Bun and Turborepo put the package and its script before each line.
_WORKSPACE_PREFIX = r"(?m)^(?:@?[\w.-]{1,40}/[\w./-]{1,60}[ :]|\w[\w-]{1,40}:)[a-z][\w:-]{0,30}: "
_WORKSPACE_SIGNS = ("Scope: ", "ERR_PNPM", "Tasks: ", ": Exited with code")
_POWERSHELL_SPEAKS = ("ParserError", "FullyQualifiedErrorId", "\nLine |", "[sandbox:")


def spoken_lines(parsed: ParsedCall, output: str, failed: bool, words: Words) -> list[str]:
    """`failed` says that the call is known to have failed, from its exit code or a flag."""
    output = without_escapes(output)
    if not parsed.is_shell and output.partition("\n")[0].endswith(("[", "{")):
        output = " ".join(output.split())  # one message, which ends in JSON
    output = re.sub(r"(?<=\})(?=\w{1,20}: )", "\n", output)  # a message right after a JSON body
    if any(sign in output for sign in _WORKSPACE_SIGNS):
        output = re.sub(_WORKSPACE_PREFIX, "", output)
    lines = [line[:_MAX_LINE].rstrip() for line in output.splitlines() if line.strip()]
    lines = list(dict.fromkeys(_without_test_logs(_folded(lines))))
    if "short test summary" in output and "\nE  " not in output:
        lines += [f"E   {line.partition(' - ')[2]}" for line in lines if _is_summary(line)]
    if parsed.is_shell and _only_displays(parsed) and not _was_refused(parsed, output, failed):
        return [line for line in lines if _is_from_the_viewer(parsed, line, failed)]
    lines = [line for line in lines if not words.find("noise", line)]
    return lines if failed else [line for line in lines if not words.find("warnings", line)]


def is_from_the_shell(parsed: ParsedCall, line: str) -> bool:
    """True if the shell complains of a word of this very command, as a displayed log would not."""
    if not (speaker := re.match(SHELL_SPEAKS, line)):
        return False
    parts = line[speaker.end() :].removesuffix(" not found").split(": ")
    subjects = (part.strip() for part in parts if not part.isdigit())
    return any(len(subject) > 1 and subject in parsed.text for subject in subjects)


def _is_summary(line: str) -> bool:
    """After `| tail`, pytest's last lines may be all that is left of an exception."""
    return line.startswith(("FAILED ", "ERROR ")) and " - " in line and not line.endswith("...")


def _folded(lines: list[str]) -> list[str]:
    """PowerShell 7 spreads an error in a script over a table. This makes it one line again."""
    folded: list[str] = []
    in_table = False
    for line in lines:
        number, bar, text = (part.strip() for part in line.partition("|"))
        if line == "Line |" and folded:
            in_table = True
            folded[-1] = folded[-1].partition(":")[0] + ":"
        elif not (in_table and bar and (number.isdigit() or not number)):
            in_table = False
            folded.append(line)
        elif not number and text.strip("~ "):
            folded[-1] = f"{folded[-1]} {text}"[:_MAX_LINE]
    return folded


def _without_test_logs(lines: list[str]) -> list[str]:
    """What the code under test printed is often an error that the test provoked on purpose."""
    kept, in_pytests, in_jests = [], False, False
    for line in lines:
        if line.startswith(("---", "___", "===")):
            in_pytests = line.startswith("-") and " Captured " in line
        in_jests = line.startswith("  console.") or (in_jests and line.startswith("    "))
        if not (in_pytests or in_jests):
            kept.append(line)
    return kept


def _only_displays(parsed: ParsedCall) -> bool:
    return all(job.activity in programs.IDLE or job.name in ("cat", "echo") for job in parsed.jobs)


def _was_refused(parsed: ParsedCall, output: str, failed: bool) -> bool:
    """A failed viewer with little to say displayed nothing, whatever language it says it in."""
    if failed:
        return len(output) < _SHORT_OUTPUT or any(sign in output for sign in _POWERSHELL_SPEAKS)
    usage = output[:300].lower().partition("\nusage: ")[2]
    is_named = any(mentions(usage, job.name) for job in parsed.jobs)
    return output.startswith("error: ") and is_named


def _is_from_the_viewer(parsed: ParsedCall, line: str, failed: bool) -> bool:
    speakers = tuple(f"{job.launcher[0]}{colon}" for job in parsed.jobs for colon in (": ", " : "))
    is_fatal = line.startswith(("fatal: ", "error: ", "致命错误", "错误"))
    if failed and (is_fatal or re.match(SHELL_SPEAKS, line)):
        return True
    return line.startswith(speakers) or is_from_the_shell(parsed, line)
