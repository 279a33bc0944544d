"""The files that instruct agents, and the commands that their lines tell them to run."""

import glob
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from pitfall.learn import safety
from pitfall.learn.safety import cues
from pitfall.memory.briefing.promoted import END, MAX_BYTES, START
from pitfall.store.disk import atomic

_NAMES = (
    "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md",
)  # fmt: skip
# What a harness's own folder may hold, in a project or in the home folder.
_PATTERNS = (
    *_NAMES, "copilot-instructions.md", "instructions/*.md", "rules/*.md", "agents/*.md",
    "skills/*/SKILL.md", "skills/*/*/SKILL.md", "prompts/*.md", "command/*.md",
    "commands/*.md", "commands/*/*.md", "commands/*.toml", "commands/*/*.toml",
)  # fmt: skip
_IN_A_PROJECT = (
    ".agents", ".claude", ".codex", ".dsh", ".gemini", ".github", ".opencode", ".pi", ".qwen",
)  # fmt: skip
# The variable that moves each, what it stands for, and the rest of the path.
_IN_THE_HOME = (
    ("", "~", ".agents"),
    ("CLAUDE_CONFIG_DIR", "~/.claude", ""),
    ("CODEX_HOME", "~/.codex", ""),
    ("COPILOT_HOME", "~/.copilot", ""),
    ("DSH_HOME", "~/.dsh", ""),
    ("GEMINI_CLI_HOME", "~", ".gemini"),
    ("PI_CODING_AGENT_DIR", "~/.pi/agent", ""),
    ("QWEN_HOME", "~/.qwen", ""),
    ("XDG_CONFIG_HOME", "~/.config", "opencode"),
)
_MAX_FILES, _MAX_LINE, _MAX_EARLIER = 500, 2000, 30
_SHELLS = ("", "sh", "bash", "zsh", "shell", "console", "powershell", "pwsh", "cmd")
_FENCE = r"\s*(?:>\s*)*(```+|~~~+)\s*(\w*)[^`]*$"
_ITEM = r"\s*(?:[-*+|]|\d+[.)])\s"
_UNREAD = (
    rf"(?s)\A---\s*?[\r\n].*?[\r\n]---|{re.escape(START)}.*?(?:{re.escape(END)}|\Z)"
    r"|<!--.*?(?:-->|\Z)"
)
_WARNING = r"(?i)[❌✗✘🚫⛔]|\b(?:bad|wrong|broken|deprecated|forbidden|fails|don'ts)\b|错误"


class Instruction(NamedTuple):
    """A command that a line tells the agent to run."""

    number: int  # of the line, from 1
    command: str
    earlier: str  # the commands before it in its block of code
    context: str  # the prose around it, with its heading


def project_files(top: str, folder: str = "") -> list[str]:
    """Those of a working tree, or of one of its folders. A link that leads out is left alone."""
    base, inside = os.path.join(top, folder), os.path.join(os.path.realpath(top), "")
    paths = [os.path.normpath(os.path.join(base, name)) for name in _NAMES]
    paths += (path for name in _IN_A_PROJECT for path in _files_in(os.path.join(base, name)))
    return [path for path in _existing(paths) if os.path.realpath(path).startswith(inside)]


def home_files() -> list[str]:
    """Those that the user keeps for all projects."""
    folders = (
        os.path.join(os.path.expanduser(os.environ.get(variable, "").strip() or usual), rest)
        for variable, usual, rest in _IN_THE_HOME
    )
    return _existing([path for folder in folders for path in _files_in(folder)])


def text_of(path: str) -> str:
    """For searching only. Empty if the file cannot be read."""
    return atomic.read_text(path, MAX_BYTES)


def lines_of(text: str) -> list[str]:
    """With their ends, and numbered as an editor numbers them."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def instructions_in(text: str, word: str) -> Iterator[Instruction]:
    """Those that hold `word`. Front matter, comments and our own promoted block give none."""
    read = re.sub(_UNREAD, lambda found: re.sub(r"[^\r\n]+", " ", found[0]), text)
    lines = [line.rstrip() for line in lines_of(read.replace("\xa0", " "))]
    heading = lead = fence = ""  # `lead` introduces the list or the block that follows it
    block: list[str] | None = None  # the lines so far, inside a fence of commands
    for at, line in enumerate(lines):
        mark = re.match(_FENCE, line) if len(line) <= _MAX_LINE else None
        is_wanted = word in line and len(line) <= _MAX_LINE
        if mark and not fence:
            fence, block = mark[1], [] if mark[2].lower() in _SHELLS else None
        elif mark and mark[1].startswith(fence):
            fence = lead = ""
        elif fence and block is not None:
            command = line.strip().removeprefix("$ ")
            if is_wanted and not _warns(heading, lead, _comments(block, command)):
                earlier = "\n".join(block[-_MAX_EARLIER:])
                yield Instruction(at + 1, command, earlier, f"{heading} {lead}")
            block.append(command)
        elif not fence and line.strip():
            is_item = bool(re.match(_ITEM, line)) or line[0].isspace()
            if line.startswith("#"):
                heading = line
            if is_wanted and not _warns(heading, lead * is_item):
                context = f"{heading} {lead * is_item} {_passage(lines, at)}"
                yield from (Instruction(at + 1, x, "", context) for x in _advised(lines, at))
            if not is_item or line.rstrip("*_").endswith((":", "：")):
                lead = line


def _advised(lines: list[str], at: int) -> list[str]:
    """A sentence may forbid a command on the line before it, or say on the next that it fails."""
    if re.search("[❌✗✘🚫⛔]", lines[at]):
        return []
    in_passage = safety.commands_in(_passage(lines, at))
    return [x for x in safety.commands_in(lines[at]) if x in in_passage and x in lines[at]]


def _passage(lines: list[str], at: int) -> str:
    """The line, with those on either side that continue its sentence."""

    def continues(number: int) -> bool:
        if not 0 < number < len(lines) or re.match(_ITEM, lines[number]):
            return False
        pair = lines[number - 1 : number + 1]
        return all(x and len(x) <= _MAX_LINE and x[0] != "#" and "```" not in x for x in pair)

    return " ".join(lines[at - continues(at) : at + 1 + continues(at + 1)])


def _comments(block: list[str], command: str) -> str:
    """The comment after a command, and the last one above it with no blank line between."""
    above = next((line for line in reversed(block) if line[:1] in ("#", "")), "")
    return f"{above} {command.partition(' #')[2]}"


def _warns(*texts: str) -> bool:
    text = " ".join(each[:_MAX_LINE] for each in texts)
    spaced = cues.spaced(text)
    is_forbidding = cues.has(spaced, "forbidding") and not cues.has(spaced, "urging")
    return is_forbidding or bool(re.search(_WARNING, text))


def _files_in(folder: str) -> Iterator[str]:
    for pattern in _PATTERNS if os.path.isdir(folder) else ():
        names = sorted(glob.glob(pattern, root_dir=folder))
        yield from (os.path.normpath(os.path.join(folder, name)) for name in names)


def _existing(paths: list[str]) -> list[str]:
    """Each file once, since CLAUDE.md is often a link to AGENTS.md."""
    found: dict[str, str] = {}
    for path in filter(os.path.isfile, paths):
        found.setdefault(os.path.realpath(path), path)
    return list(found.values())[:_MAX_FILES]
