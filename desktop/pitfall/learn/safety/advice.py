"""The commands that English or Chinese prose recommends, and its concerns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pitfall.learn.command.job import Job, is_assignment, is_option
from pitfall.learn.command.programs import program
from pitfall.learn.command.words import is_path, is_script
from pitfall.learn.safety import cues
from pitfall.learn.safety.commands import (
    Concern,
    IsDeclared,
    concerns,
    concerns_of_change,
    parse,
    protections,
    risks_among,
)
from pitfall.learn.safety.cues import REACH, spaced, up_to

_CODE = (
    r"(?s)```(?:(?:(?:ba|z)?sh|shell|console|powershell|pwsh|cmd)?\n)?(.*?)(?:```|\Z)"
    r"|``(.{1,400}?)``|`([^`]+)`"
)
_BARE_WORD = r"""(?:[!#-&(-_a-~]|(?<=\w)'(?=\w)|"[^"\n]{0,200}"|'[^'\n]{0,200}')+"""
_SENTENCE = r"(?:[^.;!?。；！？\n]|[.!?](?=\S))+"
_URL = r"(?i)\b([a-z][a-z0-9+]{0,15}://)(?:[^\s/]{0,200}@)?([\w.:\[\]-]*\w\]?)?[^\s'\"`<>)]*"
_SPEAKER = r"^[\w.-]+: "
_CLAUSE_END = r"(?s).*(?:[.;:,!?]\s|\s\(|[。；：，])"
_SET_TO = r"(?a)`?\b([A-Z][A-Z\d_]{2,60})`?(?: to | ?(?:设置?|改)[为成] ?)`?([\w:/@-]+(?:\.\w+)*)`?"
_PLACEHOLDER = r"<[a-zA-Z][\w /-]{0,40}(?<! )>"
_OPERATORS = ("|", "||", "&&")
_MAX_BARE_WORDS = 40


class _Mention(NamedTuple):
    start: int
    end: int
    text: str
    is_command: bool  # else an option or a variable
    is_advised: bool


def commands_in(text: str) -> list[str]:
    """Those in backticks, in fences or bare, unless the text forbids them or says they fail."""
    return list(dict.fromkeys(x.text for x in _mentions(text) if x.is_command and x.is_advised))


def concerns_in(text: str, is_declared: IsDeclared) -> list[Concern]:
    """Those of its commands, of the options and variables that it advises, and of its words."""
    found = dict.fromkeys(concern for _, concern in _placed_concerns(text, is_declared))
    return sorted(found, key=lambda concern: not concern.is_risky)


def safe_error_line(line: str, is_declared: IsDeclared) -> str:
    """`line` with each URL cut to its host, and without the first advice that has a concern."""
    message = re.sub(_SPEAKER, lambda speaker: " " * len(speaker[0]), line)
    starts = [start for start, _ in _placed_concerns(message, is_declared)]
    if starts:
        clauses = re.match(_CLAUSE_END, line[: min(starts)])
        line = (clauses[0] if clauses else line[: min(starts)]).rstrip(" \t\n,;:(，；：'\"")
    return re.sub(_URL, r"\1\2", line)


def _placed_concerns(text: str, is_declared: IsDeclared) -> Iterator[tuple[int, Concern]]:
    # "Set `A` to 0" as "Set `A=0`", padded so that places in the text stay where they are.
    assigned = re.sub(_SET_TO, lambda x: f"`{x[1]}={x[2]}`".ljust(len(x[0])), text)
    mentions, prose = _mentions(assigned), list(assigned)
    subject = next((x.text for x in mentions if x.is_command), "run")
    for start, end, said, is_command, is_advised in mentions:
        before = _before(assigned, start)
        if is_command:
            subject = re.sub(_PLACEHOLDER, "…", said)
            found = concerns(subject, is_declared) if is_advised else []
        elif lead := up_to(before, "dropping") or (not is_advised and up_to(before, "lacking")):
            is_meant = not cues.is_ruled_out(lead, " ")
            lost = {"unprotects"} if is_meant and protections(parse(f"run {said}")) else set()
            found, is_advised = risks_among(lost, Job("", typed=(said,))), False
        else:
            was = subject[:REACH]
            now = f"{was} {said}" if is_option(said.split()[0]) else f"{said} {was}"
            found = concerns_of_change(was, now, lambda _: True) if is_advised else []
        yield from ((start, concern) for concern in found)
        if not is_advised or (is_command and all(x.is_risky for x in found)):
            jobs = parse(said).jobs
            is_check = any(x.activity in ("test", "check") for x in jobs)
            kind = "check" if is_check else "".join(x.name for x in jobs[:1] if x.name == "grep")
            prose[start:end] = f"§ {kind}".ljust(end - start)[: end - start]
    for sentence in re.finditer(_SENTENCE, "".join(prose)):
        job = Job("", typed=(text[sentence.start() : sentence.end()].strip(),))
        for concern in risks_among(set(cues.advised_risks(sentence[0])), job):
            yield sentence.start(), concern


def _mentions(text: str) -> list[_Mention]:
    found: list[_Mention] = []
    for start, end, said, is_command in _pieces(text):
        before, after = _before(text, start), spaced(text[end : end + REACH])
        is_advised = not cues.is_ruled_out(before, after)
        if found and not found[-1].is_advised:  # "never A, B or C"
            gap = spaced(text[found[-1].end : start]).replace(" , ", " ")
            goes_on = gap == " " and after.startswith((" , ", *cues.cues("joining")))
            is_advised &= not (goes_on or gap in cues.cues("joining"))
        found.append(_Mention(start, end, said, is_command, is_advised))
    return found


def _pieces(text: str) -> Iterator[tuple[int, int, str, bool]]:
    """Where each command, option or variable starts and ends, its text, and if it is a command."""
    at = 0
    for code in re.finditer(_CODE, text):
        yield from _bare_pieces(text, at, code.start())
        at = code.end()
        said = re.sub(r"(?m)^[$>] ", "", (code[1] or code[2] or code[3] or "").strip())
        if _is_fragment(said):
            yield code.start(), at, said, False
        elif said and (
            _is_shell_block(code) or _is_command(said, _before(text, code.start()), is_quoted=True)
        ):
            yield code.start(), at, said, True
    yield from _bare_pieces(text, at, len(text))


def _is_shell_block(code: re.Match[str]) -> bool:
    return bool(code[1]) and code.string[code.start(1) - 1] == "\n"


def _bare_pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int, str, bool]]:
    words = list(re.compile(_BARE_WORD).finditer(text, start, end))
    done = start
    for at, word in enumerate(words):
        if word.start() < done:
            continue
        first, before = word[0].strip("().,;:!?"), _before(text, word.start())
        if word[0][0] in "'\"":
            said, done = first[1:-1], word.end()
        elif _may_start(first, before) or word[0].startswith("./"):
            said = _bare_command(text, words[at : at + _MAX_BARE_WORDS])
        else:
            continue
        if _is_fragment(said) or (said and _is_command(said, before, is_quoted=False)):
            done = max(done, word.start() + word[0].startswith("(") + len(said))
            yield word.start(), done, said, not _is_fragment(said)


def _may_start(word: str, before: str) -> bool:
    known = program(word.lower() if "-" in word else word)
    is_cued = up_to(before, "running") and f" {word} " not in cues.cues("stopping")
    return bool(known.rows or _is_fragment(word) or is_cued)


def _bare_command(text: str, words: list[re.Match[str]]) -> str:
    """From the first word up to punctuation, another script, or a word of the sentence."""
    end = words[0].start()
    for word in words:
        is_prose = f" {word[0].rstrip('.,;:!?').lower()} " in cues.cues("stopping")
        if text[end : word.start()].strip(" ") or (word is not words[0] and is_prose):
            break
        is_last = word[0].endswith((".", ",", ";", ":", "!", "?")) and word[0].strip(".") != ""
        is_last = is_last and not word[0].endswith("/...")
        end = word.end() - is_last
        if is_last or (word is words[0] and is_option(word[0]) and len(word[0]) > 2):
            break
    said = text[words[0].start() : end].removeprefix("(")
    return said.removesuffix(")") if "(" not in said else said


def _is_fragment(said: str) -> bool:
    words = said.split()
    return bool(words) and (is_option(words[0]) or all(map(is_assignment, words)))


def _is_command(said: str, before: str, is_quoted: bool) -> bool:
    """Whether it reads as a command, rather than as a name, a file, code or a message."""
    jobs = parse(said).jobs
    if not jobs or re.match(r"[|&]|\d?>|[\w.]+[(\n]", said):
        return False
    job, is_cued = jobs[0], bool(up_to(before, "running"))
    first = next((word for word in said.split() if not is_assignment(word)), "")
    is_risky = any(job.safety == "risky" for job in jobs)
    is_known = bool(job.wrappers or program(job.name).rows) and not job.is_own_script
    is_program = is_script(first) or first.startswith(("./", ".\\")) or "bin/" in first
    is_whole = job.operands or job.body or jobs[1:] or "unlisted" in job.traits
    acts_on_something = job.activity in ("run", "write", "fetch")
    if is_known and acts_on_something and job.safety == "unknown" and not is_whole:
        return False  # such as `uv run`, with nothing to run
    if len(said.split()) == 1:
        if is_path(first):
            return is_cued or bool(is_program and up_to(before, "using"))
        if is_known:
            return bool(is_cued or (is_quoted and job.stack))
        return is_cued and (is_quoted or is_risky)
    is_shaped = bool(job.options or job.variables) or any(x in said.split() for x in _OPERATORS)
    if not (program(first.lower()).rows or is_known or is_program):
        is_word = bool(re.fullmatch(r"[a-z$~/][\w./${}-]*", first)) and job.arguments[:1] != ("=",)
        is_prose = cues.has(spaced(said), "not-commands") and not (is_cued and is_quoted)
        return is_word and (is_shaped or ((is_quoted or is_risky) and not is_prose))
    is_listed = bool(job.verb) and job.traits.isdisjoint(("unlisted", "unknown"))
    is_english = f" {first} " in cues.cues("english")
    if is_quoted or is_shaped or (is_cued and not is_english):
        return True
    if is_english:
        return any(map(is_path, job.operands)) or (bool(job.verb) and (is_listed or is_risky))
    return is_listed or is_risky or "packages" in job.traits


def _before(text: str, at: int) -> str:
    return spaced(text[max(at - REACH, 0) : at])
