"""Which texts were found to hold no concern, so that each briefing need not read them again."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property

from pitfall import __version__
from pitfall.learn.safety import Concern, IsDeclared
from pitfall.locations import resource
from pitfall.records.ids import digest
from pitfall.store.disk import atomic

_MAX_BYTES = 100_000


class Cleared:
    """One project's list in cache/: each text's digest, with the packages that it relies on."""

    def __init__(self, root: str, project_id: str, is_declared: IsDeclared) -> None:
        self._path = os.path.join(root, "cache", "cleared", project_id)
        self._is_declared = is_declared

    def concerns(self, text: str, find: Callable[[IsDeclared], list[Concern]]) -> list[Concern]:
        """What `find` gives, unless it has given nothing for this text with these packages."""
        key, packages = digest(_tables_stamp(), text), []
        if key in self._known and all(map(self._is_declared, self._known[key])):
            return []

        def is_declared(package: str) -> bool:
            packages.extend([package] * self._is_declared(package))
            return self._is_declared(package)

        if not (found := find(is_declared)):
            self._known[key] = packages
            with suppress(OSError):  # it is then merely read again
                line = " ".join((key, *packages)) + "\n"
                atomic.append_lines(self._path, line.encode(), durable=False)
        return found

    @cached_property
    def _known(self) -> dict[str, list[str]]:
        data = b""
        with suppress(OSError):
            data = atomic.read(self._path) or b""
            if len(data) > _MAX_BYTES:
                atomic.remove(self._path)
        lines = data.decode("utf-8", "replace").split("\n")[:-1]  # the last may be torn
        return {key: packages for key, *packages in (line.split(" ") for line in lines)}


@cache
def _tables_stamp() -> str:
    """Changes with the release, and with the tables that texts are read by."""
    files = [*(x.path for x in os.scandir(resource("programs"))), resource("advice-words.txt")]
    return digest(__version__, *sorted(str(os.stat(path).st_mtime_ns) for path in files))
