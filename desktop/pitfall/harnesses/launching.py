"""The commands that a harness is given, and how ours are recognised again."""

import os
import re
import shlex
import site
import sys

from pitfall.records.errors import Refused

_OUR_HOOK = re.compile(r"from pitfall\.hook import|(?<![\w.-])pitfall-hook(\.exe)?(?![\w./\\-])")
_OUR_SERVER = re.compile(r"from pitfall\.cli import|(^|[/\\])pitfall(\.exe)?$")
_POWERSHELL_QUOTES = "['\u2018-\u201b]"
_ALWAYS_SUCCEED = "; exit 0"


def require_lasting_place() -> None:
    """Raises Refused on macOS if this program runs from a path that will vanish.

    That is a mounted disk image, or the copy that Gatekeeper makes of an app that was not moved.
    """
    program = sys.executable
    is_on_image = program.startswith("/Volumes/") and not os.access(program, os.W_OK)
    if sys.platform == "darwin" and (is_on_image or "/AppTranslocation/" in program):
        raise Refused(
            "Pitfall Memory is running from its disk image or a temporary copy, whose path will"
            " vanish. Quit it, drag it to Applications in Finder, and open it from there."
        )


def hook_command(harness: str, root: str) -> list[str]:
    """The program and arguments of this installation's hook, for the store `root`."""
    return [*_entry("pitfall-hook", "pitfall.hook"), harness, *_store_option(root)]


def server_command(root: str) -> list[str]:
    """The program and arguments of this installation's MCP server, for the store `root`."""
    return [*_entry("pitfall", "pitfall.cli"), "mcp", *_store_option(root)]


def _entry(program: str, module: str) -> list[str]:
    """Names no version, to outlive an upgrade, and no script: a missing one would block calls."""
    folder, running = os.path.split(sys.executable)
    if getattr(sys, "frozen", False):
        return [os.path.join(folder, program + (".exe" if os.name == "nt" else ""))]
    # The app runs under pythonw.exe.
    python = os.path.join(folder, running.replace("pythonw", "python"))
    # -I ignores the working folder and PYTHON* variables; -c starts faster than -m.
    run = f"from {module} import main; main()"
    if not site.ENABLE_USER_SITE or site.USER_SITE not in sys.path:
        return [python, "-I", "-c", run]
    # -I also hides `pip install --user`, so that folder is put back in its usual place.
    prepare = "import site, sys; site.addsitedir(sys.argv.pop(1)); site.main()"
    return [python, "-I", "-S", "-c", f"{prepare}; {run}", str(site.USER_SITE)]


def _store_option(root: str) -> list[str]:
    """Any store but the default is spelled out: harnesses hide variables from their servers."""
    root = os.path.abspath(root)
    default = os.path.abspath(os.path.expanduser("~/.pitfall"))
    return [] if root == default else ["--store", root]


def shell_line(command: list[str], windows: bool = os.name == "nt") -> str:
    """`command` as a line that always exits 0, since other statuses can block the agent's call."""
    if not windows:
        return shlex.join(command) + _ALWAYS_SUCCEED
    quoted = ("'" + re.sub(_POWERSHELL_QUOTES, r"\g<0>\g<0>", word) + "'" for word in command)
    return f"& {' '.join(quoted)}{_ALWAYS_SUCCEED}"


def any_shell_line(command: list[str], windows: bool = os.name == "nt") -> str:
    """A `shell_line` for a harness that may give it to Git Bash or to PowerShell on Windows."""
    if not windows:
        return shell_line(command, windows)
    words: list[str] = []
    for word in (word.replace("\\", "/") for word in command):
        quoted, quotes = re.subn(f"{_POWERSHELL_QUOTES}+", "'\"\\g<0>\"'", word)
        # PowerShell runs a word, or joins its quoted parts, only if the word begins unquoted.
        words.append(f"{quoted[0]}'{quoted[1:]}'" if quotes or not words else f"'{quoted}'")
    return " ".join(words) + _ALWAYS_SUCCEED


def words_of(line: str) -> list[str]:
    """The command in a line that `shell_line` or `any_shell_line` wrote."""
    line = line.removesuffix(_ALWAYS_SUCCEED)
    if line.startswith("& '"):
        words = re.findall(r"'((?:[^']|'')*)'", line)
        return [re.sub(f"({_POWERSHELL_QUOTES})\\1", r"\1", word) for word in words]
    try:
        return shlex.split(line)
    except ValueError:
        return [line]


def is_our_hook(command: list[str]) -> bool:
    return any(map(_OUR_HOOK.search, command))


def is_our_server(command: list[str]) -> bool:
    return "mcp" in command and any(map(_OUR_SERVER.search, command))
