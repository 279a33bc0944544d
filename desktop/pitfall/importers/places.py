"""Which project an older store belongs to. The plugins respell folders, losing detail."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from pitfall.memory.projects import folder_of, project_at
from pitfall.records.project import Project
from pitfall.store.store import Store

Spelling = Callable[[str], str]

_MAX_FOLDERS_SEARCHED = 2000


def lower_cased(folder: str) -> str:
    """A folder as dsh-pitfall-memory writes it."""
    return folder.replace("\\", "/").lower()


def dashed(folder: str) -> str:
    """A folder as dsh-tool-memory writes it, between `--` and `--`."""
    return re.sub(r"[^A-Za-z0-9._-]+", "-", folder.removeprefix("/"))


class Places:
    """`chosen` is the project that the user named."""

    def __init__(self, store: Store, chosen: Project | None) -> None:
        self.store, self.chosen = store, chosen
        projects = [*store.projects.all(), *([chosen] if chosen else [])]
        self._known = {a.folder: p for p in projects for a in p.aliases if a.folder}

    def at(self, folder: str) -> Project:
        if folder not in self._known:
            self._known[folder] = project_at(self.store, folder)
        return self._known[folder]

    def spelled(self, written: str, spelling: Spelling) -> Project | None:
        """The one project whose folder is written so: a known one, or else one on this disk."""
        # Letter case is ignored, as a known folder may itself come from a lower-cased spelling.
        folders = [known for known in self._known if spelling(known).lower() == written.lower()]
        found = {p.id: p for p in map(self.at, folders or _on_disk(written, spelling))}
        return next(iter(found.values())) if len(found) == 1 else None

    def is_here(self, project: Project | None) -> bool:
        return bool(project and folder_of(self.store, project))

    def namesakes(self, written: Iterable[str], spelling: Spelling) -> list[str]:
        """The written folders that end in the chosen project's name, as after a move."""
        endings = (spelling(f"x/{self.chosen.name}")[1:],) if self.chosen else ()
        return [name for name in written if name.endswith(endings)]


def _on_disk(written: str, spelling: Spelling) -> list[str]:
    """Descends only into the folders whose spelling begins the one that is wanted."""
    waiting, found = [f"{written[:1]}:\\" if os.name == "nt" else "/"], []
    for _ in range(_MAX_FOLDERS_SEARCHED):
        if not waiting:
            break
        folder = waiting.pop(0)
        if spelling(folder) == written:
            found.append(folder)
        with suppress(OSError), os.scandir(folder) as entries:
            waiting += [
                e.path for e in entries if written.startswith(spelling(e.path)) and e.is_dir()
            ]
    return found
