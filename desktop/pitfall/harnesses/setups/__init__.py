"""How each harness is connected: the settings that it gets, and what can be wrong with them."""

from collections.abc import Callable
from typing import Any

from pitfall.harnesses import named
from pitfall.harnesses.interface import Installed
from pitfall.harnesses.setups import claude_code, codex, dsh, others
from pitfall.harnesses.setups.base import Setup

_SETUPS: dict[str, Callable[[Any], Setup[Installed]]] = {
    "claude-code": claude_code.ClaudeCode,
    "codex": codex.Codex,
    "copilot": others.Copilot,
    "dsh": dsh.Dsh,
    "gemini": others.Gemini,
    "opencode": others.OpenCode,
    "pi": others.Pi,
    "qwen": others.Qwen,
}


def setup_of(name: str) -> Setup[Installed]:
    """A fresh look at the harness of that name. Raises NotFound if there is none."""
    harness = named(name)
    return _SETUPS[name](harness)
