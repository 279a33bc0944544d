"""Everything between a harness and the memory.

`adapters` reads each harness's events and logs, and is all that a hook process loads. `setups`
writes its settings and checks them. A new harness needs one of each, its name in `NAMES`, a command
in `reviewing`, and its folders in memory/repairs/instruction_files.py.
"""

from importlib import import_module

from pitfall.harnesses.interface import Harness, Installed
from pitfall.records.errors import NotFound

NAMES = ("claude-code", "codex", "copilot", "dsh", "gemini", "generic", "opencode", "pi", "qwen")


def adapter(name: str) -> Harness | None:
    """The harness of that name, if there is one. No other's module is loaded."""
    if name not in NAMES:
        return None
    harness: Harness = import_module(f"{__name__}.adapters.{name.replace('-', '_')}").HARNESS
    return harness


def installable() -> list[Installed]:
    """The harnesses that have settings and logs, whether or not this machine has them."""
    return [harness for harness in map(adapter, NAMES) if isinstance(harness, Installed)]


def named(name: str) -> Installed:
    """The installable harness of that name. Raises NotFound, which lists the names."""
    known = {harness.name: harness for harness in installable()}
    if name not in known:
        raise NotFound(
            "No harness is called {name!r}. Choose one of {names}.",
            name=name,
            names=", ".join(known),
        )
    return known[name]
