"""Finds the lines in which a program speaks, and among them the one that says what went wrong."""

import re
from enum import IntEnum
from itertools import pairwise
from typing import Literal, NamedTuple

from pitfall.learn.command import programs
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import file_name, mentions
from pitfall.learn.failure.error_words import SHELL_SPEAKS
from pitfall.learn.failure.rules import Words
from pitfall.records.untrusted import without_escapes

# Each but the last is a list in resources/error-words.yaml. "lack" is the plainest kind of trap.
Nature = Literal["code", "outcome", "guess", "lack", "trap", "mismatch", "unclear"]

_SPEAKER = r"(?:\S{0,200}[/\\])?([\w.-]{1,60}) ?: \S"
_PATH = r"(?<![\w./\\:@-])((?:\w:)?[\w./\\@-]{1,300}\.[a-z]{1,6})(?:[:(]\d|::|\", line| |$)"
_MAX_LINE, _SHORT_OUTPUT = 500, 1500
_FEW_LINES, _NEARBY_LINES = 6, 40


class Weight(IntEnum):
    """How plainly a line is the error message."""

    NONE = 0
    SENTENCE = 1
    WORDED = 2  # in the words of a complaint
    SIGNED = 3  # by a program of the call, or all that the call had to say
    LABELLED = 4
    RAISED = 5
    FINDING = 6  # of a compiler, a linter or a test runner
    LACKING = 7  # an exception over something missing, which explains any finding


class Complaint(NamedTuple):
    line: str = ""
    nature: Nature = "unclear"
    weight: Weight = Weight.NONE

    @property
    def is_unmistakable(self) -> bool:
        """It shows a failure even with no exit code to go by."""
        least = Weight.LABELLED if self.nature == "unclear" else Weight.SIGNED
        return self.weight >= least or self.nature == "code"


def spoken_lines(parsed: ParsedCall, output: str, failed: bool, words: Words) -> list[str]:
    """Without what is only displayed. `failed` says that the call is known to have failed."""
    output = "\n".join(without_escapes(output).splitlines())
    for signs, pattern, replacement in words.rewrites:
        if any(sign in output for sign in signs):
            output = re.sub(pattern, replacement, output, flags=re.MULTILINE)
    lines = list(dict.fromkeys(x[:_MAX_LINE].rstrip() for x in output.splitlines() if x.strip()))
    displays = all(job.activity in programs.IDLE or job.name == "cat" for job in parsed.jobs)
    # A failed viewer with little to say displayed nothing, whatever language it says it in.
    if parsed.is_shell and displays and not (failed and len(output) < _SHORT_OUTPUT):
        lines = _from_the_viewer(parsed, lines, failed, words)
    lines = [line for line in lines if not words.find("noise", line)]
    return lines if failed else [line for line in lines if not words.find("warnings", line)]


def is_signed(parsed: ParsedCall, line: str) -> bool:
    """True if a program of this call speaks, or the shell of one of its words, unlike in a log."""
    names = {file_name(word) for job in parsed.jobs for word in job.launcher}
    if file_name(line.partition(":")[0].strip()) in names:
        return ": " in line
    speaker = re.match(SHELL_SPEAKS, line)
    parts = line[speaker.end() :].removesuffix(" not found").split(": ") if speaker else []
    return any(len(x) > 1 and not x.isdigit() and x.strip() in parsed.text for x in parts)


def _from_the_viewer(parsed: ParsedCall, lines: list[str], failed: bool, words: Words) -> list[str]:
    usage = "".join(line for line in lines[:_FEW_LINES] if line.lower().startswith("usage: "))
    piped = parsed.jobs if failed else [job for job, x in pairwise(parsed.jobs) if x.piped]
    if any(mentions(usage, job.name) for job in piped):
        return lines[:_FEW_LINES]
    # A client such as `git` or `gh` opens with its complaint, where `cat` opens with the file.
    kept = lines[:1] if any(job.verb for job in piped) else []
    kept += (line for line in lines if failed and words.find("fatal", line))
    return [line for line in lines if line in kept or is_signed(parsed, line)]


def find_complaint(lines: list[str], output: str, parsed: ParsedCall, words: Words) -> Complaint:
    """The weightiest of the spoken `lines` of an `output`."""
    if not parsed.is_shell:  # a harness's tool says what is wrong first, and then quotes the file
        line = _with_its_message(lines[0], lines) if lines else ""
        is_mismatch = words.find("mismatch", " ".join(lines[:2]))
        return Complaint(
            line, "mismatch" if is_mismatch else nature_of(line, words), Weight.LABELLED
        )
    weights = {line: _weight(line, parsed, words) for line in lines}
    weight = max(weights.values(), default=Weight.NONE)
    found = [line for line in lines if weights[line] == weight]
    totals = [line for line in lines if words.find("totals", line)]
    is_short = len(set(output.splitlines()) - {""}) <= _FEW_LINES
    if not weight or (weight == Weight.SENTENCE and not is_short):
        return Complaint("".join((totals or lines)[-1:]).strip(), "code" if totals else "unclear")
    if weight == Weight.RAISED and re.search(r"(?m)^(?:Traceback|E   )", output):
        found.reverse()  # a chain of exceptions ends with the one that mattered
    telling = (line for line in found if weight < Weight.RAISED and words.find("trap", line))
    line = next(telling, found[0])
    if weight < Weight.SIGNED and is_short and (weight == Weight.WORDED or len(found) == 1):
        weight = Weight.SIGNED
    elif weight < Weight.RAISED and line in lines[_FEW_LINES : -2 * _FEW_LINES]:
        weight = Weight.WORDED  # the program went on for long after it
    line = _with_its_message(line, lines)
    is_code = weight == Weight.FINDING or (totals and weight != Weight.LACKING)
    return Complaint(line, "code" if is_code else nature_of(line, words), weight)


def _with_its_message(line: str, lines: list[str]) -> str:
    """A line that ends with a colon, or that a cause follows, is only a heading."""
    after = [text.strip() for text in lines[lines.index(line) + 1 :][:2]]
    message = after if after[:1] == ["Caused by:"] else after[: line.endswith(":")]
    return " ".join([line.strip(), *message])


def _weight(line: str, parsed: ParsedCall, words: Words) -> Weight:
    text = line.strip()
    if words.find("asides", text) or words.find("trailers", text):
        return Weight.NONE
    if words.find("findings", line):
        return Weight.FINDING
    if words.find("raised", text):
        return Weight.LACKING if nature_of(text, words) == "lack" else Weight.RAISED
    if words.find("labels", text):
        return Weight.LABELLED
    speaker = re.match(_SPEAKER, line)
    if re.match(SHELL_SPEAKS, line) or (speaker and f"{speaker[1]} " in f"{parsed.text} "):
        return Weight.SIGNED
    if text in parsed.text or (len(text.split()) < 3 and text.isascii()):
        return Weight.NONE  # an echo, or no sentence
    return Weight.SENTENCE if nature_of(text, words) == "unclear" else Weight.WORDED


def nature_of(line: str, words: Words) -> Nature:
    natures: tuple[Nature, ...] = ("code", "outcome", "guess", "lack", "trap")
    return next((nature for nature in natures if words.find(nature, line)), "unclear")


def file_of(line: str, output: str, words: Words) -> str:
    """The project file that a complaint names, or else the nearest that is named around it."""
    before, _, after = without_escapes(output).partition(line[:60] or "\0")
    above, below = before.splitlines()[::-1][:_NEARBY_LINES], after.splitlines()[1:_NEARBY_LINES]
    pointers = [text for text in below[:3] if text.lstrip().startswith(("-->", "at ", "❯"))]
    texts = (text for text in (line, *pointers, *above, *below) if not words.find("passes", text))
    paths = (path for text in texts for path in re.findall(_PATH, text[:_MAX_LINE]))
    return next((path for path in paths if words.find("sources", path)), "")
