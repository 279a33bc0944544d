"""Where a lesson applies: the operating system and shell, as in `linux/bash`, and the harness."""

import sys

from pitfall.records.lesson import Lesson
from pitfall.store.queries import for_hook
from pitfall.store.store import Store

_LABELS = {"linux": "Linux", "macos": "macOS", "windows": "Windows", "pwsh": "PowerShell"}
_HARNESS_CAUSES = ("sandbox-boundary", "restricted-token", "tool-contract")
_SHELLS = {
    "bash": "bash",
    "sh": "bash",
    "zsh": "bash",
    "pwsh": "pwsh",
    "powershell": "pwsh",
    "cmd": "cmd",
}


def system() -> str:
    return {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)


def of_tool(tool: str) -> str:
    """A tool that is no shell fails alike in all of them."""
    return f"{system()}/{_SHELLS[tool]}" if tool in _SHELLS else system()


def shells_of(store: Store, project_id: str, harness: str, usual: str = "") -> list[str]:
    """The shells that a harness has lately used in a project, then its `usual` one."""
    seen = for_hook.recent_environments(store.index, project_id)
    used = (where.partition("/") for name, where in seen if harness in ("", name))
    usual = usual or ("pwsh" if system() == "windows" else "bash")
    known = [shell for its_system, _, shell in used if shell and its_system == system()]
    return list(dict.fromkeys((*known, usual)))


def applies(lesson: Lesson, shells: list[str]) -> bool:
    here = {system(), *(f"{system()}/{shell}" for shell in shells)}
    happened = (*lesson.tally.environments, *lesson.only_on)
    return not lesson.environmental or not happened or not here.isdisjoint(happened)


def applies_to_harness(store: Store, lesson: Lesson, harness: str) -> bool:
    """What was captured about one harness's sandbox or tools is not true of another's."""
    is_captured = lesson.author == "hook" and not lesson.personal
    if not (harness and is_captured and lesson.root_cause in _HARNESS_CAUSES):
        return True
    hit = for_hook.harnesses_that_hit(store.index, lesson.id)
    return not hit or harness in hit


def label(shell: str) -> str:
    return "/".join(_LABELS.get(name, name) for name in (system(), shell))
