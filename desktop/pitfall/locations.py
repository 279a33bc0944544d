"""Where things are on this machine."""

import os

_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def store_root(chosen: str | os.PathLike[str] | None = None) -> str:
    """`--store`, else `$PITFALL_HOME`, else `~/.pitfall`."""
    root = os.fspath(chosen or os.environ.get("PITFALL_HOME") or "~/.pitfall")
    return os.path.abspath(os.path.expanduser(root))


def state_folder() -> str:
    """What belongs to this machine and must not travel with a copied or synced store."""
    # Only the home folder decides: some harnesses hide XDG variables from their MCP servers.
    base = ("AppData", "Local") if os.name == "nt" else (".local", "state")
    return os.path.join(os.path.expanduser("~"), *base, "pitfall-memory")


def resource(*parts: str) -> str:
    """A file of resources/, which a wheel holds inside the package and a checkout beside it."""
    packaged = os.path.join(_PACKAGE, "resources")
    checkout = os.path.join(os.path.dirname(os.path.dirname(_PACKAGE)), "resources")
    return os.path.join(packaged if os.path.isdir(packaged) else checkout, *parts)
