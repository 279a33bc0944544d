"""The commands that have a harness review a project's pitfalls, headless and without a shell."""

import shlex
import sys

from pitfall.harnesses.connecting import survey
from pitfall.locations import resource

# As a POSIX shell takes them. A word that starts with `@` names a file in resources/review/.
_COMMANDS = {
    "claude-code": "claude -p PROMPT --tools '' --allowedTools mcp__pitfall"
    " --permission-mode dontAsk",
    "codex": "codex exec -s read-only --disable shell_tool --disable view_image"
    " -c web_search=disabled PROMPT",
    "copilot": "copilot -p PROMPT --available-tools pitfall --allow-tool pitfall",
    "dsh": "dsh --profile headless --patch @dsh.yml PROMPT",
    "gemini": "gemini --allowed-mcp-server-names pitfall --policy @gemini.toml -p PROMPT",
    "opencode": "opencode run PROMPT",
    "pi": "pi --tools pitfall_list,pitfall_remember,pitfall_resolve -p PROMPT",
    "qwen": "qwen --approval-mode default --allowed-mcp-server-names pitfall"
    " --allowed-tools mcp__pitfall"
    " --exclude-tools agent,glob,grep_search,read_file,skill,web_fetch -p PROMPT",
}
_VARIABLES = {"opencode": ("OPENCODE_PERMISSION", '{"*":"deny","pitfall_*":"allow"}')}
_PROMPT = "Review my pitfalls"


def review_commands(folder: str | None) -> dict[str, str]:
    """By the title of each connected harness, a line to paste into a terminal.

    It changes to `folder` first, if that is given. On Windows it is for PowerShell 7.
    """
    connected = (each for each in survey() if each.connected and each.name in _COMMANDS)
    return {each.title: _command(each.name, folder) for each in connected}


def _command(harness: str, folder: str | None) -> str:
    words = (
        _PROMPT if word == "PROMPT" else resource("review", word[1:]) if word[:1] == "@" else word
        for word in shlex.split(_COMMANDS[harness])
    )
    command = " ".join(map(_quoted, words))
    if harness in _VARIABLES:
        name, value = _VARIABLES[harness]
        setting = "($env:{} = {}) &&" if sys.platform == "win32" else "{}={}"
        command = f"{setting.format(name, _quoted(value))} {command}"
    return f"cd {_quoted(folder)} && {command}" if folder else command


def _quoted(word: str) -> str:
    if sys.platform == "win32" and ("," in word or shlex.quote(word) != word):
        return "'" + word.replace("'", "''") + "'"
    return shlex.quote(word)
