"""Finds the line that says what went wrong, in the output of a program that no rule knows."""

import re
from enum import IntEnum
from typing import Literal, NamedTuple

from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import mentions
from pitfall.learn.failure.error_words import SHELL_SPEAKS
from pitfall.learn.failure.rules import Words

# Each is a list in resources/error-words.yaml. "lack" is the plainest kind of trap.
Nature = Literal["code", "outcome", "guess", "lack", "trap", "mismatch", "unclear"]

_SPEAKER = r"(?:\S{0,200}[/\\])?([\w.-]{1,60}) ?: \S"
_SOURCE_FILE = r"(?<![\w./\\:@-])((?:\w:)?[\w./\\@-]{1,300}\.[a-z]{1,6})(?:[:(]\d|::|\", line| |$)"
_FEW_LINES = 4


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


def find_complaint(lines: list[str], parsed: ParsedCall, words: Words) -> Complaint:
    if not parsed.is_shell:
        return _tool_complaint(lines, words)
    weights = [_weight(line, parsed, words) for line in lines]
    weight = max(weights, default=Weight.NONE)
    found = [line for line, each in zip(lines, weights, strict=True) if each == weight]
    has_findings = any(words.find("totals", line) for line in lines)
    if not weight or (weight == Weight.SENTENCE and len(lines) > _FEW_LINES):
        totals = (line for line in reversed(lines) if words.find("totals", line))
        line = next(totals, "".join(lines[-1:]))
        return Complaint(line.strip(), "code" if has_findings else "unclear")
    # A chain of exceptions ends with the one that mattered; other programs begin with the cause.
    if weight == Weight.RAISED and any(line.startswith(("Traceback", "E  ")) for line in lines):
        found.reverse()
    telling = (line for line in found if weight < Weight.RAISED and words.find("trap", line))
    line = _with_its_message(next(telling, found[0]), lines)
    if weight < Weight.SIGNED and len(found) == 1 and len(lines) <= _FEW_LINES:
        weight = Weight.SIGNED
    is_code = weight == Weight.FINDING or (has_findings and weight != Weight.LACKING)
    return Complaint(line, "code" if is_code else nature_of(line, words), weight)


def _tool_complaint(lines: list[str], words: Words) -> Complaint:
    """A harness's tool says what is wrong first, and quotes the file afterwards."""
    opening = [re.sub("</?tool_use_error>", "", line) for line in lines[:_FEW_LINES]]
    said = (line for line in opening if len(line.strip("# ").split()) > 1 or len(line) > 12)
    line = _with_its_message(next(said, ""), opening)
    is_mismatch = words.find("mismatch", " ".join(opening[:2]))
    return Complaint(line, "mismatch" if is_mismatch else nature_of(line, words), Weight.LABELLED)


def _with_its_message(line: str, lines: list[str]) -> str:
    """A line that ends with a colon is only a heading."""
    after = lines[lines.index(line) + 1 :] if line.endswith(":") else []
    return " ".join(part.strip() for part in (line, *after[:1]))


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
    if re.match(SHELL_SPEAKS, line) or (speaker and mentions(parsed.text, speaker[1])):
        return Weight.SIGNED
    if text in parsed.text or (len(text.split()) < 3 and text.isascii()):
        return Weight.NONE  # an echo, or no sentence
    return Weight.SENTENCE if nature_of(text, words) == "unclear" else Weight.WORDED


def nature_of(line: str, words: Words) -> Nature:
    natures: tuple[Nature, ...] = ("code", "outcome", "guess", "lack", "trap")
    return next((nature for nature in natures if words.find(nature, line)), "unclear")


def file_of(line: str, output: str, words: Words) -> str:
    """The project file that a complaint names, or else the nearest that is named around it."""
    before, _, after = output.partition(line[:60])
    above, below = before.splitlines()[::-1], after.splitlines()[1:]
    pointers = [text for text in below[:3] if text.lstrip().startswith(("-->", "at ", "❯"))]
    for text in (line, *pointers, *above[:40], *below[:40]):
        paths = re.findall(_SOURCE_FILE, text) if not words.find("passes", text) else []
        if own := [path for path in paths if words.find("sources", path)]:
            return str(own[0])
    return ""
